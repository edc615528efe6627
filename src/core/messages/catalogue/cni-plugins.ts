import { pluginFault } from '../faults.ts';
import { safe, type Emitter } from '../row.ts';

export const cniPluginsMessages: Emitter = {
  name: 'The CNI reference plugins',
  source: 'containernetworking/plugins',
  rows: [
    {
      ...pluginFault(
        'The network plugin',
        'still holds an address for this very sandbox',
        "Replace the pod. If that does not help, remove the file with its container's id from /var/lib/cni/networks.",
      ),
      match: ['duplicate allocation is not allowed'],
      example: '10.42.1.9 has been allocated to 77f1, duplicate allocation is not allowed',
    },
    {
      ...pluginFault(
        'The network plugin',
        "finds the pod's interface there already",
        'Replace the pod. If it happens again, look for two configurations in /etc/cni/net.d, or two networks of the pod, that make the same interface.',
      ),
      match: ['container veth name *already exists'],
      example: 'container veth name ("eth0") peer provided ("veth1") already exists',
    },
    {
      ...pluginFault(
        'The network plugin',
        'is to attach the pod to [{link}, ]an interface that the node lacks',
        'Correct master or device in the NetworkAttachmentDefinition, or keep the pod to nodes that have the interface.',
      ),
      match: ['failed to lookup master {link}', 'failed to find host device'],
      example: 'failed to lookup master "eth1": Link not found',
    },
    {
      ...pluginFault(
        'The network plugin',
        'finds that {link} is not a bridge',
        'Name another bridge in its configuration, or remove that interface.',
      ),
      match: ['{link} already exists but is not a bridge'],
      example: '"cni0" already exists but is not a bridge',
    },
    {
      ...pluginFault(
        'The network plugin',
        'cannot write the firewall rules for a hostPort',
        "Install iptables on the node, in the mode (nft or legacy) that its kernel supports, or set the portmap plugin's backend to nftables.",
      ),
      refines: ['command-not-found'],
      role: 'attempt',
      match: [
        'neither iptables nor ip6tables is usable',
        'unable to set up nftables rules for port mappings',
        'failed to create top-level DNAT chain',
        'unable to setup DNAT',
      ],
      example: 'neither iptables nor ip6tables is usable',
    },
    {
      ...pluginFault(
        'The network plugin',
        'has an incomplete configuration',
        'Correct the first file in /etc/cni/net.d: it needs an ipam section, and portmap must come after the main plugin.',
      ),
      match: [
        "IPAM config missing 'ipam' key",
        'IPAM plugin returned missing IP config',
        'must be called as chained plugin',
        'missing prevResult from earlier plugin',
        'Required prevResult missing',
      ],
      example: "IPAM config missing 'ipam' key",
    },
    {
      means: 'pod-cidr-mismatch',
      at: 'node',
      match: [
        'Network {} too small to allocate from',
        'Network has host bits set. For a subnet mask',
        'Range(Start|End) {} not in network',
        'range set {} overlaps with',
      ],
      says: 'The range of pod addresses on {node} is not valid',
      fix: safe(
        'Correct the subnet or range that the error names, in /etc/cni/net.d or the NetworkAttachmentDefinition.',
      ),
      example: 'invalid range set 0: Network 10.42.1.0/32 too small to allocate from',
    },
    {
      means: 'mtu-mismatch',
      at: 'node',
      proves: 'if-reported',
      match: ['invalid MTU {mtu}, must be [0, master MTU({most})'],
      says: 'The pod network asks for an MTU of {mtu}, and its interface on {node} has {most}',
      fix: safe("Lower mtu in the network's configuration, or raise the interface's."),
      example: 'invalid MTU 9000, must be [0, master MTU(1500)]',
    },
    {
      means: 'kernel-lacks',
      values: { module: 'veth' },
      match: ['failed to make veth pair: operation not supported'],
      example: 'failed to make veth pair: operation not supported',
    },
    {
      means: 'kernel-lacks',
      values: { module: 'bridge' },
      match: ['failed to create bridge *: operation not supported'],
      example: 'failed to create bridge "cni0": could not add "cni0": operation not supported',
    },
    {
      ...pluginFault(
        'The network plugin',
        'rejects a setting of its network',
        'Correct the setting that the error names, in /etc/cni/net.d or the NetworkAttachmentDefinition.',
      ),
      match: [
        'cannot set hairpin mode and promiscuous mode',
        'cannot use IPAM when DisableContainerInterface',
        'already exist with different routing table',
        'unknown device_type {} in CNI config',
        'invalid URL set for ReadinessGates',
        'IPAM routes section; expecting',
        'VethPrefix can be at most',
      ],
      example: 'cannot set hairpin mode and promiscuous mode at the same time',
    },
  ],
};
