import type { Evidence } from '../evidence/evidence.ts';
import { groupBy } from '../evidence/group-by.ts';
import { once } from '../evidence/once.ts';
import type { Pod } from '../evidence/pod.ts';
import { refKey, type Ref } from '../evidence/resource.ts';
import { podHealth } from '../health/pod.ts';
import { BACK_OFF_RESET, lifetimeOf } from '../health/restarts.ts';

export interface Replicas {
  sick: Pod[];
  well: Pod[];
}

/** Seconds since the last of a pod's containers started. */
export function uptimeOf({ containers, startedAt }: Pod, evidence: Evidence): number | undefined {
  const starts = containers.flatMap(({ state, lastState }) => state?.startedAt ?? lastState?.startedAt ?? []);
  return evidence.ago(starts.length > 0 ? Math.max(...starts) : startedAt);
}

export const revisionKeyOf = ({ labels, owner }: Pod): string | undefined =>
  owner?.kind === 'ReplicaSet' ? (owner.name ?? undefined) : labels?.['controller-revision-hash'];

const isSick = (pod: Pod, evidence: Evidence): boolean =>
  !pod.deletedAt && podHealth(pod, evidence).state === 'failing';
const byWorkload = (): Map<string, Replicas> => new Map();

/** A workload's pods. A ready one is well once it has outlived the runs of the sick, for it may be about to die too. */
export function replicasOf(workload: Ref, evidence: Evidence): Replicas {
  return once(evidence.memo(byWorkload), refKey(workload), () => {
    const pods = evidence.podsOf(workload);
    const sick = pods.filter((pod) => isSick(pod, evidence));
    const run = sick
      .flatMap(({ containers }) => containers.map((container) => (!container.ready && lifetimeOf(container)) || 0))
      .reduce((longest, lifetime) => (lifetime < BACK_OFF_RESET ? Math.max(longest, lifetime) : longest), 0);
    const isWell = (pod: Pod): boolean =>
      pod.ready === true && !pod.deletedAt && !isSick(pod, evidence) && (uptimeOf(pod, evidence) ?? Infinity) > run + 2;
    return { sick, well: pods.filter(isWell) };
  });
}

function sickWorkloadsByNode(evidence: Evidence): Map<string | null | undefined, Set<string>> {
  const sick = evidence.list('Pod').filter((pod) => isSick(pod, evidence));
  const workloadsIn = (pods: Pod[]): Set<string> => new Set(pods.map((pod) => refKey(evidence.workloadOf(pod))));
  return new Map([...groupBy(sick, ({ node }) => node)].map(([node, pods]) => [node, workloadsIn(pods)]));
}

/** Whether a node is unwell itself, or stands out by how many workloads fail on it. */
export function isNodeSuspect(node: string, evidence: Evidence): boolean {
  if (evidence.get('Node', node)?.ready === false) return true;
  const byNode = evidence.memo(sickWorkloadsByNode);
  const here = byNode.get(node)?.size ?? 0;
  const hasOthers = evidence.list('Node').length > 1;
  return (
    here >= 2 && hasOthers && [...byNode].every(([other, { size }]) => !other || other === node || size * 2 <= here)
  );
}
