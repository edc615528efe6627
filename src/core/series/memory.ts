import type { Evidence } from '../evidence/evidence.ts';
import type { Container, Pod } from '../evidence/pod.ts';
import { parseQuantity } from '../evidence/quantity.ts';
import type { Series } from '../evidence/series.ts';
import { growthIn, type Growth, type Stretch } from './growth.ts';
import { readySince } from './start-up.ts';
import { between, spanOf, startOf, valuesOf } from './statistics.ts';
import { containerSeries, seriesEnd } from './subjects.ts';

/** What a container's memory runs into: its limit, its pod's, or all that its node has. */
export function ceilingOf(pod: Pod, container: Container, evidence: Evidence): number | undefined {
  const node = container.limits && evidence.get('Node', pod.node ?? undefined);
  return parseQuantity(container.limits?.memory ?? pod.limits?.memory ?? node?.allocatable?.memory);
}

/** A series of a whole pod or workload is a container's only where there is no other. */
function ownSeries(pod: Pod, container: Container, name: Series['name'], evidence: Evidence): Series[] {
  const isAlone = pod.containers.filter(({ role }) => role !== 'init').length === 1;
  return containerSeries(pod, container, name, evidence).filter(
    ({ labels }) => (labels.container ?? isAlone) && (labels.pod ?? evidence.podsOf(pod).length === 1),
  );
}

/** The working set holds cached files too, which grow to the limit and do no harm. */
function heldMemory(pod: Pod, container: Container, evidence: Evidence): Series[] {
  const resident = ownSeries(pod, container, 'memory_rss_bytes', evidence);
  return resident.length > 0 ? resident : ownSeries(pod, container, 'memory_bytes', evidence);
}

/** One run's part of each series. Prometheus repeats a container's last sample for minutes after its end. */
function runsIn(all: Series[], from: number, to: number): Stretch[] {
  const isEcho = ({ points }: Series): boolean =>
    startOf(points) < from && new Set(valuesOf(between(points, from))).size === 1;
  return all
    .filter((series) => all.length === 1 || !isEcho(series))
    .map((series) => ({ series, points: between(series.points, from, to) }))
    .filter(({ points }) => points.length > 0)
    .sort((a, b) => spanOf(b.points) - spanOf(a.points));
}

/** How a running container's memory has grown since it became ready. */
export function leakOf(pod: Pod, container: Container, evidence: Evidence): Growth | undefined {
  const ceiling = ceilingOf(pod, container, evidence);
  const end = seriesEnd(evidence);
  const runs = runsIn(heldMemory(pod, container, evidence), readySince([pod], container), end);
  return ceiling === undefined ? undefined : growthIn(runs, ceiling, end);
}

/** The memory of a container's last run, up to its end. */
export function lastRunOf(pod: Pod, container: Container, evidence: Evidence): { growth?: Growth; use?: Stretch } {
  const { startedAt, finishedAt } =
    (container.state?.phase === 'terminated' ? container.state : container.lastState) ?? {};
  const ceiling = ceilingOf(pod, container, evidence);
  if (startedAt === undefined || finishedAt === undefined || ceiling === undefined) return {};
  const held = runsIn(heldMemory(pod, container, evidence), startedAt, finishedAt);
  const used = runsIn(ownSeries(pod, container, 'memory_bytes', evidence), startedAt, finishedAt);
  return { growth: growthIn(held, ceiling, finishedAt), use: used[0] ?? held[0] };
}
