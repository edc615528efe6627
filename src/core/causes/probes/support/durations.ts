import type { Evidence } from '../../../evidence/evidence.ts';
import { between, endOf, highest, median } from '../../../series/statistics.ts';
import { containerSeries } from '../../../series/subjects.ts';
import type { Symptom } from '../../../symptoms/symptom.ts';
import type { Seen } from '../../shared/clue.ts';
import { amount, measured } from '../../shared/measured.ts';
import type { Probing } from './probing.ts';

const LAST_MS = 600_000;

export interface Durations {
  fact: Seen;
  /** Seconds. */
  slowest: number;
  /** Even the probes that passed used half of their timeout. */
  isClose: boolean;
}

/** How long a container's probes took. The kubelet times only those that pass. */
export function probeDurations(
  symptom: Symptom,
  { failure, probe }: Probing,
  evidence: Evidence,
): Durations | undefined {
  const all = containerSeries(symptom.subject, symptom.container, 'probe_seconds', evidence);
  const series = all.find(({ labels }) => (labels.probe_type?.toLowerCase() ?? failure.probe) === failure.probe);
  if (!series) return undefined;
  const points = between(series.points, endOf(series.points) - LAST_MS);
  const [usual, slowest] = [median(points), highest(points)];
  const most = points.length > 1 ? `, and up to ${amount(slowest, series)}` : ' on average';
  const of = probe ? `, of the ${probe.timeout} s allowed` : '';
  const text = `The ${failure.probe} probes that passed took ${amount(usual, series)}${most}${of}`;
  const isClose = probe !== undefined && slowest >= probe.timeout / 2;
  return { fact: measured(text, series, { limit: probe?.timeout }), slowest, isClose };
}
