import type { Evidence } from '../evidence/evidence.ts';
import { uniqueBy } from '../evidence/group-by.ts';
import type { Link } from '../evidence/node-facts.ts';
import { CLUSTER_PORTS } from './cluster-ports.ts';

/** A device that wraps pods' packets for the way to another node. */
export interface Tunnel {
  link: Link;
  kind: 'VXLAN' | 'IPIP' | 'WireGuard';
  /** The bytes that it adds to each packet. */
  overhead: number;
  /** Its UDP port. IPIP has none. */
  port?: number;
}

const KINDS: [name: RegExp, kind: Tunnel['kind'], overhead: number][] = [
  [/^(?:flannel(?:-v6)?\.\d+|vxlan(?:-v6)?\.calico)$/, 'VXLAN', 50],
  [/^(?:tunl0|flannel\.ipip)$/, 'IPIP', 20],
  [/^(?:flannel-wg|wireguard\.cali)$/, 'WireGuard', 60],
];
const LONGER_IPV6_HEADER = 20;

/** A node's interfaces, each by the view that shows the most of it. */
export function linksOn(evidence: Evidence, node: string | undefined): Link[] {
  const views = evidence.facts('links', node).flatMap(({ links }) => links);
  return uniqueBy([...views.filter(({ vxlan }) => vxlan), ...views.toReversed()], ({ name }) => name);
}

export function tunnelOf(link: Link | undefined): Tunnel | undefined {
  if (!link) return undefined;
  const { name, vxlan } = link;
  if (vxlan)
    return {
      link,
      kind: 'VXLAN',
      overhead: 50 + (vxlan.local?.includes(':') ? LONGER_IPV6_HEADER : 0),
      port: vxlan.port,
    };
  const [, kind, overhead = 0] = KINDS.find(([pattern]) => pattern.test(name)) ?? [];
  const port = CLUSTER_PORTS.find(({ protocol, usedBy }) => protocol === 'udp' && usedBy?.test(name))?.port;
  return kind && { link, kind, overhead, port };
}

/** The tunnels that a node's pod network has set up. The kernel makes an idle tunl0 wherever its module is loaded. */
export function tunnelsOn(evidence: Evidence, node: string | undefined): Tunnel[] {
  return linksOn(evidence, node)
    .flatMap((link) => tunnelOf(link) ?? [])
    .filter(({ kind, link }) => kind !== 'IPIP' || link.up);
}
