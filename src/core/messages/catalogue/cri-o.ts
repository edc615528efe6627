import { nodeConfigFault, REPORTED, runtimeOverload } from '../faults.ts';
import { safe, type Emitter } from '../row.ts';

export const criOMessages: Emitter = {
  name: 'CRI-O',
  source: 'cri-o/cri-o, containers/image, containers/storage',
  rows: [
    {
      means: 'start-failed',
      role: 'context',
      match: ['container create failed: '],
      example: 'container create failed: no reason',
    },
    {
      ...runtimeOverload('is still busy with an earlier request for {name}, which timed out'),
      match: [
        'requests that are timing out in CRI-O due to system load',
        'is now ready and will be provided to the kubelet on next retry',
        'error reserving (ctr|pod) name*name is reserved',
        'create container timeout',
      ],
      example:
        'kubelet may be retrying requests that are timing out in CRI-O due to system load. Currently at stage container volume configuration',
    },
    {
      ...REPORTED,
      means: 'admission-denied',
      during: ['pull-failed'],
      match: ['Source image rejected: *(signature|rejected by policy)', 'SignatureValidationFailed'],
      says: "The node's signature policy rejects {image|the image}",
      fix: safe(
        'Sign the image with a key that /etc/containers/policy.json trusts, or allow its registry there. A mirror must carry the signatures too.',
      ),
      example: 'Failed to pull image "a:1": Source image rejected: A signature was required, but no signature exists',
    },
    {
      means: 'stale-lock',
      at: 'node',
      heard: 'from-kubernetes',
      match: [
        'You have to remove that container to be able to reuse that name',
        'pod sandbox with name {} already exists',
      ],
      says: 'A container that was left behind on {node} holds the name that {name} needs',
      fix: 'Replace the pod, which then gets another name. For a static pod, remove the container whose id the error gives.',
      example:
        'the container name "k8s_api_0" is already in use by 77f1. You have to remove that container to be able to reuse that name',
    },
    {
      ...REPORTED,
      means: 'volume-mount-failed',
      match: ['cannot mount {path} path does not exist and will cause issues as a directory'],
      says: 'The host path {path} of {name} does not exist on {node}',
      fix: safe('Create the file on the node, or remove the mount.'),
      example: 'cannot mount /etc/hostname: path does not exist and will cause issues as a directory',
    },
    {
      ...REPORTED,
      means: 'security-context-conflict',
      match: ['user group is specified without user or username'],
      says: '{who} has runAsGroup without runAsUser',
      fix: 'Set runAsUser as well.',
      example: 'user group is specified without user or username',
    },
    {
      ...nodeConfigFault(
        'CRI-O',
        'rejects the runtimes in its configuration',
        'Install the program that the error names, or correct its path under /etc/crio/crio.conf.d, then restart it.',
      ),
      refines: ['app-config-invalid', 'command-not-found'],
      proves: true,
      match: ['validating runtime config: ', 'invalid runtime_path for runtime'],
      example: "validating runtime config: invalid runtime_path for runtime 'runc'",
    },
    {
      ...REPORTED,
      means: 'security-context-conflict',
      match: [
        'cannot use uidmapping or gidmapping if',
        'cannot use both keep-id and map-to-root',
        'range ({}), below minimum mappable',
        'invalid userns mode',
        'userns requested but no userns mappings configured',
      ],
      says: '{who} asks for a user namespace that CRI-O does not allow',
      fix: 'Correct its userns-mode annotation and runAsUser as the error says, or use hostUsers: false in its place.',
      example: 'cannot use uidmapping or gidmapping if RunAsUser is not set',
    },
    {
      ...REPORTED,
      means: 'volume-mount-failed',
      match: [
        'recursive read-only mount (support is not available|requires private|conflicts with)',
        'idmap mounts specified but OCI runtime does not support them',
      ],
      says: '{who} asks for a recursive read-only or id-mapped mount that {node} cannot make',
      fix: 'Set recursiveReadOnly: IfPossible, with readOnly and no mountPropagation. For hostUsers: false, upgrade runc or crun.',
      example: 'recursive read-only mount support is not available for hostPath "/data"',
    },
    {
      ...REPORTED,
      means: 'app-config-invalid',
      match: ['invalid HOME environment; newline not allowed', 'failed to parse shm size'],
      says: 'CRI-O rejects the HOME variable or the shared memory size of {name}',
      fix: 'Remove the line break from HOME, or write the annotation for the size as a quantity, such as 128Mi.',
      example: 'invalid HOME environment; newline not allowed',
    },
    {
      ...nodeConfigFault(
        'CRI-O',
        'cannot pull in a cgroup of its own',
        'Remove separate_pull_cgroup, or set it to "pod" with the systemd cgroup manager, then restart it.',
      ),
      match: ['--separate-pull-cgroup is supported only with systemd', 'invalid systemd cgroup "'],
      example: '--separate-pull-cgroup is supported only with systemd',
    },
  ],
};
