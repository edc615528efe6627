import { requirementText } from '../../evidence/resource.ts';
import { CLAIM, claimsOf } from '../../evidence/claims.ts';
import type { Evidence } from '../../evidence/evidence.ts';
import type { Node, PersistentVolume } from '../../evidence/kinds.ts';
import type { Pod } from '../../evidence/pod.ts';
import { observed } from '../../observations/observation.ts';
import type { Symptom } from '../../symptoms/symptom.ts';
import { listOf } from '../../text/phrases.ts';
import { labelsSuit, openNodes, unmetTerms, untoleratedTaints } from '../scheduling/support/node-fit.ts';
import { weigh } from '../scheduling/support/weigh.ts';
import type { Cause } from '../shared/cause.ts';
import { notes, proves, seen, supports, type Seen } from '../shared/clue.ts';
import { weighed } from '../shared/from-observation.ts';
import { nameOf, workloadOf } from '../shared/names.ts';
import { unboundBehind } from './support/binding.ts';

function barrier(pod: Pod, node: Node): string {
  if (node.unschedulable) return ', which is cordoned';
  const [taint] = untoleratedTaints(pod, node);
  if (taint) return `, which has the taint ${taint.key}`;
  return labelsSuit(pod, node) === false ? ", which the pod's selector or affinity excludes" : '';
}

function whereItLives(volume: PersistentVolume, pod: Pod, evidence: Evidence): Seen {
  const nodes = evidence.list('Node').filter(({ labels }) => labels);
  const homes = nodes.filter((node) => unmetTerms(volume.nodeAffinity, node).length === 0);
  const wanted = volume.nodeAffinity?.map((term) => term.map(requirementText).join(' and ')).join(', or ');
  const found =
    homes.length > 0
      ? `: that is ${listOf(homes.map((node) => `${node.name}${barrier(pod, node)}`))}`
      : nodes.length > 0
        ? ', and there is none'
        : '';
  return seen(`Volume ${volume.name} needs a node with ${wanted}${found}`, volume, 'nodeAffinity');
}

/** A free volume that suits a waiting claim, and that none of the pod's nodes can reach. */
function strandedVolume(symptom: Symptom, evidence: Evidence): PersistentVolume | undefined {
  const isShown = evidence.list('Node').some(({ labels }) => labels);
  return (isShown && symptom.pod ? unboundBehind(symptom, evidence) : [])
    .flatMap(({ nearest }) => (nearest && Object.keys(nearest.differences).length === 0 ? nearest.volume : []))
    .find(
      ({ nodeAffinity }) =>
        nodeAffinity?.length &&
        !openNodes(symptom.pod, evidence).some((node) => unmetTerms(nodeAffinity, node).length === 0),
    );
}

export const volumeNodeConflict: Cause = {
  id: 'volume-node-conflict',
  explains: ['unscheduled', 'not-starting', 'fragment'],
  assess(symptom, evidence) {
    const obstacle = weigh('volume-place', symptom, evidence);
    const attach = observed(symptom, 'volume-in-other-zone');
    const stranded = strandedVolume(symptom, evidence);
    if (!obstacle && !attach && !stranded) return undefined;
    const { pod } = symptom;
    const volumes = (pod ? claimsOf(pod, evidence) : [])
      .flatMap(
        ({ name, namespace }) =>
          evidence.get('PersistentVolume', evidence.get(CLAIM, name, namespace)?.volume ?? undefined) ?? [],
      )
      .filter(({ nodeAffinity }) => nodeAffinity?.length);
    return {
      summary: `The volume of ${nameOf(symptom, evidence)} lives in a zone, or on a node, where the pod cannot run`,
      locus: workloadOf(symptom, evidence),
      clues: [
        ...(obstacle?.clues() ?? []),
        weighed(attach, true),
        (evidence.listing('Node') ? proves : supports)(stranded && pod && whereItLives(stranded, pod, evidence)),
        ...volumes.map((volume) => notes(pod && whereItLives(volume, pod, evidence))),
      ],
      fixes: stranded
        ? [
            {
              text: `Let the pod run where ${stranded.name} lives, or create the volume again with the right nodeAffinity.`,
              risk: 'disruptive',
            },
          ]
        : [
            {
              text: "Make room for the pod where the volume lives: bring that node back, or add one in the volume's zone.",
              risk: 'safe',
            },
            {
              text: 'Or, if the data can go, delete the claim and the pod so that a new volume is made where the pod fits.',
              risk: 'destructive',
            },
          ],
    };
  },
};
