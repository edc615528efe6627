import { mountFault, provisioningFault } from '../faults.ts';
import type { Emitter } from '../row.ts';

export const azureStorageMessages: Emitter = {
  name: 'The Azure disk and file drivers, and mount.cifs',
  source: 'kubernetes-sigs/azuredisk-csi-driver, kubernetes-sigs/azurefile-csi-driver, cifs-utils',
  rows: [
    {
      ...mountFault(
        'the virtual machine takes no more data disks',
        'Move the pod to another node, or use a larger size of machine.',
      ),
      match: ['maximum number of data disks allowed to be attached', 'could not find enough disk luns'],
      example:
        'AttachVolume.Attach failed for volume "pvc-1" : The maximum number of data disks allowed to be attached to a VM of this size is 4.',
    },
    {
      ...mountFault(
        "its Secret lacks the storage account's name or key",
        'Put azurestorageaccountname and azurestorageaccountkey in the Secret that the volume names.',
      ),
      match: [
        'or azurestorageaccount(name|key) field in secrets',
        'the account info is not enough',
        'or accountKey is empty',
      ],
      example:
        'MountVolume.MountDevice failed for volume "pvc-1" : could not find accountkey or azurestorageaccountkey field in secrets',
    },
    {
      ...mountFault(
        'Azure Files refuses the node',
        "Put the storage account's present key in the Secret, and allow the nodes' subnet in the account's firewall.",
      ),
      match: ['file.core.windows.net*mount error(13): Permission denied'],
      example:
        'MountVolume.MountDevice failed for volume "pvc-1" : mount //a.file.core.windows.net/s on /x failed with mount error(13): Permission denied',
    },
    {
      ...mountFault(
        'the node cannot resolve the name of the SMB server',
        "Correct the server's name. For a private endpoint, link its DNS zone to the nodes' network.",
      ),
      match: ['mount error: could not resolve address for'],
      example:
        'MountVolume.MountDevice failed for volume "pvc-1" : mount error: could not resolve address for a.file.core.windows.net',
    },
    {
      ...mountFault('the node cannot reach the SMB server', 'Open TCP port 445 from the nodes to the server.'),
      match: ['mount error(110)', 'mount error(115)'],
      example: 'MountVolume.MountDevice failed for volume "pvc-1" : mount error(115): Operation now in progress',
    },
    {
      ...provisioningFault(
        "the storage account's firewall refuses the driver",
        "Allow the cluster's network on the storage account, or set networkEndpointType: privateEndpoint in the class.",
      ),
      match: ['AuthorizationFailure'],
      example: 'failed to provision volume with StorageClass "fast": 403 AuthorizationFailure',
    },
  ],
};
