import type { Point, Unit } from '../../evidence/series.ts';
import type { ReachStep } from '../../promised.ts';

/** The series behind one line of evidence. */
export interface Chart {
  unit: Unit;
  points: readonly Point[];
  /** When the trouble began, in epoch milliseconds. */
  since?: number;
  /** The value that it must stay below. */
  limit?: number;
}

export interface Moment {
  kind: 'change' | 'reboot' | 'start' | 'probe-failure' | 'kill' | 'exit' | 'warning';
  label: string;
  /** Seconds before the capture. A repeated event spans from `firstAgo` to `ago`. */
  ago: number;
  firstAgo?: number;
  count?: number;
}

/** The figures behind a report's pictures. They are not part of the JSON report. */
export interface Exhibits {
  timeline?: Moment[];
  /** In seconds from the container's start: when a probe that always fails would kill it, and how long it lived. */
  budget?: {
    probe: string;
    delay: number;
    period: number;
    failures: number;
    earliest: number;
    latest: number;
    lifetime?: number;
  };
  /** The way from a pod to what it calls, and back. */
  way?: ReachStep[];
  /** The rules that a packet met, ending with the one that decided. */
  path?: { connection: string; verdict: string; steps: { chain: string; rule: string; source: string }[] };
}
