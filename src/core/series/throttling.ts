import type { Evidence } from '../evidence/evidence.ts';
import type { Container, Pod } from '../evidence/pod.ts';
import { parseQuantity } from '../evidence/quantity.ts';
import type { Ref } from '../evidence/resource.ts';
import type { Series } from '../evidence/series.ts';
import { LASTING, levelOf, shiftOf, type Shift } from './shift.ts';
import { readySince, WARM_UP_MS } from './start-up.ts';
import { between, endOf, lowest, spanOf } from './statistics.ts';
import { measuredWith, podsMeasured, seriesEnd, seriesOf } from './subjects.ts';

/** A container that its CPU limit holds back now. */
export interface Throttled {
  workload: Ref;
  pods: Pod[];
  container?: Container;
  series: Series;
  level: number;
  /** Missing if it has been so for as long as the series shows. */
  shift?: Shift;
  use?: { series: Series; level: number; shift?: Shift };
  /** Two readings, seconds apart, are all that show it. */
  isGlimpse: boolean;
}

/** Of its periods. Healthy containers with a limit are throttled in some too. */
export const HEAVY_THROTTLING = 0.5;
/** Seconds in a second. */
const HEAVY_WAITING = 0.25;
/** Of its limit. */
export const AT_LIMIT = 0.75;
/** Cores. */
const LEAST_MORE_USE = 0.02;

const cpuLimitOf = ({ limits }: Container): number => parseQuantity(limits?.cpu) ?? Infinity;

/** A series of a whole pod names no container, so it is the one whose limit the use has reached. */
function containerOf([pod]: Pod[], { labels }: Series, use = 0): Container | undefined {
  const containers = pod?.containers.filter(({ role }) => role !== 'init') ?? [];
  if (labels.container) return containers.find(({ name }) => name === labels.container);
  const reached = containers.filter((container) => use >= AT_LIMIT * cpuLimitOf(container));
  return reached.sort((a, b) => cpuLimitOf(b) - cpuLimitOf(a))[0];
}

function throttledBy(workload: Ref, series: Series, evidence: Evidence): Throttled | undefined {
  const end = seriesEnd(evidence);
  const pods = podsMeasured(workload, series, evidence);
  const isShare = series.name === 'cpu_throttled_ratio';
  const own = pods[0]?.containers.find(({ name }) => name === series.labels.container);
  const warm = between(series.points, readySince(pods, own) + WARM_UP_MS);
  const level = levelOf(warm, end) ?? 0;
  const isGlimpse = series.points.length === 1;
  if (level < (isShare ? HEAVY_THROTTLING : HEAVY_WAITING) || !(isGlimpse || spanOf(warm) >= LASTING)) return undefined;
  const used = seriesOf(workload, 'cpu_cores', evidence).findLast(
    ({ labels }) => labels.pod === series.labels.pod && labels.container === series.labels.container,
  );
  const cores = used && levelOf(used.points, end);
  const use = used && cores ? { series: used, level: cores, shift: shiftOf(used, LEAST_MORE_USE, end) } : undefined;
  const shift = shiftOf(series, HEAVY_WAITING, end);
  const container = containerOf(pods, series, cores);
  const isAtLimit = container !== undefined && (cores ?? 0) >= AT_LIMIT * cpuLimitOf(container);
  const isKnown = pods.some(({ containers }) => containers.some(({ limits }) => limits));
  const from = endOf(between(warm, 0, endOf(warm) - LASTING * 1000)) || 0;
  const hasLasted = shift !== undefined || lowest(between(warm, from)) >= level / 2;
  // Seconds of waiting grow with the number of threads, so they count only beside the use.
  const isHeld = isShare || (isKnown ? isAtLimit : use?.shift !== undefined);
  return isHeld && hasLasted ? { workload, pods, container, series, level, shift, use, isGlimpse } : undefined;
}

function findThrottled(evidence: Evidence): Throttled[] {
  return measuredWith(evidence, 'cpu_throttled_ratio', 'cpu_throttled_seconds_per_second').flatMap(
    ({ subject, series }) =>
      // A Job is meant to use all that it may.
      /Job$/.test(subject.kind)
        ? []
        : series.flatMap((each) => throttledBy(subject, each, evidence) ?? []).sort((a, b) => b.level - a.level),
  );
}

export const throttledNow = (evidence: Evidence): Throttled[] => evidence.memo(findThrottled);
