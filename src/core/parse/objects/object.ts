import type { Collector } from '../../evidence/collector.ts';
import type { AnyResource, Kind, Webhooks } from '../../evidence/kinds.ts';
import { customName } from '../../evidence/operators.ts';
import type { Origin } from '../../evidence/origin.ts';
import type { Condition, Labels, Resource } from '../../evidence/resource.ts';
import { readApiService, readAutoscaler, readDisruptionBudget } from './controllers.ts';
import { readEvent } from './event.ts';
import { readEndpoints, readEndpointSlice, readIngress, readNetworkPolicy, readService } from './networking.ts';
import { readPod } from './pod.ts';
import { readClaim, readPersistentVolume, readStorageClass } from './storage.ts';
import { each, fields, isFields, text, textMap, texts, time, type Fields } from './values.ts';
import { readControllerRevision, readNode, readWorkload } from './workloads.ts';
import { hasWrites, readWrites } from './writes.ts';

type KindReader = (base: Resource, spec: Fields, status: Fields, object: Fields) => AnyResource;

const LONGEST_ANNOTATION = 256;

const readWebhooks: KindReader = (base, _spec, _status, { webhooks }) => ({
  ...base,
  kind: base.kind as Webhooks['kind'],
  hooks: each(webhooks, ({ name, failurePolicy, clientConfig }) => {
    const { service, url } = fields(clientConfig);
    return {
      name: text(name) ?? '',
      failurePolicy: text(failurePolicy),
      service: isFields(service)
        ? { namespace: text(service.namespace) ?? '', name: text(service.name) ?? '' }
        : undefined,
      url: text(url),
    };
  }),
});

const decodedLength = (base64: string): number => Math.floor((base64.replace(/={1,2}$/, '').length * 3) / 4);

const READERS: Record<Kind, KindReader> = {
  Pod: readPod,
  Node: readNode,
  Deployment: readWorkload,
  StatefulSet: readWorkload,
  DaemonSet: readWorkload,
  ReplicaSet: readWorkload,
  Job: readWorkload,
  CronJob: readWorkload,
  ControllerRevision: (base, _spec, _status, object) => readControllerRevision(base, object),
  Service: readService,
  Endpoints: (base, _spec, _status, object) => readEndpoints(base, object),
  EndpointSlice: (base, _spec, _status, object) => readEndpointSlice(base, object),
  Ingress: readIngress,
  IngressClass: (base) => ({ ...base, kind: 'IngressClass' }),
  HorizontalPodAutoscaler: readAutoscaler,
  PodDisruptionBudget: readDisruptionBudget,
  APIService: readApiService,
  CustomResource: (base) => ({ ...base, kind: 'CustomResource', name: customName(base) }),
  NetworkPolicy: readNetworkPolicy,
  PersistentVolumeClaim: readClaim,
  PersistentVolume: readPersistentVolume,
  StorageClass: (base, _spec, _status, object) => readStorageClass(base, object),
  ResourceQuota: (base, spec, status) => ({
    ...base,
    kind: 'ResourceQuota',
    hard: textMap(status.hard ?? spec.hard),
    used: textMap(status.used),
  }),
  LimitRange: (base, spec) => ({
    ...base,
    kind: 'LimitRange',
    limits: each(spec.limits, (item) => ({
      type: text(item.type) ?? '',
      min: textMap(item.min),
      max: textMap(item.max),
      default: textMap(item.default),
      defaultRequest: textMap(item.defaultRequest),
    })),
  }),
  ServiceAccount: (base, _spec, _status, { imagePullSecrets }) => ({
    ...base,
    kind: 'ServiceAccount',
    imagePullSecrets: each(imagePullSecrets, ({ name }) => text(name) ?? ''),
  }),
  ValidatingWebhookConfiguration: readWebhooks,
  MutatingWebhookConfiguration: readWebhooks,
  ConfigMap: (base, _spec, _status, { data, binaryData }) => ({
    ...base,
    kind: 'ConfigMap',
    data: { ...Object.fromEntries(Object.keys(fields(binaryData)).map((key) => [key, ''])), ...textMap(data) },
  }),
  Secret: (base, _spec, _status, { type, data, stringData }) => ({
    ...base,
    kind: 'Secret',
    type: text(type),
    sizes: Object.fromEntries([
      ...Object.entries(textMap(data)).map(([key, value]) => [key, decodedLength(value)] as const),
      ...Object.entries(textMap(stringData)).map(([key, value]) => [key, value.length] as const),
    ]),
  }),
  Namespace: (base, _spec, status) => ({ ...base, kind: 'Namespace', phase: text(status.phase) }),
};

export function isKnownKind(kind: string | undefined): kind is Kind {
  return kind !== undefined && Object.hasOwn(READERS, kind);
}

function shortAnnotations(value: unknown): Labels {
  const all = textMap(value);
  const isShort = ([key, item]: [string, string]): boolean =>
    item.length <= LONGEST_ANNOTATION && !key.endsWith('/last-applied-configuration');
  const entries = Object.entries(all);
  return entries.every(isShort) ? all : Object.fromEntries(entries.filter(isShort));
}

function readCondition({ type, status, reason, message, lastTransitionTime }: Fields): Condition {
  const state = typeof status === 'boolean' ? (status ? 'True' : 'False') : (text(status) ?? '');
  return {
    type: text(type) ?? '',
    status: state,
    reason: text(reason),
    message: text(message),
    since: time(lastTransitionTime),
  };
}

/** A pod passes these on its way to Ready, so once they are true they say nothing more. */
const STEPS_TO_READY = new Set<unknown>([
  'PodReadyToStartContainers',
  'Initialized',
  'ContainersReady',
  'PodScheduled',
]);

function readConditions(value: unknown): Condition[] {
  const all = each(value, (condition) => condition);
  const isReady = all.some(({ type, status }) => type === 'Ready' && status === 'True');
  return each(
    isReady ? all.filter(({ type, status }) => status !== 'True' || !STEPS_TO_READY.has(type)) : all,
    readCondition,
  );
}

function readMetadata(kind: string, metadata: Fields, status: Fields, origin: Origin): Resource {
  const namespace = text(metadata.namespace) || undefined;
  const owners = each(metadata.ownerReferences, (item) => item);
  const owner = owners.find(({ controller }) => controller === true) ?? owners[0];
  return {
    kind,
    name: text(metadata.name) ?? null,
    namespace,
    origin,
    view: 'object',
    uid: text(metadata.uid),
    labels: textMap(metadata.labels),
    annotations: shortAnnotations(metadata.annotations),
    owner: owner ? { kind: text(owner.kind) ?? '', name: text(owner.name) ?? null, namespace } : null,
    ...(owner && !isBuiltIn(owner) && { ownerApi: text(owner.apiVersion) }),
    createdAt: time(metadata.creationTimestamp),
    deletedAt: time(metadata.deletionTimestamp) ?? null,
    finalizers: texts(metadata.finalizers),
    conditions: readConditions(status.conditions),
    ...(metadata.managedFields !== undefined && hasWrites(kind) && { writes: readWrites(metadata.managedFields) }),
  };
}

/** Other API groups reuse the built-in kinds' names, as Knative does `Service`. */
function isBuiltIn({ apiVersion }: Fields): boolean {
  const [group = '', version] = (text(apiVersion) ?? '').split('/');
  return version === undefined || !group.includes('.') || group.endsWith('.k8s.io');
}

/**
 * Adds one Kubernetes object, or a list of them, to `out`. The items of an API list carry no `kind`, so pass it as
 * `impliedKind`. `origin` needs only the file and line. It adds no `Listing`: only the caller knows if a list is whole.
 */
export function readObject(value: unknown, origin: Origin, out: Collector, impliedKind?: string): void {
  const object = fields(value);
  const kind = text(object.kind) ?? impliedKind;
  if (Array.isArray(object.items)) {
    const itemKind = kind?.replace(/List$/, '') || undefined;
    for (const item of object.items) if (!Array.isArray(fields(item).items)) readObject(item, origin, out, itemKind);
    return;
  }
  const metadata = fields(object.metadata);
  const here = { object: `${kind?.toLowerCase()}/${text(metadata.name) ?? '?'}`, ...origin };
  if (!isBuiltIn(object)) {
    // Its conditions are all that can be understood of it.
    const base = readMetadata(kind ?? '', metadata, fields(object.status), here);
    if (kind && base.conditions?.length) out.resources.push(READERS.CustomResource(base, {}, {}, object));
  } else if (kind === 'Event') {
    const event = readEvent(object, here);
    here.object = `event ${event.reason}`;
    out.events.push(event);
  } else if (isKnownKind(kind)) {
    const status = fields(object.status);
    out.resources.push(READERS[kind](readMetadata(kind, metadata, status, here), fields(object.spec), status, object));
  }
}
