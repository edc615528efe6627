import { seen, type Seen } from '../causes/shared/clue.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { groupBy } from '../evidence/group-by.ts';
import type { Sourced } from '../evidence/origin.ts';
import type { TestOutcome, TestResult } from '../evidence/path-facts.ts';
import { hostAndPort } from '../net/address.ts';
import { endAt, nameOfEnd, type Destination } from './ends.ts';

// What the connection tests in the evidence found.

export type Ping = Extract<TestResult, { test: 'ping' }>;

/** All tries of one connection or lookup. */
export interface Trial extends Sourced {
  /** The best that any try got. */
  outcome: TestOutcome;
  tries: number;
  /** Those that got no answer, or only after their first packet was sent again. */
  troubled: number;
  text: string;
  /** For a lookup that was answered. */
  reply?: { name: string; rcode: number; isFound: boolean };
}

/** Seconds. TCP sends its first packet again after one. */
const RETRY = 1;
const LARGEST_SMALL = 576;
const FAILURES: Record<TestOutcome, string> = {
  answered: '',
  refused: 'is refused',
  'no-route': 'gets "no route to host"',
  unreachable: 'gets "network is unreachable"',
  denied: 'is not permitted',
  timeout: 'gets no answer',
};
const RCODES: Record<number, string> = { 0: 'no address', 2: 'SERVFAIL', 3: 'NXDOMAIN', 5: 'REFUSED' };

const resultsByEnds = (evidence: Evidence): Map<string, TestResult[]> =>
  groupBy(
    evidence.placedFacts('test').map(({ fact }) => fact),
    ({ from, to }) => `${from} ${to}`,
  );

const between = (from: string, to: string, evidence: Evidence): TestResult[] =>
  evidence.memo(resultsByEnds).get(`${from} ${to}`) ?? [];

function whoIs(address: string, evidence: Evidence): string {
  const end = endAt(address, evidence);
  return end ? `${nameOfEnd(end)}${end.pod ? ` on ${end.node}` : ''}` : address;
}

export function trialOf(
  from: string,
  to: string,
  { port, protocol }: Pick<Destination, 'port' | 'protocol'>,
  evidence: Evidence,
): Trial | undefined {
  const tries = between(from, to, evidence).filter(
    (result) => result.test === (protocol === 'udp' ? 'lookup' : 'connect') && 'port' in result && result.port === port,
  );
  const answered = tries.filter(({ outcome }) => outcome === 'answered');
  const best =
    answered.find((each) => each.test === 'lookup' && each.answers) ??
    answered[0] ??
    tries.find(({ outcome }) => outcome !== 'timeout') ??
    tries[0];
  if (!best) return undefined;
  const { outcome, origin } = best;
  const late = answered.filter((each) => each.test === 'connect' && (each.seconds ?? 0) >= RETRY);
  const counts = { outcome, origin, tries: tries.length, troubled: tries.length - answered.length + late.length };
  const share =
    outcome === 'answered' && answered.length < tries.length ? `, ${answered.length} times of ${tries.length}` : '';
  const lead = `Tried from ${whoIs(from, evidence)}`;
  if (best.test !== 'lookup')
    return {
      ...counts,
      text: `${lead}, a connection to ${hostAndPort(to, port)} ${FAILURES[outcome] || 'is made'}${share}`,
    };
  const { name, rcode, answers } = best;
  const reply = rcode === undefined ? undefined : { name, rcode, isFound: rcode === 0 && Boolean(answers) };
  const got = reply && (reply.isFound ? 'is answered' : `gets ${RCODES[reply.rcode] ?? `error ${rcode}`}`);
  return {
    ...counts,
    reply,
    text: `${lead}, a lookup of ${name} at ${port === 53 ? to : hostAndPort(to, port)} ${got ?? FAILURES[outcome]}${share}`,
  };
}

export const hasFailed = (trial: Trial | undefined): trial is Trial =>
  trial !== undefined && trial.outcome !== 'answered';
export const trialFact = (trial: Trial | undefined): Seen | undefined => trial && seen(trial.text, trial);

export const isFullSize = ({ size }: Ping): boolean => size > LARGEST_SMALL;

/** Of several runs, the best counts. */
export function pingsOf(from: string, to: string, evidence: Evidence): { small?: Ping; full?: Ping } {
  const pings = between(from, to, evidence)
    .filter((result) => result.test === 'ping')
    .sort((a, b) => a.received / a.sent - b.received / b.sent);
  return { small: pings.findLast((ping) => !isFullSize(ping)), full: pings.findLast(isFullSize) };
}

export function pingText({ from, to, sent, received, size, fastest }: Ping, evidence: Evidence): string {
  const time =
    fastest === undefined ? '' : `, the fastest in ${fastest < 10 ? fastest.toFixed(1) : Math.round(fastest)} ms`;
  return `Of ${sent} packets of ${size} bytes from ${whoIs(from, evidence)} to ${whoIs(to, evidence)}, ${received || 'none'} came back${time}`;
}

export const pingFact = (ping: Ping | undefined, evidence: Evidence): Seen | undefined =>
  ping && seen(pingText(ping, evidence), ping);

/**
 * Which of two nodes is at fault for what goes wrong between them: the other one is cleared by a sound way between it
 * and a third node. `isSound` gives nothing for a test that does not bear on the question.
 */
export function nodeAtFault(
  pair: readonly [string | undefined, string | undefined],
  isSound: (ping: Ping) => boolean | undefined,
  evidence: Evidence,
): { node: string; facts: (Seen | undefined)[] } | undefined {
  const crossings = evidence.placedFacts('test').flatMap(({ fact }) => {
    const [from, to] = [endAt(fact.from, evidence), endAt(fact.to, evidence)];
    const nodes = [from?.node, to?.node];
    const isThird = nodes.some((node) => node !== undefined && !pair.includes(node));
    return fact.test === 'ping' && to?.pod && isThird ? { ping: fact, nodes, sound: isSound(fact) } : [];
  });
  const shown = (node: string | undefined, sound: boolean): Ping | undefined =>
    crossings.find((each) => each.nodes.includes(node) && each.sound === sound)?.ping;
  const [node, second] = pair.filter((each) => !shown(each, true));
  if (node === undefined || second !== undefined) return undefined;
  const other = pair.find((each) => each !== node);
  return { node, facts: [pingFact(shown(node, false), evidence), pingFact(shown(other, true), evidence)] };
}
