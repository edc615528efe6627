import type { Kind } from '../../evidence/kinds.ts';
import { hostCommand, hostJournal, podLog, type Plan, type Rule } from './layout.ts';

/** The kubelet's own /var/log/pods, wherever it was copied to. */
export const POD_LOG_FILES: Rule = [
  /(?:^|\/)([a-z0-9-]{1,63})_([a-z0-9.-]{1,253})_[0-9a-f-]{32,36}\/([a-z0-9-]{1,63})\/(\d{1,9})\.log$/,
  (namespace, pod, container, restart) => ({ ...podLog(namespace, pod, container), restart: Number(restart) }),
];

/** Files copied from a node under their own paths. `cat` tells the parsers that these are saved settings, not live. */
export const HOST_FILES: readonly Rule[] = [
  [
    /^(etc\/sysctl\.conf|(?:etc|run|lib|usr\/(?:local\/)?lib)\/sysctl\.d\/[^/]+\.conf)$/,
    (path) => hostCommand(`cat /${path}`),
  ],
  [/^(etc\/fstab|etc\/modules-load\.d\/[^/]+\.conf)$/, (path) => hostCommand(`cat /${path}`)],
  [/^(etc\/sysconfig\/ip6?tables|etc\/iptables\/rules\.v[46])$/, (path) => hostCommand(`cat /${path}`)],
  [
    /^(etc\/cni\/net\.d\/[^/]+\.conf(?:list)?|(?:var\/)?run\/flannel\/subnet\.env)$/,
    (path) => hostCommand(`cat /${path}`),
  ],
  [
    /^(etc\/kubernetes\/manifests\/[^/]+\.yaml|var\/lib\/kubelet\/config\.yaml)$/,
    (path) => hostCommand(`cat /${path}`),
  ],
  [/^(var\/log\/(?:messages|syslog|daemon\.log|kern\.log))$/, (path) => hostJournal(`cat /${path}`)],
  [/^var\/log\/(kubelet|containerd)\.log$/, (unit) => hostJournal(`journalctl -u ${unit}`)],
  POD_LOG_FILES,
];

/** What a person put beside a bundle's own files, such as the output of a next check. */
export const ADDED_FILES: Rule = [/^[^/]+\.(?:txt|log|out|json|ya?ml)$/, {}];

/** Bundles that people gather into one another. */
export const INNER_ARCHIVES: Rule = [/\.(?:tar|tgz|txz|zip)$/, {}];

const KINDS: readonly Kind[] = [
  'Pod',
  'Node',
  'Namespace',
  'Service',
  'Endpoints',
  'EndpointSlice',
  'Ingress',
  'IngressClass',
  'HorizontalPodAutoscaler',
  'PodDisruptionBudget',
  'APIService',
  'NetworkPolicy',
  'ConfigMap',
  'Deployment',
  'ReplicaSet',
  'StatefulSet',
  'DaemonSet',
  'Job',
  'CronJob',
  'PersistentVolume',
  'PersistentVolumeClaim',
  'StorageClass',
  'ResourceQuota',
  'LimitRange',
  'ServiceAccount',
  'ValidatingWebhookConfiguration',
  'MutatingWebhookConfiguration',
];

/** The kind that a plural names, if causes read it. Secrets are never read. */
export function kindOf(plural: string): Kind | 'Event' | undefined {
  if (plural === 'events') return 'Event';
  const singular = plural.replace(/ies$/, 'y').replace(/(?<=ss)es$|(?<!endpoint)s$/, '');
  return KINDS.find((kind) => kind.toLowerCase() === singular);
}

/** A whole list of one kind, which can prove that an object does not exist. */
export function wholeList(plural: string, namespace = '*'): Plan | null {
  const kind = kindOf(plural);
  return kind ? { list: { kind, namespace } } : null;
}
