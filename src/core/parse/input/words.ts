/** English and Kubernetes words, mostly those that podcause's patterns look for. Plain endings are left off. */
const WORDS = `
a able about above accept access accessible account acquire action activating active actively add address admin
admission advertise advice affecting affinity after again against age agent ago alarm alert alias all allocate
allocation allow alone alpha already also alternative altogether always ambiguous amount an analysis and anonymous
another answer any anything anywhere api apiserver app application applies apply arch are argument as assign assignment
associated at attach attachment attempt attribute audit authenticate authentication authority authorization authorize
availability available back backoff backup bad bare base bash basic batch be bearer became because been before begin
behavior behind being below beside beta bin binary bind bitmap blank block bogus boot bootstrap both bound box breaks
bridge broken broker bucket budget building busy but by bytes cache calculated calico call can can't canal canceled
cannot capabilities capability capacity caps caught cause ceiling certificate certification cgroup chain change check
cidr cilium claim clash class cleaning client clone closed closing cluster cni code collect collectors come command
comment commit common communications compact compares complete component condition config configmap configuration
configure conflict connect connection constraint consumer contact contain container containerd contents context continue
control controller converting copy cordon core coredns corrupt could couldn't count counter cpu crash crc create
credential critical curl current currently custom cut daemon daemonset damaged data database date deactivating deadline
deadlock debug default define definition delay delete deletion denied deny deploy deployment deprecated depth describe
description descriptors desired destroy detached details detected device dial did didn't different directive directory
disabled disarm disk disruption distribution dns do does doesn't domain don't down driver drop due dump duplicate
duration during dynamic each echo edit either elastic elect election else empty enabled encountered end endpoint enforce
enough ensure entries entry envoy ephemeral equal err error establish etc etcd even event evicted eviction evicts exceed
except exception exclude exclusive exclusively exec executable execute exhausted exist existent exit expect expired
exporter extension external extra extract factory fail failure falling false faster fatal fault fdatasync feature fetch
few field file filesystem filled filter find fine firewall first fit five fix flag flannel flood flush following follows
for forbidden foreground fork format forward found frame free from full fully function garbage gate gateway gave general
generate generation get getting give gone graceful grant greeting grep group grows had half hand handle handler
handshake hard hardware harm has hash have head health healthy heap heartbeat held help helper here higher hints hold
holder hook horizontal host hostname hostport how however http https hung i id ideas identified identifies idle if
ignored illegal image immediate implement implicitly improperly in inactive include incompatible incomplete incorrect
index indirect info information ingress initial initialization initialize input insecure inside insight install
installation instance instead instruction insufficient interface internal internet interpreter interrupt into invalid
inversion io ip iptables is isn't it items its job journal json jump just keep keeper kernel key kill kind known kube
kubeconfig kubectl kubelet kubernetes label lack large larger last late later latest layer leader leadership leading
leaf leaks lease left legacy length less let level libraries library like likely limit line link list listen listener
little live liveness load local localhost lock log logged logging login long look lookup loop loopback loose loss lost
lot low lower lowercase machine made main make malformed manager mandatory mangle manifest many map mark mask masquerade
master match max maximum may me measure mechanism media member memory message met metadata method metric milliseconds
min minimal minimum misbehaving mismatch missing mode module more most mount move multiple must mutating mutually my
mysql name namespace native near need net network never new next nginx nil no node nominated none nor normal normally
not note notice now null number numeric object observed obtaining occurred oci of off ok omitted on once one online only
onto open operation operator option optional or order other otherwise out output over overflow overlaps overloaded own
owner ownership packet page pager pair panic panicked parameter parent parse parser partial partition pass password path
paused peak peer pending per perhaps period permanent permission permitted persistent persistentvolume
persistentvolumeclaim pinging pipe placeholder plain plane platform please plugin pod podsecurity point pointer policy
pool populated port possible post postgres power predicate preemption preface prefer prefix prepare present pressure
previous primary prints priority priorityclass private privileges probable probe process processors produced profile
program prohibit project propagate properties property protection protocol provide provider provision proxy prune
publish pull purpose pv pvc python query queue quorum quota rabbit raft raise ran random range rate ratio raw reach
reachable read readiness readonly ready real reason received recent reclaim record recover recovery redirect redis
reference reflector refused region register registry reject related relation relies reloading remaining remote remove
renew replica replicaset replication reply reports repository request require requirement reserved reset resolution
resolve resolver resource response rest restart restore result retries retrieve retry return reverse revision revive
role room root route router rpc rule run running runtime safety said same sandbox satisfy save says scale scanner
schedule scheduler schema scheme scope script second secret security see seen segmentation select selection selector
self send sent sequence serve server service serviceaccount session set setting setup several severe severity share
short shorthand should show shutdown shutting side sidecar signal signature signed signing since single size skew slack
sleeping slice slots slow slowly small smaller snap snapshot so sock socket some sort source space spawn speaks spec
specific specified specify spread stage stale standard start startup stat state statefulset static status statuscode
stay still stop stopped stopping storage storageclass store string structure subject subnet subsets succeeded success
successful successfully such suggestions suitable super supplied supply support sure swap switching sync syntax sysctl
system table tag tail taint take tar target task tcp tell temp template temporarily temporary term terminate test than
that the their them then these they this those thread three threshold throttled throttling throwing tight time timeout
timescale timestamp tls to token tolerate toleration tomcat too took top topology total trace tracking traffic
transaction translate translation trigger true truncated try turn two type udp unable unauthenticated unauthorized
unavailable unbound undefined under understand unexpected unexpectedly unhealthy uninitialized unit unknown unpack
unreachable unrecognized unresolved unschedulable unset unsupported until untolerated up update upstream url us usable
usage use user username usual usually valid validate validation validity value vanish var variable verdict verify
version via violate violation volume wait want warn was wasn't watch watcher watermark way we weave webhook were what
whatever when whether which while will windows with within without won't work worker world would writable write writer
wrong yaml yes yet you zero zip zone
`;

let known: Set<string> | undefined;

export function isWord(letters: string): boolean {
  const words = (known ??= new Set(WORDS.trim().split(/\s/)));
  const word = letters.toLowerCase();
  const [, stem] = /^(.{3,}?)(?:e?s|ed|ing)$/.exec(word) ?? [];
  return words.has(word) || (stem !== undefined && (words.has(stem) || words.has(`${stem}e`)));
}
