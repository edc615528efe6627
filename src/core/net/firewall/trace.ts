import type { IpFamily, Table } from '../../evidence/firewall.ts';
import { familyOf } from '../address.ts';
import { DEFAULT_EPHEMERAL_RANGE } from '../ports.ts';
import { netfilterOf, send, type Hooked, type Netfilter, type Passage } from './hooks.ts';
import { single } from './matches.ts';
import type { NodeNetwork } from './network.ts';
import {
  isTracked,
  plainest,
  suppositions,
  TCP_FLAGS,
  type Ends,
  type Packet,
  type Step,
  type TrackState,
} from './packet.ts';
import { errorOf, rejectionOf, type ClientError, type ClientSees } from './rejection.ts';
import { addressTowards, endpointAt, isOwn } from './routing.ts';
import { showsFamily, tablesInForce } from './views.ts';

/** A client that is not the node, at an address that is not known. */
export const ELSEWHERE = 'another host';

export interface Connection {
  /** An address, a network for any address in it, or `ELSEWHERE`. Missing for the node itself. */
  from?: string;
  to: string;
  port: number;
  protocol?: 'tcp' | 'udp';
  /** Of the addresses among which NAT chooses, the one to follow. */
  via?: string;
  /** No answer comes back: each direction of a tunnel is a flow of its own. */
  isOneWay?: boolean;
}

/** The packets of one exchange. UDP has only the first two. `error` answers a rejected `open`. */
export type Leg = 'open' | 'answer' | 'request' | 'response' | 'error';

export interface TraceStep extends Step {
  leg: Leg;
}

/** One thing that may happen to the connection. */
export interface Outcome {
  verdict: 'accept' | 'drop' | 'reject' | 'unknown';
  /** What connect() gives, if something listens. A connection can be made and then carry nothing. */
  clientSees: ClientSees;
  error?: ClientError;
  /** A client on the node or in its pods gets the error only after a second, so a probe with the default timeout times out. */
  isErrorLate?: true;
  /** For a connection that is stopped, they end with the rule that decided what the client sees. */
  steps: TraceStep[];
  stop?: { leg: Leg; step: TraceStep; packet: Packet; hooked: Hooked };
  /** For a drop by no rule. Completes "The connection ...". */
  lost?: string;
  /** The opening packet as it is delivered or leaves the node, after NAT. */
  delivered?: Packet;
  /** The same for its answer. */
  answered?: Packet;
}

export interface Trace extends Outcome {
  /** All that may happen, the plainest first. Where they differ, the trace itself says `unknown`. */
  outcomes: Outcome[];
  ends: Ends;
}

const MOST_RULES = 5_000_000;
const { syn, ack, psh } = TCP_FLAGS;
const LEGS: Record<'tcp' | 'udp', [Leg, flags?: number][]> = {
  tcp: [
    ['open', syn],
    ['answer', syn | ack],
    ['request', psh | ack],
    ['response', psh | ack],
  ],
  udp: [['open'], ['answer']],
};

/** Without a listing of addresses, a named client calls the node, and the node calls somewhere else. */
function endsOf(network: NodeNetwork, family: IpFamily, { from, to, port }: Connection): Ends {
  const { from: low, to: high } = network.ephemeralPorts ?? DEFAULT_EPHEMERAL_RANGE;
  const isFromNode = from === undefined || (isOwn(network, from) ?? from === to);
  const isToNode = isOwn(network, to) ?? (from === to || !isFromNode);
  const destination = endpointAt(network, family, to, single(port), isToNode);
  const client = from === ELSEWHERE ? undefined : (from ?? addressTowards(network, family, destination));
  return { source: endpointAt(network, family, client, [BigInt(low), BigInt(high)], isFromNode), destination };
}

/** Conntrack follows a connection only if it saw every packet. Otherwise it may make anything of the later ones. */
function stateAfter(arrived: Packet, leg: Leg): TrackState {
  if (arrived.state === arrived.tracksAs && isTracked(arrived) && arrived.state !== 'unsure') return 'established';
  if (leg === 'answer') return arrived.protocol === 'tcp' ? 'invalid' : 'new';
  return 'unsure';
}

/** The packet that goes back for one that arrived. NAT turns it into the mirror image of what was sent. */
function answerTo(sent: Ends, arrived: Packet, leg: Leg, tcpFlags: number | undefined): Packet {
  return {
    ...arrived,
    tcpFlags,
    source: arrived.destination,
    destination: arrived.source,
    mark: 0,
    state: 'invalid',
    tracksAs: stateAfter(arrived, leg),
    isReply: !arrived.isReply,
    settled: { source: sent.destination, destination: sent.source },
  };
}

const onLeg = (steps: readonly Step[], leg: Leg): TraceStep[] => steps.map((step) => ({ ...step, leg }));

function outcomeKey({ verdict, clientSees, error, isErrorLate, stop }: Outcome): string {
  return `${verdict} ${clientSees} ${error} ${isErrorLate} ${stop?.leg} ${stop?.step.source}`;
}

/** Why a packet that every rule has let through is of no use where it arrives. */
function lossOf(packet: Packet): string | undefined {
  const { source, destination, changed } = packet;
  if (!destination.isLocal && source.text !== undefined && source.text === destination.text)
    return 'is sent back to the client with no SNAT, and a host discards what comes from its own address';
  const isHalfTranslated = (changed.source === true || changed.destination === true) && !isTracked(packet);
  return isHalfTranslated ? 'is translated one way only, since conntrack does not follow all its packets' : undefined;
}

function follow(netfilter: Netfilter, sent: Packet, legs: [Leg, number?][]): Outcome[] {
  const leg = legs[0]?.[0] ?? 'open';
  const later = legs.slice(1);
  const clientSees = leg === 'open' || leg === 'answer' ? 'timeout' : 'connected';
  const outcomes = send(netfilter, sent).flatMap(({ packet, fate, stoppedIn, steps: taken }): Outcome[] => {
    const steps = onLeg(taken, leg);
    const step = steps.at(-1);
    if (!fate) {
      const lost = lossOf(packet);
      if (lost) return [{ verdict: 'drop', clientSees, steps, lost }];
      const [next] = later;
      if (!next) return [{ verdict: 'accept', clientSees: 'connected', steps, delivered: packet }];
      return follow(netfilter, answerTo(sent, packet, next[0], next[1]), later).map((rest) => ({
        ...rest,
        delivered: packet,
        answered: rest.delivered,
        steps: [...steps, ...rest.steps],
      }));
    }
    if (fate.type === 'unknown' || !stoppedIn || !step) return [{ verdict: 'unknown', clientSees: 'unknown', steps }];
    const verdict = fate.type === 'reject' ? 'reject' : 'drop';
    const silent: Outcome = { verdict, clientSees, steps, stop: { leg, step, packet, hooked: stoppedIn } };
    if (fate.type !== 'reject' || packet.isReply) return [silent];
    return send(netfilter, rejectionOf(netfilter.network, packet, fate.with)).map((error): Outcome => {
      // After the handshake, it is a race whether the client takes the rejection for a failure to connect.
      if (leg !== 'open') return error.fate ? silent : { ...silent, clientSees: 'unknown' };
      if (!error.fate) return { ...silent, ...errorOf(packet, fate.with) };
      const isLost = error.fate.type !== 'unknown';
      return {
        ...silent,
        clientSees: isLost ? 'timeout' : 'unknown',
        steps: [...steps, ...onLeg(error.steps, 'error')],
      };
    });
  });
  return plainest(outcomes, outcomeKey);
}

/**
 * The client sends its opening packet again when the answer is stopped or a rejection goes unheard. If conntrack has
 * kept the first, the second has its mark, and is `established` once an answer was seen: rules may treat it otherwise.
 */
function withRetry(netfilter: Netfilter, first: Packet, outcome: Outcome): Outcome[] {
  const { stop } = outcome;
  if (!stop || first.protocol !== 'tcp' || !isTracked(stop.packet)) return [outcome];
  const { leg, packet, hooked } = stop;
  const isBackOnLoopback = first.source.isLocal && /^(?:prerouting|input)$/.test(hooked.base.hook);
  const isKept = leg === 'answer' || (leg === 'open' && isBackOnLoopback && packet.ctMark !== 0);
  if (!isKept || outcome.clientSees !== 'timeout') return [outcome];
  const arrived = outcome.delivered ?? packet;
  const again: Packet = {
    ...first,
    ctMark: packet.ctMark,
    tracksAs: leg === 'answer' ? 'established' : 'new',
    changed: packet.changed,
    settled: { source: arrived.source, destination: arrived.destination },
  };
  return follow(netfilter, again, LEGS.tcp).map((second) => (second.clientSees === 'timeout' ? outcome : second));
}

function openingPacket(network: NodeNetwork, connection: Connection): Packet {
  const family = familyOf(connection.to);
  const { protocol = 'tcp' } = connection;
  const ends = endsOf(network, family, connection);
  const fresh = {
    mark: 0,
    ctMark: 0,
    state: 'invalid',
    tracksAs: 'new',
    isReply: false,
    changed: {},
    settled: {},
  } as const;
  return { ...ends, ...fresh, family, protocol, tcpFlags: LEGS[protocol][0]?.[1], original: ends };
}

/** Every way that the opening packet may take, which shows all the addresses that NAT may send it to. */
export function openingWays(network: NodeNetwork, connection: Connection): Passage[] {
  const tables = tablesInForce(network.rulesets, familyOf(connection.to));
  return send(netfilterOf(network, tables, { rules: MOST_RULES }), openingPacket(network, connection));
}

function sendingTo(via: string, { network, cross }: Netfilter): Netfilter {
  const isOnTheWay = ({ packet }: Passage): boolean =>
    packet.isReply || packet.protocol === 'icmp' || !packet.changed.destination || packet.destination.text === via;
  return { network, cross: (hook, packet) => cross(hook, packet).filter(isOnTheWay) };
}

/** Traces through the given tables, whatever the network's own dumps say. */
export function traceThrough(tables: readonly Table[], network: NodeNetwork, connection: Connection): Trace {
  const { via, isOneWay } = connection;
  const first = openingPacket(network, connection);
  const ends = first.original;
  const legs = LEGS[connection.protocol ?? 'tcp'].slice(0, isOneWay ? 1 : undefined);
  const whole = netfilterOf(network, tables, { rules: MOST_RULES });
  const netfilter = via === undefined ? whole : sendingTo(via, whole);
  const retried = follow(netfilter, first, legs).flatMap((outcome) => withRetry(netfilter, first, outcome));
  const outcomes = plainest(retried, outcomeKey).sort((a, b) => suppositions(a.steps) - suppositions(b.steps));
  const [plain = { verdict: 'unknown', clientSees: 'unknown', steps: [] }] = outcomes;
  const agreed = <K extends 'verdict' | 'clientSees' | 'error'>(field: K): Outcome[K] | undefined =>
    outcomes.every((outcome) => outcome[field] === plain[field]) ? plain[field] : undefined;
  return {
    ...plain,
    verdict: agreed('verdict') ?? 'unknown',
    clientSees: agreed('clientSees') ?? 'unknown',
    error: agreed('error'),
    isErrorLate: outcomes.find(({ isErrorLate }) => isErrorLate)?.isErrorLate,
    outcomes,
    ends,
  };
}

/** Walks a connection through a node's rules, there and back. It knows only the rules that are shown: see `blindSpots`. */
export function traceConnection(network: NodeNetwork, connection: Connection): Trace {
  const family = familyOf(connection.to);
  const trace = traceThrough(tablesInForce(network.rulesets, family), network, connection);
  if (showsFamily(network.rulesets, family)) return trace;
  const unknown: Outcome = { verdict: 'unknown', clientSees: 'unknown', steps: [] };
  return { ...unknown, outcomes: [unknown], ends: trace.ends };
}

/** Stopped whichever way the open questions fall. */
export function isBlocked({ outcomes }: Trace): boolean {
  return outcomes.every(({ stop }) => stop !== undefined);
}
