import type { Kind } from '../../evidence/kinds.ts';

const SHORT_NAMES: Record<Kind, string> = {
  Pod: 'po',
  Node: 'no',
  Deployment: 'deploy',
  StatefulSet: 'sts',
  DaemonSet: 'ds',
  ReplicaSet: 'rs',
  ControllerRevision: 'controllerrevisions',
  Job: 'job',
  CronJob: 'cj',
  Service: 'svc',
  Endpoints: 'ep',
  EndpointSlice: 'endpointslice',
  Ingress: 'ing',
  IngressClass: 'ingressclass',
  HorizontalPodAutoscaler: 'hpa',
  PodDisruptionBudget: 'pdb',
  APIService: 'apiservice',
  CustomResource: 'customresource',
  NetworkPolicy: 'netpol',
  PersistentVolumeClaim: 'pvc',
  PersistentVolume: 'pv',
  StorageClass: 'sc',
  ResourceQuota: 'quota',
  LimitRange: 'limits',
  ServiceAccount: 'sa',
  ValidatingWebhookConfiguration: 'validatingwebhookconfiguration',
  MutatingWebhookConfiguration: 'mutatingwebhookconfiguration',
  ConfigMap: 'cm',
  Secret: 'secret',
  Namespace: 'ns',
};

const KINDS = new Map(
  (Object.keys(SHORT_NAMES) as Kind[]).flatMap((kind) => {
    const singular = kind.toLowerCase();
    const plural = singular.replace(/y$/, 'ie').replace(/ss$/, 'sse') + 's';
    return [singular, plural, SHORT_NAMES[kind]].map((name) => [name, kind] as const);
  }),
);

const BUILT_IN_GROUP = /^(?:v1\.?)?(?:apps|autoscaling|batch|policy|extensions|[a-z]+\.k8s\.io)?$/;

/** The kind that kubectl means by `po`, `pods`, `Pod` or `deployment.apps`. */
export function kindNamed(word: string): Kind | undefined {
  const [name = '', ...group] = word.toLowerCase().split('.');
  return BUILT_IN_GROUP.test(group.join('.')) ? KINDS.get(name) : undefined;
}

export function isClusterScoped(kind: string): boolean {
  return /^(?:Node|PersistentVolume|StorageClass|IngressClass|APIService|Namespace|\w+WebhookConfiguration)$/.test(
    kind,
  );
}
