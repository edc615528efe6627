import { pluginFault } from '../faults.ts';
import type { Emitter } from '../row.ts';

export const calicoMessages: Emitter = {
  name: 'Calico',
  source: 'projectcalico/calico',
  rows: [
    {
      ...pluginFault(
        'Calico',
        'cannot reach Typha',
        'Get the calico-typha pods running, and open TCP port 5473 between the nodes.',
      ),
      heard: 'last-words',
      match: [
        "Didn't find any ready Typha instances",
        'Typha discovery enabled but discovery failed',
        'Failed to connect to Typha',
      ],
      example: 'Typha discovery enabled but discovery failed.',
    },
    {
      ...pluginFault(
        'Calico',
        'is told by its datastore to wait',
        'Finish or unlock the upgrade or migration: spec.datastoreReady of the ClusterInformation named default must be true.',
      ),
      match: ['Calico is currently not ready to process requests'],
      example: 'Calico is currently not ready to process requests',
    },
    {
      ...pluginFault(
        'Calico',
        'has no IP pool that this pod may use',
        'Create or enable an IPPool whose nodeSelector fits the node, and check the ipv4pools annotation of the pod and its namespace.',
      ),
      match: [
        'no configured Calico pools',
        'cannot find a qualified ippool',
        'the given pool ({}) does not exist, or is not enabled',
        'no pools match the required use',
        'The provided IP address is not in a configured pool',
      ],
      example: 'the given pool (10.50.0.0/16) does not exist, or is not enabled',
    },
    {
      ...pluginFault(
        'Calico',
        'cannot install its programs',
        'Point its cni-bin-dir volume at a directory of the node that is writable, and that the runtime looks in.',
      ),
      match: ['found no writeable directory, exiting'],
      example: 'found no writeable directory, exiting',
    },
    {
      ...pluginFault(
        'Calico',
        'rejects the settings of its default IP pool',
        'Correct the CALICO_IPV4POOL_ or CALICO_IPV6POOL_ variable that the error names, in the calico-node DaemonSet.',
      ),
      match: ['Invalid CIDR specified in CALICO_', 'mode specified in CALICO_IPV', 'Invalid blocksize {} for version'],
      example: "Invalid CIDR specified in CALICO_IPV4POOL_CIDR '10.42.0.0'",
    },
    {
      ...pluginFault(
        'Calico',
        'may not log in to its datastore',
        "Replace the calico-node pod, which gets a new token, and check the node's clock.",
      ),
      refines: ['auth-refused'],
      match: ['Connection to the datastore is unauthorized'],
      example: 'Connection to the datastore is unauthorized',
    },
    {
      means: 'pod-ip-duplicate',
      at: 'node',
      match: ['already exists for an interface other than'],
      says: "On {node}, the address that Calico gives {name} is routed to another pod's interface",
      fix: 'Find the pod that has the address, and replace it. calicoctl ipam check lists the addresses that are in use but not recorded.',
      example: "route (Ifindex: 12, Dst: 10.42.1.9/32, Scope: link) already exists for an interface other than 'cali1'",
    },
    {
      means: 'address-pool-empty',
      match: ['cannot allocate new block due to per host block limit'],
      example: 'cannot allocate new block due to per host block limit',
    },
    {
      means: 'node-wrong-interface',
      at: 'node',
      match: [
        "Couldn't autodetect an (IPv4|IPv6) address",
        'no IPv4 or IPv6 addresses configured or detected',
        'is already using the IPv6 address',
      ],
      says: 'Calico finds no address of its own on {node}',
      fix: 'Set IP_AUTODETECTION_METHOD to kubernetes-internal-ip, or to an interface that the node has.',
      example: "Couldn't autodetect an IPv4 address. If auto-detecting, choose a different autodetection method.",
    },
    {
      ...pluginFault(
        'Calico',
        "rejects the pod's address annotations",
        'Keep one of ipAddrs and ipAddrsNoIpam. Both need calico-ipam, and ipAddrsNoIpam and floatingIPs must be turned on under feature_control in the CNI configuration.',
      ),
      match: [
        "can't have both annotations: 'ipAddrs'",
        'is not compatible with configured IPAM',
        'requested feature is not *: (ip_addrs_no_ipam|floating_ips)',
        'error parsing ipFamilies',
      ],
      example: 'requested feature is not enabled: floating_ips',
    },
    {
      ...pluginFault(
        'Calico',
        'is not ready: Felix, which writes its rules and routes, does not report itself well',
        "Read the felix lines of this pod's log. Most often it cannot reach Typha (TCP port 5473) or the API server, or the node's iptables or ipset does not suit it.",
      ),
      role: 'attempt',
      refines: ['connect-failed', 'no-answer', 'socket-call-failed'],
      values: { isReadiness: 'yes' },
      match: ['calico/node is not ready: felix is not (ready|live)'],
      example: 'calico/node is not ready: felix is not ready: readiness probe reporting 503',
    },
    {
      ...pluginFault(
        'Calico',
        'is not ready: BIRD, its BGP daemon, is not up',
        "That is so for a moment at each start. If it stays, read the confd and bird lines of this pod's log. With VXLAN and no BGP, take -bird-ready and -bird-live out of the probes.",
      ),
      role: 'attempt',
      refines: ['connect-failed', 'no-answer', 'socket-call-failed'],
      values: { isReadiness: 'yes' },
      match: ['calico/node is not ready: (bird|bad response from bird)'],
      example:
        'calico/node is not ready: BIRD is not ready: error querying BIRD: unable to connect to BIRDv4 socket: dial unix /var/run/calico/bird.ctl: connect: connection refused',
    },
  ],
};
