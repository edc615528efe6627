import type { Point } from '../evidence/series.ts';

export const valuesOf = (points: readonly Point[]): number[] => points.map(([, value]) => value);

/** The value that this share of the points lie below. */
export function quantile(points: readonly Point[], share: number): number {
  const sorted = valuesOf(points).sort((a, b) => a - b);
  return sorted[Math.min(Math.floor(share * sorted.length), sorted.length - 1)] ?? NaN;
}

export const median = (points: readonly Point[]): number => quantile(points, 0.5);
export const lowest = (points: readonly Point[]): number => quantile(points, 0);
export const highest = (points: readonly Point[]): number => quantile(points, 1);

export const startOf = (points: readonly Point[]): number => points[0]?.[0] ?? NaN;
export const endOf = (points: readonly Point[]): number => points.at(-1)?.[0] ?? NaN;

/** In seconds. */
export const spanOf = (points: readonly Point[]): number => (endOf(points) - startOf(points)) / 1000 || 0;

export function between(points: readonly Point[], from: number, to = Infinity): Point[] {
  return points.filter(([time]) => time >= from && time <= to);
}
