import type { IpFamily } from './firewall.ts';
import type { Sourced } from './origin.ts';

// What a node shows of the way to other nodes, and what connection tests found on it.

/** A VXLAN device's settings, as `ip -d link` shows them. */
export interface Vxlan {
  id: number;
  port: number;
  /** The address and the interface that its packets leave from. */
  local?: string;
  device?: string;
}

/** Where a VXLAN device sends the frames for one hardware address. */
export interface TunnelPeer extends Sourced {
  mac: string;
  device: string;
  address: string;
}

export interface TunnelPeers extends Sourced {
  peers: TunnelPeer[];
  complete: boolean;
}

/** A line of `ip rule`. */
export interface RoutingRule extends Sourced {
  family: IpFamily;
  priority: number;
  text: string;
  negated: boolean;
  /** By the words of `ip rule`: `from`, `to`, `iif`, `fwmark`... */
  selectors: Record<string, string>;
  /** `lookup`, `goto`, `nop`, `blackhole`, `unreachable` or `prohibit`. */
  action: string;
  /** The table, or the priority to go to. */
  target?: string;
  /** A route whose prefix is no longer than this is passed over. */
  suppressPrefix?: number;
}

/** Whether a device leaves the checksums of what it sends to the one below it. */
export interface ChecksumOffload extends Sourced {
  device: string;
  isOn: boolean;
}

/** The `resolv.conf` that the runtime gave one sandbox. */
export interface PodResolver extends Sourced {
  sandbox: string;
  nameserver?: string;
  search?: string[];
}

export type TestOutcome = 'answered' | 'refused' | 'no-route' | 'unreachable' | 'denied' | 'timeout';

/** One try from a pod's network or a node's, by addresses. */
export type TestResult = Sourced & { from: string; to: string; outcome: TestOutcome } & (
    | { test: 'connect'; port: number; seconds?: number }
    | { test: 'lookup'; name: string; port: number; rcode?: number; answers?: number }
    /** `size` is the whole packet's, and times are milliseconds. */
    | { test: 'ping'; size: number; sent: number; received: number; fastest?: number; mean?: number }
  );
