import type { Evidence } from '../../../evidence/evidence.ts';
import { formatBytes } from '../../../evidence/quantity.ts';
import { ceilingOf, lastRunOf } from '../../../series/memory.ts';
import { between, endOf, highest, median, spanOf } from '../../../series/statistics.ts';
import type { Symptom } from '../../../symptoms/symptom.ts';
import { duration } from '../../../text/phrases.ts';
import type { Seen } from '../../shared/clue.ts';
import { measured } from '../../shared/measured.ts';

/** Seconds. */
const SHORTEST_RUN = 45;
/** Of the limit. A process that lives far below it is killed by a burst between two samples, whose size is not known. */
const NEAR = 0.6;

/** How much memory a killed container held, where that did not keep growing. `peak` is what a new limit can rest on. */
export function steadyMemory(
  { pod, container }: Symptom,
  evidence: Evidence,
): { fact: Seen; peak?: number } | undefined {
  if (!pod || !container || evidence.series.length === 0) return undefined;
  const { growth, use } = lastRunOf(pod, container, evidence);
  const limit = ceilingOf(pod, container, evidence);
  if (growth || !use || !limit || spanOf(use.points) < SHORTEST_RUN) return undefined;
  const { series, points } = use;
  const [usual, peak] = [median(points), highest(points)];
  const held = `For the ${duration(spanOf(points))} before the kill it held about ${formatBytes(usual)}, and at most ${formatBytes(peak)}, with no steady growth`;
  const isNear = peak >= NEAR * limit;
  const text = `${held}: ${isNear ? 'the limit leaves it too little room' : 'a burst took it past the limit'}`;
  const fact = measured(text, series, { limit, points: between(series.points, 0, endOf(points)) });
  return { fact, peak: isNear ? peak : undefined };
}
