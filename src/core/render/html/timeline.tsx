import type { JSX } from 'preact';
import type { Moment } from '../../causes/shared/exhibits.ts';
import { groupBy } from '../../evidence/group-by.ts';
import { duration } from '../../text/phrases.ts';

const ORDER: Moment['kind'][] = ['change', 'reboot', 'start', 'probe-failure', 'kill', 'exit', 'warning'];

export const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(1)}%`;

function describe({ label, ago, firstAgo = ago, count = 1 }: Moment): string {
  return count > 1
    ? `${label}: ${count} times, from ${duration(firstAgo)} to ${duration(ago)} ago`
    : `${label}: ${duration(ago)} ago`;
}

/** One lane for each kind of event. A dot happened once; a bar spans the first and last of a series. */
export function Timeline({ moments }: { moments: Moment[] }): JSX.Element {
  const span = Math.max(1, ...moments.map(({ ago, firstAgo = ago }) => firstAgo));
  const sorted = moments.toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
  return (
    <figure>
      <figcaption>What happened when</figcaption>
      <div class="lanes">
        {[...groupBy(sorted, ({ label }) => label)].map(([label, series]) => (
          <>
            <span class="lane-name">
              {label} <span class="muted">×{series.reduce((sum, { count = 1 }) => sum + count, 0)}</span>
            </span>
            <div class="lane" role="img" aria-label={series.map(describe).join('. ')}>
              {series.map((moment) => {
                const { kind, ago, firstAgo = ago } = moment;
                return (
                  <span
                    class={`mark ${kind}`}
                    title={describe(moment)}
                    style={{ left: percent(span - firstAgo, span), width: percent(firstAgo - ago, span) }}
                  />
                );
              })}
            </div>
          </>
        ))}
        <span />
        <div class="axis">
          <span>{duration(span)} ago</span>
          <span>when captured</span>
        </div>
      </div>
    </figure>
  );
}
