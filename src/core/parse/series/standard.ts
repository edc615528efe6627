import { groupBy } from '../../evidence/group-by.ts';
import { lookUp } from '../../evidence/look-up.ts';
import { SERIES_PREFIX, SERIES_UNITS, type Point, type Series, type SeriesName } from '../../evidence/series.ts';

/** A series under whatever name its file gives it. */
export type NamedSeries = Omit<Series, 'name'> & { name: string };

interface Standard {
  is: SeriesName;
  isCounter?: true;
  /** The series with the same labels that divides it, and the least that this counts for. */
  per?: [name: string, least: number];
}

/** An idle container runs in few of the ten periods of a second, and one burst would be most of them. */
export const FEWEST_PERIODS_PER_SECOND = 5;
/** Likewise for a node that hardly sends. */
export const FEWEST_SEGMENTS_PER_SECOND = 5;

/** The exporters' own series, as a query for a bare name returns them. */
const STANDARD: Record<string, Standard> = {
  container_cpu_usage_seconds_total: { is: 'cpu_cores', isCounter: true },
  container_cpu_cfs_throttled_seconds_total: { is: 'cpu_throttled_seconds_per_second', isCounter: true },
  container_cpu_cfs_throttled_periods_total: {
    is: 'cpu_throttled_ratio',
    isCounter: true,
    per: ['container_cpu_cfs_periods_total', FEWEST_PERIODS_PER_SECOND],
  },
  container_memory_working_set_bytes: { is: 'memory_bytes' },
  container_memory_rss: { is: 'memory_rss_bytes' },
  prober_probe_duration_seconds_sum: {
    is: 'probe_seconds',
    isCounter: true,
    per: ['prober_probe_duration_seconds_count', 0],
  },
  kubelet_volume_stats_used_bytes: { is: 'volume_used_ratio', per: ['kubelet_volume_stats_capacity_bytes', 0] },
  node_netstat_Tcp_RetransSegs: {
    is: 'node_tcp_retransmit_ratio',
    isCounter: true,
    per: ['node_netstat_Tcp_OutSegs', FEWEST_SEGMENTS_PER_SECOND],
  },
};

/** A range query repeats a sample until the next scrape, so a rate is taken over at least this long. */
const RATE_WINDOW_MS = 60_000;

/** A counter's rise in a second. One that falls has started again from zero. */
function ratesOf(points: readonly Point[]): Point[] {
  let lost = 0;
  const totals = points.map(([time, value], index): Point => {
    const previous = points[index - 1]?.[1] ?? 0;
    if (value < previous) lost += previous;
    return [time, value + lost];
  });
  let from = 0;
  return totals.flatMap(([time, total], index): Point[] => {
    while (time - (totals[from + 1]?.[0] ?? time) >= RATE_WINDOW_MS) from++;
    const [then = time, earlier = total] = totals[from] ?? [];
    const isWhole = time - then >= RATE_WINDOW_MS || index === totals.length - 1;
    return isWhole && time > then ? [[time, (1000 * (total - earlier)) / (time - then)]] : [];
  });
}

function divided(points: readonly Point[], divisor: readonly Point[], least: number): Point[] {
  const byTime = new Map(divisor);
  return points
    .map(([time, value]): Point => [time, value / Math.max(byTime.get(time) ?? NaN, least)])
    .filter(([, value]) => Number.isFinite(value));
}

/** Turns what a file holds into podcause's series, and names what it cannot use. */
export function standardise(all: readonly NamedSeries[]): { known: Series[]; unknown: string[] } {
  const keyOf = (name: string, { labels }: NamedSeries): string => `${name} ${JSON.stringify(labels)}`;
  const byKey = groupBy(all, (series) => keyOf(series.name, series));
  const unknown = new Set(all.map(({ name }) => name));
  const known = all.flatMap((series): Series[] => {
    const own = series.name.startsWith(SERIES_PREFIX) ? series.name.slice(SERIES_PREFIX.length) : '';
    const standard = Object.hasOwn(SERIES_UNITS, own) ? { is: own as SeriesName } : lookUp(STANDARD, series.name);
    if (!standard) return [];
    const { is: name, isCounter, per }: Standard = standard;
    const valuesOf = ({ points }: NamedSeries): readonly Point[] => (isCounter ? ratesOf(points) : points);
    const [divisor] = (per && byKey.get(keyOf(per[0], series))) ?? [];
    if (per && !divisor) return [];
    unknown.delete(series.name);
    if (per) unknown.delete(per[0]);
    const values = per && divisor ? divided(valuesOf(series), valuesOf(divisor), per[1]) : valuesOf(series);
    // No request takes no time: an export that fills its gaps writes 0 where none ended.
    const points = name === 'latency_seconds' ? values.filter(([, value]) => value > 0) : values;
    const isPauseContainer = series.labels.container === 'POD';
    return points.length > 0 && !isPauseContainer ? [{ ...series, name, points }] : [];
  });
  return { known, unknown: [...unknown] };
}
