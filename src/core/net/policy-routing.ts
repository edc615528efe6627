import type { Evidence } from '../evidence/evidence.ts';
import { uniqueBy } from '../evidence/group-by.ts';
import type { Route, RouteTable } from '../evidence/node-facts.ts';
import type { RoutingRule } from '../evidence/path-facts.ts';
import { familyOf, inNetwork } from './address.ts';
import { routeTo, sameFamily } from './subnets.ts';

/** What routing looks at. What is missing is not known. */
export interface Routed {
  from?: string;
  to: string;
  /** `lo` for the node's own packets. */
  arrivesOn?: string;
  mark?: number;
  protocol?: string;
  sourcePort?: number;
  port?: number;
}

/** The kernel's choice. With no route, the packet is refused: by `rule` if there is one, else for lack of a route. */
export interface RouteChoice {
  route?: Route;
  /** The rule that chose, unless it only leads to the main table. */
  rule?: RoutingRule;
  main: RouteTable;
  /** An earlier rule that would choose otherwise, and may or may not apply. */
  doubt?: RoutingRule;
}

function inPorts(port: number | undefined, range: string): boolean | undefined {
  const [low = NaN, high = low] = range.split('-').map(Number);
  return port === undefined ? undefined : port >= low && port <= high;
}

function selects(word: string, value: string, packet: Routed): boolean | undefined {
  const { from, to, arrivesOn, mark, protocol } = packet;
  switch (word) {
    case 'from':
      return value === 'all' || (from === undefined ? undefined : inNetwork(from, value));
    case 'to':
      return value === 'all' || inNetwork(to, value);
    case 'iif':
      return arrivesOn === undefined ? undefined : arrivesOn === value;
    case 'oif':
      return false;
    case 'fwmark': {
      const [wanted = 0, mask = 0xffffffff] = value.split('/').map(Number);
      return mark === undefined ? undefined : ((mark ^ wanted) & mask) === 0;
    }
    case 'ipproto':
      return protocol === undefined ? undefined : value === protocol || value === (protocol === 'tcp' ? '6' : '17');
    case 'dport':
      return inPorts(packet.port, value);
    case 'sport':
      return inPorts(packet.sourcePort, value);
    default:
      return undefined;
  }
}

function applies({ selectors, negated }: RoutingRule, packet: Routed): boolean | undefined {
  const truths = Object.entries(selectors).map(([word, value]) => selects(word, value, packet));
  if (truths.includes(false)) return negated;
  return truths.includes(undefined) ? undefined : !negated;
}

/** Follows `ip rule` and the tables that it names. Nothing unless the whole main table is shown. */
export function chooseRoute(evidence: Evidence, node: string | undefined, packet: Routed): RouteChoice | undefined {
  const main = evidence
    .facts('routes', node)
    .findLast(({ complete, routes }) => complete && routes.some(({ to }) => sameFamily(to, packet.to)));
  if (!main) return undefined;
  const others = evidence.facts('otherRoutes', node);
  const rules = uniqueBy(
    evidence.facts('routingRule', node).filter(({ family }) => family === familyOf(packet.to)),
    ({ text }) => text,
  ).sort((a, b) => a.priority - b.priority);
  if (rules.length === 0) return { main, route: routeTo(packet.to, main.routes) };
  let doubt: RoutingRule | undefined;
  let resumeAt = 0;
  for (const rule of rules) {
    const { action, target, priority, suppressPrefix = -1 } = rule;
    const truth = priority >= resumeAt && action !== 'nop' && target !== 'local' && applies(rule, packet);
    if (truth === false) continue;
    const isMain = target === 'main';
    const routes = isMain ? main.routes : others.flatMap((each) => each.routes).filter(({ table }) => table === target);
    const route = action === 'lookup' ? routeTo(packet.to, routes) : undefined;
    const isUnlisted = routes.length === 0 && target !== 'default' && !others.some(({ complete }) => complete);
    const isPassedOver = !route || route.type === 'throw' || Number(route.to.split('/')[1]) <= suppressPrefix;
    if (action === 'lookup' && isPassedOver) doubt ??= isUnlisted ? rule : undefined;
    else if (truth === undefined) doubt ??= isMain ? undefined : rule;
    else if (action === 'goto') resumeAt = Number(target);
    else return { main, route, rule: isMain ? undefined : rule, doubt };
  }
  return { main, doubt };
}
