import { sandboxOf } from '../causes/shared/pod-sandbox.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Link } from '../evidence/node-facts.ts';
import { nodeRef } from '../evidence/resource.ts';
import { chooseRoute } from '../net/policy-routing.ts';
import { linksOn, tunnelOf, type Tunnel } from '../net/tunnels.ts';
import { sh } from '../text/shell.ts';
import { addressOfNode, isInPod, type End } from './ends.ts';
import { isFullSize, nodeAtFault, pingFact, pingsOf, pingText, type Ping } from './results.ts';
import { passed, stopped, undecided, type Fault, type Place, type Step } from './step.ts';

/** The interfaces that a packet crosses on one node, from the pod outwards. */
interface Stack {
  node?: string;
  /** The one whose MTU the program at this end goes by. */
  first?: Link;
  inner: Link[];
  tunnel?: Tunnel;
  uplink?: Link;
}

function stackOf(end: End, other: End, evidence: Evidence): Stack {
  const { node, pod } = end;
  const links = linksOn(evidence, node);
  const named = (name: string | null | undefined): Link | undefined => links.find((link) => link.name === name);
  const towards = (to: string | undefined): Link | undefined =>
    to === undefined || node === other.node ? undefined : named(chooseRoute(evidence, node, { to })?.route?.device);
  const { device, veth } = (pod && isInPod(end) && sandboxOf(pod, evidence)) || {};
  const out = towards(other.address);
  const tunnel = tunnelOf(out);
  const uplink = tunnel ? (named(tunnel.link.vxlan?.device) ?? towards(addressOfNode(other.node, evidence))) : out;
  const inner = [veth, named(veth?.master), tunnel?.link].filter((link) => link !== undefined);
  return { node, first: isInPod(end) ? device : out, inner, tunnel, uplink };
}

/** The largest packet that TCP would send between two ends, as far as their interfaces are shown. */
export function fullSize(client: End, server: End, evidence: Evidence): number | undefined {
  const sizes = [stackOf(client, server, evidence), stackOf(server, client, evidence)].flatMap(
    ({ first }) => first?.mtu ?? [],
  );
  return sizes.length > 0 ? Math.min(...sizes) : undefined;
}

export function mtuFault(node: string | undefined, summary: string, fix: string, command?: string): Fault {
  return {
    cause: 'mtu-mismatch',
    summary,
    locus: nodeRef(node),
    node,
    spares: 'small',
    fixes: [{ text: fix, command, risk: 'disruptive' }],
  };
}

/** A link that is too narrow for what the tunnel above it sends. */
export function narrowUplink(
  node: string | undefined,
  { link, kind, overhead }: Tunnel,
  uplink: Link,
  size: number,
): { text: string; fault: Fault } | undefined {
  const { name, mtu = Infinity } = uplink;
  const needed = size + overhead;
  if (needed <= mtu) return undefined;
  const text = `${name} has MTU ${mtu}, and ${link.name} sends packets of ${size} bytes, which ${kind} makes ${needed}`;
  const fix = `Raise the MTU of ${name} to ${needed}, if its network carries that. Otherwise set the network plugin's MTU to ${mtu - overhead} on every node, and replace the pods.`;
  return {
    text,
    fault: mtuFault(node, `On ${node ?? 'the node'}, ${text}`, fix, sh`ip link set ${name} mtu ${needed}`),
  };
}

/** ICMP or fragments may still get such packets through, so this is a suspect and no stop. */
function misfit({ node, inner, tunnel, uplink }: Stack, size: number): Step | undefined {
  const place: Place = { layer: 'mtu', node };
  const outer = tunnel && uplink && narrowUplink(node, tunnel, uplink, Math.min(size, tunnel.link.mtu ?? size));
  if (outer) return undecided(place, outer.text, uplink, outer.fault);
  const narrow = [...inner, ...(uplink && !tunnel ? [uplink] : [])].find(({ mtu = Infinity }) => mtu < size);
  if (!narrow) return undefined;
  const text = `${narrow.name} has MTU ${narrow.mtu}, and the pods send packets of ${size} bytes`;
  const fix = `Give the pods and ${narrow.name} the same MTU: set it in the network plugin's configuration, and replace the pods.`;
  return undecided(place, text, narrow, mtuFault(node, `On ${node}, ${text}`, fix));
}

/** Below this chance, losing every large packet is no accident of a lossy link. */
const NO_ACCIDENT = 1e-4;

function losesLarge(small: Ping | undefined, full: Ping | undefined): boolean {
  return full?.received === 0 && small !== undefined && (1 - small.received / small.sent) ** full.sent < NO_ACCIDENT;
}

/** Whether full-size packets fit every link between two ends: by the links' settings, and by a test if there is one. */
export function packetSizeStep(client: End, server: End, evidence: Evidence): Step {
  const stacks = [stackOf(client, server, evidence), stackOf(server, client, evidence)];
  const size = fullSize(client, server, evidence);
  const suspect = size === undefined ? undefined : stacks.map((stack) => misfit(stack, size)).find(Boolean);
  const [there, back] = [
    pingsOf(client.address, server.address, evidence),
    pingsOf(server.address, client.address, evidence),
  ];
  const { small, full } = there.full?.received && losesLarge(back.small, back.full) ? back : there;
  const place: Place = { layer: 'mtu' };
  if (full?.received) return { ...passed(place, pingText(full, evidence), full), isTried: true };
  if (full && losesLarge(small, full)) {
    const facts = [pingFact(small, evidence), pingFact(full, evidence)];
    if (suspect?.fault) return { ...suspect, state: 'stopped', fault: { ...suspect.fault, facts } };
    const isSound = (ping: Ping): boolean | undefined => (isFullSize(ping) ? ping.received > 0 : undefined);
    const culprit =
      client.node === server.node ? undefined : nodeAtFault([client.node, server.node], isSound, evidence);
    const node = culprit?.node ?? client.node;
    const where =
      culprit || client.node === server.node
        ? `The network of ${node}`
        : `The network between ${client.node} and ${server.node}`;
    const fault = mtuFault(
      node,
      `${where} carries small packets, and loses those of ${full.size} bytes`,
      "Find the largest size that passes with ping -M do -s SIZE. Raise the MTU of the switch or VPN on the way, or lower the network plugin's to fit and replace the pods.",
    );
    // A test that is larger than the pods' MTU went in fragments, which some networks drop.
    const isInferred = !culprit || full.size > (size ?? 0);
    return stopped({ ...place, node: culprit?.node }, pingText(full, evidence), full, {
      ...fault,
      isInferred,
      facts: [facts[0], ...(culprit?.facts ?? [])],
    });
  }
  if (suspect) return suspect;
  const unread = stacks.find(({ first }) => !first);
  return unread
    ? undecided(place, `Not read: the interfaces of ${unread.node ?? server.address}`)
    : passed(place, `Packets of ${size} bytes fit every interface on the way`, stacks[0]?.first);
}
