import type { Changes } from '../changes/behind.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Line } from '../evidence/origin.ts';
import type { Container, Pod } from '../evidence/pod.ts';
import type { Ref } from '../evidence/resource.ts';
import type { Statement } from '../evidence/statements.ts';
import type { Fatal } from '../logs/fatal.ts';
import type { Observation } from '../observations/observation.ts';
import type { ProbeFailure } from '../observations/probes.ts';

export type SymptomKind =
  /** A container exits, or is killed, again and again; or it failed and is not restarted. */
  | 'crashing'
  /** A container runs but fails its probes. */
  | 'not-ready'
  /** A pod has a node, but its sandbox, volumes, image or container cannot be set up. */
  | 'not-starting'
  | 'unscheduled'
  /** The kubelet evicted or rejected the pod. */
  | 'evicted'
  | 'terminating'
  /** One container of a Job's pod has finished, and another runs on. */
  | 'unfinished'
  /** A pod runs, on settings that it will have to find again. */
  | 'next-start'
  /** A pod is ready, or its state is not shown, and its log has errors. */
  | 'log-errors'
  /** A controller has fewer pods than it wants. */
  | 'missing-pods'
  /** No pod fails, but an object does not do its work: an autoscaler, a schedule, a rollout, a budget, an API. */
  | 'stalled'
  /** A Service or Ingress cannot deliver traffic. */
  | 'no-traffic'
  | 'claim-pending'
  /** Series show that a workload or a node has become slow, or is short of CPU. Its pods may all be ready. */
  | 'slow'
  /** Series show that a container's memory, or a volume, is running out. */
  | 'filling'
  /** A node, or one of its own services, is unwell. */
  | 'node-trouble'
  /** Lines quoted with no object that they could belong to. */
  | 'fragment';

/** What is failing, with the evidence that belongs to it. It says nothing about why. */
export interface Failure {
  kind: SymptomKind;
  subject: Ref;
  /** A sentence that states the failure, and its source. */
  text: string;
  source: string;
  pod?: Pod;
  container?: Container;
  node?: string;
  /** Newest first. */
  statements: readonly Statement[];
  /** The run that failed, oldest line first. Empty if it was not collected. */
  logs: readonly Line[];
  /** Pasted lines that are taken to be about it, since nothing else in view fits. They prove nothing. */
  quotes: readonly Line[];
  /** The output of checks that were aimed at this very object. */
  answers?: readonly Line[];
  /** When its series show it to have begun, in epoch milliseconds. */
  since?: number;
  /** It failed earlier and is fine now. */
  recovered?: boolean;
  /** Might be harmless, so it is reported only if some cause offers to explain it. */
  tentative?: boolean;
  /** It does not hurt yet, so it is a risk and not a finding. */
  latent?: boolean;
}

/** A failure whose lines have been classified. It is what a cause is given. */
export interface Symptom extends Failure {
  /** Those that bear most on the failure first. */
  observations: readonly Observation[];
  probes: readonly ProbeFailure[];
  /** The line that says why its process ended. */
  fatal?: Fatal;
  /** The kubelet ended the last run for failing a probe, so the end of its log is no reason for exiting. */
  isKilledByProbe: boolean;
  changes: Changes;
}

/** Whether its pods pass for well, so that their being Ready clears nothing and shows no cure. */
export const staysReady = ({ kind }: Failure): boolean =>
  kind === 'log-errors' || kind === 'slow' || kind === 'filling';

export type Detector = (evidence: Evidence) => Failure[];

export const NO_LINES = { statements: [], logs: [], quotes: [] } as const;
