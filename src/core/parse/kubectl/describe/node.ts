import type { Node, Taint } from '../../../evidence/kinds.ts';
import type { Quantities } from '../../../evidence/resource.ts';
import { conditionsOf, originsOf, pairsOf, type Description } from './description.ts';
import type { Field } from './field.ts';
import { booleanOf, listOf, numberOf } from './values.ts';

function taintsOf(field: Field | undefined): Taint[] | undefined {
  return field?.items.flatMap((item) => {
    const [, key, value, effect = ''] = /^([^\s=:]+)(?:=([^\s:]*))?:(\w+)$/.exec(item) ?? [];
    return key === undefined ? [] : { key, value, effect };
  });
}

function requestedOf(root: Field): Quantities | undefined {
  const table = root.get('Allocated resources');
  if (!table) return undefined;
  const requested: Quantities = {};
  for (const row of table.items) {
    // Old versions print one row: CPU requests and limits, then memory's.
    const [, cpu, memory] = /^(\d\S*) \(\d+%\) +\S+ \(\d+%\) +(\S+) \(/.exec(row) ?? [];
    const [, name, amount] = /^([a-z][\w./-]*) +(\d\S*)/.exec(row) ?? [];
    if (cpu !== undefined && memory !== undefined) Object.assign(requested, { cpu, memory });
    else if (name !== undefined && amount !== undefined) requested[name] = amount;
  }
  const pods = numberOf(root.text('Non-terminated Pods')?.slice(1));
  return pods === undefined ? requested : { ...requested, pods: String(pods) };
}

function addressesOf(field: Field | undefined): string[] | undefined {
  if (!field) return undefined;
  const ofType = (type: string): string[] => field.children.filter(({ key }) => key === type).map(({ value }) => value);
  return [...new Set([...ofType('InternalIP'), ...ofType('ExternalIP'), ...listOf(field.value)])];
}

export function nodeOf({ root, block }: Description): Partial<Node> {
  const system = root.get('System Info');
  // A silent kubelet makes every condition unknown, so any one of them shows it.
  const ready = conditionsOf(root.get('Conditions'))?.find(
    ({ type, reason }) => type === 'Ready' || reason === 'NodeStatusUnknown',
  );
  const cidrs = root.text('PodCIDRs') ?? root.text('PodCIDR');
  return {
    ready: ready && ready.status === 'True',
    unschedulable: booleanOf(root.text('Unschedulable')),
    taints: taintsOf(root.get('Taints')),
    addresses: addressesOf(root.get('Addresses')),
    capacity: pairsOf(root.get('Capacity')),
    allocatable: pairsOf(root.get('Allocatable')),
    requested: requestedOf(root),
    podCidrs: cidrs === undefined ? undefined : listOf(cidrs),
    bootId: system?.text('Boot ID'),
    architecture: system?.text('Architecture'),
    kernelVersion: system?.text('Kernel Version'),
    kubeletVersion: system?.text('Kubelet Version'),
    runtimeVersion: system?.text('Container Runtime Version'),
    origins: originsOf(block, {
      ready: root.get('Conditions'),
      taints: root.get('Taints'),
      unschedulable: root.get('Unschedulable'),
      capacity: root.get('Capacity'),
      allocatable: root.get('Allocatable'),
      requested: root.get('Allocated resources'),
      podCidrs: root.get('PodCIDRs', 'PodCIDR'),
    }),
  };
}
