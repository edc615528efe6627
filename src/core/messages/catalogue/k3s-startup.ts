import { nodeConfigFault } from '../faults.ts';
import { safe, type Emitter } from '../row.ts';

export const k3sStartupMessages: Emitter = {
  name: 'k3s and RKE2, as they start and join',
  source: 'k3s-io/k3s, rancher/rke2',
  rows: [
    {
      means: 'kubelet-exits',
      role: 'attempt',
      values: { unit: 'k3s' },
      match: ['k3s.service: (main process exited|Failed with result)'],
      example: 'k3s.service: Main process exited, code=exited',
    },
    {
      means: 'kubelet-exits',
      role: 'attempt',
      match: [/\b(?<unit>k3s-agent|rke2-server|rke2-agent)\.service: (?:[Mm]ain process exited|Failed with result)/],
      example: "rke2-server.service: Failed with result 'exit-code'.",
    },
    {
      means: 'apiserver-unreachable',
      at: 'node',
      refines: ['connect-failed', 'no-answer'],
      match: [
        'failed to get CA certs*(connection refused|connection reset|no route to host|i/o timeout|deadline exceeded|no such host|EOF)',
      ],
      says: '{node} cannot reach the server that it is to join',
      fix: safe(
        "Check the server's address and that it runs, and open its port to the node: 6443 for k3s, 9345 for RKE2. 127.0.0.1 in the error is only the node's own proxy to it.",
      ),
      example:
        'failed to get CA certs: Get "https://10.0.0.5:6443/cacerts": dial tcp 10.0.0.5:6443: connect: connection refused',
    },
    {
      means: 'node-registration-rejected',
      at: 'node',
      proves: true,
      match: ['invalid token CA hash length'],
      says: 'The join token of {node} is cut or mistyped',
      fix: "Copy the whole of the server's node-token file.",
      example: 'invalid token CA hash length',
    },
    {
      ...nodeConfigFault(
        'k3s or RKE2',
        'is given a server address without https://',
        'Write server as https://HOST:6443 for k3s, or https://HOST:9345 for RKE2.',
      ),
      match: ['only https:// URLs are supported, invalid scheme', 'Invalid server url, failed to parse'],
      example: 'only https:// URLs are supported, invalid scheme: 10.0.0.5:6443',
    },
    {
      ...nodeConfigFault(
        'k3s or RKE2',
        'has addresses of different IP families',
        'Give cluster-cidr, service-cidr and node-ip the same families, in the same order.',
      ),
      proves: true,
      match: ['must share the same IP version'],
      example: 'cluster-cidr: [10.42.0.0/16] and node-ip: [fd00::3], must share the same IP version',
    },
    {
      ...nodeConfigFault(
        'k3s or RKE2',
        'has reset its cluster, and is still started with cluster-reset',
        'Remove cluster-reset from its flags and its config.yaml, and start it.',
      ),
      match: ['cluster membership has been reset, restart without --cluster-reset'],
      example: 'Managed etcd cluster membership has been reset, restart without --cluster-reset flag now.',
    },
    {
      means: 'node-kernel-setting',
      at: 'node',
      proves: true,
      match: ['invalid kernel parameter value {key}={} - expected {wanted}'],
      says: "RKE2's CIS profile needs {key} to be {wanted} on {node}",
      fix: safe('Copy rke2-cis-sysctl.conf, which comes with RKE2, to /etc/sysctl.d, and restart systemd-sysctl.'),
      example: 'invalid kernel parameter value vm.overcommit_memory=0 - expected 1',
    },
    {
      ...nodeConfigFault(
        'RKE2',
        'has the CIS profile, and the machine has no etcd user',
        'Create the user and its group: useradd -r -M -U -s /sbin/nologin etcd.',
      ),
      proves: true,
      match: ['missing required: *unknown (user|group) etcd'],
      example: 'missing required: user: unknown user etcd',
    },
    {
      ...nodeConfigFault(
        'RKE2',
        'rejects its configuration',
        'Correct the setting that the error names in /etc/rancher/rke2/config.yaml, then restart it.',
      ),
      proves: true,
      match: [
        'invalid value provided for --profile flag',
        'Failed to validate --cni flag',
        'for --cni flag: must be one of',
        'failed to parse pod template config',
        'must be true when using --profile',
        'multus must be used alongside another primary cni',
        'may only provide multiple values if multus is the first value',
        "can't set node-external-ip while using cloud provider",
        '--cloud-provider-config requires --cloud-provider-name',
      ],
      example: 'invalid value provided for --profile flag',
    },
    {
      means: 'image-registry-unreachable',
      at: 'node',
      role: 'attempt',
      match: ['failed to get runtime image {image}'],
      says: 'RKE2 on {node} cannot pull {image}, which holds its kubelet and runtime',
      fix: safe(
        "Open the path to the registry, or set it in registries.yaml. Without a network, put this version's image archive in /var/lib/rancher/rke2/agent/images.",
      ),
      example: 'failed to get runtime image index.docker.io/rancher/rke2-runtime:v1.31.1-rke2r1: no reason',
    },
    {
      means: 'kubelet-line',
      role: 'context',
      match: ['(k3s|rke2)[{}]: time=*level=fatal'],
      example: 'rke2[812]: time="2025-03-10T11:00:00Z" level=fatal msg="no reason"',
    },
    {
      ...nodeConfigFault('k3s or RKE2', 'is not started as root', 'Start it through its systemd unit, or with sudo.'),
      proves: true,
      match: ['(server must run|agent must be run) as root, or with --rootless'],
      example: 'agent must be run as root, or with --rootless',
    },
    {
      ...nodeConfigFault(
        'k3s or RKE2',
        'rejects one of its settings',
        'Correct the setting that the error names, in its unit or in config.yaml under /etc/rancher, then restart it.',
      ),
      proves: true,
      match: [
        'invalid flag use; ',
        'invalid (cluster-cidr|service-cidr|cluster-dns address|egress-selector-mode) ',
        'cannot configure default cluster-dns address',
        'tailscale does not provide an ipv',
        '(k3s|rke2)[{}]: *invalid (port range|tls-min-version|tls-cipher-suites)',
      ],
      example: 'invalid cluster-cidr 10.42.0.0: invalid CIDR address: 10.42.0.0',
    },
    {
      ...nodeConfigFault(
        'k3s or RKE2',
        'cannot reset or restore its cluster with these settings',
        "Remove server from its configuration for the reset. To restore on a new machine, pass the old cluster's --token.",
      ),
      proves: true,
      match: [
        'cannot perform cluster-reset while server URL is set',
        'please pass --token to complete the restoration',
      ],
      example:
        'cannot perform cluster-reset while server URL is set - remove server from configuration before resetting',
    },
  ],
};
