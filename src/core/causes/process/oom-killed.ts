import type { Evidence } from '../../evidence/evidence.ts';
import type { Line } from '../../evidence/origin.ts';
import type { Container } from '../../evidence/pod.ts';
import { formatBytes, parseQuantity } from '../../evidence/quantity.ts';
import { conditionOf } from '../../health/health.ts';
import { linesNaming, messageIn } from '../../messages/read.ts';
import type { Question } from '../../needs/needs.ts';
import { lastExit } from '../../observations/exit.ts';
import { mentioning, observed } from '../../observations/observation.ts';
import type { Symptom } from '../../symptoms/symptom.ts';
import { excerpt } from '../../text/phrases.ts';
import { RAN, type Cause, type Hypothesis, type Remedy } from '../shared/cause.ts';
import { notes, proves, quoted, seen, supports, unknown, type Seen } from '../shared/clue.ts';
import { fromObservation } from '../shared/from-observation.ts';
import { whoFails, workloadOf } from '../shared/names.ts';
import { patchRemedy } from '../shared/patch-remedy.ts';
import { describeQuestion } from '../shared/questions.ts';
import { exitOf } from './support/exit.ts';
import { steadyMemory } from './support/measured-memory.ts';

const MEBIBYTE = 1024 ** 2;

/** The container at fault. A sandbox that cannot start names none, so the one with the least memory is taken. */
function limitedContainer({ container, pod }: Symptom): Container | undefined {
  const bytes = ({ limits }: Container): number => parseQuantity(limits?.memory) ?? Infinity;
  return container ?? pod?.containers.toSorted((a, b) => bytes(a) - bytes(b) || 0)[0];
}

/** The limit that a container runs into: its own, or else the one that its pod has for all its containers. */
function memoryLimitOf({ pod }: Symptom, container: Container | undefined): string | undefined {
  return container?.limits?.memory ?? pod?.limits?.memory;
}

function limitClue({ pod }: Symptom, container: Container | undefined): Seen | undefined {
  const memory = container?.limits?.memory;
  if (!memory && pod?.limits?.memory)
    return seen(`The pod's memory limit, which its containers share, is ${pod.limits.memory}`, pod, 'limits');
  const text = memory ? `Its memory limit is ${memory}` : 'It has no memory limit, so the node itself ran short';
  return container?.limits && seen(text, container, 'limits');
}

function raiseLimit(symptom: Symptom, evidence: Evidence): Remedy {
  const container = limitedContainer(symptom);
  const limit = parseQuantity(container?.limits?.memory);
  const resize = symptom.pod && conditionOf(symptom.pod, 'PodResizePending');
  if (resize)
    return {
      text: `Its resize has not happened (${excerpt(resize.message ?? resize.reason ?? 'pending')}). Ask for what a node can give, or move it to a larger node.`,
      risk: 'disruptive',
    };
  if (limit === undefined && symptom.pod?.limits?.memory)
    return {
      text: `Raise the pod's own resources.limits.memory above ${symptom.pod.limits.memory}.`,
      risk: 'disruptive',
    };
  if (limit === undefined)
    return { text: 'Give it a memory request and limit above its real peak, or make it use less.', risk: 'disruptive' };
  const peak = steadyMemory(symptom, evidence)?.peak;
  // The burst that killed it took at least all the room that there was.
  const room = peak && Math.max(peak / 2, 3 * (limit - peak));
  const memory = formatBytes(peak && room ? peak + room : Math.max(2 * limit, 256 * MEBIBYTE));
  const basis =
    peak && room
      ? `That leaves ${formatBytes(room)} for bursts, above the ${formatBytes(peak)} that it was measured to hold.`
      : `That is a trial value: a kill shows only that it needs more than ${container?.limits?.memory}.`;
  // A request equal to the limit is kept so, or the pod would lose its Guaranteed class.
  const requests = parseQuantity(container?.requests?.memory) === limit ? { requests: { memory } } : {};
  return patchRemedy({ ...symptom, container }, evidence, {
    text: `Raise the memory limit to ${memory}. ${basis}`,
    patch: { resources: { limits: { memory }, ...requests } },
    trial: true,
  });
}

function kernelLogQuestion({ node }: Symptom): Question {
  return {
    need: 'kernel-log',
    node,
    grep: 'oom|Killed process',
    decides: 'whether the kernel killed it, and for whose limit',
  };
}

/** The kernel names the cgroup, which holds the pod's uid: with underscores under the systemd driver. */
function kernelKill({ pod, quotes, node }: Symptom, evidence: Evidence): Line | undefined {
  const uid = pod?.uid;
  if (!uid) return undefined;
  const lines = [...evidence.journals(node).flatMap((journal) => journal.lines), ...quotes];
  return linesNaming([uid, uid.replaceAll('-', '_')], lines).findLast(
    (line) => messageIn(line, evidence)?.means === 'killed-at-limit',
  );
}

/** A kernel log on its own. Where pods are shown, they tell whether the kill still matters. */
function fromKernelLog(symptom: Symptom, evidence: Evidence): Hypothesis | undefined {
  if (!symptom.tentative || evidence.list('Pod').length > 0) return undefined;
  const { line, values } = observed(symptom, 'killed-at-limit') ?? {};
  if (!line) return undefined;
  const process = values?.process;
  const check: Question = {
    need: 'list',
    kinds: 'pods',
    namespace: '*',
    show: 'json',
    decides: 'which pod it is, and its limit',
  };
  return {
    summary: `The kernel kills ${process ?? 'a process'} for passing its container's memory limit`,
    locus: symptom.subject,
    clues: [supports(quoted(line)), supports(unknown(check))],
    fixes: [raiseLimit(symptom, evidence)],
  };
}

function fromState(symptom: Symptom, evidence: Evidence): Hypothesis | undefined {
  const { container, pod, subject } = symptom;
  const { exit, field } = lastExit(symptom) ?? {};
  const limit = memoryLimitOf(symptom, container);
  const who = whoFails(symptom, evidence);
  const base = { locus: workloadOf(symptom, evidence), fixes: [raiseLimit(symptom, evidence)] };
  const kernelLog = kernelLogQuestion(symptom);
  const ended = exitOf(symptom);
  if (exit?.reason === 'OOMKilled' || (!container && pod?.status?.endsWith('OOMKilled'))) {
    const killed =
      ended?.clue ??
      (container
        ? seen('Its last run was OOMKilled', container, field)
        : pod && seen('Its status is OOMKilled', pod, 'status'));
    const check = container?.limits ? kernelLog : describeQuestion(subject, 'its memory limit');
    return {
      ...base,
      summary: limit
        ? `${who} is killed for passing its memory limit of ${limit}`
        : `${who} is killed for lack of memory`,
      clues: [
        (limit ? proves : supports)(killed),
        notes(limitClue(symptom, container)),
        notes(steadyMemory(symptom, evidence)?.fact),
        supports(unknown(check)),
      ],
    };
  }
  // 137 is any SIGKILL. The runtime misses a kill that struck a child process, and makes up a 137 for a lost container.
  if (ended?.code !== 137 || symptom.isKilledByProbe || exit?.reason === 'ContainerStatusUnknown') return undefined;
  const kill = kernelKill(symptom, evidence);
  return {
    ...base,
    summary: `${who} is ${kill ? 'killed' : 'ended by SIGKILL, perhaps'} for passing its memory limit${limit ? ` of ${limit}` : ''}`,
    clues: [
      notes(ended.clue),
      notes(limit && limitClue(symptom, container)),
      proves(kill ? quoted(kill, "The kernel's log names its cgroup") : unknown(kernelLog)),
    ],
  };
}

function fromText(symptom: Symptom, evidence: Evidence): Hypothesis | undefined {
  const container = limitedContainer(symptom);
  const limit = memoryLimitOf(symptom, container);
  const who = whoFails(symptom, evidence);
  const shared = { clues: [notes(limit && limitClue(symptom, container))], fixes: [raiseLimit(symptom, evidence)] };
  const isMillibytes = /^\d{1,9}m$/.test(limit ?? '');
  const atStart =
    observed(symptom, 'limit-too-low-to-start') ?? (isMillibytes ? mentioning(symptom, 'start-failed') : undefined);
  if (atStart) {
    const unit = isMillibytes ? ' (m means thousandths of a byte; Mi was probably meant)' : '';
    const summary = `${who} cannot even start within its memory limit${limit ? ` of ${limit}` : ''}${unit}`;
    return fromObservation(symptom, evidence, atStart, { ...shared, summary, isProof: true });
  }
  const killed = symptom.kind === 'log-errors' ? undefined : observed(symptom, 'oom-reported', 'killed-at-limit');
  if (killed)
    return fromObservation(symptom, evidence, killed, {
      ...shared,
      summary: `${who} is killed for passing its memory limit`,
    });
  // A supervisor or a shell tells of a child that was killed. The runtime does not count that as an OOM kill.
  const child = symptom.isKilledByProbe ? undefined : observed(symptom, 'killed-by-signal');
  return (
    child &&
    fromObservation(symptom, evidence, child, {
      ...shared,
      summary: `${who} has a process ended by SIGKILL, probably for passing its memory limit${limit ? ` of ${limit}` : ''}`,
      clues: [...shared.clues, supports(unknown(kernelLogQuestion(symptom)))],
    })
  );
}

export const oomKilled: Cause = {
  id: 'oom-killed',
  explains: [...RAN, 'not-starting', 'node-trouble'],
  assess(symptom, evidence) {
    if (symptom.kind === 'node-trouble') return fromKernelLog(symptom, evidence);
    const hasEnded = symptom.kind === 'crashing' || symptom.kind === 'fragment';
    const hypotheses = [hasEnded ? fromState(symptom, evidence) : undefined, fromText(symptom, evidence)];
    return hypotheses.filter((hypothesis) => hypothesis !== undefined);
  },
};
