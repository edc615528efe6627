import { examine } from '../causes/firewall/support/examine.ts';
import { sandboxOf } from '../causes/shared/pod-sandbox.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { mainAddress, networkAround, podRangeOf } from '../net/firewall/neighbours.ts';
import { networkOf } from '../net/firewall/network.ts';
import { openingWays, type Connection } from '../net/firewall/trace.ts';
import type { Tunnel } from '../net/tunnels.ts';
import { addressOfNode, isInPod, type Destination, type End, type Server } from './ends.ts';
import { filterStep, straySourceStep } from './filter.ts';
import { bridgeStep, forwardingStep } from './kernel.ts';
import { packetSizeStep } from './packet-size.ts';
import { listenerStep, podNetworkStep, policyStep } from './pod-steps.ts';
import { routingOf, type Hop, type Routing } from './route.ts';
import { isSuspect, undecided, type Place, type Step } from './step.ts';
import { announcedAddress, tunnelStep } from './tunnel.ts';
import { wireStep } from './wire.ts';

/** The way from a client to one server, and back. */
export interface Leg {
  client: End;
  server: Server;
  destination: Destination;
  steps: Step[];
  tunnel?: Tunnel;
}

/** With more peers than this, a fix opens the tunnel's port to their network, and not to each. */
const MOST_PEERS = 8;

/** The interface by which a pod's packets enter its node. */
function podDevice(end: End, evidence: Evidence): string | undefined {
  const veth = end.pod && sandboxOf(end.pod, evidence)?.veth;
  return isInPod(end) ? (veth?.master ?? veth?.name) : 'lo';
}

const tunnelAddress = (node: string, evidence: Evidence): string | undefined =>
  announcedAddress(node, evidence) ?? addressOfNode(node, evidence);

/** The far ends of all of a node's tunnels, which a fix must let through or other pods go on failing. */
function peersOf(node: string, evidence: Evidence): string[] {
  const others = evidence
    .list('Node')
    .flatMap(({ name }) => (name && name !== node && tunnelAddress(name, evidence)) || []);
  const network = networkOf(evidence, node);
  const around = others.length > MOST_PEERS && networkAround(network, mainAddress(network) ?? '');
  return around ? [around] : others.slice(0, MOST_PEERS);
}

/** The tunnel on the sending node, and its wrapped packets in the firewalls of both. */
function tunnelSteps(
  hop: Hop,
  own: Routing,
  reverse: Routing,
  evidence: Evidence,
): { leaving: Step[]; arriving: Step[] } {
  const { from, to, isBack } = hop;
  // Of a node that was not read, the other's route back tells which tunnel it uses.
  const tunnel = own.route ? own.tunnel : reverse.tunnel;
  if (!tunnel) return { leaving: [], arriving: [] };
  const sent = own.route && tunnelStep(hop, own.route, tunnel, evidence);
  const leaving = sent ? [sent.step] : [];
  const source = own.tunnel?.link.vxlan?.local ?? tunnelAddress(from, evidence);
  const target = sent?.outer ?? tunnelAddress(to, evidence);
  const at = (node: string): Place => ({ layer: 'firewall', node, isBack });
  const { port, kind } = tunnel;
  if (!port || !source || !target)
    return {
      leaving,
      arriving: [undecided(at(to), `The packets of the ${kind} tunnel are not traced through the rules`)],
    };
  const connection: Connection = { from: source, to: target, port, protocol: 'udp', isOneWay: true };
  const carries = `the ${kind} tunnel`;
  const outward = peersOf(from, evidence).map((peer) => ({ ...connection, to: peer }));
  const inward = peersOf(to, evidence).map((peer) => ({ ...connection, from: peer }));
  return {
    leaving: [...leaving, filterStep({ place: at(from), connection, carries, opens: outward }, evidence)],
    arriving: [filterStep({ place: at(to), connection, carries, opens: inward }, evidence)],
  };
}

/** The call as the client's node sees it: to the Service, if the node's rules send that to this server. */
function callAtHome(
  client: End,
  server: Server,
  { address, port, protocol }: Destination,
  evidence: Evidence,
): Connection {
  const from = isInPod(client) ? client.address : undefined;
  const direct = { from, to: server.address, port: server.port, protocol };
  if (address === undefined) return direct;
  const call = { from, to: address, port, protocol };
  const ways = openingWays(networkOf(evidence, client.node), call);
  const isSent = ways.some(({ packet }) => packet.destination.text === server.address);
  // A rule may stop it before NAT.
  const isStoppedFirst = ways.every(({ fate, stoppedIn }) => fate && stoppedIn?.base.hook === 'prerouting');
  return isSent || isStoppedFirst ? { ...call, via: server.address } : direct;
}

/** Every pod needs DNS, so a fix opens it to all the pods of the client's node. */
function opensFor(connection: Connection, client: End, evidence: Evidence): Connection[] {
  const range =
    connection.protocol === 'udp' &&
    connection.from === client.address &&
    isInPod(client) &&
    podRangeOf(evidence, client.node, client.address);
  return range ? [{ ...connection, from: range }] : [];
}

/** The steps of one leg as the nodes' facts show them, before any test is weighed. */
export function legOf(client: End, server: Server, destination: Destination, evidence: Evidence): Leg {
  const { protocol } = destination;
  const carries = protocol === 'udp' ? 'DNS' : `the calls to ${destination.name}`;
  const call = callAtHome(client, server, destination, evidence);
  const home = networkOf(evidence, client.node);
  const atHome = home.rulesets.length > 0 ? examine(home, call) : undefined;
  const left = atHome?.trace.delivered;
  const place: Place = { layer: 'firewall', node: client.node, isOfPods: true, isOfService: call.via !== undefined };
  const stray = atHome && straySourceStep({ ...place, isOfService: false }, atHome, carries);
  const start = [
    ...podNetworkStep(client, evidence),
    ...policyStep(client, server, destination, 'egress', evidence),
    stray ?? filterStep({ place, connection: call, carries, opens: opensFor(call, client, evidence) }, evidence),
  ];
  const end = [
    ...policyStep(client, server, destination, 'ingress', evidence),
    ...podNetworkStep(server, evidence),
    listenerStep(server, destination, evidence),
  ];
  const leg = { client, server, destination };
  const [near, far] = [client.node, server.node];
  if (near === undefined || far === undefined)
    return { ...leg, steps: [...start, wireStep(client, server, [], evidence), ...end] };
  const size = packetSizeStep(client, server, evidence);
  const [nearDevice, farDevice] = [podDevice(client, evidence), podDevice(server, evidence)];
  if (near === far) {
    const isBridged = call.via !== undefined && isInPod(client) && nearDevice !== undefined && nearDevice === farDevice;
    const bridge = isBridged && !left?.changed.source ? bridgeStep(near, evidence) : [];
    return { ...leg, steps: [...start, ...bridge, ...end, size] };
  }

  const isPodToPod = isInPod(client) && isInPod(server);
  const usual = isPodToPod ? client.address : (addressOfNode(near, evidence) ?? client.address);
  const source = (stray ? undefined : left?.source.text) ?? usual;
  const arriving: Connection = { from: source, to: server.address, port: server.port, protocol };
  const mark = examine(networkOf(evidence, far), arriving).trace.answered?.mark ?? 0;
  const there: Hop = {
    from: near,
    to: far,
    packet: {
      from: client.address,
      to: server.address,
      arrivesOn: nearDevice,
      mark: left?.mark ?? 0,
      protocol,
      port: server.port,
    },
  };
  const back: Hop = {
    from: far,
    to: near,
    isBack: true,
    packet: { from: server.address, to: source, arrivesOn: farDevice, mark, protocol, sourcePort: server.port },
  };
  const [out, homeward] = [routingOf(there, evidence), routingOf(back, evidence)];
  const [going, coming] = [tunnelSteps(there, out, homeward, evidence), tunnelSteps(back, homeward, out, evidence)];
  const kernelOn = (
    node: string,
    own: End,
    device: string | undefined,
    mine: Routing,
    theirs: Routing,
    other: End,
  ): Step => {
    const arrivesOn = theirs.route && (theirs.tunnel?.link.name ?? uplinkOf(node, evidence));
    const arrival = arrivesOn && mine.route ? { device: arrivesOn, back: mine.route, from: other.address } : undefined;
    const devices = [device, arrivesOn ?? mine.route?.device];
    return forwardingStep({ node, address: own.address, devices, arrival, isOwn: !isInPod(own) }, evidence);
  };
  const atServer = {
    place: { layer: 'firewall', node: far, isOfPods: true } as const,
    connection: arriving,
    carries,
    isSupposed: !left && !isPodToPod,
  };
  const before = [...start, kernelOn(near, client, nearDevice, out, homeward, server), out.step, ...going.leaving];
  const after = [
    ...going.arriving,
    kernelOn(far, server, farDevice, homeward, out, client),
    filterStep({ ...atServer, opens: opensFor(arriving, client, evidence) }, evidence),
    ...end,
    homeward.step,
    ...coming.leaving,
    ...coming.arriving,
    size,
  ];
  const wire = wireStep(client, server, [...before, ...after].filter(isSuspect), evidence);
  return { ...leg, tunnel: out.tunnel ?? homeward.tunnel, steps: [...before, wire, ...after] };
}

/** The interface that has the node's address. */
function uplinkOf(node: string, evidence: Evidence): string | undefined {
  const own = addressOfNode(node, evidence);
  return evidence.facts('address', node).find(({ address }) => address === own)?.device;
}
