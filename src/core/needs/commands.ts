/** How long a timed request waits for the handshake. */
export const CONNECT_TIMEOUT_S = 2;

const LINKS = 'ip addr; ip route; ip neigh';

/** Both ends of every pod's network, and who listens in each. The CNI's results say which namespace is whose. */
export const POD_NETWORKS = `${LINKS}; grep -hs . /var/lib/cni/results/*-eth0; for n in $(ls /run/netns); do echo "==> netns $n <=="; ip netns exec $n sh -c '${LINKS}; ss -tanp'; done`;

export const NODE_FACTS = {
  addresses: 'ip addr',
  'api-server': 'crictl ps -a --name kube-apiserver; ss -ltnp sport = :6443; journalctl -u kubelet -n 100 --no-pager',
  certificates: 'kubeadm certs check-expiration',
  'cgroup-drivers': 'grep cgroupDriver /var/lib/kubelet/config.yaml; containerd config dump | grep SystemdCgroup',
  'cni-config': 'ls /etc/cni/net.d',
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
