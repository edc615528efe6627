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

const wayOf = (pod: Pod, evidence: Evidence): string | undefined =>
  podHealth(pod, evidence).troubles.find(({ recovered }) => !recovered)?.kind;

/** By way of failing, then by node. */
function sickWorkloads(evidence: Evidence): Map<string | undefined, Map<Pod['node'], number>> {
  const count = (pods: Pod[]): number => new Set(pods.map((pod) => refKey(evidence.workloadOf(pod)))).size;
  const byNode = (pods: Pod[]): Map<Pod['node'], number> =>
    new Map([...groupBy(pods, ({ node }) => node)].map(([node, here]) => [node, count(here)]));
  const sick = evidence.list('Pod').filter((pod) => isSick(pod, evidence));
  return new Map([...groupBy(sick, (pod) => wayOf(pod, evidence))].map(([way, pods]) => [way, byNode(pods)]));
}

/** Whether a sick pod's node is unwell itself, or stands out by how many workloads fail on it in the same way. */
export function isNodeSuspect(pod: Pod, evidence: Evidence): boolean {
  if (evidence.get('Node', pod.node ?? undefined)?.ready === false) return true;
  const byNode = evidence.memo(sickWorkloads).get(wayOf(pod, evidence));
  const here = byNode?.get(pod.node) ?? 0;
  const standsOut = [...(byNode ?? [])].every(([node, count]) => !node || node === pod.node || count * 2 <= here);
  return here >= 2 && evidence.list('Node').length > 1 && standsOut;
}
