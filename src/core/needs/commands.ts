import { sh } from '../text/shell.ts';

/** How long a timed request waits for the handshake. */
export const CONNECT_TIMEOUT_S = 2;

/** Each line names its URL, so that it is about one pod however it is pasted. */
export const timedRequest = (url: string, seconds: number): string =>
  sh`curl -gsk --noproxy '*' --connect-timeout ${CONNECT_TIMEOUT_S} -m ${seconds} -o /dev/null -w ${'probe answered %{http_code} in %{time_total}s from %{url_effective}\\n'} ${url}`;

export const LIVE_REQUEST = { tries: 3, seconds: 12 };

/** The same for a live run, which cannot wait for one try after another. */
export const liveRequestCommand = (url: string): string =>
  `(for i in $(seq ${LIVE_REQUEST.tries}); do ${timedRequest(url, LIVE_REQUEST.seconds)} & done; wait)`;

const LINKS = 'ip addr; ip route; ip neigh';

/** Both ends of every pod's network, and who listens in each. The CNI's results say which namespace is whose. */
export const POD_NETWORKS = `${LINKS}; grep -hs . /var/lib/cni/results/*-eth0; for n in $(ls /run/netns); do echo "==> netns $n <=="; ip netns exec $n sh -c '${LINKS}; ss -tanp'; done`;

export const INTERFACE_SETTINGS =
  'grep -H . /proc/sys/net/ipv4/conf/*/rp_filter /proc/sys/net/ipv4/conf/*/forwarding | grep -v /veth';

export const NODE_FACTS = {
  /** All that decides what a node does with the traffic of pods. */
  forwarding: `iptables-save -c; nft list ruleset; ip -d addr; ip route show table all; ip rule; ip neigh; bridge fdb show; ss -ltn; ${INTERFACE_SETTINGS}`,
  'tunnel-packets': "timeout 10 tcpdump -nvv -c 20 -i any 'udp port 8472 or udp port 4789 or ip proto 4'",
  addresses: 'ip addr',
  'api-server': 'crictl ps -a --name kube-apiserver; ss -ltnp sport = :6443; journalctl -u kubelet -n 100 --no-pager',
  certificates: 'kubeadm certs check-expiration',
  'cgroup-drivers': 'grep cgroupDriver /var/lib/kubelet/config.yaml; containerd config dump | grep SystemdCgroup',
  'cni-config': 'ls /etc/cni/net.d',
  'device-filters':
    'ip link | grep -B1 xdp; for d in $(ls /sys/class/net); do tc filter show dev $d ingress; tc filter show dev $d egress; done',
  disks: 'df -h; df -i',
  'etcd-container': 'crictl logs --tail 100 "$(crictl ps -aq --name etcd | head -1)"',
  'kubelet-log': 'journalctl -u kubelet --since -15min --no-pager',
  'link-health': 'ip -s link; tc -s qdisc',
  leases: 'grep -r . /var/lib/cni/networks; crictl pods || ctr -n k8s.io containers list',
};

export type DatabaseTopic = 'connections' | 'role';

/** By product. */
export const DATABASE_QUERIES: Record<DatabaseTopic, Record<string, string>> = {
  connections: {
    MySQL: "mysql -e 'SELECT @@max_connections; SHOW PROCESSLIST'",
    PostgreSQL:
      "psql -c 'SHOW max_connections' -c 'SELECT client_addr, state, count(*) FROM pg_stat_activity GROUP BY 1, 2'",
    Redis: 'redis-cli INFO clients',
    MongoDB: "mongosh --eval 'db.serverStatus().connections'",
  },
  role: {
    MySQL: "mysql -e 'SELECT @@hostname, @@read_only, @@super_read_only'",
    PostgreSQL: "psql -c 'SELECT pg_is_in_recovery()' -c 'SHOW default_transaction_read_only'",
    Redis: 'redis-cli ROLE',
    MongoDB: "mongosh --eval 'db.hello()'",
  },
};
