import { seen } from '../causes/shared/clue.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Route } from '../evidence/node-facts.ts';
import { nodeRef } from '../evidence/resource.ts';
import { inNetwork } from '../net/address.ts';
import { hasHiddenPodPath } from '../net/data-planes.ts';
import { podRangeOf } from '../net/firewall/neighbours.ts';
import { chooseRoute, type RouteChoice, type Routed } from '../net/policy-routing.ts';
import { linksOn, tunnelOf, tunnelsOn, type Tunnel } from '../net/tunnels.ts';
import { sh } from '../text/shell.ts';
import { endAt } from './ends.ts';
import { notRead, passed, stopped, undecided, type Fault, type Place, type Step } from './step.ts';

/** One direction of the way between two nodes. */
export interface Hop {
  from: string;
  to: string;
  packet: Routed;
  isBack?: boolean;
}

export interface Routing {
  step: Step;
  /** Set if it leads towards the other node. */
  route?: Route;
  tunnel?: Tunnel;
}

export function routeText({ type, to, via, device, table }: Route): string {
  const words = [
    type !== 'unicast' && type,
    to.endsWith('/0') ? 'default' : to,
    via && `via ${via}`,
    device && `dev ${device}`,
  ];
  return [...words, table && `table ${table}`].filter(Boolean).join(' ');
}

export function routeFault(node: string, summary: string, fix: string, command?: string): Fault {
  return {
    cause: 'pod-route-missing',
    summary,
    locus: nodeRef(node),
    node,
    fixes: [{ text: fix, command, risk: 'safe' }],
  };
}

export const REWRITE =
  "Restart the network plugin's pod on that node, which writes its routes and tunnel entries anew.";

function nodeOwning(address: string | undefined, evidence: Evidence): string | undefined {
  const end = address === undefined ? undefined : endAt(address, evidence);
  if (end) return end.pod ? undefined : end.node;
  return evidence.placedFacts('address').find(({ netns, fact }) => !netns && fact.address === address)?.node;
}

/** The routes by which a node reaches other nodes' pods. Where there are none, the network below may know the pods. */
function routesToPods(node: string, evidence: Evidence): Route[] {
  const tunnels = tunnelsOn(evidence, node).map(({ link }) => link.name);
  return evidence
    .facts('routes', node)
    .flatMap(({ routes }) => routes)
    .filter(
      ({ to, via, device = '' }) =>
        !to.endsWith('/0') && via && (tunnels.includes(device) || nodeOwning(via, evidence)),
    );
}

/** The command that adds a route like those that the node has to other nodes' pods. */
function restoringCommand(range: string | undefined, like: Route | undefined): string | undefined {
  const isByTunnelAddress = like?.via !== undefined && like.to.startsWith(`${like.via}/`);
  return range && like?.device && isByTunnelAddress
    ? sh`ip route replace ${range} via ${range.split('/')[0] ?? ''} dev ${like.device} onlink`
    : undefined;
}

/** The packet is refused, or leaves by a way that does not lead to the other node. */
function misrouted(
  hop: Hop,
  { route, rule, main }: RouteChoice,
  whose: string,
  evidence: Evidence,
): Omit<Step, keyof Place | 'state'> {
  const { from, to, packet } = hop;
  const range = podRangeOf(evidence, to, packet.to);
  const wanted = range && inNetwork(packet.to, range) ? range : undefined;
  const target = `${wanted ?? packet.to}, ${whose}`;
  const way = route && `"${routeText(route)}"`;
  if (rule) {
    const text = `The rule "${rule.text}" ${route ? `sends ${packet.to} to the route ${way}` : `refuses packets to ${packet.to}`}`;
    const summary = `A routing rule on ${from} turns packets away from ${target}`;
    const fix = 'Remove the rule, or put one before it that sends pod traffic to the main table.';
    return {
      text,
      fault: { ...routeFault(from, summary, fix), facts: [route && seen(`Table ${route.table} has ${way}`, route)] },
    };
  }
  const isMissing =
    !route || (route.type === 'unicast' && !(wanted ? inNetwork(route.to, wanted) : !route.to.endsWith('/0')));
  const [like] = routesToPods(from, evidence);
  if (!isMissing) {
    const summary = `${from} has a wrong route to ${target}: ${routeText(route)}`;
    const isBeside = main.routes.some(
      (other) => other !== route && other.via && !other.to.endsWith('/0') && inNetwork(packet.to, other.to),
    );
    const removal = sh`ip route del ${routeText(route).split(' ')} ${route.metric ? ['metric', String(route.metric)] : []}`;
    const fault = isBeside
      ? routeFault(from, summary, 'Remove it, and find what added it.', removal)
      : routeFault(from, summary, REWRITE, restoringCommand(wanted, like));
    return { text: `The route for ${packet.to} is ${way}, which does not lead to ${to}`, fault };
  }
  const down = tunnelsOn(evidence, from).find(({ link }) => !link.up)?.link;
  const summary = `${from} has no route to ${target}${down ? `: ${down.name} is down` : ''}`;
  const facts = [
    down && seen(`${down.name} is down, and its routes went with it`, down),
    like && seen(`It has such a route for other pods: ${routeText(like)}`, like),
  ];
  return {
    text: `${from} has no route to ${wanted ?? packet.to}${route ? `, so packets leave by ${way}` : ''}`,
    fault: { ...routeFault(from, summary, REWRITE, restoringCommand(wanted, like)), facts },
  };
}

/** A fixed neighbour entry sends the frames for another node's address to a hardware address that is not that node's. */
export function wrongNeighbour(
  { from, to }: Hop,
  address: string | undefined,
  place: Place,
  evidence: Evidence,
): Step | undefined {
  const entry = evidence
    .facts('neighbour', from)
    .findLast((each) => each.address === address && each.state === 'PERMANENT');
  const device = evidence.facts('address', to).find((each) => each.address === address)?.device;
  const mac = linksOn(evidence, to).find(({ name }) => name === device)?.mac;
  if (!entry?.mac || !mac || entry.mac === mac) return undefined;
  const text = `A permanent neighbour entry on ${from} maps ${address} to ${entry.mac}, and ${to} has ${mac}`;
  const summary = `${from} sends its packets for ${to} to a wrong hardware address`;
  const fault = routeFault(from, summary, 'Remove the entry.', sh`ip neigh del ${entry.address} dev ${entry.device}`);
  // A cloud's network may deliver by the IP address alone.
  return undecided(place, text, entry, fault);
}

/** Whether the sending node has a route that leads to the other one. */
export function routingOf(hop: Hop, evidence: Evidence): Routing {
  const { from, to, packet, isBack } = hop;
  const place: Place = { layer: 'route', node: from, isBack };
  const choice = chooseRoute(evidence, from, packet);
  if (!choice) return { step: notRead(place, 'the routes') };
  const { route, rule, main, doubt } = choice;
  const source = rule ?? route ?? main;
  const isToNode = nodeOwning(packet.to, evidence) === to && endAt(packet.to, evidence) !== undefined;
  if (!isToNode && hasHiddenPodPath(evidence, from))
    return {
      step: undecided(place, `The network plugin of ${from} routes pods' packets in a way that is not seen`, main),
    };
  const astray = (verdict: typeof stopped): Routing => {
    const { text, fault } = misrouted(hop, choice, isToNode ? `the address of ${to}` : `the pods of ${to}`, evidence);
    return { step: (doubt ? undecided : verdict)(place, text, source, fault) };
  };
  if (route?.type !== 'unicast') return astray(stopped);
  const tunnel = tunnelOf(linksOn(evidence, from).find(({ name }) => name === route.device));
  const gateway = nodeOwning(route.via, evidence);
  const text = `${packet.to} goes by "${routeText(route)}"`;
  // A gateway on the tunnel that is no node's address stands for the pods' range, and the tunnel's entries say where it is.
  if (isToNode || gateway === to || (tunnel && (gateway === undefined || tunnel.kind === 'VXLAN'))) {
    const step = doubt
      ? undecided(place, `${text}, unless "${doubt.text}" applies`, doubt)
      : passed(place, text, route);
    const misled = tunnel ? undefined : wrongNeighbour(hop, route.via ?? packet.to, place, evidence);
    return { step: misled ?? step, route, tunnel };
  }
  // Another node may pass it on.
  if (gateway !== undefined) return astray(undecided);
  const isRoutedByNodes = [from, to].some(
    (node) => routesToPods(node, evidence).length > 0 || tunnelsOn(evidence, node).length > 0,
  );
  return isRoutedByNodes
    ? astray(stopped)
    : {
        step: undecided(place, `${text}, and only the network below the nodes knows where the pods are`, route),
        route,
      };
}
