import { pluginFault } from '../faults.ts';
import type { Emitter } from '../row.ts';

export const flannelMessages: Emitter = {
  name: 'Flannel',
  source: 'flannel-io/flannel',
  rows: [
    {
      ...pluginFault(
        'Flannel',
        'cannot use its net-conf.json',
        'Correct Network and Backend in the ConfigMap kube-flannel-cfg, then replace its pods.',
      ),
      refines: ['app-config-invalid'],
      match: [
        'error parsing subnet config: ',
        'failed to read net conf: ',
        'Network parameter in the flannel config',
        'error decoding VXLAN backend config',
        'Error fetching backend: ',
      ],
      example: 'error parsing subnet config: unexpected end of JSON input',
    },
    {
      ...pluginFault(
        'Flannel',
        'is behind NAT, where its host-gw backend cannot work',
        'Use the vxlan or wireguard backend.',
      ),
      match: ['your PublicIP differs from interface IP'],
      example: 'your PublicIP differs from interface IP, meaning that probably you are on a NAT',
    },
    {
      ...pluginFault(
        'Flannel',
        'cannot bring up its tunnel, because another one has its port',
        'Remove the tunnel device that an earlier network plugin left (ip -d link show type vxlan), or give Flannel another Port.',
      ),
      refines: ['address-in-use'],
      match: ['failed to set interface flannel*to UP state: address already in use'],
      example: 'failed to set interface flannel.1 to UP state: address already in use',
    },
    {
      means: 'node-wrong-interface',
      at: 'node',
      match: [
        'could not match pattern {} to any of the available network interfaces',
        'error looking up (v6 |)interface {} ',
        'failed to find (IPv4|IPv6) address for interface',
        'failed to get default v6 interface',
      ],
      says: 'The interface that Flannel is to use is missing on {node}, or has no address',
      fix: 'Give it --iface or --iface-regex for an interface that every node has. Both may be repeated.',
      example: 'failed to find IPv4 address for interface eth1',
    },
    {
      means: 'pod-cidr-mismatch',
      at: 'node',
      match: [
        'address on n.Spec.PodCIDRs',
        'is enabled but the lease has no IPv',
        'pod cidrs should be IPv4/IPv6 only or dualstack',
      ],
      says: 'Flannel is set up for an IP family in which {node} has no pod subnet',
      fix: "Make Flannel's families those of the controller manager's --cluster-cidr. A node gets a new subnet only when it is deleted and joins again.",
      example: 'missing IPv6 address on n.Spec.PodCIDRs',
    },
    {
      means: 'kernel-lacks',
      values: { module: 'wireguard' },
      match: ['could not create wireguard interface: operation not supported'],
      example: 'could not create wireguard interface: operation not supported',
    },
    {
      ...pluginFault(
        'Flannel',
        "fails to set up the node's network",
        "Cure what the rest of the line names. Flannel needs to reach the API server, to read its Node, and to write the node's routes and firewall rules.",
      ),
      role: 'vague',
      values: { vague: 'yes' },
      match: [
        'Failed to create SubnetManager',
        'Error registering network',
        'Failed to setup (masq rules|blackhole route)',
        'Failed to set flag FLANNELD from env',
        'CompleteLease execute error',
      ],
      example: 'Failed to create SubnetManager: no reason',
    },
    {
      means: 'harmless',
      match: ['Failed to notify systemd the message READY'],
      example: 'Failed to notify systemd the message READY=1 no reason',
    },
  ],
};
