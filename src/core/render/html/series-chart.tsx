import type { JSX } from 'preact';
import type { Chart } from '../../causes/shared/exhibits.ts';
import type { Change } from '../../changes/change.ts';
import type { Point } from '../../evidence/series.ts';
import { endOf, median, startOf } from '../../series/statistics.ts';
import { formatValue } from '../../series/units.ts';
import { topOf } from '../sparkline.ts';

const SIZE = 100;
/** Points further apart than this many steps are not joined. */
const GAP_STEPS = 2.5;

const clockTime = (time: number): string => new Date(time).toISOString().slice(11, 19);

function pathOf(points: readonly Point[], x: (time: number) => number, y: (value: number) => number): string {
  const steps = points.slice(1).map(([time], index): Point => [time, time - (points[index]?.[0] ?? 0)]);
  const longest = GAP_STEPS * median(steps);
  return points
    .map(([time, value], index) => {
      const isJoined = (steps[index - 1]?.[1] ?? Infinity) <= longest;
      return `${isJoined ? 'L' : 'M'}${x(time).toFixed(1)} ${y(value).toFixed(1)}${isJoined ? '' : 'h0'}`;
    })
    .join('');
}

/** One series, with its limit, the beginning of the trouble and what was changed in that time. */
export function SeriesChart({
  chart,
  label,
  changes,
}: {
  chart: Chart;
  label: string;
  changes: readonly Change[];
}): JSX.Element | null {
  const { points, unit, since, limit } = chart;
  const [first, end, top] = [startOf(points), endOf(points), topOf(chart)];
  if (points.length < 3 || first === end) return null;
  // A pod's series begins just after the rollout that made the pod.
  const shown = changes
    .map(({ time = '', subject }) => ({
      at: Date.parse(time),
      text: `${subject.kind} ${subject.name} changes`,
      kind: 'change',
    }))
    .filter(({ at }) => at <= end && at >= first - (end - first));
  const start = Math.min(first, ...shown.map(({ at }) => at));
  const x = (time: number): number => (SIZE * (time - start)) / (end - start);
  const y = (value: number): number => SIZE - (SIZE * value) / top;
  const marks = [...shown, ...(since === undefined ? [] : [{ at: since, text: 'It began', kind: 'onset' }])].sort(
    (a, b) => a.at - b.at,
  );
  return (
    <figure class="chart">
      <div class="plot">
        <span class="scale">{formatValue(top, unit)}</span>
        <svg viewBox={`0 0 ${SIZE} ${SIZE}`} preserveAspectRatio="none" role="img" aria-label={label}>
          {limit !== undefined && limit <= top && <path class="limit" d={`M0 ${y(limit).toFixed(1)}H${SIZE}`} />}
          {marks.map(({ at, kind }) => (
            <path class={kind} d={`M${x(at).toFixed(1)} 0V${SIZE}`} />
          ))}
          <path class="values" d={pathOf(points, x, y)} />
        </svg>
      </div>
      <div class="axis">
        <span>{clockTime(start)}</span>
        <span>{clockTime(end)} UTC</span>
      </div>
      <div class="legend">
        {limit !== undefined && <span class="limit">Limit, {formatValue(limit, unit)}</span>}
        {marks.map(({ at, text, kind }) => (
          <span class={kind}>
            {text}, {clockTime(at)}
          </span>
        ))}
      </div>
    </figure>
  );
}
