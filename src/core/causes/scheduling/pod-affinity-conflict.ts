import type { Evidence } from '../../evidence/evidence.ts';
import { lookUp } from '../../evidence/look-up.ts';
import type { Pod, PodRule } from '../../evidence/pod.ts';
import { labelsText, requirementText, matchesSelector } from '../../evidence/resource.ts';
import { listOf } from '../../text/phrases.ts';
import type { Cause } from '../shared/cause.ts';
import { notes, seen, type Seen } from '../shared/clue.ts';
import { nameOf, workloadOf } from '../shared/names.ts';
import { valuesOnNodes } from './support/label-values.ts';
import { holdsResources, openNodes } from './support/node-fit.ts';
import { UNPLACED, weigh } from './support/weigh.ts';

const WORDS: Record<PodRule['type'], { conflict: string; fix: string }> = {
  'anti-affinity': {
    conflict: 'already has a pod that anti-affinity keeps it apart from',
    fix: 'Add a node, run fewer replicas, or make the anti-affinity a preferred one. If only a rollout is stuck, set maxUnavailable to 1 so that an old pod makes way.',
  },
  affinity: {
    conflict: 'lacks the pod that its affinity must run beside',
    fix: "Start the pod that it must run beside, or correct the affinity's selector and namespace.",
  },
  spread: {
    conflict: 'would break its topology spread constraint',
    fix: 'Add room in the emptiest zone, label the nodes with the topology key, or set whenUnsatisfiable to ScheduleAnyway.',
  },
};

function whoIsWhere(pod: Pod, { selector = {}, topologyKey, type }: PodRule, evidence: Evidence): (Seen | undefined)[] {
  const wanted = [labelsText(selector.matchLabels ?? {}), ...(selector.matchExpressions ?? []).map(requirementText)]
    .filter(Boolean)
    .join(', ');
  const nodes = openNodes(pod, evidence);
  const placed = nodes.flatMap(({ name }) => {
    const other = evidence
      .podsOn(name ?? '')
      .find(
        (candidate) =>
          candidate.namespace === pod.namespace &&
          holdsResources(candidate) &&
          candidate.labels &&
          matchesSelector(selector, candidate.labels),
      );
    return other ? [`${other.name} on ${name}`] : [];
  });
  const found =
    placed.length > 0 ? `: ${listOf(placed)}` : nodes.length > 0 ? ', and none runs on a node that would take it' : '';
  return [
    seen(`Its ${type} rule, by ${topologyKey}, is about pods with ${wanted}${found}`, pod, 'podRules'),
    nodes.some(({ labels }) => lookUp(labels, topologyKey) === undefined)
      ? valuesOnNodes(topologyKey, nodes)
      : undefined,
  ];
}

/** Without the rule, replicas that fill every node are the usual story. */
function siblingsOnEveryNode(pod: Pod, evidence: Evidence): Seen | undefined {
  const nodes = openNodes(pod, evidence).map(({ name }) => name ?? '');
  const taken = new Set(evidence.podsOf(pod).map(({ node }) => node));
  return nodes.length > 0 && nodes.every((node) => taken.has(node))
    ? seen(`One of its replicas already runs on each of ${listOf(nodes)}`, pod)
    : undefined;
}

export const podAffinityConflict: Cause = {
  id: 'pod-affinity-conflict',
  explains: UNPLACED,
  assess(symptom, evidence) {
    const weighed = weigh('pod-rules', symptom, evidence);
    if (!weighed) return undefined;
    const { pod } = symptom;
    const isVague = weighed.reason.rule === 'either';
    const said = (isVague ? 'anti-affinity' : weighed.reason.rule) as PodRule['type'];
    const rules = (pod?.podRules ?? []).filter(({ type }) => type === said || (isVague && type === 'affinity'));
    const { conflict, fix } = WORDS[rules[0]?.type ?? said];
    const facts = pod
      ? rules.length > 0
        ? rules.flatMap((rule) => whoIsWhere(pod, rule, evidence))
        : [siblingsOnEveryNode(pod, evidence)]
      : [];
    return {
      summary: `Every node that would take ${nameOf(symptom, evidence)} ${conflict}`,
      locus: workloadOf(symptom, evidence),
      clues: [...weighed.clues(), ...facts.map(notes)],
      fixes: [{ text: fix, risk: 'disruptive' }],
    };
  },
};
