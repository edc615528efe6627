import type { Sourced } from './origin.ts';
import type { Labels, Quantities, Requirement, Resource, Selector } from './resource.ts';

export type ProbeKind = 'liveness' | 'readiness' | 'startup';

export interface Probe {
  handler: 'http' | 'tcp' | 'grpc' | 'exec' | 'unknown';
  scheme?: 'http' | 'https';
  host?: string;
  /** A number, or the name of a container port. */
  port?: number | string;
  path?: string;
  command?: string[];
  delay: number;
  timeout: number;
  period: number;
  successThreshold: number;
  failureThreshold: number;
  /**
   * Set if a service mesh aimed the probe at its proxy, which asks the application. The kubelet's messages then name
   * this port and path. The fields above are the application's own, with the handler `unknown` if that is not shown.
   */
  mesh?: { name: string; proxy: string; port?: number | string; path: string };
}

export interface ContainerState {
  phase: 'waiting' | 'running' | 'terminated';
  reason?: string;
  message?: string;
  exitCode?: number;
  signal?: number;
  startedAt?: number;
  finishedAt?: number;
}

export interface ContainerPort {
  port: number;
  protocol: string;
  name?: string;
  hostPort?: number;
}

/** A Secret or ConfigMap that a pod takes a variable, its environment or a volume from. */
export interface ConfigRef {
  kind: 'Secret' | 'ConfigMap';
  name: string;
  key?: string;
  optional?: boolean;
}

export interface EnvVar {
  name: string;
  value?: string;
  from?: ConfigRef;
}

export interface Mount {
  volume: string;
  path: string;
  readOnly: boolean;
  subPath?: string;
}

export interface SecurityContext {
  runAsUser?: number;
  runAsGroup?: number;
  runAsNonRoot?: boolean;
  fsGroup?: number;
  readOnlyRootFilesystem?: boolean;
  privileged?: boolean;
}

/** A container's spec and status together. `origins` also has `env.NAME` for each variable. */
export interface Container extends Sourced {
  name: string;
  /** A sidecar is an init container that keeps running. */
  role: 'app' | 'init' | 'sidecar';
  image?: string;
  imagePullPolicy?: string;
  command?: string[];
  args?: string[];
  ports?: ContainerPort[];
  env?: EnvVar[];
  envFrom?: ConfigRef[];
  mounts?: Mount[];
  /** Those in force, which during a resize are not yet the spec's. */
  requests?: Quantities;
  limits?: Quantities;
  /** Its own, which overrides the pod's. */
  restartPolicy?: string;
  liveness?: Probe | null;
  readiness?: Probe | null;
  startup?: Probe | null;
  securityContext?: SecurityContext;
  /** Without the `containerd://` prefix. */
  id?: string;
  /** What its image's tag stood for when it started. */
  imageId?: string;
  state?: ContainerState;
  lastState?: ContainerState | null;
  ready?: boolean;
  restarts?: number;
}

export interface Volume {
  name: string;
  /** The API's field name: `persistentVolumeClaim`, `configMap`, `secret`, `hostPath`, `emptyDir`, `nfs`... */
  type: string;
  claim?: string;
  path?: string;
  sizeLimit?: string;
  /** More than one for a projected volume. */
  config?: ConfigRef[];
}

export interface Toleration {
  key?: string;
  operator?: string;
  value?: string;
  effect?: string;
}

export interface PodRule {
  type: 'affinity' | 'anti-affinity' | 'spread';
  topologyKey: string;
  selector?: Selector;
  maxSkew?: number;
}

export interface PodSpec {
  /** Init containers first. Empty when the evidence names none. */
  containers: Container[];
  volumes?: Volume[];
  /** What all the containers share, where the pod has `resources` of its own. */
  requests?: Quantities;
  limits?: Quantities;
  /** What its RuntimeClass adds. */
  overhead?: Quantities;
  /** Conditions that must be true before it is ready. */
  readinessGates?: string[];
  schedulingGates?: string[];
  hostNetwork?: boolean;
  restartPolicy?: string;
  gracePeriod?: number;
  serviceAccount?: string;
  imagePullSecrets?: string[];
  dnsPolicy?: string;
  schedulerName?: string;
  nodeSelector?: Labels;
  /** Required terms only. A node must meet every requirement of any one term. */
  nodeAffinity?: Requirement[][];
  /** Required rules only. */
  podRules?: PodRule[];
  tolerations?: Toleration[];
  securityContext?: SecurityContext;
}

export interface Pod extends Resource, PodSpec {
  kind: 'Pod';
  /** Null while unscheduled. */
  node?: string | null;
  /** The node on which the scheduler is making room for it. */
  nominatedNode?: string;
  nodeIp?: string;
  ip?: string | null;
  /** Missing for a manifest that was never applied. */
  phase?: string;
  /** The STATUS column of `kubectl get pods`. */
  status?: string;
  reason?: string;
  message?: string;
  ready?: boolean;
  /** From the READY column of a row, which does not name them. */
  containerCount?: number;
  /** Summed over the containers. */
  restarts?: number;
  lastRestartAgo?: number;
  startedAt?: number;
  qos?: string;
  /** Run from a manifest on the node. */
  static?: boolean;
  /** The user ran `describe` on this very pod, so text that names no pod is probably about it. */
  described?: boolean;
}
