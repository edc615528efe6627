import type { Node } from '../../evidence/kinds.ts';
import { lookUp } from '../../evidence/look-up.ts';
import { labelsText, type Labels, type Ref } from '../../evidence/resource.ts';
import { inNamespace, target } from '../../needs/needs.ts';
import { closestTo } from '../../text/closest.ts';
import { sh } from '../../text/shell.ts';
import type { Cause, Remedy } from '../shared/cause.ts';
import { absent, notes, requires, seen, supports, unknown, weakens } from '../shared/clue.ts';
import { nameOf, workloadOf } from '../shared/names.ts';
import { valuesOnNodes } from './support/label-values.ts';
import { isControlPlane, mayBeMeant, taintText, unmetSelector, untoleratedTaints } from './support/node-fit.ts';
import { NODES_QUESTION, specQuestion, UNPLACED, weigh } from './support/weigh.ts';

/** The kubelet sets these, and sets them back. */
const BUILT_IN = /^(?:beta\.)?kubernetes\.io\/(?:os|arch|hostname)$/;

function remedies(workload: Ref, node: Node | undefined, unmet: Labels): Remedy[] {
  const wanted = Object.entries(unmet);
  const actual = Object.fromEntries(wanted.map(([key]) => [key, lookUp(node?.labels, key) ?? '']));
  const isSlip = wanted.length > 0 && wanted.every(([key, value]) => closestTo(value, [actual[key] ?? '']));
  const patch = JSON.stringify({ spec: { template: { spec: { nodeSelector: actual } } } });
  const correct: Remedy = {
    text: isSlip ? `Select ${labelsText(actual)}, if that was meant.` : 'Correct the nodeSelector, or remove it.',
    command:
      isSlip && /Deployment|StatefulSet|DaemonSet/.test(workload.kind)
        ? sh`kubectl patch ${target(workload)} ${inNamespace(workload)} -p ${patch}`
        : undefined,
    risk: 'disruptive',
  };
  if (wanted.some(([key]) => BUILT_IN.test(key))) return [correct];
  const command = sh`kubectl label node ${node?.name ?? 'NODE'} ${labelsText(unmet).split(',')} --overwrite`;
  return [correct, { text: 'Or label a node that really suits the pod.', command, risk: 'disruptive' }];
}

export const nodeSelectorMismatch: Cause = {
  id: 'node-selector-mismatch',
  explains: UNPLACED,
  assess(symptom, evidence) {
    const weighed = weigh('labels', symptom, evidence);
    if (!weighed) return undefined;
    const { pod } = symptom;
    const name = nameOf(symptom, evidence);
    const common = { locus: workloadOf(symptom, evidence) };
    if (!pod?.nodeSelector) {
      return {
        ...common,
        summary: `No node has the labels that ${name} asks for`,
        clues: [...weighed.clues(false), supports(unknown(specQuestion(symptom)))],
        fixes: [
          { text: "Correct the pod's nodeSelector, or give a node the labels that it names.", risk: 'disruptive' },
        ],
      };
    }
    const wanted = labelsText(pod.nodeSelector);
    const nodes = evidence.list('Node').filter(({ labels }) => labels);
    const [nearest] = nodes
      .map((node) => ({ node, unmet: unmetSelector(pod, node) }))
      .sort(
        (a, b) =>
          Object.keys(a.unmet).length - Object.keys(b.unmet).length ||
          Number(mayBeMeant(pod, b.node)) - Number(mayBeMeant(pod, a.node)) ||
          Number(isControlPlane(a.node)) - Number(isControlPlane(b.node)),
      );
    const unmet = Object.entries(nearest?.unmet ?? {});
    const isMet = wanted === '' || (nearest !== undefined && unmet.length === 0);
    const [taint] = nearest ? untoleratedTaints(pod, nearest.node) : [];
    const isWhole = nearest !== undefined && nodes.length >= (weighed.refusal.total ?? 1);
    const lacking = unmet.map(([key, value]) => `${key}=${value}`);
    // Nearly every node meets a selector of the operating system alone.
    const isRoutine = /^(?:beta\.)?kubernetes\.io\/os=linux$/.test(wanted) && !nearest;
    return {
      ...common,
      summary: `No node has the labels in the nodeSelector of ${name}: ${wanted}`,
      clues: [
        ...weighed.clues(isWhole || pod.nodeAffinity?.length === 0),
        requires(
          isMet
            ? absent(
                wanted ? `${nearest?.node.name} has the labels of the nodeSelector` : 'The pod has no nodeSelector',
                pod,
                'nodeSelector',
              )
            : seen(`The pod's nodeSelector is ${wanted}`, pod, 'nodeSelector'),
        ),
        ...unmet.map(([key]) => notes(valuesOnNodes(key, nodes))),
        notes(
          nearest &&
            seen(
              `The nearest fit is ${nearest.node.name}, which lacks ${lacking.join(' and ')}${taint ? `, and also has the taint ${taintText(taint)}` : ''}`,
              nearest.node,
              'labels',
            ),
        ),
        weakens(isRoutine && seen('Nearly every node has that label', pod, 'nodeSelector')),
        supports(!isWhole && unknown(NODES_QUESTION)),
      ],
      fixes: remedies(common.locus, nearest?.node, nearest?.unmet ?? pod.nodeSelector),
    };
  },
};
