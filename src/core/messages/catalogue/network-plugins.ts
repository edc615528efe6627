import { INSTALL_PLUGIN } from '../advice.ts';
import { safe, type Emitter } from '../row.ts';

const PLUGIN = 'The network plugin on {node}';

export const networkPluginsMessages: Emitter = {
  name: 'Network plugins',
  source:
    'containernetworking/plugins, flannel-io/flannel, projectcalico/calico, cilium/cilium, aws/amazon-vpc-cni-k8s',
  rows: [
    {
      means: 'cni-fault',
      match: [
        'failed to find plugin {} in path',
        'fork/exec */cni/*: (exec format error|permission denied|no such file)',
      ],
      says: `${PLUGIN} lacks a working program that its configuration names`,
      fix: safe(
        'Install the CNI programs where the runtime looks for them, or remove the configuration of a plugin that is gone.',
      ),
      example: 'failed to find plugin "flannel" in path [/opt/cni/bin]',
    },
    {
      means: 'cni-fault',
      match: [
        'incompatible CNI version',
        /cni config load failed: (?!no network)/,
        'error parsing configuration( list|): ',
        'failed to load netconf',
        'unsupported CNI version',
        'unable to parse CNI configuration',
        'add cmd: error loading config from args',
      ],
      says: `${PLUGIN} has a configuration that cannot be used`,
      fix: safe(
        'Correct the first file in /etc/cni/net.d, or upgrade the CNI programs to the cniVersion that it names.',
      ),
      example: 'incompatible CNI versions; config is "1.0.0"',
    },
    {
      means: 'cni-fault',
      match: [
        'flannel/subnet.env: no such file',
        'loadFlannelSubnetEnv failed',
        "failed to load flannel 'subnet.env'",
        '*:10090: connect: connection refused',
        '/var/lib/calico/nodename',
        'unable to connect to Cilium (daemon|agent)',
        'Is the agent running?',
        '(127.0.0.1|localhost):6784*refused',
        'add cmd: Error received from AddNetwork gRPC',
        'add cmd: failed to connect to backend server',
        '(aws-cni|networkPlugin cni)*:50051*refused',
        'waiting for readinessindicatorfile',
      ],
      says: `${PLUGIN} has not started`,
      fix: safe(
        "Get the plugin's own pod running on this node. If it is running now, the kubelet's next try succeeds.",
      ),
      example: 'open /run/flannel/subnet.env: no such file or directory',
    },
    // What the plugin quotes, such as a certificate error, is not the pod's own.
    {
      means: 'cni-fault',
      refines: ['certificate-rejected', 'certificate-out-of-date', 'api-forbids'],
      match: ['error getting ClusterInformation', 'Multus: *error (getting|waiting for) pod: Unauthorized'],
      says: `${PLUGIN} cannot reach or log in to the API server`,
      fix: safe(
        "Restart the plugin's pod on this node, which writes a new kubeconfig. If the plugin was removed, remove its file from /etc/cni/net.d.",
      ),
      example: 'error getting ClusterInformation: connection is unauthorized',
    },
    {
      means: 'cni-fault',
      match: [
        '(cni|network) plugin not initialized',
        'cni config uninitialized',
        'NetworkPluginNotReady',
        'no (valid |)(network|networks) (config |)found in /',
        'No CNI configuration file',
      ],
      says: `${PLUGIN} is not installed or has not started`,
      fix: INSTALL_PLUGIN,
      example: 'NetworkReady=false message:Network plugin returns error: cni plugin not initialized',
    },
    {
      means: 'cni-fault',
      role: 'attempt',
      refines: ['sandbox-failed'],
      values: { vague: 'yes' },
      match: [
        'failed to set( |)up network for sandbox',
        'failed to set up (sandbox container|pod) * network',
        'failed to create pod network sandbox',
      ],
      says: `${PLUGIN} fails to set up the pod's network`,
      fix: safe("Read the log of the plugin's pod on this node, and restart that pod."),
      example: 'failed to setup network for sandbox "5a1c": plugin failed',
    },
    {
      means: 'address-pool-empty',
      values: { ipam: 'host-local' },
      match: ['no IP addresses available in (range set|network)'],
      detail: [/: (?<range>(?<first>[\da-f.:]{7,45})-[\da-f.:]{7,45})/],
      example: 'no IP addresses available in range set: 10.42.1.1-10.42.1.254',
    },
    {
      means: 'address-pool-empty',
      match: [
        'InsufficientFreeAddressesInSubnet',
        'InsufficientCidrBlocks',
        'IP_SPACE_EXHAUSTED',
        'SubnetIsFull',
        'No available address(es| pools)',
        'Failed to allocate address: No',
        '(no|no more|not enough) IPs available',
        'no more free (blocks|addresses)',
        'Assigned 0 out of {} requested',
        '(unable to allocate IP|failed to allocate for range)*(range is full|exhausted)',
        'all CIDR ranges are exhausted',
        'Could not allocate IP in range',
        'no available IP(/Prefix|) addresses',
        'failed to assign an IP address to container',
        'NoAvailableAddress',
      ],
      example: 'add cmd: failed to assign an IP address to container',
    },
    // The line is often cut after the bridge's name.
    {
      means: 'bridge-has-old-subnet',
      match: ['failed to set bridge addr: {bridge}', '{bridge} already has an IP address'],
      detail: ['different from {wanted}'],
      example: 'failed to set bridge addr: "cni0" already has an IP address different from 10.42.1.1/24',
    },
    {
      means: 'pod-cidr-unusable',
      refines: ['cni-fault'],
      values: { fault: 'unassigned' },
      match: [
        'pod cidr not assigned',
        'lack of PodCIDR',
        'required (IPv4|IPv6) PodCIDR not available',
        'CIDRNotAvailable',
        'no remaining CIDRs left',
        'no podCidr for node',
        'no IP ranges specified',
        'does not have * PodCIDR',
      ],
      example: 'node "node1" pod cidr not assigned',
    },
    {
      means: 'pod-cidr-unusable',
      values: { fault: 'disagrees' },
      match: [
        "flannel net config doesn't contain",
        "doesn't exist in the flannel net config",
        "is not within the platform's configured pod network",
        'does not match the configured cluster CIDR',
        'is out the range of cluster cidr',
        'Could not resolve CalicoNetwork IPPool and kubeadm configuration',
      ],
      example: `subnet "10.244.0.0/16" specified in the flannel net config doesn't contain "10.42.1.0/24"`,
    },
    {
      means: 'pod-cidr-mismatch',
      at: 'node',
      match: ['Network {subnet} overlaps with existing route {route} on host'],
      says: 'The pod subnet {subnet} overlaps {route}, to which {node} has a route already',
      fix: 'Rebuild the pod network on a subnet that the machines do not use.',
      example: 'Network 10.32.0.0/12 overlaps with existing route 10.32.0.0/24 on host',
    },
    {
      means: 'kernel-lacks',
      values: { setting: 'br_netfilter' },
      match: [
        'Failed to check br_netfilter',
        'bridge-nf-call-(iptables|ip6tables)*(does not exist|contents are not set to 1|no such file|is disabled)',
      ],
      example: 'Failed to check br_netfilter: stat /proc/sys/net/bridge/bridge-nf-call-iptables: no such file',
    },
    {
      means: 'kernel-lacks',
      values: { setting: 'rp_filter' },
      match: ["Kernel's RPF check is set to 'loose'"],
      example: "Kernel's RPF check is set to 'loose'.",
    },
    {
      means: 'kernel-lacks',
      values: { module: 'vxlan' },
      match: [
        '(Error registering network|flannel exited|VXLAN init|failed to create vxlan|failed to add vxlan|failed to setup vxlan|failed to set up vxlan)*: operation not supported',
      ],
      example: 'Error registering network: operation not supported',
    },
    {
      means: 'bgp-down',
      match: ['BGP not established with {peer}'],
      example: 'BIRD is not ready: BGP not established with 10.0.0.6',
    },
    {
      means: 'policy-dropped',
      match: [
        'Policy denied',
        'policy-verdict:*DENIED',
        'denied by (network |network|)policy',
        'calico-(drop|packet):',
      ],
      example: 'xx drop (Policy denied) flow 0x0 to endpoint 412',
    },
    {
      means: 'node-wrong-interface',
      at: 'node',
      match: [
        'failed to get default interface',
        'Failed to find any valid interface to use',
        'Failed to find interface to use that matches',
        'Unable to auto-detect an IPv4 address',
        "(failed to|Couldn't) autodetect an IPv4 address",
        'is already using the IPv4 address',
        'unable to determine direct routing device',
      ],
      says: 'The network plugin cannot tell which interface of {node} to use, or picked the wrong one',
      fix: 'Name it: --iface for Flannel, IP_AUTODETECTION_METHOD for Calico, devices for Cilium, and --node-ip for the kubelet.',
      example: 'failed to get default interface',
    },
  ],
};
