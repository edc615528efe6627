import { mountFault } from '../faults.ts';
import { afterBackup, type Emitter } from '../row.ts';

export const longhornMessages: Emitter = {
  name: 'Longhorn',
  source: 'longhorn/longhorn-manager',
  rows: [
    {
      ...mountFault(
        'Longhorn has no replica of it that can serve',
        'See why in the status of its volumes.longhorn.io object: it is faulted, still restoring, or has no disk with room for a replica.',
      ),
      match: ['volume {} is not ready for workloads', 'volume {} has no scheduled replicas'],
      example: 'AttachVolume.Attach failed for volume "pvc-1" : volume pvc-1 is not ready for workloads',
    },
    {
      ...mountFault(
        'Longhorn is not ready on the node',
        "Get the node's longhorn-manager, engine-image and instance-manager pods running. They must tolerate its taints.",
      ),
      match: [
        "is not ready, couldn't attach volume",
        'because the data engine image {} is not deployed',
        'desc = node {} not found',
      ],
      example: `AttachVolume.Attach failed for volume "pvc-1" : node node1 is not ready, couldn't attach volume pvc-1 to it`,
    },
    {
      ...mountFault(
        'Longhorn has not attached it yet',
        "If it stays so, read the log of the node's instance-manager, and check that iscsid runs there.",
      ),
      proves: undefined,
      match: ["volume {} hasn't been attached yet", 'has no ready controller on node'],
      example: 'MountVolume.MountDevice failed for volume "pvc-1" : volume pvc-1 has no ready controller on node node1',
    },
    {
      ...mountFault(
        'its share manager, which serves it over NFS, is not running',
        "Find why the volume's share-manager pod in longhorn-system does not start.",
      ),
      proves: undefined,
      match: ['volume {} share not yet available'],
      example: 'MountVolume.MountDevice failed for volume "pvc-1" : volume pvc-1 share not yet available',
    },
    {
      ...mountFault(
        'it is encrypted, and has no passphrase',
        'Put CRYPTO_KEY_VALUE in the Secret that its class names as node-stage-secret.',
      ),
      match: ['missing passphrase for encrypted volume'],
      example: 'MountVolume.MountDevice failed for volume "pvc-1" : missing passphrase for encrypted volume pvc-1',
    },
    {
      means: 'data-version-mismatch',
      proves: true,
      match: ['failed to upgrade since (upgrading|downgrading) *is not supported'],
      says: 'Longhorn cannot go from the installed version to this one in one step',
      fix: afterBackup(
        'Install the earlier version again, then upgrade one minor version at a time. It cannot be downgraded.',
        'disruptive',
      ),
      example: 'failed to upgrade since upgrading from v1.5.3 to v1.7.0 for minor version is not supported',
    },
    {
      means: 'app-config-invalid',
      match: ['failed to get arg root-dir'],
      says: "Longhorn cannot find out the kubelet's root directory",
      fix: 'Set csi.kubeletRootDir in its chart. It is /var/lib/kubelet on most nodes.',
      example: 'failed to get arg root-dir. Need to specify "--kubelet-root-dir" in your Longhorn deployment yaml.',
    },
    {
      ...mountFault(
        'Longhorn has it attached for maintenance, with no device',
        'Detach it in Longhorn, or wait until its restore ends.',
      ),
      match: ['volume {} frontend is disabled'],
      example: 'MountVolume.MountDevice failed for volume "pvc-1" : volume pvc-1 frontend is disabled',
    },
  ],
};
