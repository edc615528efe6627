import { once } from '../../../evidence/once.ts';
import type { Observed } from '../../../messages/connection.ts';
import type { Question } from '../../../needs/needs.ts';
import { familyOf } from '../../../net/address.ts';
import { needsIpsets, type NodeNetwork } from '../../../net/firewall/network.ts';
import { isBlocked, traceConnection, type Connection, type Outcome, type Trace } from '../../../net/firewall/trace.ts';
import { blindSpots, showsFamily } from '../../../net/firewall/views.ts';

export type Stopped = Outcome & Required<Pick<Outcome, 'stop'>>;

/** What a node's rules say about a connection that failed. */
export type Examination = { network: NodeNetwork; connection: Connection; trace: Trace } & (
  | {
      /** `other-error`: they stop it, but by their account the client would see something else. */
      result: 'blocks' | 'may-block' | 'other-error';
      outcome: Stopped;
    }
  | { result: 'passes' | 'unseen'; outcome?: undefined }
);

/** A Service with no endpoints and a NetworkPolicy are enforced by rules too, but have causes of their own. */
const KUBERNETES_OWN =
  /^(?:KUBE-(?:SERVICES|EXTERNAL-SERVICES|NWPLCY|POD-FW)|cali-(?:tw|fw|pi|po)-|WEAVE-NPC|reject-chain$|cluster-ips-check$)/;

function explains({ verdict, clientSees, isErrorLate }: Outcome, observed: Observed): boolean {
  if (clientSees === 'unknown') return true;
  if (isErrorLate && (observed === 'timeout' || observed === 'no-handshake')) return true;
  if (clientSees === 'timeout') return observed === 'timeout' || observed === 'no-handshake';
  if (clientSees !== 'connected') return clientSees === observed;
  return observed === 'timeout' || observed === 'stalled' || (observed === 'reset' && verdict === 'reject');
}

const traces = new WeakMap<NodeNetwork, Map<string, Trace>>();

function traceOnce(network: NodeNetwork, connection: Connection): Trace {
  const known = once(traces, network, () => new Map());
  const { from, to, port, protocol, via, isOneWay } = connection;
  const key = [from, to, port, protocol, via, isOneWay].join(' ');
  return once(known, key, () => traceConnection(network, connection));
}

/** With nothing observed, any way of stopping the connection counts. */
export function examine(network: NodeNetwork, connection: Connection, observed?: Observed): Examination {
  const trace = traceOnce(network, connection);
  const base = { network, connection, trace };
  if (!showsFamily(network.rulesets, familyOf(connection.to))) return { ...base, result: 'unseen' };
  const stopped = trace.outcomes.filter(
    (outcome): outcome is Stopped => outcome.stop !== undefined && !KUBERNETES_OWN.test(outcome.stop.step.chain),
  );
  const isCertain = isBlocked(trace) && stopped.length === trace.outcomes.length;
  const fitting = stopped.filter((outcome) => !observed || explains(outcome, observed));
  const [outcome] = fitting;
  if (outcome) {
    const isSure = isCertain && (!observed || outcome.clientSees !== 'unknown');
    return { ...base, outcome, result: isSure ? 'blocks' : 'may-block' };
  }
  if (trace.outcomes.some(({ verdict }) => verdict === 'unknown')) return { ...base, result: 'unseen' };
  return isCertain && stopped[0]
    ? { ...base, outcome: stopped[0], result: 'other-error' }
    : { ...base, result: 'passes' };
}

export function showsEverything({ network, connection }: Examination): boolean {
  return blindSpots(network.rulesets, familyOf(connection.to)).length === 0;
}

/** One command line for all that a trace needs, unless the evidence holds that already. */
export function rulesQuestion(
  node: string | null | undefined,
  network: NodeNetwork,
  address: string | undefined,
  decides: string,
): Question | undefined {
  const family = familyOf(address ?? '');
  const missing = blindSpots(network.rulesets, family).map(({ command }) => command);
  const addresses = network.addresses.length > 0 ? [] : ['ip addr', family === 'ipv4' ? 'ip route' : 'ip -6 route'];
  const commands = [...missing, ...addresses, ...(needsIpsets(network) ? ['ipset save'] : [])];
  return commands.length > 0 ? { need: 'firewall', node, listings: commands, decides } : undefined;
}
