import { INSTALL_PROGRAM } from '../advice.ts';
import { nodeConfigFault, REPORTED, runtimeOverload } from '../faults.ts';
import { safe, type Emitter } from '../row.ts';

export const containerdMessages: Emitter = {
  name: 'containerd',
  source: 'containerd/containerd',
  rows: [
    {
      means: 'start-failed',
      role: 'context',
      match: [
        'failed to create containerd (task|container)',
        'failed to start containerd task',
        'failed to create shim task',
        'failed to generate container {} spec',
      ],
      example: 'failed to create containerd task: no reason',
    },
    {
      ...runtimeOverload('is still busy with an earlier attempt to create {name}, which timed out'),
      match: ['failed to reserve (container|sandbox) name'],
      example:
        'failed to reserve container name "api_api-0_shop_5a1c_0": name "api_api-0_shop_5a1c_0" is reserved for "77f1"',
    },
    {
      ...runtimeOverload('does not get the container created in time'),
      match: [
        'failed to create containerd (task|container): (failed to create shim task: |failed to start shim: |)context (deadline exceeded|canceled)',
      ],
      example: 'failed to create containerd task: failed to create shim task: context deadline exceeded',
    },
    {
      ...REPORTED,
      means: 'security-context-conflict',
      during: ['start-failed'],
      match: ['no (users|groups) found'],
      says: '{who} is to run as a user or group that its image does not list',
      fix: "Set runAsUser and runAsGroup to numbers, or add the name to the image's /etc/passwd. If the same image runs on other nodes, remove it from this one and pull it again.",
      example: 'failed to create containerd container: mount callback failed on /tmp/m: no users found',
    },
    {
      ...REPORTED,
      means: 'security-context-conflict',
      match: ['no privileged container allowed in sandbox'],
      says: '{who} has a privileged container, in a pod that was started without one',
      fix: 'Put the privileged container in the pod from its start, or debug from the node.',
      example: 'no privileged container allowed in sandbox',
    },
    {
      ...REPORTED,
      means: 'runtime-class-missing',
      at: 'node',
      refines: ['command-not-found'],
      match: ['runtime {runtime} binary not installed {program}'],
      says: '{node} lacks {program}, the program behind the runtime {runtime}',
      fix: INSTALL_PROGRAM,
      example:
        'failed to start shim: failed to resolve runtime path: runtime "io.containerd.kata.v2" binary not installed "containerd-shim-kata-v2": file does not exist',
    },
    {
      ...REPORTED,
      means: 'volume-mount-failed',
      during: ['start-failed'],
      match: ['failed to mkdir {path}*read-only file system'],
      says: 'The host path {path} of {name} cannot be made, because that part of {node} is read-only',
      fix: 'Use a host path that is writable on this operating system, such as one under /var, or a claim.',
      example:
        'failed to generate container "5a1c" spec: failed to generate spec: failed to mkdir "/data": mkdir /data: read-only file system',
    },
    {
      ...REPORTED,
      means: 'node-kernel-setting',
      at: 'node',
      match: ['huge pages limits are specified but hugetlb cgroup controller is missing'],
      says: 'The kernel of {node} has no hugetlb controller, and {name} asks for huge pages',
      fix: "Use a kernel with CONFIG_CGROUP_HUGETLB, or remove the pod's hugepages limits.",
      example: 'huge pages limits are specified but hugetlb cgroup controller is missing.',
    },
    {
      ...REPORTED,
      means: 'image-not-found',
      during: ['pull-failed'],
      match: ['is no longer supported since containerd v2'],
      says: 'The image [{image} ]is in the old schema 1 format, which containerd 2 does not pull',
      fix: 'Use a newer tag, or rebuild the image and push it again.',
      example:
        'Failed to pull image "a:1": media type "application/vnd.docker.distribution.manifest.v1+prettyjws" is no longer supported since containerd v2.1, please rebuild the image',
    },
    {
      means: 'image-registry-unreachable',
      at: 'registry',
      heard: 'from-kubernetes',
      during: ['pull-failed'],
      refines: ['image-not-found'],
      match: ['unexpected media type text/html'],
      says: 'A web page answers in place of {registry|the registry}',
      fix: safe("Check the registry's host and path in the image's name, and any proxy or mirror on the way."),
      example: 'Failed to pull image "r.example/a:1": unexpected media type text/html for sha256:06f3: not found',
    },
    {
      means: 'data-corrupted',
      heard: 'from-kubernetes',
      during: ['pull-failed'],
      match: ['unexpected commit digest', 'failed size validation', 'wrong diff id'],
      says: 'A layer of {image|the image} arrives with other content than its manifest says',
      fix: safe(
        'Clear the cache of any mirror or proxy on the way. If every node fails without one, push the image again.',
      ),
      example:
        'Failed to pull image "a:1": failed commit on ref "layer-sha256:06f3": unexpected commit digest sha256:77f1, expected sha256:06f3',
    },
    {
      means: 'security-context-conflict',
      heard: 'from-kubernetes',
      during: ['pull-failed'],
      match: ['failed to Lchown * for UID {user}, GID*invalid argument'],
      says: "A file in {image|the image} belongs to the id {user}, which the runtime's user namespace does not map",
      fix: 'Rebuild the image with owners below 65536, or widen /etc/subuid and /etc/subgid.',
      example:
        'Failed to pull image "a:1": failed to Lchown "/x" for UID 1000680000, GID 0: lchown /x: invalid argument',
    },
    {
      ...nodeConfigFault(
        'containerd',
        'has a configuration written for a newer version',
        'Upgrade containerd, or start again from the output of containerd config default.',
      ),
      proves: true,
      match: ['expected containerd config version equal to or less than'],
      example: 'containerd: expected containerd config version equal to or less than `2`, got `3`',
    },
    {
      ...nodeConfigFault(
        'containerd',
        'has both registry mirrors and config_path, so its CRI plugin does not load',
        'Move the mirrors from config.toml into hosts.toml files under config_path, then restart it.',
      ),
      proves: true,
      match: ['mirrors` cannot be set when `config_path` is provided'],
      example: 'invalid plugin config: `mirrors` cannot be set when `config_path` is provided',
    },
    {
      ...nodeConfigFault(
        'containerd',
        'has a default runtime that it does not define',
        'Add that runtime to config.toml, or set default_runtime_name = "runc", then restart it.',
      ),
      proves: true,
      match: ['no corresponding runtime configured in'],
      example:
        'no corresponding runtime configured in `containerd.runtimes` for `containerd` `default_runtime_name = "kata"',
    },
    {
      ...nodeConfigFault(
        'The container runtime',
        'keeps its data on a file system that overlayfs cannot use',
        'Move its data directory to ext4, or to XFS made with ftype=1, or choose the native or fuse-overlayfs snapshotter.',
      ),
      match: [
        'does not support d_type. If the backing filesystem is xfs',
        'overlayfs" snapshotter cannot be enabled for',
      ],
      example:
        '/var/lib/containerd does not support d_type. If the backing filesystem is xfs, please reformat with ftype=1',
    },
    {
      means: 'data-corrupted',
      at: 'node',
      refines: ['container-runtime-overloaded'],
      match: ['failed to recover state: failed to reserve'],
      says: "containerd's records on {node} list one name twice, so it cannot start",
      fix: [
        {
          text: 'Start it once with "cri" in disabled_plugins, remove one of the two ids with ctr -n k8s.io containers rm, and turn the plugin on again.',
          risk: 'disruptive',
        },
      ],
      example:
        'failed to recover state: failed to reserve sandbox name "a_shop_5a1c_0": name "a_shop_5a1c_0" is reserved for "77f1"',
    },
    {
      means: 'node-config-invalid',
      at: 'node',
      heard: 'from-kubernetes',
      role: 'attempt',
      match: ['NRI (RunPodSandbox|container start) failed'],
      says: 'An NRI plugin of the container runtime on {node} refuses {name}',
      fix: safe('Read the log of the plugin that the error names, and correct or remove it.'),
      example: 'NRI container start failed: no reason',
    },
    {
      ...REPORTED,
      means: 'app-config-invalid',
      match: ['failed to set (blockio|RDT) class'],
      says: '{who} asks for a block I/O or RDT class that the runtime on {node} cannot give it',
      fix: "Remove the pod's annotation for it, or define the class in the runtime's configuration.",
      example: 'failed to set blockio class: no reason',
    },
    {
      ...REPORTED,
      means: 'volume-mount-failed',
      role: 'attempt',
      proves: undefined,
      match: ['failed to mount image volume'],
      says: 'An image volume of {name} cannot be mounted',
      fix: "Correct the volume's reference, and its subPath, which must be a directory of that image.",
      example: 'failed to mount image volume: no reason',
    },
    {
      ...REPORTED,
      means: 'app-config-invalid',
      match: ['invalid target container: '],
      says: 'The debug container of {name} targets a container that is not running',
      fix: safe('Run kubectl debug without --target, or with --copy-to.'),
      example: 'invalid target container: no reason',
    },
  ],
};
