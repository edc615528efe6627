import { mountFault, provisioningFault } from '../faults.ts';
import type { Emitter } from '../row.ts';

export const gcePdMessages: Emitter = {
  name: 'The GCE persistent disk driver',
  source: 'kubernetes-sigs/gcp-compute-persistent-disk-csi-driver',
  rows: [
    {
      ...mountFault(
        "its disk type does not suit the node's machine type",
        'Keep the pod to a machine series that takes this disk type, or restore a snapshot of the disk into a class that suits the nodes.',
      ),
      match: ['disk type cannot be used by {} machine type', 'is not a compatible disk type with the machine type'],
      example:
        'AttachVolume.Attach failed for volume "pvc-1" : pd-balanced disk type cannot be used by n4-standard-4 machine type',
    },
    {
      ...mountFault(
        'its disk does not exist',
        'Correct the project, zone and name in volumeHandle. If the disk was deleted, restore a snapshot.',
      ),
      match: ['Could not find disk *(not found|notFound)', 'ControllerPublishVolume could not find volume with ID'],
      example:
        'AttachVolume.Attach failed for volume "pvc-1" : ControllerPublishVolume could not find volume with ID projects/p/zones/z/disks/d',
    },
    {
      ...provisioningFault(
        "the project's disk quota is used up",
        'Delete disks that are not needed, ask for more quota in the region, or use another disk type.',
      ),
      match: ['QUOTA_EXCEEDED', 'Quota {}_TOTAL_GB*exceeded'],
      example: 'failed to provision volume with StorageClass "fast": QUOTA_EXCEEDED',
    },
    {
      ...provisioningFault('the zone has no such disks left', 'Try again later, or use another zone or disk type.'),
      match: ['ZONE_RESOURCE_POOL_EXHAUSTED'],
      example: 'failed to provision volume with StorageClass "fast": ZONE_RESOURCE_POOL_EXHAUSTED',
    },
    {
      ...provisioningFault(
        'its class allows no zones, or too few, that have nodes',
        'Correct allowedTopologies, and use volumeBindingMode: WaitForFirstConsumer. A regional disk needs two zones.',
      ),
      match: ['CreateVolume failed to pick zones for disk'],
      example: 'failed to provision volume with StorageClass "fast": CreateVolume failed to pick zones for disk',
    },
    {
      ...mountFault(
        'it uses Data Cache, which its node does not have',
        'Keep the pod to a node pool that is set up for Data Cache.',
      ),
      match: ['Data Cache PVC is scheduled on an incompatible node pool'],
      example:
        'MountVolume.MountDevice failed for volume "pvc-1" : The Data Cache PVC is scheduled on an incompatible node pool.',
    },
  ],
};
