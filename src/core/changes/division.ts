// What tells a workload's failing replicas from its well ones.
import type { Evidence } from '../evidence/evidence.ts';
import type { Node } from '../evidence/kinds.ts';
import { cite } from '../evidence/origin.ts';
import type { Pod } from '../evidence/pod.ts';
import type { Finding } from '../promised.ts';
import { listOf, plural } from '../text/phrases.ts';
import { startedAfter, type Changes } from './behind.ts';
import { isNodeSuspect, replicasOf, uptimeOf } from './replicas.ts';

export interface Division {
  by: NonNullable<Finding['dividedBy']>[number];
  text: string;
  source: string;
}

const OF_NODES: [by: Division['by'], name: string, read: (node: Node) => string | undefined][] = [
  ['zone', 'in the zone', ({ labels }) => labels?.['topology.kubernetes.io/zone']],
  ['node-version', 'on nodes with the kernel', ({ kernelVersion }) => kernelVersion],
  ['node-version', 'on nodes with the kubelet', ({ kubeletVersion }) => kubeletVersion],
  ['node-version', 'on nodes with the runtime', ({ runtimeVersion }) => runtimeVersion],
];

/** `isAtNode` is whether the cause is known to lie in the pod's node. */
export function divisionsOf(pod: Pod, changes: Changes, isAtNode: boolean, evidence: Evidence): Division[] {
  const workload = evidence.workloadOf(pod);
  const { sick, well } = replicasOf(workload, evidence);
  const [witness] = well;
  if (!witness || !sick.includes(pod)) return [];
  const found: Division[] = [];
  const add = (by: Division['by'], text: string): unknown => found.push({ by, text, source: cite(witness) });
  const ready = plural(well.length, 'ready pod');
  const [are, they] = well.length === 1 ? ['is', 'it'] : ['are', 'they'];
  const { rollout, edits, digest } = changes;
  if (rollout && sick.every((one) => rollout.pods.has(one)) && !well.some((one) => rollout.pods.has(one))) {
    // Only a DaemonSet makes each lost pod again from the newest template.
    const borrowed = workload.kind === 'DaemonSet' ? `, and ${they} would come back on the new one` : '';
    add('revision', `Only the new revision fails: the ${ready} ${are} of an earlier one${borrowed}`);
  }
  for (const edit of edits) {
    const isAfter = (one: Pod): boolean => (uptimeOf(one, evidence) ?? 0) < (edit.secondsAgo ?? 0);
    if (!sick.every(isAfter) || well.some((one) => startedAfter(one, edit, evidence))) continue;
    add(
      'edit',
      `Only pods that started after the edit of the ConfigMap ${edit.subject.name} fail. The ${ready} started before it, and may fail too at the next restart`,
    );
  }
  if (digest) add('digest', `Only the new image fails. The ${ready} may get it too, at the next pull of that tag`);

  const dividing = (read: (one: Pod) => string | null | undefined): string | undefined => {
    const [value, ...others] = new Set(sick.map(read));
    return value && others.length === 0 && well.every((one) => (read(one) ?? value) !== value) ? value : undefined;
  };
  const node = dividing((one) => one.node);
  // A lone failing pod is always somewhere, so its place says something only if more fails there.
  if (node && (isAtNode || isNodeSuspect(pod, evidence) || (sick.length > 1 && found.length === 0))) {
    const others = listOf([...new Set(well.flatMap((one) => one.node ?? []))]);
    add('node', `Only on ${node} do its pods fail: the ${ready} ${are} on ${others}`);
  }
  if (found.some(({ by }) => by !== 'node') || (node && found.length === 0)) return found;
  for (const [by, name, read] of OF_NODES) {
    const value = dividing((one) => {
      const host = evidence.get('Node', one.node ?? undefined);
      return host && read(host);
    });
    if (value && !(node && by === 'zone')) add(by, `Only ${name} ${value} do its pods fail`);
  }
  return found;
}
