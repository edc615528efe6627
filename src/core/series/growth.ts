import type { Point, Series } from '../evidence/series.ts';
import { between, endOf, highest, lowest, spanOf, startOf, valuesOf } from './statistics.ts';

/** A series whose troughs keep rising. */
export interface Growth {
  series: Series;
  from: number;
  to: number;
  since: number;
  until: number;
  perSecond: number;
  /** Seconds from `until` to the ceiling, at this pace. */
  left: number;
}

/** The part of a series that belongs to one run of a process. */
export interface Stretch {
  series: Series;
  points: readonly Point[];
}

const PARTS = 4;
/** Seconds. A young series may show its growth in the first; an older one must keep it up for the second. */
const SHORTEST = { young: 60, old: 300 };
/** Of the ceiling. */
const LEAST_RISE = 0.05;
/** Growth is projected at most this many times as far as it was seen. */
const HORIZON = 5;

function steadyRise(points: readonly Point[]): boolean {
  const troughs = Array.from({ length: PARTS }, (_, part) =>
    lowest(points.slice(Math.floor((part * points.length) / PARTS), Math.floor(((part + 1) * points.length) / PARTS))),
  );
  const rises = troughs.slice(1).map((trough, index) => trough - (troughs[index] ?? NaN));
  const mean = rises.reduce((sum, rise) => sum + rise) / rises.length;
  // A cache that fills, or a process that warms up, rises less and less.
  return mean > 0 && rises.every((rise) => rise >= mean / 2) && new Set(valuesOf(points)).size > PARTS;
}

/**
 * The one test for "it will run out": in the whole of `points`, or their last half, quarter and so on, the lowest value
 * rises from each quarter to the next by a like amount. A garbage collector's saw-tooth has level troughs.
 */
function growthOf({ series, points }: Stretch, ceiling: number): Growth | undefined {
  const until = endOf(points);
  const shortest = Math.min(Math.max(spanOf(points) / 2, SHORTEST.young), SHORTEST.old);
  for (let span = spanOf(points); span >= shortest; span /= 2) {
    const part = between(points, until - span * 1000);
    if (part.length <= PARTS || !steadyRise(part)) continue;
    const quarter = Math.ceil(part.length / PARTS);
    const [first, last] = [part.slice(0, quarter), part.slice(-quarter)];
    const [from, to] = [lowest(first), part.at(-1)?.[1] ?? NaN];
    const perSecond = (1000 * (lowest(last) - from)) / (startOf(last) - startOf(first));
    const left = Math.max(0, (ceiling - to) / perSecond);
    const earlier = between(points, until - 2 * span * 1000, startOf(part));
    const isLevellingOff = from - lowest(earlier) > 2 * (to - from);
    if (isLevellingOff || to - from < LEAST_RISE * ceiling || !(left <= HORIZON * span)) continue;
    return { series, from, to, since: startOf(part), until, perSecond, left };
  }
  return undefined;
}

/** A long range has few points, and its last may be this old. */
const CURRENT_MS = 15 * 60_000;

/** The growth up to `end` in any of several views of one quantity, such as its last hour and its last day. */
export function growthIn(views: readonly Stretch[], ceiling: number, end: number): Growth | undefined {
  // It has been about this high before, and came down by itself: this is one tooth of a saw.
  const isTooth = ({ since, from, to }: Growth): boolean =>
    views.some(({ points }) => highest(between(points, 0, since - 1)) >= (from + to) / 2);
  return views
    .filter(({ points }) => end - endOf(points) < CURRENT_MS)
    .flatMap((view) => growthOf(view, ceiling) ?? [])
    .filter((growth) => !isTooth(growth))
    .sort((a, b) => a.left - b.left)[0];
}
