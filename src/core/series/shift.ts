import type { Point, Series } from '../evidence/series.ts';
import { between, endOf, median, quantile, spanOf, startOf, valuesOf } from './statistics.ts';

/** A series that stands well above its own past. */
export interface Shift {
  series: Series;
  /** The median before `since`, and that of the last minute. */
  before: number;
  level: number;
  since: number;
}

const FACTOR = 3;
const LAST_MINUTE_MS = 60_000;
/** A series that ended longer ago says nothing of now. */
const STALE_MS = 120_000;
/** Seconds. */
export const LASTING = 40;
const FEWEST_POINTS = 3;
const SHORTEST_PAST = 20;
/** A level that it reached this often before is a habit. */
const HABIT = 0.2;
const STEADY = 0.75;

/** The median of the minute before `end`. */
export function levelOf(points: readonly Point[], end: number): number | undefined {
  if (!(end - endOf(points) <= STALE_MS)) return undefined;
  const recent = between(points, end - LAST_MINUTE_MS);
  return median(recent.length < FEWEST_POINTS ? points.slice(-FEWEST_POINTS) : recent);
}

/** The index that best parts the low points from the high ones after them. */
function onsetIn(points: readonly Point[], threshold: number): number {
  let [lead, best, onset] = [0, 0, points.length];
  for (let at = points.length - 1; at >= 0; at--) {
    lead += (points[at]?.[1] ?? 0) > threshold ? 1 : -1;
    if (lead > best) [best, onset] = [lead, at];
  }
  return onset;
}

const shareAbove = (points: readonly Point[], threshold: number): number =>
  points.filter(([, value]) => value > threshold).length / points.length;

/**
 * The one test for "worse than it was": the last minute's median is three times the earlier median and `margin` above
 * it, it has stayed up for 40 s, and it was seldom so high before.
 */
export function shiftOf(series: Series, margin: number, end: number): Shift | undefined {
  const { points } = series;
  const level = levelOf(points, end);
  if (level === undefined || level < margin) return undefined;
  const threshold = Math.sqrt(Math.max(quantile(points, 0.1), margin / 4) * level);
  const onset = onsetIn(points, threshold);
  const after = points.slice(onset);
  // What is high from its first point on is a start, not the series' usual state.
  const settled = points.findIndex(([, value]) => value <= threshold);
  const past = points.slice(Math.max(0, settled), onset);
  const lasted = (end - startOf(after)) / 1000;
  // A range query repeats one sample until the next scrape.
  const isOneSample = new Set(valuesOf(after)).size === 1 && lasted < 2 * LASTING;
  if (after.length < FEWEST_POINTS || lasted < LASTING || isOneSample || spanOf(past) < SHORTEST_PAST) return undefined;
  const before = median(past);
  const isRisen = level >= Math.max(FACTOR * before, before + margin);
  const isNew = shareAbove(after, threshold) >= STEADY && shareAbove(past, level / 1.5) < HABIT;
  return isRisen && isNew && past.length >= FEWEST_POINTS
    ? { series, before, level, since: startOf(after) }
    : undefined;
}
