// Series as clues: each says its numbers, and brings its query and its picture.
import type { Evidence } from '../../evidence/evidence.ts';
import { cite } from '../../evidence/origin.ts';
import { SERIES_UNITS, type Series } from '../../evidence/series.ts';
import type { Growth } from '../../series/growth.ts';
import { quantileOf, type Slow } from '../../series/latency.ts';
import type { Shift } from '../../series/shift.ts';
import { formatValue } from '../../series/units.ts';
import { duration, listOf } from '../../text/phrases.ts';
import { seen, type Seen } from './clue.ts';
import type { Chart } from './exhibits.ts';

/** A value of a series, with its unit. */
export const amount = (value: number, { name }: Series): string => formatValue(value, SERIES_UNITS[name]);

/** What a series shows. `marks` are what its chart points out. */
export function measured(
  text: string,
  series: Series,
  marks: Partial<Pick<Chart, 'since' | 'limit' | 'points'>> = {},
): Seen {
  const { name, points, query } = series;
  return { state: 'present', text, source: cite(series), query, chart: { unit: SERIES_UNITS[name], points, ...marks } };
}

export const agoText = (time: number, evidence: Evidence): string => `${duration(evidence.ago(time) ?? 0)} ago`;

/** "WHAT rose from 3 ms to 900 ms, 4 minutes ago", and then `rest`. */
export function risen(what: string, { series, before, level, since }: Shift, evidence: Evidence, rest = ''): Seen {
  const numbers = `from ${amount(before, series)} to ${amount(level, series)}`;
  return measured(`${what} rose ${numbers}, ${agoText(since, evidence)}${rest}`, series, { since });
}

export function slowed({ workload, shifts: [shift] }: Slow, evidence: Evidence): Seen {
  const share = quantileOf(shift.series);
  const which = share === 0.5 ? 'median' : `${Math.round(share * 100)}th percentile of the`;
  return risen(`The ${which} response time of ${workload.name}`, shift, evidence);
}

/** "WHAT grew from 9Mi to 40Mi in 3 minutes", and then `rest`. */
export function grown(what: string, { series, from, to, since, until }: Growth, limit: number, rest = ''): Seen {
  const numbers = `from ${amount(from, series)} to ${amount(to, series)} in ${duration((until - since) / 1000)}`;
  const points = series.points.filter(([time]) => time <= until);
  return measured(`${what} grew steadily ${numbers}${rest}`, series, { since, limit, points });
}

/** How long is left now, in words. */
export function timeLeft({ left, until }: Growth, evidence: Evidence): string {
  const seconds = left - (evidence.ago(until) ?? 0);
  return seconds < 10 ? 'at any moment' : `in about ${duration(seconds)}`;
}

/** The first of some slow workloads with its numbers, and the others by name. */
export function slowedAll([first, ...others]: readonly Slow[], evidence: Evidence): Seen[] {
  const names = listOf(others.map(({ workload }) => workload.name ?? ''));
  const rest = others[0] && seen(`${names} slowed down at the same time`, others[0].shifts[0].series);
  return first ? [slowed(first, evidence), ...(rest ? [rest] : [])] : [];
}
