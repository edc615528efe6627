import type { Collector } from './collector.ts';
import type { Node } from './kinds.ts';
import type { Line } from './origin.ts';
import type { Pod } from './pod.ts';

/** The time of capture; failing that, the latest moment that the evidence mentions, which is a lower bound. */
export function estimateNow(
  { capturedAt, events, logs, journals, series }: Collector,
  pods: readonly Pod[],
  nodes: readonly Node[],
): number | undefined {
  if (capturedAt !== undefined) return capturedAt;
  let latest = 0;
  const see = (time: number | undefined): void => {
    if (time !== undefined && time > latest) latest = time;
  };
  for (const { heartbeatAt } of nodes) see(heartbeatAt);
  for (const { points } of series) see(points.at(-1)?.[0]);
  for (const event of events) see(event.lastAt);
  for (const { lines } of [...logs, ...journals]) see(lines.at(-1)?.time);
  for (const { createdAt, startedAt = createdAt, age = 0, containers } of pods) {
    if (startedAt !== undefined) see((createdAt ?? startedAt) + age * 1000);
    for (const { state, lastState } of containers) {
      see(state?.finishedAt ?? state?.startedAt);
      see(lastState?.finishedAt);
    }
  }
  return latest || undefined;
}

const KLOG_TIME = /^[IWEF](\d\d)(\d\d) (\d\d:\d\d:\d\d)/;
const OWN_TIME = /(\d{4})[-/](\d\d)[-/](\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,]\d+)?(Z|[+-]\d\d:\d\d)?/;

/** When a line was written: by the runtime's stamp, else by its own, which without a year or zone is this year's, in UTC. */
export function timeOf({ time, text }: Line, now: number | undefined): number | undefined {
  if (time !== undefined || now === undefined) return time;
  const own = OWN_TIME.exec(text.slice(0, 100));
  if (own) return Date.parse(`${own[1]}-${own[2]}-${own[3]}T${own[4]}${own[5] ?? 'Z'}`) || undefined;
  const [, month, day, clock] = KLOG_TIME.exec(text) ?? [];
  const year = new Date(now).getUTCFullYear();
  const dates =
    clock === undefined ? [] : [year, year - 1].map((each) => Date.parse(`${each}-${month}-${day}T${clock}Z`));
  return dates.find((date) => date < now + 30 * 86_400_000);
}
