import type { Labels, Quantities, Selector } from '../core/evidence/resource.ts';
import { UserError } from '../core/errors.ts';
import type { ApiClient } from '../sources/cluster/api/client.ts';
import { hasStatus } from '../sources/cluster/api/errors.ts';
import { isApiKind, pathOf } from '../sources/cluster/api/paths.ts';
import type { Named } from './changes/change.ts';

export type Api = Pick<ApiClient, 'get' | 'list' | 'post' | 'patch'>;

export interface OwnerReference {
  apiVersion?: string;
  kind: string;
  name: string;
  controller?: boolean;
}

export interface Metadata {
  name: string;
  uid: string;
  resourceVersion?: string;
  generation?: number;
  deletionTimestamp?: string;
  labels?: Labels;
  annotations?: Labels;
  ownerReferences?: OwnerReference[];
}

interface Terminated {
  reason?: string;
  exitCode?: number;
}

export interface LiveContainerStatus {
  name: string;
  restartCount: number;
  state?: { running?: object; waiting?: { reason?: string }; terminated?: Terminated };
  lastState?: { terminated?: Terminated };
}

export interface LivePod {
  metadata: Metadata;
  spec: { nodeName?: string };
  status?: {
    phase?: string;
    conditions?: { type: string; status: string; reason?: string }[];
    containerStatuses?: LiveContainerStatus[];
    initContainerStatuses?: LiveContainerStatus[];
  };
}

export interface LiveContainer extends Record<string, unknown> {
  name: string;
  resources?: { requests?: Quantities; limits?: Quantities };
}

export interface LiveWorkload {
  metadata: Metadata;
  spec: {
    replicas?: number;
    paused?: boolean;
    selector?: Selector;
    strategy?: { type?: string };
    updateStrategy?: { type?: string };
    template: { spec: { containers: LiveContainer[]; initContainers?: LiveContainer[] } };
  };
  status?: {
    observedGeneration?: number;
    replicas?: number;
    updatedReplicas?: number;
    desiredNumberScheduled?: number;
    updatedNumberScheduled?: number;
  };
}

export function objectPath({ kind, name, namespace }: Named): string {
  if (!isApiKind(kind)) throw new UserError(`podcause cannot change a ${kind}.`);
  return pathOf(kind, namespace, name);
}

/** Nothing if the object does not exist. */
export async function getObject<T>(api: Api, ref: Named): Promise<T | undefined> {
  try {
    return await api.get<T>(objectPath(ref));
  } catch (error) {
    if (hasStatus(error, 404)) return undefined;
    throw error;
  }
}

/** As in `deployment shop/web`. */
export const label = ({ kind, name, namespace }: Named): string => `${kind.toLowerCase()} ${namespace}/${name}`;
