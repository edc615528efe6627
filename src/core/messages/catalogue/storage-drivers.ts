import { INSTALL_PROGRAM, LACKS_PROGRAM, OTHER_INSTALL } from '../advice.ts';
import { mountFault, provisioningFault } from '../faults.ts';
import { afterBackup, safe, type Emitter } from '../row.ts';

export const storageDriversMessages: Emitter = {
  name: 'Longhorn, Rook and Ceph, and other CSI drivers',
  source: 'longhorn/longhorn-manager, rook/rook, ceph/ceph-csi, and the drivers of AWS, Azure, Google Cloud and NFS',
  rows: [
    {
      means: 'node-package-missing',
      at: 'node',
      refines: ['command-not-found', 'volume-mount-failed'],
      match: [
        'make sure you have {program} installed on the host',
        'nsenter: failed to execute {program}: No such file',
        /(?<program>iscsiadm|cryptsetup|mkfs\.\w+|multipath)\W{1,3}(?:executable file |command )?not found/,
        'binary {program} does not exist on the host',
      ],
      says: LACKS_PROGRAM,
      fix: INSTALL_PROGRAM,
      example: 'make sure you have x1 installed on the host',
    },
    {
      means: 'kernel-lacks',
      match: ['Module {module} not found in directory', 'failed to load {module} kernel module'],
      example: 'Module x1 not found in directory',
    },
    {
      means: 'data-from-other-install',
      match: ['belonging to a different ceph cluster', 'keyring*does not match the existing'],
      says: OTHER_INSTALL,
      fix: afterBackup('If the old cluster is gone for good, wipe its disks and its dataDirHostPath on every node.'),
      example: 'belonging to a different ceph cluster',
    },
    {
      means: 'pvc-no-volume',
      heard: 'from-kubernetes',
      match: ['insufficient storage', 'ReplicaSchedulingFailure', 'No available disk candidates'],
      says: 'The storage has no disk with room for a volume of {name}',
      fix: safe('Add disk space, or ask for a smaller volume or fewer replicas.'),
      example: 'insufficient storage',
    },
    {
      means: 'admission-webhook-down',
      match: ['webhook service is not accessible'],
      says: '{who} cannot reach its admission webhook',
      fix: safe("Check that the webhook's Service has endpoints, and that pods can reach it and cluster DNS."),
      example: 'webhook service is not accessible',
    },
    {
      ...provisioningFault(
        'the driver rejects a parameter of its class',
        'Make the StorageClass again, with the parameter that the error names corrected.',
      ),
      match: [
        'Invalid parameter key {} for CreateVolume',
        'desc = Could not parse',
        'Missing {} parameter',
        '(invalid|only one of) * in storage class',
        'failed to extract parameters',
        'Failed parsing disk parameters',
        'is a required parameter',
        'Invalid (mutable parameter|tag value|maxShares|availability class)',
        'Invalid value for {} parameter',
        'Error interpolating tag value',
        'Cannot (set ext4|specify IOPS|specify throughput)',
        'enableTagging is false',
        'Volume fstype not supported',
        'is not supported, supported {} list',
        'is not supported (with NFS protocol|with protocol|for account)',
        'is only supported (with|for EFS)',
        'only supports premium storage',
        'is required when {} is true',
        'can only contain (lowercase|one subnet)',
        'matchTags must set',
        'must be provided in cross subscription',
        'storage class parameter enables',
        'does not support dynamic provisioning',
        'failed to validate (storage pools|multi-zone)',
        'empty * to provision volume',
        'empty (imageFeatures|clusterID|fsName)',
        'cannot resolve a failure domain',
        'Mount options are not supported by the provisioner',
      ],
      example: 'failed to provision volume with StorageClass "fast": Invalid parameter key size for CreateVolume',
    },
    {
      ...provisioningFault(
        'the snapshot or claim that it is to be copied from cannot be used',
        'Make the claim again with a dataSource that exists and is ready, and has the same driver, size and encryption.',
      ),
      match: [
        'volume source snapshot {} is not found',
        'failed to (restore CSI snapshot|clone volume)',
        'Error source volume with volumeID',
        'Cannot (make an unencrypted clone|provision clone with different KMS key)',
        'VolumeContentSource must be provided',
        'Only CSI plugin can provision a claim with a datasource',
      ],
      example: 'failed to provision volume with StorageClass "fast": Cannot make an unencrypted clone',
    },
    {
      ...provisioningFault(
        'the driver makes no volume of that size',
        'Make the claim again, with a size within the limit that the error names.',
      ),
      match: ['XFS filesystems with size', 'volume size exceeds the limit specified', 'Request Capacity is invalid'],
      example:
        'failed to provision volume with StorageClass "fast": XFS filesystems with size 1048576, smaller than 314572800, are not supported',
    },
    {
      ...mountFault(
        'the driver rejects one of its attributes or mount options',
        'Correct what the error names. The attributes of a PersistentVolume cannot be changed: set its reclaim policy to Retain, then make it again.',
      ),
      match: [
        'Volume (context property|Attribute is not valid)',
        'invalid (fstype|mountPermissions|folderName)',
        'is a required parameter',
        '(not supported|cannot be used) for ephemeral volumes',
        'Found (conflicting access point IDs|tls) in mountOptions',
        '(disabled for|supported for|supported by) S3 Files',
        'only one of * can be true',
        'failed to get (file share|account) name from',
        'failure parsing mount flags',
        'unsupported key provider',
      ],
      example: 'MountVolume.MountDevice failed for volume "pvc-1" : Volume context property size not supported.',
    },
    {
      ...mountFault(
        'the driver does not share this volume between nodes as its access mode asks',
        'Use ReadWriteOnce, or a class that serves a shared file system, such as CephFS or NFS.',
      ),
      match: [
        'RWX access mode request is only valid',
        "'multi-zone' volume only supports",
        'requires shared access but is not marked for shared use',
      ],
      example:
        'MountVolume.MountDevice failed for volume "pvc-1" : volume pvc-1 requires shared access but is not marked for shared use',
    },
    {
      ...mountFault(
        "the cloud does not know the node's machine",
        "If the machine is gone, delete its Node. Otherwise check the Node's providerID, and the driver's project or resource group.",
      ),
      proves: undefined,
      match: ['Could not find instance', 'failed to get azure instance id for node'],
      example:
        'AttachVolume.Attach failed for volume "pvc-1" : Could not find instance projects/p/zones/z/instances/n: no reason',
    },
  ],
};
