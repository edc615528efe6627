import type { Ipset, Ruleset } from './firewall.ts';
import type { Sourced } from './origin.ts';
import type { ChecksumOffload, PodResolver, RoutingRule, TestResult, TunnelPeers, Vxlan } from './path-facts.ts';

/** Where a fact holds. */
export interface Place {
  /** Missing when the text does not say which node it came from. */
  node?: string;
  /** The name of a pod's network namespace, or the pod's own under `kubectl exec`. Missing for the node's own. */
  netns?: string;
}

/** An IPv4-mapped address is given as IPv4. */
export interface Socket extends Sourced {
  /** As `ss` spells it: LISTEN, ESTAB, TIME-WAIT, SYN-SENT... */
  state: string;
  /** `*` for a wildcard of either family. */
  address: string;
  port: number;
  peerAddress?: string;
  peerPort?: number;
  process?: { name: string; pid?: number };
  /** For a listener, the connections that wait to be accepted. */
  receiveQueue?: number;
  /** Seconds until a TIME-WAIT socket lets go of its port. */
  expiresIn?: number;
}

export interface SocketTable extends Sourced {
  sockets: Socket[];
  udpSockets?: Socket[];
  /** Which TCP sockets the command could show. It proves nothing about the rest. */
  shows: { listeners: boolean; connections: boolean; onlyPort?: number };
}

export interface Sysctl extends Sourced {
  /** With dots. In a file it may be a glob. */
  key: string;
  /** Runs of white space are one space. */
  value: string;
  /** The file that sets it at boot. Missing for the running kernel's value. */
  savedIn?: string;
  /** A line `-key` with no value: it takes back earlier settings of the key, and keeps globs off it. */
  isExclusion?: boolean;
}

/** A file that is read at boot, even one that sets nothing: it may mask another of its name. */
export interface BootFile extends Sourced {
  kind: 'sysctl' | 'modules' | 'fstab';
  path: string;
  /** It is shown under a heading, as the collector and `tail DIR/*` show all files of a directory. */
  isOneOfAll?: boolean;
}

export interface Address extends Sourced {
  device: string;
  address: string;
  prefix: number;
}

export interface Link extends Sourced {
  index: number;
  name: string;
  /** Whether it is switched on, and whether its other end is. */
  up: boolean;
  carrier: boolean;
  /** It neither sends nor answers ARP. */
  noArp: boolean;
  /** Its bridge. */
  master: string | null;
  mtu?: number;
  qdisc?: string;
  mac?: string;
  /** For a veth, the index of its other end, and the namespace of that if it has a name. */
  peerIndex?: number;
  peerNetns?: string;
  vxlan?: Vxlan;
  addresses: Address[];
}

/** The output of `ip addr` or `ip link`. */
export interface LinkTable extends Sourced {
  links: Link[];
  /** False for one device, or for lines picked out by `grep`. */
  complete: boolean;
  showsAddresses: boolean;
}

export interface Route extends Sourced {
  /** A CIDR. `default` is given as `0.0.0.0/0` or `::/0`. */
  to: string;
  /** `unicast`, `blackhole`, `unreachable`, `prohibit` or `throw`. */
  type: string;
  via?: string;
  device?: string;
  metric?: number;
  linkDown?: boolean;
  /** Missing for the main table. */
  table?: string;
}

export interface RouteTable extends Sourced {
  routes: Route[];
  complete: boolean;
}

export interface Neighbour extends Sourced {
  address: string;
  device: string;
  mac?: string;
  /** REACHABLE, STALE, FAILED, INCOMPLETE, PERMANENT... */
  state: string;
}

export interface BridgePort extends Sourced {
  device: string;
  bridge: string;
  /** `forwarding`, `disabled`, `blocking`... */
  state: string;
}

export interface AddressRange {
  subnet: string;
  start?: string;
  end?: string;
}

/** A network as a file in `/etc/cni/net.d` defines it. */
export interface CniConfig extends Sourced {
  name: string;
  /** In order, as in `bridge`, `portmap`. */
  plugins: string[];
  bridge?: string;
  ipam?: string;
  ranges: AddressRange[];
  path?: string;
}

/** What the CNI gave one sandbox, from the runtime's cache. */
export interface CniResult extends Sourced {
  sandbox: string;
  config: CniConfig;
  pod?: { namespace?: string; name: string; uid?: string };
  netns?: string;
  /** The interface inside the pod, and the other end of its veth. */
  device?: string;
  mac?: string;
  hostDevice?: string;
  addresses: { address: string; prefix: number; gateway?: string }[];
}

/** An address that host-local has handed out. */
export interface Lease extends Sourced {
  network: string;
  address: string;
  /** Missing in a directory listing. */
  sandbox?: string;
  writtenAt?: number;
}

export interface RuntimeEntry extends Sourced {
  /** May be cut to 13 characters. */
  id: string;
  running?: boolean;
  name?: string;
  pod?: string;
  namespace?: string;
  attempt?: number;
}

/** A listing by `crictl` or `ctr`. Tasks are the processes of sandboxes and containers alike. */
export interface RuntimeList extends Sourced {
  of: 'sandboxes' | 'containers' | 'tasks';
  entries: RuntimeEntry[];
  complete: boolean;
}

export interface Unit extends Sourced {
  /** Without `.service`. */
  name: string;
  /** `active`, `inactive`, `failed`, `activating`, or `not-found`; `unknown` if only `is-enabled` is shown. */
  active: string;
  /** As in `running`, `dead`, `auto-restart`. */
  detail?: string;
  enabled?: boolean;
  masked?: boolean;
  /** The units that pull it in, named as `name` is. Missing if its dependents are not shown. */
  startedBy?: string[];
  since?: number;
  /** How its main process ended, as in `code=exited, status=1/FAILURE`. */
  exit?: string;
}

/** cAdvisor's counters since the cgroup was made. */
export interface CpuThrottling extends Sourced {
  namespace: string;
  pod: string;
  /** Empty for the pod as a whole. */
  container: string;
  periods: number;
  throttledPeriods: number;
}

export interface Certificate extends Sourced {
  /** Its path, or kubeadm's name for it. */
  name: string;
  notAfter: number;
  notBefore?: number;
  /** kubeadm says so, which needs no clock. */
  expired?: boolean;
  /** The host names and addresses that it is good for. */
  names?: string[];
}

/** Kernel modules: those loaded or built in, or those that one file loads at boot. */
export interface ModuleList extends Sourced {
  /** With underscores. */
  names: string[];
  savedIn?: string;
  complete: boolean;
}

/** Swap areas: those in use, or those that a file turns on at boot. Empty means that there are none. */
export interface Swap extends Sourced {
  devices: string[];
  savedIn?: string;
}

export interface CgroupDriver extends Sourced {
  of: 'kubelet' | 'runtime';
  driver: 'systemd' | 'cgroupfs';
}

export interface ProgramVersion extends Sourced {
  program: 'kubelet' | 'containerd' | 'cri-o';
  version: string;
}

/** One setting from the kubelet's configuration file, such as `failSwapOn`. */
export interface KubeletSetting extends Sourced {
  key: string;
  value: string;
}

export interface DiskUse extends Sourced {
  mount: string;
  of: 'bytes' | 'inodes';
  usedPercent: number;
}

/** Each kind of fact read from a node, by name. A node has any number of each. */
export interface NodeFacts {
  firewall: Ruleset;
  ipset: Ipset;
  sockets: SocketTable;
  sysctl: Sysctl;
  bootFile: BootFile;
  address: Address;
  links: LinkTable;
  routes: RouteTable;
  /** The routes of tables other than the main one. It is complete if every table was listed. */
  otherRoutes: RouteTable;
  routingRule: RoutingRule;
  tunnelPeers: TunnelPeers;
  checksumOffload: ChecksumOffload;
  udpChecksumErrors: Sourced & { count: number };
  podResolver: PodResolver;
  test: TestResult;
  neighbour: Neighbour;
  bridgePort: BridgePort;
  cniConfig: CniConfig;
  cniResult: CniResult;
  lease: Lease;
  /** The names in a directory that matters: `/etc/cni/net.d`, `/opt/cni/bin`. */
  directory: Sourced & { path: string; names: string[] };
  runtime: RuntimeList;
  unit: Unit;
  boot: Sourced & { at: number };
  cpuThrottling: CpuThrottling;
  certificate: Certificate;
  modules: ModuleList;
  swap: Swap;
  cgroupDriver: CgroupDriver;
  version: ProgramVersion;
  kubeletSetting: KubeletSetting;
  disk: DiskUse;
}
