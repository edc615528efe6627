import { seen, type Seen } from '../causes/shared/clue.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Pod } from '../evidence/pod.ts';
import { uniqueBy } from '../evidence/group-by.ts';
import { nodeRef } from '../evidence/resource.ts';
import { familyOf, hostAndPort } from '../net/address.ts';
import { dataPlaneGaps } from '../net/data-planes.ts';
import type { Passage } from '../net/firewall/hooks.ts';
import { networkOf, type NodeNetwork } from '../net/firewall/network.ts';
import type { Step as RuleStep } from '../net/firewall/packet.ts';
import { openingWays } from '../net/firewall/trace.ts';
import { blindSpots } from '../net/firewall/views.ts';
import { excerpt, listOf } from '../text/phrases.ts';
import { isInPod, type Destination, type End } from './ends.ts';
import { ruleFault } from './filter.ts';
import { notRead, passed, stopped, undecided, type Fault, type Place, type Step } from './step.ts';

/** kube-proxy's health and metrics ports. */
const PROXY_PORTS = [10256, 10249];

const isProxys = ({ table, chain }: Pick<RuleStep, 'table' | 'chain'>): boolean =>
  table === 'kube-proxy' || /^KUBE-(?:SERVICES|SVC|SVL|SEP|EXT)/.test(chain);

const hasProxyRules = ({ rulesets }: NodeNetwork): boolean =>
  rulesets.some(({ tables }) =>
    tables.some(
      ({ name, chains }) => name === 'kube-proxy' || (name === 'nat' && chains.get('KUBE-SERVICES')?.rules.length),
    ),
  );

/** What shows that kube-proxy does not run on a node. */
function proxyAbsence(node: string | undefined, evidence: Evidence): Seen | undefined {
  const table = evidence.facts('sockets', node).findLast(({ shows }) => shows.listeners && !shows.onlyPort);
  const isHeard = table?.sockets.some(
    ({ state, port, process }) => state === 'LISTEN' && (PROXY_PORTS.includes(port) || process?.name === 'kube-proxy'),
  );
  return table && !isHeard
    ? seen(`Nothing on ${node} listens on kube-proxy's ports, ${PROXY_PORTS.join(' and ')}`, table)
    : undefined;
}

export const proxyPodOn = (node: string, evidence: Evidence): Pod | undefined =>
  evidence.podsOn(node).find(({ name }) => name?.startsWith('kube-proxy'));

export function proxyFault(node: string | undefined, problem: string, evidence: Evidence): Fault {
  const absence = proxyAbsence(node, evidence);
  const pod = proxyPodOn(node ?? '', evidence);
  return {
    cause: 'kube-proxy-down',
    summary: `kube-proxy on ${node} ${absence ? 'is not running' : 'does not keep its rules up to date'}, and ${problem}`,
    locus: nodeRef(node),
    node,
    blames: pod?.ready === false ? pod : undefined,
    facts: [absence],
    fixes: [
      pod
        ? {
            text: 'Find why its pod does not do its work.',
            command: 'podcause daemonset/kube-proxy -n kube-system',
            risk: 'safe',
          }
        : {
            text: `${absence ? 'Start' : 'Restart'} kube-proxy on ${node}. It writes all its rules anew.`,
            risk: 'safe',
          },
    ],
  };
}

const targetOf = ({ packet: { destination } }: Passage): string =>
  hostAndPort(destination.text ?? '', Number(destination.port[0]));

/** The rule that chose the packet's new address. */
const translation = ({ steps }: Passage): RuleStep | undefined =>
  steps.findLast(({ rule }) => /\bdnat\b|\bredirect\b/i.test(rule));

/** The rule that keeps a packet from NAT: it exempts it from conntrack, or ends the nat table before kube-proxy's turn. */
function bypassOn({ packet, steps }: Passage): RuleStep | undefined {
  const isBypass = ({ table, hook, rule }: RuleStep): boolean =>
    packet.state === 'untracked'
      ? /notrack/i.test(rule)
      : table === 'nat' && hook !== 'postrouting' && / -j ACCEPT$/.test(rule);
  return steps.find(isBypass);
}

/** Checks where the client's node sends a Service's address against the Service's real endpoints. */
export function serviceRulesStep(client: End, destination: Destination, to: string, evidence: Evidence): Step {
  const { node } = client;
  const { name, port, protocol, servers, listed } = destination;
  const place: Place = { layer: 'proxy', node, isOfService: true };
  const network = networkOf(evidence, node);
  const [ruleset] = network.rulesets;
  if (!ruleset || network.addresses.length === 0) return notRead(place, 'the Service rules');
  const ways = openingWays(network, { from: isInPod(client) ? client.address : undefined, to, port, protocol });
  const sent = uniqueBy(
    ways.filter(({ packet }) => packet.changed.destination),
    targetOf,
  );
  const called = `${name} (${hostAndPort(to, port)})`;
  const real = listOf(servers.map((server) => hostAndPort(server.address, server.port)));
  // The endpoints were read a moment before the rules, and a running kube-proxy may have been ahead or behind.
  const isSure = proxyAbsence(node, evidence) !== undefined;
  const verdict = isSure ? stopped : undecided;
  if (sent.length === 0) {
    const [hidden] = dataPlaneGaps(evidence, node);
    if (hidden) return undecided(place, `No rule shows where ${called} leads. Not seen: ${hidden.what}`, ruleset);
    const refusal = ways.find(({ fate }) => fate)?.steps.at(-1);
    const isShown = blindSpots(network.rulesets, familyOf(to)).length === 0;
    if (!isShown || (refusal && !isProxys(refusal) && refusal.hook === 'prerouting'))
      return undecided(place, `The rules that are shown do not send ${called} anywhere`, ruleset);
    const bypass = ways.map(bypassOn).find(Boolean);
    if (bypass) {
      const fault = ruleFault(
        node,
        `A rule on ${node} takes the calls to ${name} past kube-proxy's rules`,
        bypass.rule,
      );
      return undecided(place, `${excerpt(bypass.rule)} keeps NAT from ${called}`, bypass.source, fault);
    }
    const isUsed = [node, ...servers.map((server) => server.node)].some((each) =>
      hasProxyRules(networkOf(evidence, each)),
    );
    const text = `${node} has no rule that sends ${called} to ${real}`;
    const fault = proxyFault(node, `the node has no rule for the Service ${name}`, evidence);
    return (isUsed ? verdict : undecided)(place, text, refusal && isProxys(refusal) ? refusal.source : ruleset, fault);
  }
  const isReal = ({ packet: { destination: end } }: Passage): boolean =>
    servers.some((server) => server.address === end.text && BigInt(server.port) === end.port[0]) ||
    (listed?.addresses.includes(end.text ?? '') === true && !servers.some(({ address }) => address === end.text));
  const stray = sent.filter((way) => !isReal(way));
  const [first] = stray;
  const [rule] = (first ? stray : sent).map(translation);
  if (!first)
    return passed(place, `The rules send ${called} to ${listOf(sent.map(targetOf))}`, rule?.source ?? ruleset);
  const text = `The rules send ${called} to ${listOf(stray.map(targetOf))}, and its endpoints are ${real}`;
  if (rule && !isProxys(rule)) {
    const summary = `A NAT rule on ${node} takes the calls to ${name} away from its pods`;
    return undecided(place, text, rule.source, ruleFault(node, summary, rule.rule));
  }
  const fault = proxyFault(
    node,
    `its stale rules send ${name} to ${listOf(stray.map(targetOf))}, where it no longer is`,
    evidence,
  );
  const spares = stray.length < sent.length ? 'most' : undefined;
  return (listed ? verdict : undecided)(place, text, rule?.source ?? ruleset, { ...fault, spares });
}
