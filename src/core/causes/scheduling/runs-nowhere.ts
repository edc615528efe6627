// A DaemonSet makes no pod for a node that does not suit it, so the scheduler never says why.
import { distance } from 'fastest-levenshtein';
import type { Evidence } from '../../evidence/evidence.ts';
import type { Node, Workload } from '../../evidence/kinds.ts';
import { lookUp } from '../../evidence/look-up.ts';
import type { Pod } from '../../evidence/pod.ts';
import { labelsText, requirementText, type Requirement } from '../../evidence/resource.ts';
import { inNamespace, target } from '../../needs/needs.ts';
import type { Symptom } from '../../symptoms/symptom.ts';
import { sh } from '../../text/shell.ts';
import type { Cause, Hypothesis } from '../shared/cause.ts';
import { notes, proves, seen, shown, supports, unknown } from '../shared/clue.ts';
import { valuesOnNodes } from './support/label-values.ts';
import { labelsSuit, taintText, untoleratedTaints } from './support/node-fit.ts';
import { NODES_QUESTION } from './support/weigh.ts';

/** The kubelet takes these from Go's names for systems and processors. */
const FIXED_VALUES: [key: RegExp, values: string[]][] = [
  [/kubernetes\.io\/os$/, ['linux', 'windows']],
  [/kubernetes\.io\/arch$/, ['amd64', 'arm64', 'arm', 'ppc64le', 's390x', 'riscv64', '386']],
];
/** Charts ship DaemonSets for these to every cluster. */
const SPECIAL_NODES =
  /windows|gpu|nvidia|accelerator|neuron|tpu|instance-type|kubernetes\.io\/arch|feature\.node|non-?exist/i;

/** One letter apart, or only in case. Numbered pools and sizes are meant to differ. */
function isSlip(written: string, actual: string): boolean {
  const digits = (text: string): string => text.replace(/\D/g, '');
  const [a, b] = [written.toLowerCase(), actual.toLowerCase()];
  const isSwapped = [...a].sort().join('') === [...b].sort().join('');
  const isNear = a === b || (a.length > 4 && !/\d/.test(a) && distance(a, b) <= (isSwapped ? 2 : 1));
  return written !== actual && isNear && digits(a) === digits(b);
}

function isMistyped({ key, operator, values = [] }: Requirement, nodes: readonly Node[]): boolean {
  if (operator !== 'In') return false;
  const fixed = FIXED_VALUES.find(([pattern]) => pattern.test(key))?.[1];
  if (fixed) return !values.some((value) => fixed.includes(value));
  return nodes.some(({ labels = {} }) => {
    const actual = lookUp(labels, key);
    return actual === undefined
      ? Object.keys(labels).some((other) => isSlip(key, other))
      : values.some((value) => isSlip(value, actual));
  });
}

/** Platforms keep DaemonSets for nodes that a cluster may never have. Elsewhere, one that is looked at was meant to run. */
function isExpected({ namespace = '' }: Workload, demands: string, evidence: Evidence): boolean {
  const { named = [], namespace: asked } = evidence.scope;
  const isLookedAt =
    asked !== undefined || (!evidence.listing('DaemonSet', '*') && evidence.list('DaemonSet').length <= 2);
  return named.length > 0 || (isLookedAt && !/-system$|^openshift-/.test(namespace) && !SPECIAL_NODES.test(demands));
}

function podOf(symptom: Symptom, evidence: Evidence): [Workload, Pod] | [] {
  const set = evidence.resolve(symptom.subject);
  if (set?.kind !== 'DaemonSet') return [];
  const nodeSelector = set.template?.nodeSelector ?? set.nodeSelector;
  return [set, { ...set, containers: [], ...set.template, nodeSelector, kind: 'Pod', ready: undefined }];
}

function byLabels(
  field: 'nodeSelector' | 'nodeAffinity',
  symptom: Symptom,
  evidence: Evidence,
): Hypothesis | undefined {
  const [set, pod] = podOf(symptom, evidence);
  if (!set || !pod) return undefined;
  const selected = Object.entries(pod.nodeSelector ?? {}).map(([key, value]) => ({
    key,
    operator: 'In',
    values: [value],
  }));
  const demands = field === 'nodeSelector' ? selected : (pod.nodeAffinity ?? []).flat();
  const wanted =
    field === 'nodeSelector' ? labelsText(pod.nodeSelector ?? {}) : demands.map(requirementText).join(', ');
  const nodes = evidence.list('Node').filter(({ labels }) => labels);
  const alone = { ...pod, nodeSelector: {}, nodeAffinity: [], [field]: pod[field] };
  const isRoutine = /^(?:beta\.)?kubernetes\.io\/os=linux$/.test(wanted);
  if (!wanted || isRoutine || nodes.some((node) => labelsSuit(alone, node))) return undefined;
  const slip = demands.find((demand) => isMistyped(demand, nodes));
  if (!slip && !isExpected(set, `${set.name} ${wanted}`, evidence)) return undefined;
  const fixed = FIXED_VALUES.find(([pattern]) => pattern.test(slip?.key ?? ''))?.[1];
  return {
    summary: `DaemonSet ${set.name} runs on no node, for none has the labels of its ${field}: ${wanted}`,
    locus: set,
    clues: [
      (nodes.length > 0 && evidence.listing('Node') ? proves : supports)(shown(symptom)),
      supports(fixed && seen(`${slip?.key} can only be one of ${fixed.join(', ')}`, set, 'template')),
      ...(slip ? [slip] : demands.slice(0, 3)).map(({ key }) => notes(valuesOnNodes(key, nodes))),
      notes(unknown(NODES_QUESTION)),
    ],
    fixes: [
      {
        text: `Correct its ${field}, or label the nodes that should run it.`,
        command: sh`kubectl edit ${target(set)} ${inNamespace(set)}`,
        risk: 'disruptive',
      },
    ],
  };
}

function byTaints(symptom: Symptom, evidence: Evidence): Hypothesis | undefined {
  const [set, pod] = podOf(symptom, evidence);
  const nodes = pod?.tolerations ? evidence.list('Node').filter((node) => labelsSuit(pod, node) !== false) : [];
  // The controller adds tolerations for the taints that stand for a node's conditions.
  const taints = nodes.map((node) =>
    untoleratedTaints(pod, node).find(({ key }) => !key.startsWith('node.kubernetes.io/')),
  );
  const [[node], [taint]] = [nodes, taints];
  if (!set || !node || !taint || !taints.every(Boolean) || !isExpected(set, '', evidence)) return undefined;
  return {
    summary: `DaemonSet ${set.name} runs on no node, for each that suits it has a taint that it does not tolerate`,
    locus: set,
    clues: [
      supports(shown(symptom)),
      supports(seen(`${node.name} has the taint ${taintText(taint)}`, node, 'taints')),
      notes(unknown(NODES_QUESTION)),
    ],
    fixes: [{ text: `Give it a toleration for ${taintText(taint)}.`, risk: 'disruptive' }],
  };
}

export const runsNowhere: Cause[] = [
  { id: 'node-selector-mismatch', explains: ['stalled'], assess: (...given) => byLabels('nodeSelector', ...given) },
  { id: 'node-affinity-mismatch', explains: ['stalled'], assess: (...given) => byLabels('nodeAffinity', ...given) },
  { id: 'taint-not-tolerated', explains: ['stalled'], assess: byTaints },
];
