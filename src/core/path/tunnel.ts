import type { Evidence } from '../evidence/evidence.ts';
import type { Link, Neighbour, Route } from '../evidence/node-facts.ts';
import type { TunnelPeer, Vxlan } from '../evidence/path-facts.ts';
import { nodeRef } from '../evidence/resource.ts';
import { networkOf } from '../net/firewall/network.ts';
import { isOwn } from '../net/firewall/routing.ts';
import { chooseRoute } from '../net/policy-routing.ts';
import { linksOn, type Tunnel } from '../net/tunnels.ts';
import { addressOfNode } from './ends.ts';
import { REWRITE, routeFault, routeText, wrongNeighbour, type Hop } from './route.ts';
import { passed, stopped, undecided, type Fault, type Place, type Step } from './step.ts';

const ANNOUNCED = ['flannel.alpha.coreos.com/public-ip', 'projectcalico.org/IPv4Address'];

/** The address that the network plugin has told the other nodes to send to. */
export function announcedAddress(node: string, evidence: Evidence): string | undefined {
  const annotations = evidence.get('Node', node)?.annotations;
  return ANNOUNCED.map((key) => annotations?.[key]?.split('/')[0]).find(Boolean);
}

export function interfaceFault(node: string, problem: string): Fault {
  return {
    cause: 'node-wrong-interface',
    summary: `The pod network on ${node} ${problem}`,
    locus: nodeRef(node),
    node,
    fixes: [
      {
        text: 'Name the interface that the nodes share, with --iface for Flannel or IP_AUTODETECTION_METHOD for Calico, and restart its pod on that node.',
        risk: 'disruptive',
      },
    ],
  };
}

const deviceOn = (node: string | undefined, name: string, evidence: Evidence): Link | undefined =>
  linksOn(evidence, node).find((link) => link.name === name);

/** The nodes that were read, apart from the two of a hop. */
function thirdNodes({ from, to }: Hop, evidence: Evidence): string[] {
  const nodes = evidence.placedFacts('links').flatMap(({ node }) => node ?? []);
  return [...new Set(nodes)].filter((node) => node !== from && node !== to);
}

/** The ends of a tunnel differ in a setting. The one that a third node disagrees with is at fault. */
function settingStep(hop: Hop, link: Link, place: Place, evidence: Evidence): Step | undefined {
  const far = deviceOn(hop.to, link.name, evidence);
  const names = { id: 'VXLAN id', port: 'port' };
  const key = (['id', 'port'] as const).find(
    (each) => link.vxlan && far?.vxlan && link.vxlan[each] !== far.vxlan[each],
  );
  if (!key) return undefined;
  const valueOn = (node: string): Vxlan[typeof key] | undefined => deviceOn(node, link.name, evidence)?.vxlan?.[key];
  const usual = thirdNodes(hop, evidence)
    .map(valueOn)
    .find((value) => value !== undefined);
  const [odd, sound] = usual === valueOn(hop.from) ? [hop.to, hop.from] : [hop.from, hop.to];
  const text = `${link.name} has ${names[key]} ${valueOn(odd)} on ${odd}, and ${valueOn(sound)} on ${sound}`;
  const fault = routeFault(
    odd,
    `The tunnel of ${odd} does not meet the others: ${text}`,
    `Delete ${link.name} there. ${REWRITE}`,
  );
  return stopped(place, text, link, { ...fault, isInferred: usual === undefined });
}

/** The tunnel is tied to an interface that does not lead to the other node. */
function bindingStep({ from, to }: Hop, link: Link, outer: string, place: Place, evidence: Evidence): Step | undefined {
  const { local, device } = link.vxlan ?? {};
  if (local && isOwn(networkOf(evidence, from), local) === false) {
    const fault = interfaceFault(from, `sends from ${local}, an address that the node does not have`);
    return stopped(place, `${link.name} sends from ${local}, which no interface of ${from} has`, link, fault);
  }
  const choice = chooseRoute(evidence, from, {
    from: local,
    to: outer,
    arrivesOn: 'lo',
    mark: 0,
    protocol: 'udp',
    port: link.vxlan?.port,
  });
  if (!choice) return undefined;
  const { route, rule, main, doubt } = choice;
  if (route?.type !== 'unicast') {
    const text = `${from} has no usable route to ${outer}, where the tunnel to ${to} ends${route ? `: ${routeText(route)}` : ''}`;
    return (doubt ? undecided : stopped)(
      place,
      text,
      rule ?? route ?? main,
      routeFault(from, text, 'Restore the route between the nodes.'),
    );
  }
  if (!device || device === route.device) return undefined;
  const text = `${link.name} sends through ${device}, and ${from} reaches ${to} through ${route.device}`;
  // The kernel sends by its routes all the same, so this only suggests that the plugin chose wrongly.
  const fault = interfaceFault(from, `uses ${device}, and the other nodes are on ${route.device}`);
  return undecided(place, text, link, { ...fault, isInferred: true });
}

/** The entry sends the other node's frames to an address that may not be its own. */
function addressStep({ from, to }: Hop, entry: TunnelPeer, place: Place, evidence: Evidence): Step | undefined {
  const { address } = entry;
  const known = addressOfNode(to, evidence);
  if (known === undefined || address === known) return undefined;
  const text = `The tunnel sends the packets for ${to} to ${address}, and the cluster knows ${to} as ${known}`;
  const isOwnToo = isOwn(networkOf(evidence, from), address) === true;
  const isTheirs = isOwn(networkOf(evidence, to), address);
  if (isTheirs === true || address === announcedAddress(to, evidence)) {
    const fault = interfaceFault(
      to,
      `announces ${address}, which ${isOwnToo ? `${from} has too` : 'the other nodes do not reach it at'}`,
    );
    // Nodes may well have a second network for their pods.
    return (isOwnToo ? stopped : undecided)(place, text, entry, fault);
  }
  const fault = routeFault(
    from,
    `${from} sends the packets for the pods of ${to} to ${address}, and ${to} is at ${known}`,
    REWRITE,
  );
  return undecided(place, text, entry, fault);
}

/** A VXLAN route names a gateway, a neighbour entry gives that a hardware address, and a third entry gives that a node. */
function entriesOf(
  hop: Hop,
  route: Route,
  link: Link,
  place: Place,
  evidence: Evidence,
): { step?: Step; outer?: string } {
  const { from, to } = hop;
  const gateway = route.via ?? hop.packet.to;
  const neighbourOn = (node: string): Neighbour | undefined =>
    evidence.facts('neighbour', node).findLast(({ address, device }) => address === gateway && device === link.name);
  const neighbour = neighbourOn(from);
  const peers = evidence.facts('tunnelPeers', from).findLast(({ complete }) => complete);
  const [listed] = evidence.facts('neighbour', from);
  if (!peers || !listed) return { step: undecided(place, `Not read: the entries of ${link.name} on ${from}`) };
  const entryFor = (mac: string): TunnelPeer | undefined =>
    peers.peers.find((peer) => peer.mac === mac && peer.device === link.name);
  // A tunnel that floods what it has no entry for finds its peers by itself.
  const verdict = entryFor('00:00:00:00:00:00') ? undecided : stopped;
  const lacks = (what: string): Fault =>
    routeFault(from, `The tunnel on ${from} has no way to the pods of ${to}: it lacks ${what}`, REWRITE);
  if (!neighbour?.mac) {
    const text = `${link.name} has no neighbour entry for ${gateway}, the gateway to the pods of ${to}`;
    return { step: verdict(place, text, neighbour ?? listed, lacks(`the neighbour entry for ${gateway}`)) };
  }
  const far = deviceOn(to, link.name, evidence);
  const entry = entryFor(neighbour.mac);
  if (far?.mac && far.mac !== neighbour.mac) {
    const text = `${from} has ${neighbour.mac} for the tunnel of ${to}, whose ${far.name} has ${far.mac}`;
    const isShared = thirdNodes(hop, evidence).some((node) => neighbourOn(node)?.mac === neighbour.mac);
    const isDetour = thirdNodes(hop, evidence).some(
      (node) => deviceOn(node, link.name, evidence)?.mac === neighbour.mac,
    );
    const fault =
      isShared && !isDetour
        ? routeFault(to, `${far.name} on ${to} has another hardware address than the other nodes know it by`, REWRITE)
        : routeFault(from, `${from} sends the packets for the pods of ${to} to the wrong end of the tunnel`, REWRITE);
    return { step: (isDetour ? undecided : stopped)(place, text, neighbour, fault), outer: entry?.address };
  }
  if (entry) return { step: addressStep(hop, entry, place, evidence), outer: entry.address };
  const text = `${link.name} has no forwarding entry for ${neighbour.mac}, the tunnel of ${to}`;
  return { step: verdict(place, text, peers, lacks(`the forwarding entry for ${neighbour.mac}`)) };
}

/** Whether a tunnel leads to the other node, and the address to which it sends. */
export function tunnelStep(
  hop: Hop,
  route: Route,
  { link, kind, port }: Tunnel,
  evidence: Evidence,
): { step: Step; outer?: string } {
  const { from, to, isBack } = hop;
  const place: Place = { layer: 'tunnel', node: from, isBack };
  const entries = kind === 'VXLAN' ? entriesOf(hop, route, link, place, evidence) : {};
  const outer = entries.outer ?? addressOfNode(to, evidence);
  const steps = [
    settingStep(hop, link, place, evidence),
    outer === undefined ? undefined : bindingStep(hop, link, outer, place, evidence),
    entries.step,
    wrongNeighbour(hop, outer, place, evidence),
  ].filter((step) => step !== undefined);
  // An address that was announced wrongly also makes the route to it look wrong.
  const [first] = [
    ...steps.filter(({ fault }) => fault?.node === to),
    ...steps.filter(({ state }) => state === 'stopped'),
    ...steps,
  ];
  const text = `${link.name} sends it by ${kind} to ${to} at ${outer}${port ? `, UDP port ${port}` : ''}`;
  if (first || kind !== 'WireGuard') return { outer, step: first ?? passed(place, text, link) };
  return {
    outer,
    step: undecided(place, `${link.name} is a WireGuard device, whose peers and keys are not read`, link),
  };
}
