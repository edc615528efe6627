import { mountFault, nodeConfigFault, REPORTED, runtimeOverload } from '../faults.ts';
import { safe, type Emitter } from '../row.ts';

export const runcMessages: Emitter = {
  name: 'runc',
  source: 'opencontainers/runc, opencontainers/cgroups',
  rows: [
    {
      ...REPORTED,
      means: 'permission-denied',
      match: ['chdir to cwd ({path}) set in config.json failed: permission denied'],
      says: 'The user of {name} may not enter its working directory, {path}',
      fix: 'Run as the user that the image was built for, or set workingDir to a directory that this user may enter.',
      example: 'chdir to cwd ("/home/nonroot") set in config.json failed: permission denied',
    },
    {
      ...REPORTED,
      means: 'app-config-invalid',
      match: ['chdir to cwd ({path}) set in config.json failed: (no such file|not a directory)'],
      says: 'The working directory of {name}, {path}, is not a directory',
      fix: 'Correct workingDir, or the mount that hides it.',
      example: 'chdir to cwd ("/app") set in config.json failed: not a directory',
    },
    {
      ...REPORTED,
      means: 'app-config-invalid',
      match: ['invalid environment variable {setting}: contains nul byte', 'container init*setenv: invalid argument'],
      says: 'The environment variable [{setting} ]of {name} holds a zero byte',
      fix: 'Correct the value in its Secret or ConfigMap, or mount binary data as a file.',
      example: 'invalid environment variable "KEY": contains nul byte',
    },
    {
      ...mountFault(
        'its mount point would have to be made in a read-only place',
        'Do not mount it inside a Secret, a ConfigMap or another read-only mount. Choose another mountPath, or join both in one projected volume.',
      ),
      match: ['(mountpoint|to rootfs at)*read-only file system'],
      example:
        'error mounting "/var/lib/kubelet/x" to rootfs at "/run/secrets/a": make mountpoint "/run/secrets/a": read-only file system',
    },
    {
      ...mountFault('its mountPath is in /proc, or is the root itself', 'Mount it somewhere else, such as /host/proc.'),
      match: [
        'cannot be mounted because it is inside /proc',
        'is on the top of rootfs',
        'cannot be mounted because it is not of type proc',
      ],
      example:
        'error mounting "/proc" to rootfs at "/proc/x": "/r/proc/x" cannot be mounted because it is inside /proc',
    },
    {
      ...REPORTED,
      means: 'security-context-conflict',
      match: [
        'sysctl {sysctl} is not in a separate kernel namespace',
        'sysctl {sysctl} not allowed in host network namespace',
        'sysctl {sysctl} is not allowed in the hosts ipc namespace',
      ],
      says: '{who} sets the sysctl {sysctl}, which belongs to the whole node',
      fix: 'Remove it from the pod, and set it on the node.',
      example: 'sysctl "vm.max_map_count" is not in a separate kernel namespace',
    },
    {
      ...REPORTED,
      means: 'security-context-conflict',
      match: ['cannot set(uid|gid) to unmapped (uid|gid) {user} in user namespace'],
      says: '{who} is to run with the id {user}, which its user namespace does not map',
      fix: 'Use a runAsUser, runAsGroup and fsGroup below 65536.',
      example: 'cannot setuid to unmapped uid 100000 in user namespace',
    },
    {
      means: 'security-context-conflict',
      heard: 'from-kubernetes',
      during: ['start-failed'],
      match: ['unable to find user {user}'],
      says: '{who} is to run as {user}, whom its image does not list',
      fix: "Set runAsUser to a number, or add the user to the image's /etc/passwd.",
      example: 'runc create failed: unable to find user app: no matching entries in passwd file',
    },
    {
      means: 'app-config-invalid',
      heard: 'from-kubernetes',
      during: ['start-failed'],
      match: ['cpu.cfs_quota_us: invalid argument'],
      says: 'The kernel of {node} refuses the CPU limit of {name}',
      fix: 'Replace the pod. If that does not help, make the limit at least 10m, and no more than the cgroup above it allows.',
      example:
        'runc create failed: failed to write "200000": write /sys/fs/cgroup/cpu/kubepods/api/cpu.cfs_quota_us: invalid argument',
    },
    {
      ...nodeConfigFault(
        'The container runtime',
        'may not set the resource limits that it is configured with',
        "Lower LimitNOFILE in the runtime's unit, or the rlimits in its base spec, to what the machine allows.",
      ),
      match: ['error setting rlimit type {} operation not permitted'],
      example: 'error setting rlimit type 7: operation not permitted',
    },
    {
      means: 'node-kernel-setting',
      at: 'node',
      heard: 'from-kubernetes',
      during: ['start-failed'],
      refines: ['harmless'],
      match: ['session key*disk quota exceeded'],
      says: '{node} has used up its quota of kernel keys, of which each container takes one',
      fix: safe('Raise kernel.keys.maxkeys and kernel.keys.maxbytes, and keep them in /etc/sysctl.d.'),
      example: 'runc create failed: unable to join session keyring: unable to create session key: disk quota exceeded',
    },
    {
      means: 'node-kernel-setting',
      at: 'node',
      heard: 'from-kubernetes',
      during: ['start-failed'],
      refines: ['security-context-conflict'],
      match: ['error loading seccomp filter: errno 524'],
      says: '{node} has no room left for compiled BPF programs, so no seccomp filter loads',
      fix: safe('Raise net.core.bpf_jit_limit for now. Some kernels leak that room, so upgrade the kernel too.'),
      example:
        'runc create failed: unable to init seccomp: error loading seccomp filter into kernel: error loading seccomp filter: errno 524',
    },
    {
      means: 'node-kernel-setting',
      at: 'node',
      heard: 'from-kubernetes',
      during: ['start-failed'],
      refines: ['harmless'],
      match: ['mkdir /sys/fs/cgroup/*(cannot allocate memory|no space left on device)'],
      says: 'The kernel of {node} can make no more cgroups, most often because it leaks them',
      fix: 'Drain and reboot the node, then upgrade its kernel. On 3.10, cgroup.memory=nokmem in the boot line stops the leak.',
      example:
        'runc create failed: unable to apply cgroup configuration: mkdir /sys/fs/cgroup/memory/kubepods/pod5a1c: cannot allocate memory',
    },
    {
      means: 'node-kernel-setting',
      at: 'node',
      heard: 'from-kubernetes',
      match: ['bpf_prog_query(BPF_CGROUP_DEVICE) failed', 'no cgroup mount found in mountinfo'],
      says: 'The kernel of {node} lacks the cgroup support that runc needs',
      fix: 'Boot a kernel with CONFIG_CGROUP_BPF, and with its cgroups mounted at /sys/fs/cgroup.',
      example: 'bpf_prog_query(BPF_CGROUP_DEVICE) failed: invalid argument',
    },
    {
      ...runtimeOverload('waits in vain for systemd to make a cgroup'),
      match: ['Timeout waiting for systemd to create'],
      example: 'unable to apply cgroup configuration: Timeout waiting for systemd to create cri-containerd-77f1.scope',
    },
    {
      means: 'node-kernel-setting',
      at: 'node',
      heard: 'from-kubernetes',
      match: ["{kind} namespaces aren't enabled in the kernel"],
      says: 'The kernel of {node} has no {kind} namespaces, which {name} needs',
      fix: 'Boot a kernel that has them, or keep the pod to other nodes.',
      example: "user namespaces aren't enabled in the kernel",
    },
    {
      ...nodeConfigFault(
        'The container runtime',
        'labels containers for SELinux, which is off there',
        'Turn SELinux on, or turn it off in the runtime too (enable_selinux in containerd, selinux in CRI-O).',
      ),
      match: ['selinux label is specified in config, but selinux is disabled'],
      example: 'selinux label is specified in config, but selinux is disabled or not supported',
    },
  ],
};
