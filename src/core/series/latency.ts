import type { Evidence } from '../evidence/evidence.ts';
import type { Ref } from '../evidence/resource.ts';
import type { Series } from '../evidence/series.ts';
import { levelOf, shiftOf, type Shift } from './shift.ts';
import { readySince, WARM_UP_MS } from './start-up.ts';
import { between, median, quantile } from './statistics.ts';
import { measuredWith, podsMeasured, seriesEnd, seriesOf } from './subjects.ts';

/** A workload that answers much more slowly than it did. */
export interface Slow {
  workload: Ref;
  /** One for each quantile that rose, the median first. */
  shifts: [Shift, ...Shift[]];
  since: number;
  /** Most of its requests are slow, and not only the slowest. */
  isTypical: boolean;
  /** Requests a second, before and now. */
  traffic?: { series: Series; before: number; level: number };
}

/** Seconds. */
const MARGIN = { median: 0.05, tail: 0.1 };
/** A quantile of fewer requests than this is one or two slow ones. */
const FEWEST_REQUESTS = { median: 5, tail: 10 };

export const quantileOf = ({ labels }: Series): number => Number(labels.quantile ?? 0.5);

function slowOf(workload: Ref, all: Series[], evidence: Evidence): Slow | undefined {
  const end = seriesEnd(evidence);
  const [first, ...others] = all
    .toSorted((a, b) => quantileOf(a) - quantileOf(b))
    .flatMap((series) => shiftOf(series, quantileOf(series) > 0.5 ? MARGIN.tail : MARGIN.median, end) ?? []);
  if (!first) return undefined;
  const since = Math.min(first.since, ...others.map((shift) => shift.since));
  const started = readySince(podsMeasured(workload, first.series, evidence));
  const isWarmingUp = started <= end && end - started < 2 * WARM_UP_MS && since >= started - WARM_UP_MS;
  const [series] = seriesOf(workload, 'requests_per_second', evidence);
  const isTypical = quantileOf(first.series) <= 0.5;
  const fewest = FEWEST_REQUESTS[isTypical ? 'median' : 'tail'];
  const isIdle = series && (quantile(series.points, 0.75) * (end - since)) / 1000 < fewest;
  if (isWarmingUp || isIdle) return undefined;
  const traffic = series && {
    series,
    before: median(between(series.points, 0, since)) || 0,
    level: levelOf(series.points, end) ?? 0,
  };
  return { workload, shifts: [first, ...others], since, isTypical, traffic };
}

function findSlow(evidence: Evidence): Slow[] {
  return measuredWith(evidence, 'latency_seconds').flatMap(
    ({ subject, series }) => slowOf(subject, series, evidence) ?? [],
  );
}

export const slowNow = (evidence: Evidence): Slow[] => evidence.memo(findSlow);

/** Whether requests are timed now, so that its not being slow means something. */
export function isTimed(workload: Ref, evidence: Evidence): boolean {
  const end = seriesEnd(evidence);
  return seriesOf(workload, 'latency_seconds', evidence).some(({ points }) => between(points, end - 60_000).length > 2);
}
