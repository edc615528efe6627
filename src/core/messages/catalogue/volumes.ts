import { mountFault } from '../faults.ts';
import { safe, type Emitter, type Row } from '../row.ts';

const during = ['mount-failed'] as const;
const differs = (field: string): Pick<Row, 'means' | 'values'> => ({ means: 'claim-unbound', values: { field } });

export const volumesMessages: Emitter = {
  name: "The volume controllers, the kubelet's mounts and storage drivers",
  source: 'kubernetes/kubernetes pkg/volume, pkg/controller/volume, kubernetes-csi/external-provisioner',
  rows: [
    {
      means: 'mount-failed',
      role: 'attempt',
      wraps: true,
      match: [
        '(MountVolume|AttachVolume|MapVolume).{} (initialization |)failed',
        'Failed to attach volume',
        'hostPath type check failed',
        'mount failed: exit status',
        'mount.(nfs|nfs4|cifs):',
        'failed to (prepare|create) subPath',
        'not a shared (or slave |)mount',
        'mount a directory onto a file',
        'error mounting * to rootfs',
        'error while creating mount source path',
        'not found in the list of registered CSI drivers',
      ],
      detail: ['for volume {volume}'],
      example: 'MountVolume.SetUp failed for volume "data" : no reason',
    },
    {
      means: 'mount-timeout',
      refines: ['no-answer'],
      match: ['Unable to (attach or |)mount volumes', /unmounted volumes=\[\w/, 'timeout expired waiting for volumes'],
      detail: [/unmounted volumes=\[(?<volumes>[\w .-]{1,300})\]/],
      example: 'Unable to attach or mount volumes: unmounted volumes=[data]: timed out waiting for the condition',
    },
    // Volumes that are filled from the API fail for a moment whenever a pod or a kubelet starts.
    {
      means: 'harmless',
      during,
      refines: ['volume-mount-failed'],
      match: ['failed to (sync|propagate) {} cache', 'object * not registered', 'failed to fetch token'],
      example: 'MountVolume.SetUp failed for volume "token" : failed to sync secret cache',
    },
    {
      ...mountFault(
        'its host path is missing or of another type',
        'Create the path on the node, or correct the path and type in the pod.',
      ),
      match: ['hostPath type check*is not a {}', 'hostPath type check', 'creating mount source path'],
      example: 'MountVolume.SetUp failed for volume "data" : hostPath type check failed: /data is not a directory',
    },
    {
      ...mountFault(
        'its CSI driver is not running on the node',
        'Install the driver, or find why its node pod is not running there.',
      ),
      match: [
        'registered CSI drivers',
        'CSINode {} does not contain driver',
        'csi.sock*(refused|no such file or directory)',
        'no volume plugin matched',
      ],
      example: 'driver name ebs.csi.aws.com not found in the list of registered CSI drivers',
    },
    {
      ...mountFault(
        'the node lacks the program that mounts it',
        'Install the client on every node: nfs-common or nfs-utils, cifs-utils, open-iscsi or ceph-common.',
      ),
      proves: undefined,
      match: ['bad option; for several filesystems', /bad superblock on \S+:\//, 'executable file not found'],
      example:
        'mount failed: exit status 32 bad option; for several filesystems (e.g. nfs, cifs) you might need a /sbin/mount.<type> helper program.',
    },
    {
      ...mountFault(
        'the storage refuses the node',
        "Allow the node in the server's export, or correct the driver's credentials.",
      ),
      match: [
        'access denied by server',
        'mount error(13)',
        'not authorized',
        'UnauthorizedOperation',
        'AccessDenied',
        'PermissionDenied',
      ],
      example: 'mount.nfs: access denied by server while mounting nas:/data',
    },
    {
      ...mountFault(
        'the node cannot reach the storage server',
        "Check the server's address, and that its port is open to the node (2049 for NFS).",
      ),
      because: ['connect-failed', 'unknown-host', 'dns-silent'],
      match: ['Failed to resolve'],
      example: 'mount.nfs: Connection timed out',
    },
    {
      ...mountFault(
        'its file system is damaged or of another type',
        'Check fsType. If it is right, take a snapshot and repair the file system.',
      ),
      match: ['fsck', 'bad superblock', 'Structure needs cleaning'],
      example: 'mount failed: exit status 32 wrong fs type, bad option, bad superblock on /dev/sdb',
    },
    {
      ...mountFault(
        'a file and a directory meet at the mount path',
        'Correct mountPath and subPath: subPath must name a key or a file that exists in the volume.',
      ),
      match: ['directory onto a file', /(?<!is )not a directory/, 'subPath'],
      example: 'error mounting "/var/lib/kubelet/x" to rootfs at "/etc/app.conf": not a directory',
    },
    {
      ...mountFault(
        'the path or disk behind it does not exist',
        'Create it, or correct the volume to name one that exists.',
      ),
      match: ['No such file or directory', 'does not exist', 'NotFound'],
      example: 'mount.nfs: mounting nas:/x failed, reason given by server: No such file or directory',
    },
    {
      ...mountFault(
        "the node's mount is not shared",
        'Run mount --make-rshared on that path of the node, or drop mountPropagation.',
      ),
      match: ['not a shared'],
      example: 'path / is mounted on / but it is not a shared mount',
    },
    {
      means: 'volume-held-elsewhere',
      refines: ['volume-mount-failed'],
      match: [
        'Multi-Attach error',
        'already exclusively attached',
        'VolumeInUse',
        'already attached to (an instance|another|a different|VM|node)',
        'is already being used by',
        'RESOURCE_IN_USE_BY_ANOTHER',
        'rbd image {} is still being used',
        'is locked by other nodes',
        'AcquireDiskLeaseFailed',
        'still mounted on node',
        'still has VolumeAttachments on node',
        'currently attached to (a |)different node',
        'ReadWriteOncePod access mode',
        'node(s) had no available disk',
        'NoDiskConflict',
      ],
      detail: ['already used by pod(s) {holder}'],
      example: 'Multi-Attach error for volume "pvc-1" Volume is already used by pod(s) api-0',
    },
    {
      means: 'volume-in-other-zone',
      refines: ['volume-mount-failed'],
      match: [
        'InvalidVolume.ZoneMismatch',
        'not in the same (availability |)zone as',
        'NodeAffinity check failed for volume',
      ],
      example: 'InvalidVolume.ZoneMismatch: The volume is not in the same availability zone as instance',
    },
    {
      means: 'claim-not-found',
      refines: ['mount-timeout', 'volume-mount-failed'],
      match: ['(persistentvolumeclaim|persistentvolumeclaims) {claim} not found'],
      example: 'persistentvolumeclaim "data" not found',
    },
    {
      means: 'claim-not-found',
      refines: ['mount-timeout'],
      values: { deleting: 'yes' },
      match: ['persistentvolumeclaim {claim} is being deleted', '(PVC|claim) {claim}: PVC is being deleted'],
      example: 'persistentvolumeclaim "data" is being deleted',
    },
    {
      means: 'provisioning-failed',
      role: 'attempt',
      match: [
        'failed to provision volume',
        'no volume plugin matched',
        'Failed to create provisioner',
        'Only CSI plugin can provision',
        'Mount options are not supported by the provisioner',
        'ProvisioningFailed',
      ],
      example: 'failed to provision volume with StorageClass "fast": rpc error',
    },
    {
      means: 'claim-unbound',
      values: { state: 'awaited' },
      match: ['waiting for a volume to be created'],
      detail: ['external provisioner {provisioner}'],
      example: `Waiting for a volume to be created either by the external provisioner 'ebs.csi.aws.com' or manually`,
    },
    {
      means: 'claim-unbound',
      values: { state: 'no-class' },
      match: ['no persistent volumes available for this claim'],
      example: 'no persistent volumes available for this claim and no storage class is set',
    },
    {
      means: 'claim-unbound',
      match: ['(storageclass|storageclasses)(.storage.k8s.io|) {missingClass} not found'],
      example: 'storageclass.storage.k8s.io "fast" not found',
    },
    {
      means: 'claim-unbound',
      role: 'vague',
      match: ['Cannot bind to requested volume'],
      example: 'Cannot bind to requested volume "a": volumeMode differs',
    },
    {
      ...differs('owner'),
      match: ['already bound to a different claim', 'Two claims are bound to the same volume'],
      example: 'volume "a" already bound to a different claim.',
    },
    {
      ...differs('capacity'),
      match: ['requested PV is too small', "Volume's size is smaller"],
      example: 'Cannot bind to requested volume "a": requested PV is too small',
    },
    {
      ...differs('class'),
      match: ['(storageClassName|storageClasseName|storageClassNames) (does|do) not match'],
      example: 'Cannot bind to requested volume "a": storageClassName does not match',
    },
    {
      ...differs('selector'),
      match: ['claim(.| |. )(Spec.|)Selector is not supported'],
      example: 'claim Selector is not supported',
    },
    {
      ...differs('modes'),
      match: [
        'incompatible accessMode',
        'invalid AccessModes',
        'Only (support|supports) ReadWriteOnce',
        'Volume capabilities *not supported',
        '(unsupported|not support|not supported|not supported:) access( |)mode',
        'access( |)mode* not supported',
        'multi node access modes are only supported',
        'specified multi writer with mount access',
        'Invalid access mode for disk type',
      ],
      example: 'Cannot bind to requested volume "a": incompatible accessMode',
    },
    {
      means: 'controller-call-failed',
      role: 'context',
      match: [
        'No recycler plugin found for the volume',
        'Recycle failed: ',
        'Volume has unrecognized PersistentVolumeReclaimPolicy',
        'error getting deleter volume plugin',
        'Error (creating provisioned PV object|cleaning provisioned volume) for claim',
        'error getting CSI (driver name for pvc|name for In tree plugin)',
        'error setting resizer annotation to pvc',
        'Failed to get target node',
      ],
      example: 'Recycle failed: no reason',
    },
    {
      means: 'pvc-no-volume',
      heard: 'from-kubernetes',
      proves: 'if-reported',
      match: ['Bound claim has lost (its|reference to) PersistentVolume'],
      says: 'The PersistentVolume that a claim of {name} was bound to is gone',
      fix: safe(
        'If its disk still exists, make the PersistentVolume again under its old name, and the claim binds to it. Otherwise restore a backup into a new claim.',
      ),
      example: 'Bound claim has lost its PersistentVolume. Data on the volume is lost!',
    },
    {
      means: 'pvc-no-volume',
      heard: 'from-kubernetes',
      proves: 'if-reported',
      match: ['due to incompatible volumeMode'],
      says: 'A claim of {name} and the volume that is meant for it differ in volumeMode',
      fix: safe("Make the claim again with the volume's volumeMode, Block or Filesystem."),
      example: 'Cannot bind PersistentVolume "a" to requested PersistentVolumeClaim due to incompatible volumeMode.',
    },
  ],
};
