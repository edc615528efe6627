// Sentences that the rows of several emitters, or a row and a cause, share.
import type { Fix } from '../promised.ts';
import { afterBackup, safe } from './row.ts';

export const LACKS = '{who} lacks {setting|a setting}, which it needs in order to start';
export const SET_IT = "Set it in the container's env, or in the ConfigMap or Secret that it reads.";
export const REJECTS = '{who} rejects its configuration';
export const CORRECT_SETTING =
  'Correct the setting that the error names, for the version of the image that runs, then restart the workload.';
export const REMOVE_FLAG =
  "Remove or correct it in the container's args. After an upgrade, the image and the manifest are often of different versions.";
export const CORRECT_COMMAND =
  "Correct the container's command, or use an image that has it. Each word of a command is its own list item.";
export const UNIX_ENDINGS = 'Convert the script to Unix line endings and rebuild the image.';
export const MAKE_EXECUTABLE =
  "Make the file executable in the image (chmod +x), or set defaultMode: 0755 on the ConfigMap's volume.";
export const OTHER_PLATFORM =
  "Build the image for the node's platform (docker buildx build --platform), or keep the pod on fitting nodes with a kubernetes.io/arch node selector.";
export const POD_SECURITY =
  'Change the fields that the message lists. If the pod truly needs them, move it to a namespace with a looser level.';

export const SET_IMAGE: Fix[] = [
  {
    text: 'Set the name and tag of an image that exists, or push this one.',
    command: 'kubectl set image {target}[ -n {namespace}] {container|CONTAINER}=IMAGE:TAG',
    risk: 'disruptive',
  },
];
export const SWAP_OFF: Fix[] = [
  { text: 'Turn swap off. The kubelet then starts by itself.', command: 'swapoff -a', risk: 'disruptive' },
  { text: 'Comment out the swap lines in /etc/fstab, or the next boot turns it on again.', risk: 'safe' },
];
export const END_DNS_LOOP: Fix[] = [
  {
    text: 'Give the kubelet a resolv.conf that names real servers (with systemd-resolved, resolvConf: /run/systemd/resolve/resolv.conf), restart it, then replace the CoreDNS pods. Do not remove the loop plugin: the loop would stay.',
    command: 'kubectl rollout restart deployment/coredns -n kube-system',
    risk: 'disruptive',
  },
];
export const RAISE_DEADLINE = safe(
  'Raise activeDeadlineSeconds if the work needs that long, and run it again. The deadline also counts the time that its pod waits to start. Its pods are deleted, so watch the next run for where it is slow.',
);
export const OTHER_VERSION = '{who} finds data on its volume that another version of the program wrote';
export const UPGRADE_DATA = afterBackup(
  "Run the version that wrote the data again. To change versions, follow the program's own upgrade path, one step at a time.",
  'disruptive',
);
export const DAMAGED = '{who} finds its stored data damaged';
export const RESTORE = afterBackup(
  'Restore a backup. If it is one replica of several, empty its volume and let it copy itself from the others.',
);
export const OTHER_INSTALL = '{who} finds data of another installation on its volume';
export const LOCKED = '{who} finds its data locked by another process';
export const UNLOCK = afterBackup(
  'Make sure that no other pod uses the volume, and roll out with the strategy Recreate. Only then remove the lock.',
);
export const NO_DATABASE = '{who} asks for the database {database}, which the server does not have';
export const CREATE_DATABASE = safe(
  'Correct the name, or create the database. An image creates one only on its first start, with an empty volume.',
);
export const NO_SCHEMA = '{who} needs [{table}, a part of ]a database schema that was never made';
export const MIGRATE = afterBackup(
  "Run the application's migration, or find why its Job or init container did not. Check too that it uses the right database.",
  'disruptive',
);
export const NO_MODULE = '{who} needs {module|a library}, which is not in its image';
export const ADD_MODULE =
  'Install it in the image, in the version that the application needs. A volume mounted over its folder hides it too.';
export const WRONG_LIBRARY = '{who} has a library in its image in a version that it cannot use';
export const PIN_LIBRARY = 'Rebuild the image with matching versions, and pin them. Install nothing at start-up.';
export const UPDATE_JVM =
  'Use an image whose runtime knows cgroup v2 and this kernel. For a JVM, -XX:-UseContainerSupport with a fixed -Xmx helps until then.';
export const LACKS_PROGRAM = '{node} lacks {program|a program that is needed}';
export const INSTALL_PROGRAM = safe('Install it on every node, and in the image that new nodes are made from.');
export const KUBELET_LOG = {
  need: 'unit',
  unit: 'kubelet',
  decides: 'whether the kubelet runs, and what it said last',
} as const;
export const INSTALL_PLUGIN = safe(
  'Install a network plugin. If one is installed, get its pod running on this node: that writes /etc/cni/net.d.',
);
