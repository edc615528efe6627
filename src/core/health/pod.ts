import { totalCount } from '../evidence/event.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { once } from '../evidence/once.ts';
import type { Container, Pod } from '../evidence/pod.ts';
import { podStatements, type Statement } from '../evidence/statements.ts';
import { partOf } from '../messages/classify.ts';
import { messageIn } from '../messages/read.ts';
import type { Meaning } from '../messages/row.ts';
import { ageOf, conditionOf, healthFrom, type Health, type Trouble } from './health.ts';
import { eventTrouble, isWarning } from './pod-events.ts';
import { AGAIN_AND_AGAIN, BACK_OFF_RESET, RECENT, restartTrouble, rowRestartTrouble } from './restarts.ts';

/** Time for an ordinary pull and start. */
const SETTLING = 120;
/** Time for a controller to set a readiness gate, or lift a scheduling gate. */
const GATE_DELAY = 30;

const CRASH =
  /^(?:CrashLoopBackOff|Error|OOMKilled|RunContainerError|StartError|ContainerCannotRun|PostStartHookError|ExitCode:|Signal:)/;
const UNDER_WAY = /^(?:ContainerCreating|PodInitializing|Pending|\d+\/\d+)$/;
const REJECTED =
  /^(?:Evicted|OutOf\S+|(?:UnexpectedAdmission|TopologyAffinity|SMTAlignment)Error|\w+NotSupported|PodOSSelector\w+|VolumeAttachmentLimitExceeded|TaintToleration|SysctlForbidden|NodeAffinity|NodePorts|AppArmor|DeadlineExceeded)$/;
const SHUT_DOWN = /^(?:NodeShutdown|Shutdown|Terminated|ContainerStatusUnknown)$/;

function containerTrouble(
  pod: Pod,
  container: Container,
  statements: readonly Statement[],
  evidence: Evidence,
): Trouble | undefined {
  const { state, role, restarts = 0 } = container;
  if (state?.phase === 'waiting') {
    const reason = state.reason ?? '';
    if (CRASH.test(reason)) return { kind: 'crashing', container };
    return UNDER_WAY.test(reason) || reason === '' ? undefined : { kind: 'not-starting', container };
  }
  if (state?.phase === 'terminated') {
    const policy = container.restartPolicy ?? pod.restartPolicy;
    const mayEnd = role === 'init' || (policy ? policy !== 'Always' : restarts === 0 || pod.owner?.kind === 'Job');
    // The kubelet stops a sidecar, with SIGKILL if need be, once the work is over.
    const isWorkOver = pod.containers.every((other) => other.role !== 'app' || other.state?.phase === 'terminated');
    if (role === 'sidecar' && isWorkOver && state.reason !== 'OOMKilled') return undefined;
    if ((state.exitCode ?? 0) === 0 && state.reason !== 'OOMKilled' && mayEnd) return undefined;
    return state.reason === 'Unknown' ? undefined : { kind: 'crashing', container };
  }
  // An excerpt may show only how the last run ended.
  if (!state) return container.lastState ? { kind: 'crashing', container } : undefined;
  const own = statements.filter(({ event }) => !event?.container || event.container === container.name);
  const meaning = (means: Meaning): Statement[] => own.filter((line) => partOf(messageIn(line, evidence), means));
  const restarted = restartTrouble(pod, container, meaning('probe-kill').length > 0, evidence);
  if (restarted && !restarted.recovered) return restarted;
  if (container.ready !== false && role !== 'init') return restarted;
  const probe = container.startup ?? container.readiness;
  const allowance = probe ? probe.delay + probe.period * probe.failureThreshold : SETTLING;
  const uptime = evidence.ago(state.startedAt) ?? Infinity;
  const failures = totalCount(meaning('probe-failed').flatMap(({ event }) => event ?? []));
  const isStarting = uptime < allowance && (container.startup ? true : failures < (probe?.failureThreshold ?? 3));
  if (role === 'init') return { kind: 'not-ready', container, tentative: uptime < BACK_OFF_RESET };
  return isStarting ? restarted : { kind: 'not-ready', container };
}

/** For a pod known only by a row of `kubectl get pods`. */
function rowTrouble(pod: Pod, statements: readonly Statement[], evidence: Evidence): Trouble | undefined {
  const { restarts = 0 } = pod;
  const status = pod.status?.replace(/^Init:/, '') ?? '';
  const isInitLoop = /^\d+\/\d+$/.test(status) && restarts >= AGAIN_AND_AGAIN;
  if (CRASH.test(status) || isInitLoop || (status === 'Completed' && restarts > 0)) return { kind: 'crashing' };

  if (status !== 'Running' && status !== 'NotReady') {
    return UNDER_WAY.test(status) || status === 'Unknown' ? undefined : { kind: 'not-starting' };
  }
  const restarted = rowRestartTrouble(pod, evidence);
  if (restarted || pod.ready !== false) return restarted;
  return ageOf(pod, evidence) < 30 && !statements.some(isWarning)
    ? undefined
    : { kind: restarts > 0 ? 'crashing' : 'not-ready' };
}

function wasReplaced(pod: Pod, evidence: Evidence): boolean {
  const workload = evidence.resolve(evidence.workloadOf(pod));
  if (workload?.kind === 'Job' || workload?.kind === 'CronJob') {
    const startOf = ({ createdAt, age = 0 }: Pod): number => createdAt ?? -age;
    return evidence.podsOf(pod).some((other) => hasSucceeded(other) && startOf(other) >= startOf(pod));
  }
  return evidence.podsOf(pod).some((other) => other.ready) && ageOf(pod, evidence) > RECENT;
}

function isPartlyDone({ containers }: Pod): boolean {
  const phases = containers.filter(({ role }) => role === 'app').map(({ state }) => state?.phase);
  return phases.includes('terminated') && phases.includes('running');
}

export function hasSucceeded(pod: Pod): boolean {
  return pod.phase === 'Succeeded' || (pod.phase === undefined && pod.status === 'Completed' && !pod.restarts);
}

/** What is wrong with a pod: one entry for the pod as a whole, or one for each failing container. */
function troublesOf(pod: Pod, statements: readonly Statement[], evidence: Evidence): Trouble[] {
  if (pod.deletedAt || pod.status === 'Terminating') {
    const overdue = evidence.ago(pod.deletedAt);
    const isLate = overdue !== undefined && overdue >= 30;
    return isLate || overdue === undefined || !evidence.isClockExact
      ? [{ kind: 'terminating', tentative: !isLate }]
      : [];
  }
  const reason = pod.reason ?? pod.status ?? '';
  if (hasSucceeded(pod)) return [];
  if (SHUT_DOWN.test(reason)) return [{ kind: 'evicted', recovered: true }];
  if (pod.status === 'SchedulingGated' || statements.some((line) => line.reason === 'SchedulingGated'))
    return ageOf(pod, evidence) > GATE_DELAY || !(evidence.isClockExact || pod.age !== undefined)
      ? [{ kind: 'unscheduled' }]
      : [];
  if (REJECTED.test(reason) || (pod.phase === 'Failed' && conditionOf(pod, 'DisruptionTarget')))
    return [{ kind: 'evicted', recovered: wasReplaced(pod, evidence) }];
  const hasWarnings = statements.some((message) => isWarning(message) || message.reason === 'Unschedulable');
  if ((pod.phase ?? pod.status) === 'Pending' && !pod.node && (pod.status ?? 'Pending') === 'Pending') {
    // The pods that it preempts get their grace period.
    if (pod.nominatedNode && ageOf(pod, evidence) < SETTLING) return [];
    return hasWarnings || ageOf(pod, evidence) > 10 ? [{ kind: 'unscheduled' }] : [];
  }
  const hasStates = pod.containers.some(({ state, lastState }) => state ?? lastState);
  if (!hasStates && pod.status === undefined && pod.phase === undefined)
    return [eventTrouble(pod, statements, evidence) ?? []].flat();
  const troubles = hasStates
    ? pod.containers.flatMap((container) => containerTrouble(pod, container, statements, evidence) ?? [])
    : [rowTrouble({ ...pod, status: pod.status ?? pod.phase }, statements, evidence) ?? []].flat();
  if (pod.phase === 'Failed' && wasReplaced(pod, evidence))
    return troubles.map((trouble) => ({ ...trouble, recovered: true }));
  if (troubles.some(({ recovered }) => !recovered)) return troubles;
  const hidesReadiness = pod.ready === undefined && pod.containers.every(({ ready }) => ready === undefined);
  const byEvents = hidesReadiness && pod.view === 'describe' ? eventTrouble(pod, statements, evidence) : undefined;
  if (byEvents) return [byEvents];
  // A silent node reports nothing, so its pods keep their last container states and only lose their readiness.
  if (pod.ready === false && evidence.get('Node', pod.node ?? undefined)?.ready === false && pod.phase === 'Running')
    return [{ kind: 'not-ready', tentative: true }];
  const isCreating = hasStates
    ? pod.containers.some(({ state }) => state?.phase === 'waiting' || state?.reason === 'Unknown') &&
      !pod.containers.some(({ role, state }) => role === 'init' && state?.phase === 'running')
    : pod.ready !== true && (pod.status ?? pod.phase) !== 'Running';
  if (isCreating && (hasWarnings || ageOf(pod, evidence) > SETTLING)) {
    return [{ kind: 'not-starting', tentative: troubles.length > 0 || pod.restarts ? true : undefined }];
  }
  if (isPartlyDone(pod)) return [{ kind: 'unfinished', tentative: true }];
  const running = pod.containers.filter(({ role }) => role !== 'init');
  const isHeldBack = pod.ready === false && hasStates && running.every(({ ready }) => ready);
  const heldFor = evidence.ago(conditionOf(pod, 'Ready', 'False')?.since) ?? ageOf(pod, evidence);
  if (isHeldBack && (heldFor > GATE_DELAY || !evidence.isClockExact)) return [{ kind: 'not-ready' }];
  return pod.phase === 'Failed' && troubles.length === 0
    ? [{ kind: 'evicted', recovered: wasReplaced(pod, evidence) }]
    : troubles;
}

const healths = (): WeakMap<Pod, Health> => new WeakMap();
const WELL = healthFrom([], 'well');

export function podHealth(pod: Pod, evidence: Evidence): Health {
  if (pod.ready === true && !pod.restarts && !pod.deletedAt && pod.status !== 'Terminating') return WELL;
  return once(evidence.memo(healths), pod, () => {
    const troubles = troublesOf(pod, podStatements(pod, undefined, evidence), evidence);
    const isUnderWay = pod.ready === false || pod.phase === 'Pending' || Boolean(pod.deletedAt);
    return healthFrom(troubles, pod.ready || hasSucceeded(pod) ? 'well' : isUnderWay ? 'starting' : 'unknown');
  });
}
