import type { Evidence } from '../evidence/evidence.ts';
import { groupBy, uniqueBy } from '../evidence/group-by.ts';
import type { Container, Pod } from '../evidence/pod.ts';
import { refKey } from '../evidence/resource.ts';
import { ageOf, type Trouble } from './health.ts';

/** The kubelet forgets a container's failures once it has run this long. */
export const BACK_OFF_RESET = 600;
/** A failure older than this is history. */
export const RECENT = 3600;
/** Restarts this early in a pod's life are the noise of a start, if it has been well since. */
const START_UP = 900;
/** A machine seldom stops this soon after a container's start. */
const SHORT_RUN = 60;
export const AGAIN_AND_AGAIN = 3;
/** Few programs are up this soon after a cold start. */
export const TINY_BUDGET = 5;

export function lifetimeOf({ state, lastState }: Container): number | undefined {
  const { startedAt, finishedAt } = (state?.phase === 'terminated' ? state : lastState) ?? {};
  return startedAt && finishedAt && finishedAt >= startedAt ? (finishedAt - startedAt) / 1000 : undefined;
}

/** With so little time to start in, one start that gets through says nothing about the next. */
function startIsRace({ liveness, startup }: Container): boolean {
  const probe = startup ?? liveness;
  return probe != null && probe.delay + probe.period * probe.failureThreshold <= TINY_BUDGET;
}

/** Seconds since each of a pod's running containers last stopped: endless for one that never did. */
function stopsOf(pod: Pod, evidence: Evidence): number[] {
  if (pod.view === 'row')
    return pod.status === 'Running' ? [pod.restarts ? (pod.lastRestartAgo ?? NaN) : Infinity] : [];
  const running = pod.containers.filter(({ state }) => state?.phase === 'running');
  return running.map(({ lastState }) => (lastState ? (evidence.ago(lastState.finishedAt) ?? NaN) : Infinity));
}

/** For each node, how long ago everything on it stopped at once, as it does when the machine stops. */
function machineStops(evidence: Evidence): Map<string | null | undefined, { ago: number; slack: number }> {
  const stops = [...groupBy(evidence.list('Pod'), ({ node }) => node)].flatMap(([node, pods]) => {
    const all = pods.flatMap((pod) => stopsOf(pod, evidence).map((ago) => ({ pod, ago })));
    const recent = all
      .map(({ ago }) => ago)
      .filter((ago) => ago <= RECENT)
      .sort((a, b) => a - b);
    const ago = recent[recent.length >> 1];
    if (ago === undefined) return [];
    // A table rounds its ages, and a machine that shuts down stops its containers one by one.
    const slack = pods[0]?.view === 'row' ? 120 : 45;
    const together = all.filter((stop) => Math.abs(stop.ago - ago) <= slack);
    const survivors = all.filter((stop) => Math.min(stop.ago, ageOf(stop.pod, evidence)) > ago + slack);
    const workloads = uniqueBy(together, ({ pod }) => refKey(evidence.workloadOf(pod))).length;
    // A table that names no nodes mixes those of several.
    const isAll = node === undefined ? together.length >= survivors.length / 4 : survivors.length === 0;
    return workloads >= 3 && isAll ? [[node, { ago, slack }] as const] : [];
  });
  return new Map(stops);
}

function stoppedWithMachine(pod: Pod, stoppedAgo: number | undefined, evidence: Evidence): boolean {
  const stop = evidence.memo(machineStops).get(pod.node);
  return stop !== undefined && stoppedAgo !== undefined && Math.abs(stoppedAgo - stop.ago) <= stop.slack;
}

/** A container that runs, and has restarted: caught between two failures, or recovered. */
export function restartTrouble(
  pod: Pod,
  container: Container,
  killedByProbe: boolean,
  evidence: Evidence,
): Trouble | undefined {
  // An excerpt may leave the count and the time to the pod's row.
  const row = pod.containers.length === 1 ? pod : undefined;
  const { restarts = row?.restarts ?? 0, state, lastState } = container;
  const uptime = Math.max(evidence.ago(state?.startedAt) ?? 0, row?.lastRestartAgo ?? 0);
  if (restarts === 0 || uptime > RECENT) return undefined;
  const lifetime = lifetimeOf(container);
  // Crash loops that began together stop together too.
  const endedByItself = killedByProbe || (lifetime ?? Infinity) < SHORT_RUN;
  const lostWithNode =
    lastState?.reason === 'Unknown' ||
    lastState?.reason === 'ContainerStatusUnknown' ||
    (!endedByItself && stoppedWithMachine(pod, evidence.ago(lastState?.finishedAt), evidence));
  const wasOom = lastState?.reason === 'OOMKilled';
  const hasOutlived = uptime >= (lifetime === undefined ? BACK_OFF_RESET : lifetime * 1.5 + 15);
  const isHabit = restarts >= 2 && ((lifetime ?? 0) < RECENT || wasOom);
  const hasCrashed = container.ready === false && Boolean(lastState?.exitCode);
  const isLoop = !hasOutlived && uptime < BACK_OFF_RESET && (isHabit || killedByProbe || wasOom || hasCrashed);
  const wasLucky = isHabit && killedByProbe && uptime < BACK_OFF_RESET && startIsRace(container);
  // Probes that killed every run at the same age, and now let one live far longer, pass.
  const isOver =
    hasOutlived && container.ready !== false && (killedByProbe || ageOf(pod, evidence) - uptime < START_UP);
  // An old pod gathers restarts from reboots, so after a run of days one more is no habit.
  const isRepeating = restarts >= AGAIN_AND_AGAIN && !isOver && (wasOom || (lifetime ?? 0) < 24 * RECENT);
  return { kind: 'crashing', container, recovered: lostWithNode || !(isLoop || wasLucky || isRepeating) };
}

/** The same for a pod that is known only by a row of `kubectl get pods`. */
export function rowRestartTrouble(pod: Pod, evidence: Evidence): Trouble | undefined {
  const { restarts = 0, lastRestartAgo } = pod;
  const age = ageOf(pod, evidence);
  const lately = lastRestartAgo ?? age / Math.max(1, restarts);
  if (restarts < AGAIN_AND_AGAIN || lately > RECENT) return undefined;
  const wasStarting = age - lately < START_UP && lately >= BACK_OFF_RESET / 2 && lastRestartAgo !== undefined;
  if (pod.ready && (wasStarting || stoppedWithMachine(pod, lastRestartAgo, evidence)))
    return { kind: 'crashing', recovered: true };
  // Old versions do not say when the last restart was, and a few may all have come at the start.
  const isUndated = lastRestartAgo === undefined && restarts < 10;
  return isUndated && lately >= BACK_OFF_RESET / 2
    ? undefined
    : { kind: 'crashing', tentative: isUndated && pod.ready };
}
