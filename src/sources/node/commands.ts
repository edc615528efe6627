import { SYSCTL_CONF, SYSCTL_DIRECTORIES } from '../../core/evidence/sysctls.ts';
import { INTERFACE_SETTINGS } from '../../core/needs/commands.ts';
import { PORT_RANGE_KEY, RESERVED_PORTS_KEY } from '../../core/net/ports.ts';

// Each line calls a function of the script's preamble:
//   run COMMAND    prints a prompt and the output, if the command's first word is installed; false if it printed none
//   show FILE...   prints each file that exists, under a heading; a link to no file, which masks its namesakes, as empty
//   has PROGRAM

const SYSCTLS = [
  PORT_RANGE_KEY,
  RESERVED_PORTS_KEY,
  'net.ipv4.ip_forward',
  'net.ipv6.conf.all.forwarding',
  'net.bridge.bridge-nf-call-iptables',
  'net.bridge.bridge-nf-call-ip6tables',
  'net.netfilter.nf_conntrack_count',
  'net.netfilter.nf_conntrack_max',
  'vm.max_map_count',
];
const LOGGING_UNITS = 'kubelet containerd crio k3s k3s-agent rke2-server rke2-agent';
const OTHER_UNITS =
  'nodeadm-run docker cri-docker etcd kube-apiserver kube-controller-manager kube-scheduler kube-proxy ' +
  'netfilter-persistent iptables ip6tables nftables ufw firewalld';
const UNIT_PROPERTIES =
  'Id,LoadState,ActiveState,SubState,UnitFileState,StateChangeTimestamp,ExecMainStatus,' +
  'WantedBy,RequiredBy,BoundBy,UpheldBy,TriggeredBy';
const SANDBOX_RESOLVERS = '/var/lib/containerd/io.containerd.grpc.v1.cri/sandboxes/*/resolv.conf';
/** The kubelet says once, as it starts, where its cgroup driver comes from. */
const DRIVER_LINE = 'Using cgroup driver setting|Falling back to using cgroupDriver';

/** What is read from a node, by topic. What proves the most comes first, in case time runs out. */
export const NODE_COMMANDS: Record<string, string[]> = {
  clock: ["run 'date -u +%Y-%m-%dT%H:%M:%SZ'", "run 'grep btime /proc/stat'"],
  firewall: [
    "run 'iptables-save -c'",
    "run 'ip6tables-save -c'",
    'if iptables -V 2>/dev/null | grep -q legacy; then',
    "  run 'iptables-nft-save -c'",
    'else',
    "  grep -qs . /proc/net/ip_tables_names && run 'iptables-legacy-save -c'",
    "  grep -qs . /proc/net/ip6_tables_names && run 'ip6tables-legacy-save -c'",
    'fi',
    "run 'nft list ruleset'",
    "run 'ipset save'",
    "grep -qs '^ENABLED=yes' /etc/ufw/ufw.conf && run 'ufw status verbose'",
    "[ -d /run/firewalld ] && run 'firewall-cmd --list-all' && run 'firewall-cmd --permanent --list-all'",
  ],
  ports: [
    "run 'ss -tanp -o' || run 'ss -ltnp' || run 'netstat -tanp' || run 'cat /proc/net/tcp /proc/net/tcp6'",
    "run 'ss -uanp'",
    `run 'sysctl -e ${SYSCTLS.join(' ')}'`,
  ],
  network: ["run 'ip addr'", "run 'ip route'", "run 'ip -6 route'", "run 'ip neigh'", "run 'bridge link'"],
  'the way to other nodes': [
    "run 'ip -d link show type vxlan'; run 'bridge fdb show'; run 'ip rule'; run 'ip -6 rule'",
    `[ "$({ ip rule; ip -6 rule; } 2>/dev/null | grep -cvE 'lookup (local|main|default) *$')" = 0 ] ||`,
    "  run 'ip route show table all'",
    `run "${INTERFACE_SETTINGS}"`,
    "run 'grep ^Udp: /proc/net/snmp'",
    `for device in $(ip -o link show type vxlan 2>/dev/null | cut -d: -f2 | grep -E '^ [a-z0-9._-]+$'); do`,
    `  run "ethtool -k $device | grep -E '^Features|tx-checksum-ip-generic'"`,
    'done',
    `run "grep -sHE '^(nameserver|search)' ${SANDBOX_RESOLVERS} | cat"`,
  ],
  'CNI and runtime': [
    "[ -d /etc/cni/net.d ] && run 'ls /etc/cni/net.d'",
    'show /etc/cni/net.d/*.conf /etc/cni/net.d/*.conflist /var/lib/cni/results/*-eth0',
    "[ -d /var/lib/cni/networks ] && run 'grep -r . /var/lib/cni/networks'",
    "{ run 'crictl pods' && run 'crictl ps -a'; } ||",
    "  { run 'ctr -n k8s.io containers list' && run 'ctr -n k8s.io tasks list'; }",
  ],
  services: [
    'if [ -d /run/systemd/system ]; then',
    `  run 'systemctl show -p ${UNIT_PROPERTIES} ${LOGGING_UNITS} ${OTHER_UNITS}'`,
    `  systemctl cat kubelet >/dev/null 2>&1 &&`,
    `    run "journalctl -b -u kubelet -o short-iso --no-pager | grep -E '${DRIVER_LINE}' | tail -n 1"`,
    `  for unit in ${LOGGING_UNITS}; do`,
    '    systemctl cat $unit >/dev/null 2>&1 && run "journalctl -b -u $unit -n 200 -o short-iso --no-pager"',
    '  done',
    'fi',
    "[ -f /var/log/kubelet.log ] && run 'tail -n 200 /var/log/kubelet.log'",
    "run 'dmesg | tail -n 100'",
    `run "grep -hsE '^ *(cgroupDriver|failSwapOn|swapBehavior|staticPodPath|maxPods):' /var/lib/kubelet/config.yaml"`,
    "run 'crictl info | grep -m 1 SystemdCgroup' || run 'grep -s -m 1 SystemdCgroup /etc/containerd/config.toml'",
    "run 'grep -rhs ^cgroup_manager /etc/crio'",
    "run 'kubelet --version'; run 'containerd --version'; run 'crio --version | head -n 1'",
  ],
  'what the next boot brings': [
    `show ${SYSCTL_DIRECTORIES.map((directory) => `${directory}/*.conf`).join(' ')} ${SYSCTL_CONF}`,
    'show /etc/modules /etc/modules-load.d/*.conf /usr/lib/modules-load.d/*.conf',
    'show /etc/iptables/rules.v[46] /etc/sysconfig/iptables /etc/sysconfig/ip6tables',
    'show /etc/nftables.conf /etc/sysconfig/nftables.conf',
    "[ -f /etc/fstab ] && run 'sed -n /swap/p /etc/fstab'",
  ],
  machine: [
    "run 'ls /sys/module'",
    "run 'cat /proc/swaps'",
    'for path in / /var/lib/kubelet /var/lib/containerd; do',
    '  [ -d $path ] && run "df -P $path" && run "df -Pi $path"',
    'done',
    'for file in /etc/kubernetes/pki/*.crt /etc/kubernetes/pki/etcd/*.crt /var/lib/kubelet/pki/kubelet-*-current.pem; do',
    `  [ -f "$file" ] && run "openssl x509 -noout -text -in $file | grep -E 'Not (Before|After)|DNS:|IP Address:'"`,
    'done',
  ],
  'inside each pod': [
    `for netns in $(ls /run/netns 2>/dev/null | grep -E '^(cni-)?[0-9a-f-]{36}$'); do`,
    `  run "ip netns exec $netns sh -c 'ip addr; ip route; ip neigh; ss -tanp'"`,
    'done',
  ],
};
