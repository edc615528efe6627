import { mountFault, provisioningFault } from '../faults.ts';
import { safe, type Emitter } from '../row.ts';

export const cephMessages: Emitter = {
  name: 'Ceph CSI and Rook',
  source: 'ceph/ceph-csi, ceph/ceph, rook/rook',
  rows: [
    {
      ...mountFault(
        'an earlier call of its driver still hangs',
        "For Ceph, check ceph status and that the node reaches the monitors (ports 3300 and 6789) and the OSDs. Then replace the driver's pod on the node.",
      ),
      proves: undefined,
      match: [
        'an operation with the given Volume ID {} already exists',
        'An operation with the given volume={} is already in progress',
      ],
      example:
        'MountVolume.MountDevice failed for volume "pvc-1" : an operation with the given Volume ID 0001-a already exists',
    },
    {
      ...provisioningFault(
        'an earlier call of the driver still hangs',
        "For Ceph, check that ceph status shows OSDs up and its placement groups active, and that the provisioner's pod reaches the monitors. Then replace that pod.",
      ),
      match: ['an operation with the given Volume ID {} already exists'],
      example:
        'failed to provision volume with StorageClass "fast": an operation with the given Volume ID pvc-1 already exists',
    },
    {
      ...mountFault(
        "the node's kernel lacks a feature of the RBD image",
        'Turn the feature off with rbd feature disable, and set imageFeatures: layering in the class; or upgrade the kernel.',
      ),
      match: ['RBD image feature set mismatch', 'unsupported krbd Feature'],
      example:
        'MountVolume.MountDevice failed for volume "pvc-1" : rbd: sysfs write failed RBD image feature set mismatch.',
    },
    {
      ...mountFault(
        'no CephFS metadata server answers',
        'Check ceph fs status, and that the node reaches the monitors and the metadata servers. If Ceph demands msgr2, set ms_mode in the kernel mount options.',
      ),
      match: ['no mds server is up or the cluster is laggy'],
      example:
        'MountVolume.MountDevice failed for volume "pvc-1" : mount error: no mds server is up or the cluster is laggy',
    },
    {
      ...mountFault(
        'the Ceph driver does not know its clusterID',
        "List that id, with its monitors, in the driver's ConfigMap. With Rook it is the namespace of the CephCluster.",
      ),
      match: [
        'failed to fetch monitor list using clusterID',
        'error fetching configuration for cluster ID*no such file or directory',
        'missing configuration for cluster ID',
      ],
      example: 'MountVolume.MountDevice failed for volume "pvc-1" : missing configuration for cluster ID "ceph"',
    },
    {
      ...provisioningFault(
        "the Ceph driver does not know its class's clusterID",
        "List that id, with its monitors, in the driver's ConfigMap. With Rook it is the namespace of the CephCluster.",
      ),
      match: ['failed to fetch monitor list using clusterID', 'missing configuration for cluster ID'],
      example:
        'failed to provision volume with StorageClass "fast": failed to fetch monitor list using clusterID (ceph)',
    },
    {
      ...provisioningFault(
        'the Ceph pool that its class names does not exist',
        'Create the pool, or make the class again with one that exists.',
      ),
      match: ['pool not found'],
      example: 'failed to provision volume with StorageClass "fast": pool not found',
    },
    {
      ...provisioningFault(
        'the Ceph driver has no credentials that work',
        "Name a Secret with a Ceph user's id and key in the class's provisioner-secret parameters.",
      ),
      match: ['provided secret is empty', 'missing (ID|key) field {} in secrets', 'rados: ret=-13'],
      example: 'failed to provision volume with StorageClass "fast": provided secret is empty',
    },
    {
      means: 'dependency-auth-failed',
      match: ['RADOS permission denied (error connecting to the cluster)'],
      says: 'Ceph rejects the key of {name}',
      fix: "Give it the key that ceph auth get shows. After a new install of Rook, the monitors may still run on the old cluster's dataDirHostPath.",
      example: '[errno 13] RADOS permission denied (error connecting to the cluster)',
    },
    {
      means: 'dependency-unreachable',
      heard: 'while-ready',
      match: ['exceeded max retry count waiting for monitors to reach quorum'],
      says: "Ceph's monitors do not reach quorum",
      fix: safe(
        'Read the logs of the rook-ceph-mon pods, and check that the operator and the nodes reach them on ports 3300 and 6789.',
      ),
      example: 'exceeded max retry count waiting for monitors to reach quorum',
    },
    {
      means: 'app-config-invalid',
      heard: 'while-ready',
      match: [
        'mons on {} node(s) when allowMultiplePerNode is false',
        'monitors on the same host with host networking',
      ],
      says: 'The CephCluster asks for more monitors than there are nodes for them',
      fix: 'Add nodes, or lower mon.count. On a test cluster, set mon.allowMultiplePerNode.',
      example: 'cannot start 3 mons on 1 node(s) when allowMultiplePerNode is false',
    },
    {
      means: 'app-config-invalid',
      match: ['no devices matched the storage settings for this node'],
      says: 'Rook finds no disk on {node} that it may use',
      fix: safe(
        'Give the node a disk with no file system or partitions, which deviceFilter matches. The lines before say why each disk was skipped.',
      ),
      example: 'skipping OSD configuration as no devices matched the storage settings for this node "node1"',
    },
    {
      means: 'app-config-invalid',
      heard: 'while-ready',
      match: [
        'allowUnsupported must be set to true to run with this version',
        'the version does not meet the minimum version',
        'minimum ceph version to support',
      ],
      says: 'This Rook does not support the version of Ceph that the CephCluster names',
      fix: 'Set cephVersion.image to a release that it supports.',
      example: 'failed the ceph version check: the version does not meet the minimum version "18.2.0"',
    },
    {
      means: 'controller-call-failed',
      role: 'context',
      match: ['failed to reconcile Ceph'],
      example: 'failed to reconcile CephCluster "rook-ceph/rook-ceph". no reason',
    },
    {
      means: 'app-config-invalid',
      heard: 'while-ready',
      match: [
        '(zones|zone name) for the stretch cluster',
        'for a stretch cluster, expecting',
        'expecting to find exactly one arbiter zone',
        'failed to validate network spec for cluster',
      ],
      says: "Rook rejects the CephCluster's network or its zones",
      fix: 'Correct spec.network or spec.mon as the error says. A stretch cluster has three named zones, one of them the arbiter, and three or five monitors.',
      example: 'expecting to find exactly one arbiter zone, but found 0',
    },
    {
      means: 'app-reports-unhealthy',
      heard: 'while-ready',
      match: ['is not healthy, refusing to upgrade'],
      says: 'Rook does not upgrade Ceph while Ceph is unhealthy',
      fix: safe('Cure what ceph health detail lists. The upgrade then goes on by itself.'),
      example: 'ceph status in namespace rook-ceph is not healthy, refusing to upgrade.',
    },
  ],
};
