import type { Sourced } from './origin.ts';

// One model for iptables, nftables and the summaries that ufw and firewalld print.

export type IpFamily = 'ipv4' | 'ipv6';
export type Hook = 'prerouting' | 'input' | 'forward' | 'output' | 'postrouting';

/** Both ends included. Addresses, ports and marks are all ranges of integers. */
export type Range = readonly [low: bigint, high: bigint];

export type NumericField =
  | 'source'
  | 'destination'
  | 'source-port'
  | 'destination-port'
  | 'protocol'
  | 'tcp-flags'
  | 'icmp-type'
  | 'icmp-code'
  | 'mark'
  | 'ct-mark'
  | 'ct-source'
  | 'ct-destination'
  | 'ct-source-port'
  | 'ct-destination-port';

export type NamedField =
  | 'family'
  | 'in'
  | 'out'
  /** A conntrack state, and with it `dnat` and `snat` where they apply. */
  | 'ct-state'
  | 'ct-status'
  | 'ct-direction'
  | 'source-type'
  | 'destination-type'
  | 'packet-type';

export interface Key {
  /** `unknown` is anything that a dump of rules cannot tell: a rate, an owner, a random number. */
  field: NumericField | NamedField | 'unknown';
  mask?: bigint;
}

/** A name may end in `*`. Null is a value that could not be read. */
export type Pattern = Range | string | null;

/** Holds if the keys fit any one element, which has a pattern for each key. */
export interface Match {
  type: 'match';
  keys: Key[];
  elements: Pattern[][];
  negated?: boolean;
}

export type RejectKind =
  | 'tcp-reset'
  | 'port-unreachable'
  | 'host-unreachable'
  | 'net-unreachable'
  | 'prot-unreachable'
  | 'host-prohibited'
  | 'net-prohibited'
  | 'admin-prohibited'
  | 'policy-fail'
  | 'reject-route';

export interface NatTarget {
  /** Missing to keep the address. `own` is the node's, as MASQUERADE and REDIRECT choose it. */
  address?: string;
  port?: number;
}

export type Verdict =
  | { type: 'accept' | 'drop' | 'return' | 'continue' }
  | { type: 'jump' | 'goto'; chain: string }
  | { type: 'reject'; with: RejectKind };

export type MarkField = 'mark' | 'ct-mark';

/** An iptables match against an ipset, which can be evaluated once the set is known. */
export interface IpsetLookup {
  name: string;
  /** Which end of the packet each of the set's dimensions takes. */
  sides: ('source' | 'destination')[];
  negated: boolean;
}

export interface Ipset extends Sourced {
  name: string;
  dimensions: ('address' | 'port')[];
  /** A port has two patterns: its protocol and its number. */
  elements: Pattern[][];
}

export type Statement =
  | Match
  | Verdict
  /** A condition that cannot be evaluated. */
  | { type: 'maybe'; what: string; ipset?: IpsetLookup }
  /** Something that may do anything with the packet: a queue, an unknown target, rules that are not shown. */
  | { type: 'opaque'; what: string }
  /** With `isTotal`, every value that the keys can take has an entry. */
  | { type: 'verdict-map'; keys: Key[]; entries: { element: Pattern[]; verdict: Verdict }[]; isTotal?: boolean }
  /** Sets a mark to `(itself & keep) ^ (the other mark & copy) ^ flip`; with no `to`, to an unknown value. */
  | { type: 'mark'; field: MarkField; to?: { keep: number; copy: number; flip: number } }
  | { type: 'notrack' }
  /** Goes to one of the targets. None means that they could not be read. */
  | { type: 'nat'; side: 'source' | 'destination'; targets: NatTarget[] };

export interface Rule extends Sourced {
  text: string;
  /** Run in order, until a condition fails or a verdict is given. */
  statements: Statement[];
  packets?: number;
}

export interface BaseChain extends Sourced {
  hook: Hook;
  priority: number;
  isNat: boolean;
  policy: 'accept' | 'drop';
  /** The policy as the dump words it. */
  text: string;
  packets?: number;
}

export interface Chain extends Sourced {
  name: string;
  base?: BaseChain;
  rules: Rule[];
}

export interface Table {
  family: IpFamily | 'both';
  name: string;
  chains: Map<string, Chain>;
  /** The program that changes it. Tables that iptables keeps in nftables also appear, blurred, in nft's dumps. */
  tool: 'iptables' | 'nft' | 'ufw' | 'firewalld';
  /** Missing when the dump does not say. */
  backend?: 'legacy' | 'nft';
  /** Only the process that made it may change it. */
  isLocked?: boolean;
}

export type FirewallView =
  'iptables-save' | 'iptables -S' | 'iptables -L -v' | 'iptables -L' | 'nft' | 'nft -j' | 'ufw status' | 'firewall-cmd';

/** One dump of a packet filter. */
export interface Ruleset extends Sourced {
  view: FirewallView;
  family: IpFamily | 'both';
  tables: Table[];
  /** It has every table that its program can show. */
  isWhole: boolean;
  /** It warns of legacy tables that it does not show. */
  hidesLegacy?: boolean;
  /** The rules that drop frames on a bridge, which are not traced. */
  frameDrops?: Pick<Rule, 'text' | 'origin'>[];
  /** The file that holds these rules for the next boot. Missing for the running kernel's. */
  savedIn?: string;
}
