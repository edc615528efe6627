import { mountFault, provisioningFault } from '../faults.ts';
import { safe, type Emitter } from '../row.ts';

export const awsStorageMessages: Emitter = {
  name: 'The EBS and EFS drivers',
  source: 'kubernetes-sigs/aws-ebs-csi-driver, kubernetes-sigs/aws-efs-csi-driver, aws/efs-utils',
  rows: [
    {
      ...mountFault(
        'the instance can attach no more volumes',
        "Move the pod to another node. Network interfaces share those slots, so set the driver's reserved-volume-attachments for the scheduler to count right.",
      ),
      match: [
        'Attachment limit exceeded for volume',
        'AttachmentLimitExceeded',
        'could not get a free device name to assign to node',
      ],
      example:
        'AttachVolume.Attach failed for volume "pvc-1" : Attachment limit exceeded for volume "vol-1" on node "i-1"',
    },
    {
      ...mountFault(
        'its EBS volume does not exist in this account and region',
        'Correct volumeHandle. If the volume was deleted, restore a snapshot and make a PersistentVolume for it.',
      ),
      match: ['InvalidVolume.NotFound: The volume {} does not exist', 'Volume "vol-{} not found'],
      example:
        'AttachVolume.Attach failed for volume "pvc-1" : InvalidVolume.NotFound: The volume vol-1 does not exist',
    },
    {
      ...mountFault(
        'EC2 does not finish attaching it',
        "If it is encrypted, let the driver's role use its KMS key. Otherwise see whether EC2 shows it stuck in attaching.",
      ),
      proves: undefined,
      match: ['failed, expected device to be attached but was'],
      example:
        'AttachVolume.Attach failed for volume "pvc-1" : attachment of disk "vol-1" failed, expected device to be attached but was detached',
    },
    {
      ...mountFault(
        'it is attached, but its device has not appeared on the node',
        'Compare lsblk on the node with what the cloud shows as attached. If the device stays away, move the pod to another node.',
      ),
      proves: undefined,
      match: [
        'no device path for device {} volume {} found',
        'failed to find disk on lun',
        'Failed to find device path',
        'Error when getting device path',
      ],
      example:
        'MountVolume.MountDevice failed for volume "pvc-1" : Failed to find device path /dev/xvdaa. no device path for device "/dev/xvdaa" volume "vol-1" found',
    },
    {
      ...mountFault(
        'the node cannot resolve the name of its EFS file system',
        "Check the file system's id, give it a mount target in the node's zone, and turn on the VPC's DNS names.",
      ),
      match: ['check that your file system ID is correct', 'No mount target created for the file system'],
      example:
        'MountVolume.MountDevice failed for volume "pvc-1" : Failed to resolve "fs-1.efs.eu-west-1.amazonaws.com" - check that your file system ID is correct',
    },
    {
      ...mountFault(
        'the node cannot reach its EFS mount target',
        "Allow TCP port 2049 from the nodes in the mount target's security group.",
      ),
      match: ['Connection to the mount target IP address {} timeout'],
      example:
        'MountVolume.MountDevice failed for volume "pvc-1" : Connection to the mount target IP address 10.0.1.9 timeout.',
    },
    {
      ...mountFault(
        'its volumeHandle is not one that the EFS driver reads',
        'Write it as fs-ID, fs-ID:/path or fs-ID::fsap-ID, in a new PersistentVolume.',
      ),
      match: [
        'is invalid: Expected a file system ID of the form',
        'has an invalid access point ID',
        'is invalid: Expected at most {} fields separated by',
      ],
      example:
        'MountVolume.MountDevice failed for volume "pvc-1" : volume ID x is invalid: Expected a file system ID of the form fs-',
    },
    {
      ...provisioningFault(
        "the account's EBS quota is used up",
        'Delete volumes that are not needed, or ask for more in Service Quotas.',
      ),
      match: ['VolumeLimitExceeded'],
      example: 'failed to provision volume with StorageClass "fast": VolumeLimitExceeded',
    },
    {
      ...provisioningFault(
        'the EFS file system that its class names does not exist',
        'Make the StorageClass again, with the fileSystemId of a file system in this region.',
      ),
      match: ['File System does not exist'],
      example: 'failed to provision volume with StorageClass "fast": File System does not exist',
    },
    {
      ...provisioningFault(
        'the EFS file system has no group id left for an access point',
        'Delete access points that are not needed, widen gidRangeStart and gidRangeEnd, or use another file system.',
      ),
      match: ['Failed to locate a free GID for given file system'],
      example:
        'failed to provision volume with StorageClass "fast": Failed to locate a free GID for given file system: fs-1.',
    },
    {
      means: 'cloud-credentials-missing',
      match: ['Access Denied. Please ensure you have the right AWS permissions'],
      says: 'The EFS driver may not manage access points',
      fix: safe("Attach AmazonEFSCSIDriverPolicy to the role of its controller's service account."),
      example: 'Access Denied. Please ensure you have the right AWS permissions',
    },
    {
      means: 'cloud-metadata-unreachable',
      match: ['all specified --metadata-sources * are unavailable'],
      says: 'The EBS driver learns of its instance neither from the metadata service nor from its Node',
      fix: safe(
        "Raise the instance's metadata hop limit to 2, or see that the Node has a providerID and its topology labels.",
      ),
      example: "all specified --metadata-sources '[imds kubernetes]' are unavailable",
    },
  ],
};
