import { labelsText, requirementText } from '../../../evidence/resource.ts';
import type { Evidence } from '../../../evidence/evidence.ts';
import { groupBy } from '../../../evidence/group-by.ts';
import type { Node } from '../../../evidence/kinds.ts';
import type { Pod } from '../../../evidence/pod.ts';
import type { Reason } from '../../../observations/scheduling.ts';
import { listOf } from '../../../text/phrases.ts';
import { seen, type Seen } from '../../shared/clue.ts';
import {
  isCordonedFor,
  portHolders,
  requestOf,
  roomOn,
  taintText,
  unmetSelector,
  unmetTerms,
  untoleratedTaints,
} from './node-fit.ts';
import { perTemplate } from './per-template.ts';

/** Nodes that one constraint keeps the pod from. `words` completes "the node ...". */
export interface Exclusion extends Reason {
  barred: [Node, ...Node[]];
  /** The same in a sentence, which is made once for all the pods that it concerns. */
  fact: Seen;
}

function shortResource(pod: Pod, node: Node, evidence: Evidence): string | undefined {
  const wanted = pod.containers.flatMap(({ requests, limits }) => Object.keys({ ...requests, ...limits }));
  return [...new Set([...wanted, 'pods'])].find((resource) => {
    const isShown = resource !== 'pods' || node.allocatable?.pods !== undefined;
    const room = isShown ? roomOn(node, resource, evidence) : undefined;
    return room !== undefined && room.free < (resource === 'pods' ? 1 : requestOf(pod, resource));
  });
}

/** The first of the scheduler's filters, in its order, that the node is seen to fail. */
function obstacleOn(pod: Pod, node: Node, evidence: Evidence): Reason | undefined {
  if (isCordonedFor(pod, node)) return { obstacle: 'cordon', words: 'it is cordoned' };
  const [taint] = untoleratedTaints(pod, node);
  if (taint) return { ...taint, obstacle: 'taint', words: `it has the taint ${taintText(taint)}` };
  const lacking = labelsText(unmetSelector(pod, node));
  if (lacking) return { obstacle: 'labels', words: `it lacks ${lacking}` };
  const [unmet] = unmetTerms(pod.nodeAffinity, node);
  if (unmet) return { obstacle: 'labels', words: `it fails ${requirementText(unmet)}` };
  const [holder] = portHolders(pod, node, evidence);
  if (holder) return { obstacle: 'port', words: `its port ${holder.port} is taken` };
  const key = shortResource(pod, node, evidence);
  if (key === undefined) return undefined;
  const obstacle = key === 'cpu' || key === 'memory' ? key : 'resource';
  return { obstacle, key, words: key === 'pods' ? 'it has no pod slot free' : `it has too little ${key} free` };
}

function exclusionOf(reason: Reason, barred: [Node, ...Node[]]): Exclusion {
  const names = listOf(barred.map(({ name }) => name ?? ''));
  const words = barred.length > 1 ? reason.words.replace(/^it /, 'each ') : reason.words;
  return { ...reason, nodes: barred.length, barred, fact: seen(`Not ${names}: ${words}`, barred[0]) };
}

/** Which constraint excludes which node, as far as the evidence shows. */
export const exclusionsOf = perTemplate((pod, evidence): Exclusion[] => {
  const verdicts = evidence.list('Node').flatMap((node) => {
    const reason = pod && obstacleOn(pod, node, evidence);
    return reason ? [{ node, reason }] : [];
  });
  return [...groupBy(verdicts, ({ reason }) => reason.words).values()].flatMap(([first, ...rest]) =>
    first ? exclusionOf(first.reason, [first.node, ...rest.map(({ node }) => node)]) : [],
  );
});
