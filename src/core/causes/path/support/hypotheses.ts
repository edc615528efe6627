import { isIpAddress } from '../../../evidence/addresses.ts';
import type { Evidence } from '../../../evidence/evidence.ts';
import { uniqueBy } from '../../../evidence/group-by.ts';
import { once } from '../../../evidence/once.ts';
import { nodeRef } from '../../../evidence/resource.ts';
import { failingCallsOf, failingPart, isLookup, runningFailures, type FailingCall } from '../../../path/calls.ts';
import { stepsOf } from '../../../path/course.ts';
import { isRead } from '../../../path/ends.ts';
import { allSteps, connectionOutline, lookupOutline, outlineAround, verdictOn } from '../../../path/outline.ts';
import { questionsOn, wasTested } from '../../../path/questions.ts';
import { factOf, isStopped, type Fault, type Step } from '../../../path/step.ts';
import { clientOf, faultsOn, wayOf, type Call, type Way } from '../../../path/way.ts';
import type { Symptom } from '../../../symptoms/symptom.ts';
import { openingRemedies } from '../../firewall/support/verdict.ts';
import { failingAgentOn } from '../../network/support/agents.ts';
import type { CauseId } from '../../pages.ts';
import type { Hypothesis, Remedy } from '../../shared/cause.ts';
import { hints, notes, proves, requires, shown, supports, unknown, type Seen } from '../../shared/clue.ts';
import { inItsWords } from '../../shared/from-observation.ts';
import { layersFor } from './layers.ts';
import { spreadOf } from './spread.ts';

export type PathHypothesis = Hypothesis & { cause: CauseId };

const MOST_OPENINGS = 12;

const failsAtLookup = ({ told }: FailingCall): boolean => told !== undefined && isLookup(told);
/** Packets that are lost or late give a timeout, and never one of these. */
const isTurnedAway = ({ told }: FailingCall): boolean =>
  ['refused', 'no-route', 'unreachable'].includes(told?.how ?? '');

/** A policy treats all replicas alike, so it is not why those on one node fail. */
function wellReplicas(call: FailingCall, evidence: Evidence): Seen | undefined {
  const spread = spreadOf(call, evidence);
  return spread?.shape === 'callers-on-one-node' ? spread.fact : undefined;
}

/** The faults on a way that would give this pod's error. */
function faultsBehind(call: FailingCall, { resolver, lookup, connection }: Way, evidence: Evidence): Step[] {
  const counts = (step: Step): boolean => step.layer !== 'policy' || !wellReplicas(call, evidence);
  const ofLookup = [...(resolver?.fault ? [resolver] : []), ...faultsOn(lookup, counts)].filter(
    ({ fault }) => fault?.spares !== 'small',
  );
  if (failsAtLookup(call)) return ofLookup;
  const own = faultsOn(connection, counts).filter(
    ({ fault, layer }) => !(isTurnedAway(call) && fault?.spares && layer !== 'proxy'),
  );
  // A plain timeout does not say whether the name was resolved.
  const mayBeLookup =
    !own.some(isStopped) && (call.told?.how ?? 'timeout') === 'timeout' && !isIpAddress(call.told?.host ?? '');
  return mayBeLookup ? [...ofLookup.filter(isStopped), ...own] : own;
}

/** The calls of every failing pod, and of its failing replicas, whose logs may not have been read. */
function allFailingCalls(evidence: Evidence): Call[] {
  const calls = evidence.memo(runningFailures).flatMap((symptom) => failingCallsOf(symptom, evidence));
  const kinds = uniqueBy(
    calls,
    ({ client, destination }) =>
      `${client.pod.namespace} ${client.pod.owner?.name ?? client.pod.name} ${destination?.name}`,
  );
  const ofReplicas = kinds.flatMap((call) =>
    evidence.podsOf(call.client.pod).flatMap((pod) => {
      const client = pod.ready === false && isRead(pod.node ?? undefined, evidence) ? clientOf(pod) : undefined;
      return client ? { ...call, client } : [];
    }),
  );
  return [...calls, ...ofReplicas].slice(0, 5 * MOST_OPENINGS);
}

/** A cure must let through all that the node's rules keep from the failing pods, or it would not be seen to hold. */
function openings({ blocked = [], node }: Fault, way: Way, evidence: Evidence): Remedy[] {
  const ways = [way, ...evidence.memo(allFailingCalls).map((call) => wayOf(call, evidence))];
  const others = ways
    .flatMap(allSteps)
    .flatMap((step) => (isStopped(step) && step.node === node && step.fault?.blocked) || []);
  const all = uniqueBy([...blocked, ...others], ({ connection }) => JSON.stringify(connection));
  const remedies = uniqueBy(
    openingRemedies(all.slice(0, 2 * MOST_OPENINGS), node),
    ({ command, text }) => command ?? text,
  );
  return remedies.slice(0, MOST_OPENINGS);
}

const complaintOf = ({ told }: FailingCall, symptom: Symptom): Seen =>
  told ? inItsWords(told.observation) : shown(symptom);

function ofFault(step: Step, call: FailingCall, way: Way, symptom: Symptom, evidence: Evidence): PathHypothesis[] {
  if (!step.fault) return [];
  const { facts = [], doubts = [], isInferred, question: last, spares, blocked, ...fault } = step.fault;
  const { told, isCurrent, isGuess } = call;
  const isShown = isStopped(step) || step.trouble !== undefined;
  const isProof = isShown && !isInferred && isCurrent && !isGuess && told?.observation.from !== 'quote';
  // These are common on sound nodes too.
  const isWeak =
    !isShown &&
    (step.layer === 'firewall' || step.layer === 'policy' || (spares === 'small' && told?.how === 'no-handshake'));
  const spread = spreadOf(call, evidence);
  const questions = isProof ? [] : [...questionsOn(call, evidence, fault.node), ...(last ? [last] : [])];
  return [
    {
      blames: fault.cause === 'pod-route-missing' ? failingAgentOn(fault.node, evidence) : undefined,
      ...fault,
      fixes: blocked ? openings(step.fault, way, evidence) : fault.fixes,
      exhibits: { ...fault.exhibits, way: outlineAround(step, way) },
      clues: [
        (isShown && isCurrent ? supports : notes)(complaintOf(call, symptom)),
        (isProof ? proves : isWeak || !isCurrent ? hints : supports)(factOf(step)),
        ...[...facts, ...doubts].map(notes),
        hints(spread?.node === fault.node && spread?.fact),
        ...questions.map((question) => supports(unknown(question))),
      ],
    },
  ];
}

/** Nothing shows a fault yet. Who fails names the node, and how they fail the layer. */
function ofSpread(call: FailingCall, way: Way, symptom: Symptom, evidence: Evidence): PathHypothesis[] {
  const { client, told, isCurrent, isGuess } = call;
  const course = failsAtLookup(call) ? way.lookup : way.connection;
  const steps = course ? stepsOf(course) : [];
  const isServerDown = steps.some(
    (step) => isStopped(step) && step.layer !== 'test' && (step.layer !== 'policy' || !wellReplicas(call, evidence)),
  );
  if (!course?.legs.length || !isCurrent || isServerDown || verdictOn(steps) === 'open') return [];
  // A name that does not exist gets an answer.
  if (told?.kind === 'unknown-host' && !call.destination?.address) return [];
  const spread = spreadOf(call, evidence);
  if (!spread && (symptom.tentative || !told || course.legs.every(({ server }) => server.node === client.node)))
    return [];
  const node = spread?.node ?? client.node;
  const questions = questionsOn(call, evidence, node);
  const [first] = questions;
  if (!first) return [];
  // The tests of a replica say more, and this pod's finding joins that one.
  const isOutdone = evidence.placedFacts('test').length > 0 && !wasTested(client.address, evidence);
  const isTelling = spread && spread.shape !== 'callers-of-one-server' && told && !isGuess && !isOutdone;
  const tried = steps.find((step) => step.layer === 'test' && isStopped(step));
  const name = evidence.workloadOf(client.pod).name;
  const what = failsAtLookup(call) ? 'DNS' : failingPart(call, evidence)?.name;
  const lead =
    spread?.shape === 'one-node-cut-off' || node !== client.node
      ? `Calls between ${node} and the other nodes fail`
      : `${name} cannot reach ${what} from ${node}`;
  return layersFor(call, spread, evidence)
    .filter((layer) => steps.some((step) => layer.steps.includes(step.layer) && step.state !== 'passed'))
    .map(({ cause, because, fix, sign }, rank) => {
      const isLikely = isTelling && rank === 0 && (told.how !== 'refused' || sign !== undefined);
      return {
        cause,
        summary: `${lead}, ${isLikely ? 'most likely' : 'perhaps'} because ${because}`,
        locus: nodeRef(node),
        node,
        fixes: [{ text: fix, risk: 'safe' }],
        exhibits: { way: failsAtLookup(call) ? lookupOutline(way) : connectionOutline(way) },
        clues: [
          notes(complaintOf(call, symptom)),
          isLikely ? supports(spread.fact) : notes(spread?.fact),
          (isLikely ? supports : notes)(sign),
          notes(tried && factOf(tried)),
          ...questions.map((question) => (isLikely ? supports : requires)(unknown(question))),
        ],
      };
    });
}

function findHypotheses(symptom: Symptom, evidence: Evidence): PathHypothesis[] {
  const calls = failingCallsOf(symptom, evidence).map((call) => {
    const way = wayOf(call, evidence);
    return { call, way, faults: faultsBehind(call, way, evidence) };
  });
  const found = calls.flatMap(({ call, way, faults }) =>
    faults.flatMap((step) => ofFault(step, call, way, symptom, evidence)),
  );
  const [first] = calls;
  const isSettled = found.some(({ clues }) =>
    clues.some((clue) => clue?.state === 'present' && ['proves', 'supports'].includes(clue.role)),
  );
  return first && !isSettled ? [...found, ...ofSpread(first.call, first.way, symptom, evidence)] : found;
}

const known = new WeakMap<Symptom, PathHypothesis[]>();

/** All that the ways of a pod's calls suggest, whatever the cause. */
export const pathHypotheses = (symptom: Symptom, evidence: Evidence): PathHypothesis[] =>
  once(known, symptom, () => findHypotheses(symptom, evidence));

/** What shows that a pod's replicas make the same calls, under the same policies. */
export function sparedReplicas(symptom: Symptom, evidence: Evidence): Seen | undefined {
  return failingCallsOf(symptom, evidence)
    .map((call) => wellReplicas(call, evidence))
    .find(Boolean);
}

/** What shows that the policies on a pod's calls are not enforced. */
export function idlePolicy(symptom: Symptom, evidence: Evidence): Seen | undefined {
  const steps = failingCallsOf(symptom, evidence).flatMap((call) => allSteps(wayOf(call, evidence)));
  const policies = steps.filter(({ layer }) => layer === 'policy');
  const idle = policies.find(({ isIdle }) => isIdle);
  return idle && !policies.some(isStopped) ? factOf(idle) : undefined;
}
