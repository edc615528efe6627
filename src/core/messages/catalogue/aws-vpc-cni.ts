import { pluginFault } from '../faults.ts';
import { safe, type Emitter } from '../row.ts';

const daemonDown = pluginFault(
  'The VPC CNI',
  'does not get its address daemon started',
  'Read /var/log/aws-routed-eni/ipamd.log on the node. Most often its role lacks AmazonEKS_CNI_Policy, or it cannot reach the API server because kube-proxy is not running.',
);

export const awsVpcCniMessages: Emitter = {
  name: 'The AWS VPC CNI',
  source: 'aws/amazon-vpc-cni-k8s',
  rows: [
    {
      means: 'cloud-credentials-missing',
      proves: 'if-reported',
      match: ['Unauthorized operation: failed to call {action} due to missing permissions'],
      says: 'The VPC CNI may not call {action}',
      fix: safe("Attach AmazonEKS_CNI_Policy to the role of the aws-node service account, or to the nodes' role."),
      example: 'Unauthorized operation: failed to call ec2:DescribeNetworkInterfaces due to missing permissions.',
    },
    {
      ...daemonDown,
      match: ['Timed out waiting for IPAM daemon to start', 'Failed to wait for IPAM daemon to complete'],
      example: 'Failed to wait for IPAM daemon to complete',
    },
    {
      ...pluginFault(
        'The VPC CNI',
        'uses custom networking, and finds no ENIConfig',
        "Create an ENIConfig named after the node's zone and set ENI_CONFIG_LABEL_DEF to topology.kubernetes.io/zone, or turn custom networking off.",
      ),
      match: [
        'No ENIConfig could be found for this node',
        'Failed to attach any ENIs for custom networking',
        'Failed to get pod ENI config',
      ],
      example: 'Failed to attach any ENIs for custom networking',
    },
    {
      ...pluginFault(
        'The VPC CNI',
        'gets no answer from its network policy agent',
        'Get the aws-eks-nodeagent container of aws-node running, at the version that belongs to the add-on.',
      ),
      match: ['add cmd: failed to setup network policy', 'failed to connect to network policy agent'],
      example: 'add cmd: failed to setup network policy',
    },
    {
      ...pluginFault(
        'The VPC CNI',
        'does not know the instance type',
        'Upgrade the add-on, or let its role call ec2:DescribeInstanceTypes.',
      ),
      match: [
        'Failed to get ENI limits from file',
        'eni ip limit): unknown instance type',
        'not found in ENI max pods file',
      ],
      example: 'vpc ip resource(eni ip limit): unknown instance type',
    },
    {
      ...pluginFault(
        'The VPC CNI',
        'has no trunk interface for pods with security groups',
        "Use an instance type that supports trunking, and attach AmazonEKSVPCResourceController to the cluster's role.",
      ),
      match: ['No trunk ENI found, cannot add a pod ENI'],
      example: 'Send AddNetworkReply: No trunk ENI found, cannot add a pod ENI',
    },
    {
      ...pluginFault(
        'The VPC CNI',
        'rejects its settings',
        'Correct the variable that the error names, in the aws-node DaemonSet or the configuration of the add-on.',
      ),
      match: [
        'ipamd: failed to validate configuration',
        'VPC CNI currently does not support dual stack mode',
        'IPv6 is supported only in Prefix Delegation mode',
        'Setting WARM_PREFIX_TARGET = 0 is not supported',
        'AWS_VPC_K8S_{} cannot be',
      ],
      example: 'ipamd: failed to validate configuration',
    },
    {
      means: 'address-pool-empty',
      match: ["subnet doesn't seem to have enough IPs/Prefixes"],
      example: "Unable to attach IPs/Prefixes for the ENI, subnet doesn't seem to have enough IPs/Prefixes.",
    },
    {
      // Other programs' gRPC probes have the same words and port, but do not print JSON.
      ...daemonDown,
      during: ['probe-failed'],
      match: [
        '"msg":"(timeout|error): (failed to connect service|health rpc)',
        '"msg":"service unhealthy (responded with',
      ],
      example:
        'Readiness probe failed: {"level":"info","msg":"timeout: failed to connect service \\":50051\\" within 5s"}',
    },
  ],
};
