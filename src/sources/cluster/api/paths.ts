const CORE = '/api/v1';
const APPS = '/apis/apps/v1';
const BATCH = '/apis/batch/v1';
const NETWORKING = '/apis/networking.k8s.io/v1';
const ADMISSION = '/apis/admissionregistration.k8s.io/v1';

// Secrets have no entry, so no code can ask for them: the right to list them is the right to read them.
const RESOURCES = {
  Pod: [CORE, 'pods'],
  Event: [CORE, 'events'],
  Service: [CORE, 'services'],
  Endpoints: [CORE, 'endpoints'],
  ConfigMap: [CORE, 'configmaps'],
  ServiceAccount: [CORE, 'serviceaccounts'],
  PersistentVolumeClaim: [CORE, 'persistentvolumeclaims'],
  ResourceQuota: [CORE, 'resourcequotas'],
  LimitRange: [CORE, 'limitranges'],
  Deployment: [APPS, 'deployments'],
  ReplicaSet: [APPS, 'replicasets'],
  StatefulSet: [APPS, 'statefulsets'],
  DaemonSet: [APPS, 'daemonsets'],
  ControllerRevision: [APPS, 'controllerrevisions'],
  Job: [BATCH, 'jobs'],
  CronJob: [BATCH, 'cronjobs'],
  Ingress: [NETWORKING, 'ingresses'],
  NetworkPolicy: [NETWORKING, 'networkpolicies'],
  EndpointSlice: ['/apis/discovery.k8s.io/v1', 'endpointslices'],
  Lease: ['/apis/coordination.k8s.io/v1', 'leases'],
  PodDisruptionBudget: ['/apis/policy/v1', 'poddisruptionbudgets'],
  HorizontalPodAutoscaler: ['/apis/autoscaling/v2', 'horizontalpodautoscalers'],
  IngressClass: [NETWORKING, 'ingressclasses', 'cluster'],
  APIService: ['/apis/apiregistration.k8s.io/v1', 'apiservices', 'cluster'],
  Node: [CORE, 'nodes', 'cluster'],
  Namespace: [CORE, 'namespaces', 'cluster'],
  PersistentVolume: [CORE, 'persistentvolumes', 'cluster'],
  StorageClass: ['/apis/storage.k8s.io/v1', 'storageclasses', 'cluster'],
  ValidatingWebhookConfiguration: [ADMISSION, 'validatingwebhookconfigurations', 'cluster'],
  MutatingWebhookConfiguration: [ADMISSION, 'mutatingwebhookconfigurations', 'cluster'],
} as const satisfies Record<string, readonly [prefix: string, plural: string, scope?: 'cluster']>;

/** Where a cluster has the kinds that came out of beta between 1.19 and 1.23. The fields that podcause reads are there. */
const BETA_VERSIONS: Partial<Record<ApiKind, string>> = {
  CronJob: 'v1beta1',
  Ingress: 'v1beta1',
  IngressClass: 'v1beta1',
  PodDisruptionBudget: 'v1beta1',
  HorizontalPodAutoscaler: 'v2beta2',
};

export type ApiKind = keyof typeof RESOURCES;

export const isApiKind = (kind: string): kind is ApiKind => Object.hasOwn(RESOURCES, kind);
export const isNamespaced = (kind: ApiKind): boolean => RESOURCES[kind].length === 2;
export const pluralOf = (kind: ApiKind): string => RESOURCES[kind][1];
export const apiVersionOf = (kind: ApiKind): string => RESOURCES[kind][0].replace(/^\/apis?\//, '');

/** The path of a list (across namespaces if none is given), of an object, or of its subresource. */
export function pathOf(kind: ApiKind, namespace?: string, name?: string, subresource?: string): string {
  const scope = namespace && isNamespaced(kind) ? `namespaces/${encodeURIComponent(namespace)}` : '';
  const [prefix, plural] = RESOURCES[kind];
  return [prefix, scope, plural, name && encodeURIComponent(name), subresource].filter(Boolean).join('/');
}

/** The same list or object in the API of an older cluster, if its kind had one. */
export function betaPathOf(path: string): string | undefined {
  for (const [kind, version] of Object.entries(BETA_VERSIONS)) {
    const [prefix, plural] = RESOURCES[kind as ApiKind];
    const rest = path.slice(prefix.length);
    const isOfKind = path.startsWith(prefix) && /^(?:\/namespaces\/[^/]+)?\/([^/]+)/.exec(rest)?.[1] === plural;
    if (isOfKind) return prefix.replace(/[^/]+$/, version) + rest;
  }
  return undefined;
}
