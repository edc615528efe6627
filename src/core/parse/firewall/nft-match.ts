import type { IpFamily, Key, Match, Pattern, Statement, Verdict } from '../../evidence/firewall.ts';
import { lookUp } from '../../evidence/look-up.ts';
import { match, single } from '../../net/firewall/matches.ts';
import { Cursor, splitAt, unquote } from './nft-tokens.ts';
import {
  addressPattern,
  icmpCode,
  icmpTypePattern,
  numberPattern,
  portPattern,
  protocolPattern,
  tcpFlagBits,
} from './values.ts';

/** What a rule can refer to. */
export interface NftScope {
  /** The tokens of each set's elements. `?` stands for elements that are not shown. */
  sets: Map<string, string[][]>;
  /** The table is nft's own rendering of iptables rules. */
  isTranslated: boolean;
}

/** The left side of a comparison. */
interface Selector extends Key {
  read: (text: string) => Pattern;
  /** What the packet must be for it to have this field. */
  needs: Match[];
}

const name = (text: string): Pattern => text;
// nft shows the number of an interface that is gone, and takes a number for one that is not.
const device = (text: string): Pattern => (text === '1' ? 'lo' : /^\d+$/.test(text) ? null : text);
const family = (which: IpFamily): Match => match('family', [which]);
const protocol = (which: string): Match => match('protocol', [protocolPattern(which)]);
const UNKNOWN: Selector = { field: 'unknown', read: () => null, needs: [] };

type Fields = Record<string, [Key['field'], Selector['read']]>;
const META: Fields = {
  iif: ['in', device],
  oif: ['out', device],
  iifname: ['in', name],
  oifname: ['out', name],
  mark: ['mark', numberPattern],
  l4proto: ['protocol', protocolPattern],
  nfproto: ['family', name],
  protocol: ['family', (text) => lookUp({ ip: 'ipv4', ip6: 'ipv6' }, text) ?? text],
  pkttype: ['packet-type', name],
};
const CT: Fields = {
  state: ['ct-state', (text) => (/^\d/.test(text) ? null : text)],
  status: ['ct-status', name],
  direction: ['ct-direction', name],
  mark: ['ct-mark', numberPattern],
  'original saddr': ['ct-source', addressPattern],
  'original daddr': ['ct-destination', addressPattern],
  'original proto-src': ['ct-source-port', portPattern],
  'original proto-dst': ['ct-destination-port', portPattern],
};
const NETWORK: Fields = {
  saddr: ['source', addressPattern],
  daddr: ['destination', addressPattern],
  protocol: ['protocol', protocolPattern],
  nexthdr: ['protocol', protocolPattern],
};
const TRANSPORT: Fields = { sport: ['source-port', portPattern], dport: ['destination-port', portPattern] };

function optional(value: number | undefined): Pattern {
  return value === undefined ? null : single(value);
}

const TCP: Fields = { ...TRANSPORT, flags: ['tcp-flags', (text) => optional(tcpFlagBits(text.split('|')))] };
const icmp = (which: IpFamily): Fields => ({
  type: ['icmp-type', (text) => icmpTypePattern(text, which)],
  code: ['icmp-code', (text) => optional(icmpCode(text, which))],
});

function pick(fields: Fields, key: string, ...needs: Match[]): Selector {
  const [field, read] = lookUp(fields, key) ?? [UNKNOWN.field, UNKNOWN.read];
  return { field, read, needs };
}

function fibSelector(cursor: Cursor): Selector {
  const flags = cursor.joined('.');
  const result = cursor.next();
  if (result === 'type' && flags.length === 1)
    return { field: flags[0] === 'saddr' ? 'source-type' : 'destination-type', read: name, needs: [] };
  if (result === 'type') return UNKNOWN;
  // A reverse-path check: an ordinary packet passes, and every one has some family.
  const answers = { missing: 'none', 0: 'none', exists: '*' };
  return {
    field: 'family',
    read: (text) => (flags[0] === 'saddr' ? (lookUp(answers, text) ?? null) : null),
    needs: [],
  };
}

const SELECTORS: Record<string, (cursor: Cursor, head: string) => Selector> = {
  meta: (cursor) => pick(META, cursor.next()),
  ip: (cursor) => pick(NETWORK, cursor.next(), family('ipv4')),
  ip6: (cursor) => pick(NETWORK, cursor.next(), family('ipv6')),
  tcp: (cursor) => pick(TCP, cursor.next(), protocol('tcp')),
  th: (cursor) => pick(TRANSPORT, cursor.next()),
  icmp: (cursor) => pick(icmp('ipv4'), cursor.next(), family('ipv4'), protocol('icmp')),
  icmpv6: (cursor) => pick(icmp('ipv6'), cursor.next(), family('ipv6'), protocol('icmpv6')),
  fib: fibSelector,
  ct: (cursor) => {
    const direction = cursor.take('original', 'reply');
    const version = cursor.take('ip', 'ip6');
    const needs = version ? [family(version === 'ip' ? 'ipv4' : 'ipv6')] : [];
    return pick(CT, [direction, cursor.next()].filter(Boolean).join(' '), ...needs);
  },
};
for (const head of ['udp', 'sctp', 'dccp', 'udplite', 'esp', 'ah', 'igmp'])
  SELECTORS[head] = (cursor) => pick(TRANSPORT, cursor.next(), protocol(head));
for (const head of Object.keys(META)) SELECTORS[head] = () => pick(META, head);

export const startsSelector = (token: string): boolean => lookUp(SELECTORS, token) !== undefined;

function readSelector(cursor: Cursor, scope: NftScope): Selector {
  const head = cursor.next();
  const selector = lookUp(SELECTORS, head)?.(cursor, head);
  if (!selector) cursor.until((token) => token === '.' || token === 'vmap');
  // nft renders `! --ctstate RELATED,ESTABLISHED,DNAT` as `ct status dnat`, which is another condition.
  if (!selector || (scope.isTranslated && selector.field === 'ct-status')) return UNKNOWN;
  if (!cursor.take('&', 'and')) return selector;
  const mask = selector.read(cursor.joined().join(''));
  return mask === null || typeof mask === 'string' ? UNKNOWN : { ...selector, mask: mask[0] };
}

export function readVerdict(cursor: Cursor): Verdict | undefined {
  const type = cursor.take('accept', 'drop', 'return', 'continue', 'jump', 'goto');
  if (type === 'jump' || type === 'goto') return { type, chain: unquote(cursor.next()) };
  return type === undefined ? undefined : ({ type } as Verdict);
}

/** The elements of `{ ... }` or `@set`, if one is next. */
export function readElements(cursor: Cursor, { sets }: NftScope): string[][] | undefined {
  const inline = cursor.group();
  if (inline)
    return splitAt(
      inline.filter((token) => token !== '{' && token !== '}'),
      ',',
    );
  return cursor.peek().startsWith('@') ? (sets.get(cursor.next().slice(1)) ?? [['?']]) : undefined;
}

function elementOf(tokens: readonly string[], selectors: readonly Selector[]): Pattern[] {
  const parts = splitAt(new Cursor(tokens).joined('.', '|', '-'), '.');
  return selectors.map(({ read }, index) => {
    const text = parts[index]?.map(unquote).join('');
    return text === undefined || /^[?$]/.test(text) ? null : read(text);
  });
}

function compare(selector: Selector, operator: string, cursor: Cursor): Match {
  const { field, mask } = selector;
  const negated = operator === '!=' || operator === 'ne' || operator === '!';
  const words = cursor.joined(',', '|', '-');
  if (field === 'tcp-flags') {
    const bits = (tokens: string[]): number | undefined => tcpFlagBits(tokens.filter((token) => /^\w/.test(token)));
    const [set, within] = [bits(words), cursor.take('/') ? bits(cursor.joined(',')) : undefined];
    if (within !== undefined) return match(field, [optional(set)], negated, BigInt(within));
    // With no operator, it asks whether any of the flags is set.
    if ((operator === '' || operator === '!') && mask === undefined && set !== undefined)
      return match(field, [single(0)], !negated, BigInt(set));
    return match(field, [optional(set)], negated, mask);
  }
  const patterns = splitAt(
    words.map((word) => (word === '|' ? ',' : word)),
    ',',
  ).map((part) => elementOf(part, [selector])[0] ?? null);
  const [first] = patterns;
  if (/^(?:[<>]=?|[lg][te])$/.test(operator) && first && typeof first !== 'string') {
    const step = /=|e/.test(operator) ? 0n : 1n;
    return match(field, [/<|l/.test(operator) ? [0n, first[0] - step] : [first[1] + step, 1n << 128n]], false, mask);
  }
  // With an operator, a list of states is compared as one pattern of bits.
  const isWholeWord =
    field.startsWith('ct-stat') &&
    operator !== '' &&
    operator !== '!' &&
    (patterns.length > 1 || field === 'ct-status');
  return isWholeWord ? match('unknown', [null]) : match(field, patterns, negated, mask);
}

/** Whether a map has an entry for each number that `numgen ... mod N` or a hash can give, as kube-proxy's have. */
function coversEveryNumber(words: readonly string[], elements: readonly string[][]): boolean {
  const after = (word: string): number => (words.includes(word) ? Number(words[words.indexOf(word) + 1]) : 0);
  const ranges = elements.map((tokens) => tokens.slice(0, tokens.indexOf(':')).join('').split('-').map(Number));
  let next = after('offset');
  for (const [low = NaN, high = low] of ranges.sort(([a = 0], [b = 0]) => a - b)) if (low <= next) next = high + 1;
  return after('mod') > 0 && next >= after('offset') + after('mod');
}

/** Reads a comparison, a lookup in a set or a verdict map. */
export function readMatch(cursor: Cursor, scope: NftScope): Statement[] {
  const isNumber = /^(?:numgen|jhash|symhash)$/.test(cursor.peek());
  const first = readSelector(cursor, scope);
  const selectors = [first];
  while (cursor.take('.')) selectors.push(readSelector(cursor, scope));
  const keys = selectors.map(({ field, mask }) => ({ field, mask }));
  const needs = selectors.flatMap((selector) => selector.needs);
  if (cursor.take('vmap')) {
    const elements = readElements(cursor, scope) ?? [['?']];
    const isTotal = isNumber && selectors.length === 1 && coversEveryNumber(cursor.tokens, elements);
    const entries = elements.map((tokens) => ({
      element: elementOf(tokens, selectors),
      verdict: readVerdict(new Cursor(tokens.slice(tokens.indexOf(':') + 1))),
    }));
    const known = entries.flatMap(({ element, verdict }) => (verdict ? [{ element, verdict }] : []));
    return [
      ...needs,
      known.length < entries.length
        ? { type: 'opaque', what: 'a map that is not shown' }
        : { type: 'verdict-map', keys, entries: known, ...(isTotal && { isTotal }) },
    ];
  }
  const operator = cursor.take('==', '!=', '<', '>', '<=', '>=', '!', 'eq', 'ne', 'lt', 'gt', 'le', 'ge') ?? '';
  const elements = readElements(cursor, scope) ?? (selectors.length > 1 ? [cursor.joined('.')] : undefined);
  if (!elements) return [...needs, compare(first, operator, cursor)];
  const negated = operator === '!=' || operator === 'ne';
  return [...needs, { type: 'match', keys, elements: elements.map((tokens) => elementOf(tokens, selectors)), negated }];
}
