import type { Lab } from '../support/lab.ts';

/** A fault on the way from shop/frontend, which runs on every node, to shop/api on node3 or to DNS on node1. */
export interface PathFault {
  inject: (lab: Lab) => Promise<unknown>;
  cure: (lab: Lab) => Promise<unknown>;
  /** The nodes whose frontend turns unready. */
  fails: string;
  cause: string;
  node?: string;
  /** `confirmed` unless given. */
  confidence?: string;
  /** How long the diagnosis may take: 30 unless given. */
  seconds?: number;
}

const ALL = 'node1 node2 node3';
const on = (node: string, inject: string, cure: string) => ({
  inject: (lab: Lab) => lab.on(node, inject),
  cure: (lab: Lab) => lab.on(node, cure),
  node,
});
const both = (...parts: Pick<PathFault, 'inject' | 'cure'>[]) => ({
  inject: async (lab: Lab) => {
    for (const part of parts) await part.inject(lab);
  },
  cure: async (lab: Lab) => {
    for (const part of parts.toReversed()) await part.cure(lab);
  },
});
const rule = (node: string, text: string, table = 'filter') =>
  on(node, `iptables -t ${table} -I ${text}`, `iptables -t ${table} -D ${text}`);
const sysctl = (node: string, key: string, bad: number, good: number) =>
  on(node, `sysctl -qw ${key}=${bad}`, `sysctl -qw ${key}=${good}`);
const multi = (name: string) => ({ inject: (lab: Lab) => lab.multi(name), cure: (lab: Lab) => lab.multi(name, 'fix') });

/** Rules in the switch, which no node shows. Its port N leads to node N + 1. */
const inSwitch = (...rules: string[]) =>
  on(
    'node1',
    `ip netns exec lan nft 'table bridge fault { chain forward { type filter hook forward priority 0; ${rules.join('; ')}; }; }'`,
    'ip netns exec lan nft delete table bridge fault',
  );

const route = (index: number) => `10.244.${index}.0/24 via 10.244.${index}.0 dev flannel.1 onlink`;
const peers = (own: number) => `for i in $(seq 0 2 | grep -vx ${own}); do
  ip neigh replace 10.244.$i.0 lladdr 02:00:00:00:01:0$i dev flannel.1 nud permanent
  bridge fdb replace 02:00:00:00:01:0$i dev flannel.1 dst 10.200.0.1$i self permanent
  ip route replace 10.244.$i.0/24 via 10.244.$i.0 dev flannel.1 onlink; done`;
const tunnel = (own: number, settings = `local 10.200.0.1${own} dev eth0 dstport 8472`) => `ip link del flannel.1
  ip link add flannel.1 address 02:00:00:00:01:0${own} mtu 1450 up type vxlan id 1 ${settings} nolearning
  ip addr add 10.244.${own}.0/32 dev flannel.1; ${peers(own)}`;

const announce = (address: string) =>
  `kubectl annotate --overwrite node node2 flannel.alpha.coreos.com/public-ip=${address}`;

const policy = on(
  'node1',
  `kubectl -n shop create -f - <<<'{"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": {"name": "closed"},
    "spec": {"podSelector": {"matchLabels": {"app": "api"}}, "policyTypes": ["Ingress"]}}'`,
  'kubectl -n shop delete networkpolicy closed',
);
const corefile = (from: string, to: string) => `kubectl -n kube-system get configmap coredns -o yaml |
  sed 's/kubernetes ${from}/kubernetes ${to}/' | kubectl replace -f -
  kubectl -n kube-system delete pods -l k8s-app=kube-dns --grace-period 1
  kubectl -n kube-system rollout status deployment/coredns --timeout 200s`;
const clusterDns = (address: string) => async (lab: Lab) => {
  await lab.on('node2', `sed -i 's/^clusterDNS: .*/clusterDNS: [${address}]/' /var/lib/kubelet/config.yaml`);
  for (const verb of ['stop', 'start']) await lab.control('node', 'node2', verb, 'kubelet');
  await lab.kubectl('-n', 'shop', 'delete', 'pods', '-l', 'app=frontend', '--field-selector', 'spec.nodeName=node2');
};

const FIREWALL = 'firewall-blocks-traffic';
const ROUTE = 'pod-route-missing';
const KERNEL = 'node-kernel-setting';

/** The scripts of lab/multi in which a pod fails. */
export const SCENARIOS: Record<string, PathFault> = {
  'overlay-port-blocked': { ...multi('overlay-port-blocked'), fails: 'node2', cause: FIREWALL, node: 'node2' },
  'dns-blocked-on-node': { ...multi('dns-blocked-on-node'), fails: 'node2', cause: FIREWALL, node: 'node2' },
  'route-missing': { ...multi('route-missing'), fails: 'node2', cause: ROUTE, node: 'node2' },
  'mtu-mismatch': { ...multi('mtu-mismatch'), fails: 'node2', cause: 'mtu-mismatch', node: 'node2' },
  'kube-proxy-stale': { ...multi('kube-proxy-stale'), fails: 'node2', cause: 'kube-proxy-down', node: 'node2' },
  'dns-down': { ...multi('dns-down'), fails: ALL, cause: 'scaled-to-zero' },
  // Only ssh could show the kubelet's own state.
  'kubelet-stopped': {
    ...multi('kubelet-stopped'),
    fails: ALL,
    cause: 'kubelet-down',
    node: 'node3',
    confidence: 'likely',
  },
};

export const FAULTS: Record<string, PathFault> = {
  'nft-closes-overlay-at-server': {
    ...on(
      'node3',
      `nft 'table inet guard { chain input { type filter hook input priority 0; udp dport 8472 drop; }; }'`,
      'nft delete table inet guard',
    ),
    fails: ALL,
    cause: FIREWALL,
  },
  'overlay-closed-outwards': { ...rule('node1', 'OUTPUT -p udp --dport 8472 -j DROP'), fails: ALL, cause: FIREWALL },
  'overlay-closed-to-one-peer': {
    ...rule('node3', 'PREROUTING -s 10.200.0.11 -p udp -j DROP', 'raw'),
    fails: 'node2',
    cause: FIREWALL,
  },
  'server-node-rejects': {
    ...rule('node3', 'FORWARD -i flannel.1 -p tcp --dport 8080 -j REJECT'),
    fails: 'node1 node2',
    cause: FIREWALL,
  },
  'answers-dropped': {
    ...rule('node3', 'FORWARD -d 10.244.0.0/24 -p tcp --sport 8080 -j DROP'),
    fails: 'node1',
    cause: FIREWALL,
  },
  'forwarding-closed': { ...rule('node2', 'FORWARD -j DROP'), fails: 'node2', cause: FIREWALL },
  'no-route-back': {
    ...on('node3', `ip route del ${route(1)}`, `ip route add ${route(1)}`),
    fails: 'node2',
    cause: ROUTE,
  },
  blackhole: {
    ...on('node1', 'ip route add blackhole 10.244.2.0/25', 'ip route del blackhole 10.244.2.0/25'),
    fails: 'node1 node3',
    cause: ROUTE,
  },
  'routing-rule': {
    ...on(
      'node2',
      'ip route add default via 10.200.0.1 table 100; ip rule add from 10.244.1.0/24 to 10.244.2.0/24 lookup 100',
      'ip rule del lookup 100; ip route flush table 100',
    ),
    fails: 'node2',
    cause: ROUTE,
  },
  'forwarding-entry-lost': {
    ...on('node3', 'bridge fdb del 02:00:00:00:01:01 dev flannel.1 self', peers(2)),
    fails: 'node2',
    cause: ROUTE,
  },
  'stale-tunnel-neighbour': {
    ...on('node2', 'ip neigh replace 10.244.2.0 lladdr 02:00:00:00:09:09 dev flannel.1 nud permanent', peers(1)),
    fails: 'node2',
    cause: ROUTE,
  },
  'tunnel-down': {
    ...on('node3', 'ip link set flannel.1 down', `ip link set flannel.1 up; ${peers(2)}`),
    fails: ALL,
    cause: ROUTE,
  },
  'tunnel-on-other-port': {
    ...on('node2', tunnel(1, 'local 10.200.0.11 dev eth0 dstport 4789'), tunnel(1)),
    fails: 'node2',
    cause: ROUTE,
  },
  'tunnel-on-wrong-interface': {
    ...both(
      ...[0, 2].map((index) =>
        on(
          `node${index + 1}`,
          'bridge fdb replace 02:00:00:00:01:01 dev flannel.1 dst 10.0.2.15 self permanent',
          peers(index),
        ),
      ),
      on('node1', announce('10.0.2.15'), announce('10.200.0.11')),
      on(
        'node2',
        `ip link add eth1 up type veth peer name nat0; ip link set nat0 up; ip addr add 10.0.2.15/24 dev eth1
      ${tunnel(1, 'local 10.0.2.15 dev eth1 dstport 8472')}`,
        `${tunnel(1)}; ip link del eth1`,
      ),
    ),
    fails: 'node2',
    node: 'node2',
    cause: 'node-wrong-interface',
  },
  'forwarding-off': { ...sysctl('node3', 'net.ipv4.ip_forward', 0, 1), fails: ALL, cause: KERNEL },
  'strict-reverse-path': {
    ...both(
      on('node3', 'ip route replace 10.244.1.0/24 via 10.200.0.11', `ip route replace ${route(1)}`),
      sysctl('node2', 'net.ipv4.conf.all.rp_filter', 1, 0),
    ),
    fails: 'node2',
    cause: KERNEL,
    node: 'node2',
  },
  'bridge-bypasses-netfilter': {
    ...sysctl('node3', 'net.bridge.bridge-nf-call-iptables', 0, 1),
    fails: 'node3',
    cause: KERNEL,
  },
  'narrow-veth': {
    ...on(
      'node2',
      ...([1200, 1450].map(
        (mtu) =>
          `for v in $(ls /sys/class/net/cni0/brif); do ip link set $v mtu ${mtu}; done; ip link set cni0 mtu 1450`,
      ) as [string, string]),
    ),
    fails: 'node2',
    cause: 'mtu-mismatch',
  },
  'switch-drops-large-packets': {
    ...inSwitch('oifname port0 udp dport 8472 ip length > 1400 drop'),
    fails: 'node1',
    cause: 'mtu-mismatch',
    node: 'node1',
  },
  'switch-drops-overlay': {
    ...inSwitch('oifname port1 udp dport 8472 drop'),
    fails: 'node2',
    cause: FIREWALL,
    node: 'node2',
    confidence: 'likely',
  },
  'service-rules-lost': {
    inject: async (lab) => {
      await lab.control('node', 'node2', 'stop', 'kube-proxy');
      await lab.on('node2', 'nft delete table ip kube-proxy || iptables -t nat -F KUBE-SERVICES');
    },
    cure: (lab) => lab.control('node', 'node2', 'start', 'kube-proxy'),
    fails: 'node2',
    cause: 'kube-proxy-down',
    node: 'node2',
  },
  'kube-proxy-hung': {
    ...on(
      'node1',
      'kill -STOP $(cut -d" " -f1 /run/lab/kube-proxy.pid); kubectl -n shop delete pod -l app=api; kubectl -n shop wait --for condition=Ready pod -l app=api --timeout 200s',
      'kill -CONT $(cut -d" " -f1 /run/lab/kube-proxy.pid)',
    ),
    fails: 'node1',
    cause: 'kube-proxy-down',
  },
  'dns-serves-another-domain': {
    ...on('node1', corefile('cluster.local', 'other.local'), corefile('other.local', 'cluster.local')),
    fails: ALL,
    cause: 'dns-failure',
  },
  'kubelet-names-wrong-resolver': {
    inject: clusterDns('10.96.0.53'),
    cure: clusterDns('10.96.0.10'),
    fails: 'node2',
    cause: 'dns-failure',
    node: 'node2',
  },
  'dns-closed-at-its-node': {
    ...rule('node1', 'FORWARD -i flannel.1 -p udp --dport 53 -j DROP'),
    fails: 'node2 node3',
    cause: FIREWALL,
  },
  'nft-forward-policy-drops': {
    ...on(
      'node3',
      `nft 'table inet guard { chain forward { type filter hook forward priority 10; policy drop; ct state established accept; iifname cni0 accept; }; }'`,
      'nft delete table inet guard',
    ),
    fails: 'node1 node2',
    cause: FIREWALL,
  },
  'nft-closes-overlay-on-the-way-back': {
    ...on(
      'node3',
      `nft 'table ip guard { set peers { type ipv4_addr; elements = { 10.200.0.11 }; }; chain output { type filter hook output priority 0; ip daddr @peers udp dport 8472 drop; }; }'`,
      'nft delete table ip guard',
    ),
    fails: 'node2',
    cause: FIREWALL,
  },
  'ipset-holds-a-client-range': {
    ...both(
      on('node3', 'ipset create banned hash:net; ipset add banned 10.244.1.0/24', 'sleep 1; ipset destroy banned'),
      rule('node3', 'FORWARD -m set --match-set banned src -j DROP'),
    ),
    fails: 'node2',
    cause: FIREWALL,
    node: 'node3',
  },
  'route-back-to-a-dead-gateway': {
    ...on('node3', 'ip route replace 10.244.1.0/24 via 10.200.0.99', `ip route replace ${route(1)}`),
    fails: 'node2',
    cause: ROUTE,
  },
  'tunnel-deleted': {
    ...on('node2', 'ip link del flannel.1', `ip link add flannel.1 type bridge; ${tunnel(1)}`),
    fails: 'node2',
    cause: ROUTE,
  },
  'narrow-link-at-the-server': {
    ...on('node1', 'ip netns exec lan ip link set port2 mtu 1400', 'ip netns exec lan ip link set port2 mtu 1500'),
    fails: 'node1 node2',
    cause: 'mtu-mismatch',
    node: 'node3',
    // The kubelet's own answers cross that link, and are waited for in vain.
    seconds: 45,
  },
  'forwarding-off-for-the-tunnel': {
    ...sysctl('node2', 'net.ipv4.conf.flannel/1.forwarding', 0, 1),
    fails: 'node2',
    cause: KERNEL,
  },
  'kube-proxy-stale-at-the-server': {
    inject: async (lab) => {
      await lab.control('node', 'node3', 'stop', 'kube-proxy');
      await lab.sh(
        'kubectl -n shop delete pod -l app=api; kubectl -n shop wait --for condition=Ready pod -l app=api --timeout 200s',
      );
    },
    cure: (lab) => lab.control('node', 'node3', 'start', 'kube-proxy'),
    fails: 'node3',
    cause: 'kube-proxy-down',
    node: 'node3',
  },
  // The lab's plugin enforces no policy, so a rule stands in for one that does.
  'policy-enforced': {
    ...both(policy, rule('node3', 'FORWARD -d 10.244.2.0/24 -p tcp --dport 8080 -j DROP')),
    fails: ALL,
    cause: 'network-policy-blocks',
  },
  'policy-not-enforced': {
    ...both(policy, on('node2', `ip route del ${route(2)}`, `ip route add ${route(2)}`)),
    fails: 'node2',
    cause: ROUTE,
    node: 'node2',
  },
  // A veth computes no checksum, so the switch spoils those of the packets that carry TCP or UDP.
  'bad-checksums': {
    ...both(
      on('node2', 'ethtool -K eth0 tx off', 'ethtool -K eth0 tx on'),
      ...['node1', 'node3'].map((node) => on(node, 'ethtool -K eth0 rx off', 'ethtool -K eth0 rx on')),
      inSwitch('iifname port1 udp dport 8472 @th,312,8 { 6, 17 } udp checksum set 1'),
    ),
    fails: 'node2',
    cause: 'overlay-checksum-offload',
    node: 'node2',
    confidence: 'likely',
  },
};
