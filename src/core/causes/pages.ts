import admissionDenied from './admission/admission-denied.md';
import admissionWebhookDown from './admission/admission-webhook-down.md';
import jobDeadlineExceeded from './admission/job-deadline-exceeded.md';
import limitRangeViolated from './admission/limit-range-violated.md';
import quotaCpu from './admission/quota-cpu.md';
import quotaMemory from './admission/quota-memory.md';
import quotaOther from './admission/quota-other.md';
import quotaPods from './admission/quota-pods.md';
import quotaServices from './admission/quota-services.md';
import quotaStorage from './admission/quota-storage.md';
import scaledToZero from './admission/scaled-to-zero.md';
import serviceAccountMissing from './admission/service-account-missing.md';
import stuckTerminating from './admission/stuck-terminating.md';
import configmapMissing from './config/configmap-missing.md';
import secretMissing from './config/secret-missing.md';
import apiserverUnreachable from './control-plane/apiserver-unreachable.md';
import cgroupDriverMismatch from './control-plane/cgroup-driver-mismatch.md';
import containerRuntimeDown from './control-plane/container-runtime-down.md';
import containerRuntimeOverloaded from './control-plane/container-runtime-overloaded.md';
import etcdSlow from './control-plane/etcd-slow.md';
import etcdUnavailable from './control-plane/etcd-unavailable.md';
import gpuRuntimeMisconfigured from './control-plane/gpu-runtime-misconfigured.md';
import kubeProxyDown from './control-plane/kube-proxy-down.md';
import kubeletDown from './control-plane/kubelet-down.md';
import leaderElectionLost from './control-plane/leader-election-lost.md';
import nodeConfigInvalid from './control-plane/node-config-invalid.md';
import nodeDiskPressure from './control-plane/node-disk-pressure.md';
import nodeMemoryPressure from './control-plane/node-memory-pressure.md';
import nodePackageMissing from './control-plane/node-package-missing.md';
import nodeRegistrationRejected from './control-plane/node-registration-rejected.md';
import runtimeClassMissing from './control-plane/runtime-class-missing.md';
import schedulerDown from './control-plane/scheduler-down.md';
import swapEnabled from './control-plane/swap-enabled.md';
import apiVersionRemoved from './dependencies/api-version-removed.md';
import certificateExpired from './dependencies/certificate-expired.md';
import certificateUntrusted from './dependencies/certificate-untrusted.md';
import cloudCredentialsMissing from './dependencies/cloud-credentials-missing.md';
import cloudMetadataUnreachable from './dependencies/cloud-metadata-unreachable.md';
import dependencyAuthFailed from './dependencies/dependency-auth-failed.md';
import dependencyConnectionsExhausted from './dependencies/dependency-connections-exhausted.md';
import dependencyReadOnly from './dependencies/dependency-read-only.md';
import dependencyUnreachable from './dependencies/dependency-unreachable.md';
import dependencyWrongAddress from './dependencies/dependency-wrong-address.md';
import dependencyWrongPort from './dependencies/dependency-wrong-port.md';
import dnsFailure from './dependencies/dns-failure.md';
import dnsLoop from './dependencies/dns-loop.md';
import rbacForbidden from './dependencies/rbac-forbidden.md';
import firewallBlocksProbe from './firewall/firewall-blocks-probe.md';
import firewallBlocksTraffic from './firewall/firewall-blocks-traffic.md';
import imageNameUnqualified from './images/image-name-unqualified.md';
import imageNotFound from './images/image-not-found.md';
import imagePullRateLimited from './images/image-pull-rate-limited.md';
import imagePullUnauthorized from './images/image-pull-unauthorized.md';
import imageRegistryUnreachable from './images/image-registry-unreachable.md';
import cniNotReady from './network/cni-not-ready.md';
import mtuMismatch from './network/mtu-mismatch.md';
import nodeAddressChanged from './network/node-address-changed.md';
import nodeKernelSetting from './network/node-kernel-setting.md';
import nodeNetworkDegraded from './network/node-network-degraded.md';
import nodeWrongInterface from './network/node-wrong-interface.md';
import overlayChecksumOffload from './network/overlay-checksum-offload.md';
import podCidrMismatch from './network/pod-cidr-mismatch.md';
import podIpDuplicate from './network/pod-ip-duplicate.md';
import podIpExhausted from './network/pod-ip-exhausted.md';
import podNetworkDelay from './network/pod-network-delay.md';
import podNetworkStale from './network/pod-network-stale.md';
import podRouteMissing from './network/pod-route-missing.md';
import portConflictInPod from './network/port-conflict-in-pod.md';
import portEphemeralCollision from './network/port-ephemeral-collision.md';
import portHeldByListener from './network/port-held-by-listener.md';
import appBindsLoopback from './probes/app-binds-loopback.md';
import appHung from './probes/app-hung.md';
import appReportsUnhealthy from './probes/app-reports-unhealthy.md';
import probeCommandBroken from './probes/probe-command-broken.md';
import probeKillsSlowStart from './probes/probe-kills-slow-start.md';
import probeTimeoutTooTight from './probes/probe-timeout-too-tight.md';
import probeWrongPath from './probes/probe-wrong-path.md';
import probeWrongPort from './probes/probe-wrong-port.md';
import probeWrongProtocol from './probes/probe-wrong-protocol.md';
import readinessGateUnmet from './probes/readiness-gate-unmet.md';
import appConfigInvalid from './process/app-config-invalid.md';
import appCrash from './process/app-crash.md';
import commandNotFound from './process/command-not-found.md';
import cpuStarved from './process/cpu-starved.md';
import exitsImmediately from './process/exits-immediately.md';
import fileLimitReached from './process/file-limit-reached.md';
import libraryMissing from './process/library-missing.md';
import lifecycleHookFails from './process/lifecycle-hook-fails.md';
import memoryLeak from './process/memory-leak.md';
import oomKilled from './process/oom-killed.md';
import permissionDenied from './process/permission-denied.md';
import readOnlyFilesystem from './process/read-only-filesystem.md';
import runtimeCgroupIncompatible from './process/runtime-cgroup-incompatible.md';
import securityContextConflict from './process/security-context-conflict.md';
import wrongArchitecture from './process/wrong-architecture.md';
import hostPortTaken from './scheduling/host-port-taken.md';
import insufficientCpu from './scheduling/insufficient-cpu.md';
import insufficientMemory from './scheduling/insufficient-memory.md';
import insufficientResource from './scheduling/insufficient-resource.md';
import nodeAffinityMismatch from './scheduling/node-affinity-mismatch.md';
import nodeCordoned from './scheduling/node-cordoned.md';
import nodeSelectorMismatch from './scheduling/node-selector-mismatch.md';
import podAffinityConflict from './scheduling/pod-affinity-conflict.md';
import schedulingGated from './scheduling/scheduling-gated.md';
import taintNotTolerated from './scheduling/taint-not-tolerated.md';
import networkPolicyBlocks from './services/network-policy-blocks.md';
import routeMisconfigured from './services/route-misconfigured.md';
import servicePortMismatch from './services/service-port-mismatch.md';
import serviceProtocolMismatch from './services/service-protocol-mismatch.md';
import serviceSelectorMismatch from './services/service-selector-mismatch.md';
import appAwaitsInitialization from './storage/app-awaits-initialization.md';
import dataCorrupted from './storage/data-corrupted.md';
import dataDirNotEmpty from './storage/data-dir-not-empty.md';
import dataFromOtherInstall from './storage/data-from-other-install.md';
import dataVersionMismatch from './storage/data-version-mismatch.md';
import migrationNotRun from './storage/migration-not-run.md';
import peersDeadlock from './storage/peers-deadlock.md';
import pvAlreadyBound from './storage/pv-already-bound.md';
import pvcAccessModeMismatch from './storage/pvc-access-mode-mismatch.md';
import pvcCapacityMismatch from './storage/pvc-capacity-mismatch.md';
import pvcMissing from './storage/pvc-missing.md';
import pvcNoVolume from './storage/pvc-no-volume.md';
import pvcSelectorMismatch from './storage/pvc-selector-mismatch.md';
import pvcStorageClassMismatch from './storage/pvc-storage-class-mismatch.md';
import staleLock from './storage/stale-lock.md';
import volumeDeviceBusy from './storage/volume-device-busy.md';
import volumeFull from './storage/volume-full.md';
import volumeIoError from './storage/volume-io-error.md';
import volumeMountFailed from './storage/volume-mount-failed.md';
import volumeMultiAttach from './storage/volume-multi-attach.md';
import volumeNodeConflict from './storage/volume-node-conflict.md';
import apiServiceUnavailable from './workloads/api-service-unavailable.md';
import autoscalerCannotScale from './workloads/autoscaler-cannot-scale.md';
import cronjobNotStarting from './workloads/cronjob-not-starting.md';
import disruptionBudgetBlocks from './workloads/disruption-budget-blocks.md';
import rolloutPaused from './workloads/rollout-paused.md';
import rolloutStuckOnOldPod from './workloads/rollout-stuck-on-old-pod.md';
import sidecarBlocksJob from './workloads/sidecar-blocks-job.md';

/** Every cause, with its page of `podcause explain`. The first line of a page is its title. */
export const PAGES = {
  'admission-denied': admissionDenied,
  'admission-webhook-down': admissionWebhookDown,
  'job-deadline-exceeded': jobDeadlineExceeded,
  'limit-range-violated': limitRangeViolated,
  'quota-cpu': quotaCpu,
  'quota-memory': quotaMemory,
  'quota-other': quotaOther,
  'quota-pods': quotaPods,
  'quota-services': quotaServices,
  'quota-storage': quotaStorage,
  'scaled-to-zero': scaledToZero,
  'service-account-missing': serviceAccountMissing,
  'stuck-terminating': stuckTerminating,
  'configmap-missing': configmapMissing,
  'secret-missing': secretMissing,
  'apiserver-unreachable': apiserverUnreachable,
  'cgroup-driver-mismatch': cgroupDriverMismatch,
  'container-runtime-down': containerRuntimeDown,
  'container-runtime-overloaded': containerRuntimeOverloaded,
  'etcd-slow': etcdSlow,
  'etcd-unavailable': etcdUnavailable,
  'gpu-runtime-misconfigured': gpuRuntimeMisconfigured,
  'kube-proxy-down': kubeProxyDown,
  'kubelet-down': kubeletDown,
  'leader-election-lost': leaderElectionLost,
  'node-config-invalid': nodeConfigInvalid,
  'node-disk-pressure': nodeDiskPressure,
  'node-memory-pressure': nodeMemoryPressure,
  'node-package-missing': nodePackageMissing,
  'node-registration-rejected': nodeRegistrationRejected,
  'runtime-class-missing': runtimeClassMissing,
  'scheduler-down': schedulerDown,
  'swap-enabled': swapEnabled,
  'api-version-removed': apiVersionRemoved,
  'certificate-expired': certificateExpired,
  'certificate-untrusted': certificateUntrusted,
  'cloud-credentials-missing': cloudCredentialsMissing,
  'cloud-metadata-unreachable': cloudMetadataUnreachable,
  'dependency-auth-failed': dependencyAuthFailed,
  'dependency-connections-exhausted': dependencyConnectionsExhausted,
  'dependency-read-only': dependencyReadOnly,
  'dependency-unreachable': dependencyUnreachable,
  'dependency-wrong-address': dependencyWrongAddress,
  'dependency-wrong-port': dependencyWrongPort,
  'dns-failure': dnsFailure,
  'dns-loop': dnsLoop,
  'rbac-forbidden': rbacForbidden,
  'firewall-blocks-probe': firewallBlocksProbe,
  'firewall-blocks-traffic': firewallBlocksTraffic,
  'image-name-unqualified': imageNameUnqualified,
  'image-not-found': imageNotFound,
  'image-pull-rate-limited': imagePullRateLimited,
  'image-pull-unauthorized': imagePullUnauthorized,
  'image-registry-unreachable': imageRegistryUnreachable,
  'cni-not-ready': cniNotReady,
  'mtu-mismatch': mtuMismatch,
  'node-address-changed': nodeAddressChanged,
  'node-kernel-setting': nodeKernelSetting,
  'node-network-degraded': nodeNetworkDegraded,
  'node-wrong-interface': nodeWrongInterface,
  'overlay-checksum-offload': overlayChecksumOffload,
  'pod-cidr-mismatch': podCidrMismatch,
  'pod-ip-duplicate': podIpDuplicate,
  'pod-ip-exhausted': podIpExhausted,
  'pod-network-delay': podNetworkDelay,
  'pod-network-stale': podNetworkStale,
  'pod-route-missing': podRouteMissing,
  'port-conflict-in-pod': portConflictInPod,
  'port-ephemeral-collision': portEphemeralCollision,
  'port-held-by-listener': portHeldByListener,
  'app-binds-loopback': appBindsLoopback,
  'app-hung': appHung,
  'app-reports-unhealthy': appReportsUnhealthy,
  'probe-command-broken': probeCommandBroken,
  'probe-kills-slow-start': probeKillsSlowStart,
  'probe-timeout-too-tight': probeTimeoutTooTight,
  'probe-wrong-path': probeWrongPath,
  'probe-wrong-port': probeWrongPort,
  'probe-wrong-protocol': probeWrongProtocol,
  'readiness-gate-unmet': readinessGateUnmet,
  'app-config-invalid': appConfigInvalid,
  'app-crash': appCrash,
  'command-not-found': commandNotFound,
  'cpu-starved': cpuStarved,
  'exits-immediately': exitsImmediately,
  'file-limit-reached': fileLimitReached,
  'library-missing': libraryMissing,
  'lifecycle-hook-fails': lifecycleHookFails,
  'memory-leak': memoryLeak,
  'oom-killed': oomKilled,
  'permission-denied': permissionDenied,
  'read-only-filesystem': readOnlyFilesystem,
  'runtime-cgroup-incompatible': runtimeCgroupIncompatible,
  'security-context-conflict': securityContextConflict,
  'wrong-architecture': wrongArchitecture,
  'host-port-taken': hostPortTaken,
  'insufficient-cpu': insufficientCpu,
  'insufficient-memory': insufficientMemory,
  'insufficient-resource': insufficientResource,
  'node-affinity-mismatch': nodeAffinityMismatch,
  'node-cordoned': nodeCordoned,
  'node-selector-mismatch': nodeSelectorMismatch,
  'pod-affinity-conflict': podAffinityConflict,
  'scheduling-gated': schedulingGated,
  'taint-not-tolerated': taintNotTolerated,
  'network-policy-blocks': networkPolicyBlocks,
  'route-misconfigured': routeMisconfigured,
  'service-port-mismatch': servicePortMismatch,
  'service-protocol-mismatch': serviceProtocolMismatch,
  'service-selector-mismatch': serviceSelectorMismatch,
  'app-awaits-initialization': appAwaitsInitialization,
  'data-corrupted': dataCorrupted,
  'data-dir-not-empty': dataDirNotEmpty,
  'data-from-other-install': dataFromOtherInstall,
  'data-version-mismatch': dataVersionMismatch,
  'migration-not-run': migrationNotRun,
  'peers-deadlock': peersDeadlock,
  'pv-already-bound': pvAlreadyBound,
  'pvc-access-mode-mismatch': pvcAccessModeMismatch,
  'pvc-capacity-mismatch': pvcCapacityMismatch,
  'pvc-missing': pvcMissing,
  'pvc-no-volume': pvcNoVolume,
  'pvc-selector-mismatch': pvcSelectorMismatch,
  'pvc-storage-class-mismatch': pvcStorageClassMismatch,
  'stale-lock': staleLock,
  'volume-device-busy': volumeDeviceBusy,
  'volume-full': volumeFull,
  'volume-io-error': volumeIoError,
  'volume-mount-failed': volumeMountFailed,
  'volume-multi-attach': volumeMultiAttach,
  'volume-node-conflict': volumeNodeConflict,
  'api-service-unavailable': apiServiceUnavailable,
  'autoscaler-cannot-scale': autoscalerCannotScale,
  'cronjob-not-starting': cronjobNotStarting,
  'disruption-budget-blocks': disruptionBudgetBlocks,
  'rollout-paused': rolloutPaused,
  'rollout-stuck-on-old-pod': rolloutStuckOnOldPod,
  'sidecar-blocks-job': sidecarBlocksJob,
};

export type CauseId = keyof typeof PAGES;
