import type { CauseId } from '../causes/pages.ts';
import { lookUp } from '../evidence/look-up.ts';
import { compareText } from '../evidence/merge.ts';
import { LEVEL, type Judged } from './judge.ts';

/** These stop short of why, so however sure they are, a likely cause that says why goes first. */
const GENERAL: readonly CauseId[] = [
  'app-crash',
  'app-reports-unhealthy',
  'dependency-unreachable',
  'apiserver-unreachable',
  'leader-election-lost',
];

const STOPS_A_SERVICE: readonly CauseId[] = [
  'port-ephemeral-collision',
  'port-held-by-listener',
  'node-address-changed',
  'certificate-expired',
  'swap-enabled',
  'cgroup-driver-mismatch',
  'file-limit-reached',
  'node-disk-pressure',
  'node-kernel-setting',
  'node-config-invalid',
  'node-registration-rejected',
  'node-package-missing',
  'data-corrupted',
  'data-version-mismatch',
];
const CLOUD: readonly CauseId[] = ['cloud-credentials-missing', 'cloud-metadata-unreachable'];
const STORED_STATE: readonly CauseId[] = [
  'data-version-mismatch',
  'data-from-other-install',
  'data-corrupted',
  'data-dir-not-empty',
  'stale-lock',
  'migration-not-run',
];
const BLOCKS_A_PROBE: readonly CauseId[] = ['firewall-blocks-probe', 'pod-network-stale', 'pod-ip-duplicate'];
const CUTS_A_PATH: readonly CauseId[] = [
  'overlay-checksum-offload',
  'mtu-mismatch',
  'node-network-degraded',
  'node-wrong-interface',
  'firewall-blocks-traffic',
  'pod-route-missing',
  'network-policy-blocks',
  'node-kernel-setting',
  'pod-cidr-mismatch',
  'pod-network-stale',
  'pod-ip-duplicate',
  'node-address-changed',
];

/** For each cause that may be only a symptom, those that bring it about. Beside a likely one of them it is never first. */
const EXPLAINED_BY: Partial<Record<CauseId, readonly CauseId[]>> = {
  'kubelet-down': [
    ...STOPS_A_SERVICE,
    'container-runtime-down',
    'certificate-untrusted',
    'firewall-blocks-traffic',
    'cni-not-ready',
  ],
  'container-runtime-down': STOPS_A_SERVICE,
  // A kubelet whose certificate has expired asks for a bootstrap file that is long gone.
  'node-config-invalid': ['certificate-expired'],
  'kube-proxy-down': STOPS_A_SERVICE,
  'scheduler-down': STOPS_A_SERVICE,
  'etcd-unavailable': [...STOPS_A_SERVICE, 'firewall-blocks-traffic', 'volume-full', 'permission-denied'],
  'firewall-blocks-traffic': [
    'node-address-changed',
    'pod-network-stale',
    'pod-ip-duplicate',
    'network-policy-blocks',
    'node-kernel-setting',
    'pod-cidr-mismatch',
  ],
  'pod-route-missing': ['pod-cidr-mismatch'],
  'certificate-untrusted': ['node-address-changed'],
  'dns-failure': [...CUTS_A_PATH, 'dns-loop', 'kube-proxy-down', 'scaled-to-zero'],
  'cni-not-ready': ['node-wrong-interface', ...CLOUD, 'pod-ip-exhausted', 'pod-cidr-mismatch', 'node-kernel-setting'],
  'admission-webhook-down': ['certificate-expired', 'certificate-untrusted', 'firewall-blocks-traffic'],
  'exits-immediately': ['lifecycle-hook-fails', 'cgroup-driver-mismatch', 'oom-killed', 'app-config-invalid'],
  'oom-killed': ['memory-leak', 'node-memory-pressure', 'lifecycle-hook-fails'],
  'probe-timeout-too-tight': [...BLOCKS_A_PROBE, 'cpu-starved'],
  'probe-kills-slow-start': [...BLOCKS_A_PROBE, 'app-binds-loopback'],
  'app-hung': [...BLOCKS_A_PROBE, 'cpu-starved'],
  'pod-network-stale': ['pod-ip-duplicate'],
  'app-config-invalid': [
    'secret-missing',
    'configmap-missing',
    'node-config-invalid',
    'gpu-runtime-misconfigured',
    ...CLOUD,
    ...STORED_STATE,
  ],
  'cloud-credentials-missing': ['cloud-metadata-unreachable'],
  'dependency-auth-failed': [...CLOUD, 'data-from-other-install'],
  'command-not-found': ['node-package-missing', 'gpu-runtime-misconfigured'],
  'library-missing': ['gpu-runtime-misconfigured'],
  'insufficient-resource': ['gpu-runtime-misconfigured'],
  'read-only-filesystem': ['volume-io-error'],
  'volume-mount-failed': [
    'secret-missing',
    'configmap-missing',
    'pvc-missing',
    'volume-multi-attach',
    'volume-node-conflict',
    'node-package-missing',
    'volume-device-busy',
    'volume-io-error',
    'data-corrupted',
    'node-kernel-setting',
    ...CLOUD,
  ],
  'pvc-no-volume': [
    'pvc-storage-class-mismatch',
    'pvc-access-mode-mismatch',
    'pvc-selector-mismatch',
    'pvc-capacity-mismatch',
    ...CLOUD,
  ],
  'taint-not-tolerated': [
    'node-disk-pressure',
    'node-memory-pressure',
    'kubelet-down',
    'container-runtime-down',
    'cni-not-ready',
  ],
};

/** Among causes that look alike, these are the usual ones, and the rare. It decides only where the evidence does not. */
const COMMON: readonly CauseId[] = [
  'probe-kills-slow-start',
  'probe-timeout-too-tight',
  'image-not-found',
  'secret-missing',
  'insufficient-cpu',
  'node-selector-mismatch',
  'oom-killed',
  'rbac-forbidden',
  'pvc-capacity-mismatch',
  'dependency-wrong-address',
  'port-ephemeral-collision',
  'quota-cpu',
  'leader-election-lost',
];
const RARE: readonly CauseId[] = [
  'image-registry-unreachable',
  'security-context-conflict',
  'pod-network-stale',
  'firewall-blocks-probe',
  'dependency-wrong-port',
  'etcd-slow',
  'insufficient-memory',
  'exits-immediately',
  'app-config-invalid',
  'kube-proxy-down',
  'pvc-selector-mismatch',
  'port-conflict-in-pod',
  'volume-multi-attach',
];

const among = (causes: readonly CauseId[] | undefined, { cause }: Judged): boolean =>
  causes?.some((id) => id === cause) ?? false;

export const isGeneral = (judged: Judged): boolean => judged.isVague === true || among(GENERAL, judged);

/** Confidence, with a general cause between the likely and the possible. */
export function standingOf(judged: Judged): number {
  const level = LEVEL[judged.verdict];
  return isGeneral(judged) && level >= LEVEL.likely ? 1 + level / 4 : level;
}

/** In order. Each gives a hypothesis a number, and the first rule that tells two apart decides. */
const RULES: [name: string, measure: (judged: Judged) => number][] = [
  ["it is your team's own signature", ({ isSignature }) => Number(isSignature ?? false)],
  ['it is surer, or says why where the other stops short', standingOf],
  ['it would bring the other about', ({ isExplained }) => Number(!isExplained)],
  ['more of the evidence speaks for it', ({ weight }) => weight],
  ['it is the more particular', (judged) => Number(!isGeneral(judged))],
  ['it is the more common', (judged) => Number(among(COMMON, judged)) - Number(among(RARE, judged))],
];

/** The rule that puts one hypothesis above another. Nothing for a tie. */
export function ruleBetween(first: Judged, second: Judged): string | undefined {
  return RULES.find(([, measure]) => measure(first) !== measure(second))?.[0];
}

function likeliestFirst(a: Judged, b: Judged): number {
  const rule = RULES.find(([, measure]) => measure(a) !== measure(b));
  return rule ? rule[1](b) - rule[1](a) : compareText(a.cause, b.cause);
}

/** Orders the hypotheses about one symptom. One that a likely rival explains is not confirmed, whatever proves it. */
export function rank(all: readonly Judged[]): Judged[] {
  const likely = all.filter(({ verdict }) => LEVEL[verdict] >= LEVEL.likely);
  return all
    .map((judged): Judged => {
      const isExplained = likely.some(
        (rival) =>
          among(lookUp(EXPLAINED_BY, judged.cause), rival) ||
          (rival.outdatesRivals && rival !== judged && judged.locus.kind !== 'Node'),
      );
      return isExplained
        ? { ...judged, isExplained, verdict: judged.verdict === 'confirmed' ? 'likely' : judged.verdict }
        : judged;
    })
    .sort(likeliestFirst);
}
