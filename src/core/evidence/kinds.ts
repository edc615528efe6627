import type { Pod, PodSpec } from './pod.ts';
import type { Labels, Quantities, Ref, Requirement, Resource, Selector } from './resource.ts';

export interface Taint {
  key: string;
  value?: string;
  effect: string;
}

export interface Node extends Resource {
  kind: 'Node';
  ready?: boolean;
  unschedulable?: boolean;
  taints?: Taint[];
  /** The internal address first. */
  addresses?: string[];
  capacity?: Quantities;
  allocatable?: Quantities;
  /** What its pods request, as `describe node` sums it. */
  requested?: Quantities;
  podCidrs?: string[];
  bootId?: string;
  /** When its kubelet last reported. */
  heartbeatAt?: number;
  architecture?: string;
  kubeletVersion?: string;
  kernelVersion?: string;
  runtimeVersion?: string;
}

export const WORKLOAD_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'Job', 'CronJob'] as const;
export type WorkloadKind = (typeof WORKLOAD_KINDS)[number];

export interface Workload extends Resource {
  kind: WorkloadKind;
  desired?: number;
  /** Pods that exist. */
  current?: number;
  ready?: number;
  updated?: number;
  succeeded?: number;
  failed?: number;
  /** How many more pods of a Job may fail or be deleted before it fails for good. */
  retriesLeft?: number;
  suspended?: boolean;
  revision?: number;
  /** The `controller-revision-hash` of the pods that a StatefulSet's template makes now. */
  updateRevision?: string;
  /** That of its pods before the update began. */
  currentRevision?: string;
  /** The lowest ordinal that a StatefulSet updates by itself: endless under `OnDelete`. */
  partition?: number;
  /** A DaemonSet's, which its row shows without the template. */
  nodeSelector?: Labels;
  selector?: Selector;
  template?: Template;
}

export type Template = PodSpec & { labels?: Labels; annotations?: Labels };

/** One template that a StatefulSet or a DaemonSet has had. */
export interface ControllerRevision extends Resource {
  kind: 'ControllerRevision';
  revision?: number;
  savedTemplate?: Template;
}

export interface ServicePort {
  name?: string;
  port: number;
  targetPort?: number | string;
  nodePort?: number;
  protocol: string;
}

export interface Service extends Resource {
  kind: 'Service';
  type?: string;
  /** `None` when headless. */
  clusterIp?: string;
  externalName?: string;
  /** `internalTrafficPolicy: Local`: a node sends only to the pods on itself. */
  isNodeLocal?: boolean;
  selector?: Labels | null;
  ports?: ServicePort[];
  /** Addresses without ports, as `describe service` shows them. */
  endpoints?: string[];
}

export interface Endpoints extends Resource {
  kind: 'Endpoints' | 'EndpointSlice';
  service?: string;
  ready?: string[];
  notReady?: string[];
  ports?: number[];
}

export interface Ingress extends Resource {
  kind: 'Ingress';
  ingressClass?: string | null;
  /** A controller has taken it up, and published where it is served. */
  hasAddress?: boolean;
  backends?: { host?: string; path?: string; service: string; port?: number | string; error?: string }[];
}

export interface IngressClass extends Resource {
  kind: 'IngressClass';
}

export interface Autoscaler extends Resource {
  kind: 'HorizontalPodAutoscaler';
  target?: Pick<Ref, 'kind' | 'name'>;
  /** Its row shows no value for any metric, though its target has replicas. */
  lacksMetrics?: boolean;
}

export interface DisruptionBudget extends Resource {
  kind: 'PodDisruptionBudget';
  selector?: Selector;
  /** A number or a percentage. */
  minAvailable?: string;
  maxUnavailable?: string;
  /** Evictions that it allows now. */
  allowed?: number;
  /** Pods that it covers, and those of them that are ready. */
  expected?: number;
  healthy?: number;
}

export interface ApiService extends Resource {
  kind: 'APIService';
  /** Missing if the API server serves it itself. */
  service?: { namespace: string; name: string };
}

/** An operator's resource. Its `name` is `KIND/NAME`, since the kinds are not known beforehand. */
export interface CustomResource extends Resource {
  kind: 'CustomResource';
}

export interface PolicyRule {
  /** Empty means every peer. */
  peers: { pods?: Selector; namespaces?: Selector; cidr?: string; except?: string[] }[];
  /** Empty means every port. */
  ports: { port?: number | string; endPort?: number; protocol: string }[];
}

export interface NetworkPolicy extends Resource {
  kind: 'NetworkPolicy';
  selector?: Selector;
  /** Null when the policy does not restrict this direction; empty when it denies all. */
  ingress?: PolicyRule[] | null;
  egress?: PolicyRule[] | null;
}

interface Storage extends Resource {
  phase?: string;
  /** Empty when explicitly none. */
  storageClass?: string | null;
  /** Spelled out, as in `ReadWriteOnce`. */
  accessModes?: string[];
  capacity?: string;
  volumeMode?: string;
}

export interface Claim extends Storage {
  kind: 'PersistentVolumeClaim';
  request?: string;
  selector?: Selector | null;
  volume?: string | null;
  usedBy?: string[];
}

export interface PersistentVolume extends Storage {
  kind: 'PersistentVolume';
  claim?: { namespace?: string; name: string } | null;
  nodeAffinity?: Requirement[][];
}

export interface StorageClass extends Resource {
  kind: 'StorageClass';
  provisioner?: string;
  bindingMode?: string;
  isDefault?: boolean;
}

export interface ResourceQuota extends Resource {
  kind: 'ResourceQuota';
  hard?: Quantities;
  used?: Quantities;
}

export interface LimitRange extends Resource {
  kind: 'LimitRange';
  limits?: { type: string; min?: Quantities; max?: Quantities; default?: Quantities; defaultRequest?: Quantities }[];
}

export interface ServiceAccount extends Resource {
  kind: 'ServiceAccount';
  imagePullSecrets?: string[];
}

export interface Webhooks extends Resource {
  kind: 'ValidatingWebhookConfiguration' | 'MutatingWebhookConfiguration';
  hooks?: { name: string; failurePolicy?: string; service?: { namespace: string; name: string }; url?: string }[];
}

export interface ConfigMap extends Resource {
  kind: 'ConfigMap';
  data?: Record<string, string>;
}

/** Only ever read from what the user pasted. Values are never kept. */
export interface Secret extends Resource {
  kind: 'Secret';
  type?: string;
  /** Each key's length in bytes. */
  sizes?: Record<string, number>;
}

export interface Namespace extends Resource {
  kind: 'Namespace';
  phase?: string;
}

export interface Kinds extends Record<WorkloadKind, Workload> {
  Pod: Pod;
  ControllerRevision: ControllerRevision;
  Node: Node;
  Service: Service;
  Endpoints: Endpoints;
  EndpointSlice: Endpoints;
  Ingress: Ingress;
  IngressClass: IngressClass;
  HorizontalPodAutoscaler: Autoscaler;
  PodDisruptionBudget: DisruptionBudget;
  APIService: ApiService;
  CustomResource: CustomResource;
  NetworkPolicy: NetworkPolicy;
  PersistentVolumeClaim: Claim;
  PersistentVolume: PersistentVolume;
  StorageClass: StorageClass;
  ResourceQuota: ResourceQuota;
  LimitRange: LimitRange;
  ServiceAccount: ServiceAccount;
  ValidatingWebhookConfiguration: Webhooks;
  MutatingWebhookConfiguration: Webhooks;
  ConfigMap: ConfigMap;
  Secret: Secret;
  Namespace: Namespace;
}

export type Kind = keyof Kinds;
export type AnyResource = Kinds[Kind];
