import type { Chart } from '../causes/shared/exhibits.ts';
import { groupBy } from '../evidence/group-by.ts';
import { highest, median, spanOf, startOf } from '../series/statistics.ts';
import { formatValue } from '../series/units.ts';
import { duration } from '../text/phrases.ts';

const BARS = '▁▂▃▄▅▆▇█';
const MOST_BARS = 40;

/** The value at the top of a picture, whose bottom is 0. A limit far above the series would flatten it. */
export function topOf({ points, limit = 0 }: Chart): number {
  const peak = highest(points);
  return (limit <= 5 * peak ? Math.max(peak, limit) : peak) || 1;
}

/** A series in one line, with its scale. A space is a time with no value. Nothing for one too short to draw. */
export function sparkline(chart: Chart): string | undefined {
  const { points, unit, limit } = chart;
  const span = spanOf(points);
  if (points.length < 3 || span === 0) return undefined;
  const [count, top] = [Math.min(points.length, MOST_BARS), topOf(chart)];
  const columns = groupBy(points, ([time]) => Math.round(((count - 1) * (time - startOf(points))) / 1000 / span));
  const bars = Array.from({ length: count }, (_, index) => {
    const column = columns.get(index);
    return column ? BARS[Math.round(((BARS.length - 1) * median(column)) / top)] : ' ';
  });
  return `${bars.join('')}  0 to ${top === limit ? 'the limit of ' : ''}${formatValue(top, unit)}, over ${duration(span)}`;
}
