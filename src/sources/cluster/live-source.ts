import type { Collector } from '../../core/evidence/collector.ts';
import type { Pod } from '../../core/evidence/pod.ts';
import { refKey, type Ref, type Resource } from '../../core/evidence/resource.ts';
import type { LogWanted, SeriesWanted } from '../../core/needs/needs.ts';
import { readObject } from '../../core/parse/objects/object.ts';
import { readDocument } from '../../core/parse/read.ts';
import type { Document } from '../../core/parse/reader.ts';
import type { Feedback } from '../options.ts';
import type { Recorder } from '../recorder.ts';
import type { ApiClient, ApiObject } from './api/client.ts';
import { ApiError, hasStatus } from './api/errors.ts';
import { createLimiter } from './api/limiter.ts';
import { apiVersionOf, pathOf, pluralOf, type ApiKind } from './api/paths.ts';
import { addFailure } from './failures.ts';
import { SUPPORTING_KINDS, type ListedKind } from './kinds.ts';
import { eventQueries, isOwnEvent, OWN_COMPONENT, type EventQuery } from './live-events.ts';
import type { MetricsReader } from './metrics/metrics-reader.ts';
import { readOwner } from './owners.ts';
import type { ClusterSource } from './source.ts';
import { fetchLog, fetchThrottling } from './texts.ts';

interface RawEvent extends ApiObject {
  involvedObject?: { kind?: string; name?: string; namespace?: string; uid?: string };
  source?: { component?: string };
  reason?: string;
}

interface RawOwner extends ApiObject {
  status?: { conditions?: unknown };
}

const KUBELET_REQUESTS = 6;

/** Reads from the API server. Each page becomes slim records at once, and is then dropped. */
export class LiveSource implements ClusterSource {
  readonly out: Collector;
  /** Without it no series is read. */
  metrics?: MetricsReader;
  readonly #api: ApiClient;
  readonly #feedback: Feedback & { recorder?: Recorder };
  /** Missing for all. */
  readonly #namespace: string | undefined;
  readonly #seen = new Set<string>();
  readonly #silentNodes = new Set<string>();
  readonly #limit = createLimiter(KUBELET_REQUESTS);
  readonly #stop = new AbortController();

  constructor(api: ApiClient, namespace: string | undefined, out: Collector, feedback: Feedback) {
    this.#api = api;
    this.#namespace = namespace;
    this.out = out;
    this.#feedback = feedback;
  }

  /** Cancels the lists under way. */
  stop(): void {
    this.#stop.abort();
  }

  /** Lists a kind. Resolves to the failure, if there was one; what came before it is kept. */
  async list(kind: ListedKind, namespace?: string, fieldSelector?: string): Promise<ApiError | undefined> {
    const isCovered = this.out.listings.some((known) => known.kind === kind && known.namespace === '*');
    if (isCovered || !this.#isNew(`list ${kind} ${namespace} ${fieldSelector}`)) return undefined;
    const plural = pluralOf(kind);
    // Only the server's cache has pods by node. Without it, the server would read every pod of the cluster from etcd.
    const query = fieldSelector ? { fieldSelector, resourceVersion: '0' } : {};
    let count = 0;
    try {
      for await (const { items } of this.#api.pages(pathOf(kind, namespace), query, this.#stop.signal)) {
        for (const item of items) {
          this.#take(kind, item);
          count++;
        }
        if (kind === 'Pod') this.#feedback.progress(`Reading pods: ${count}`);
      }
      if (!fieldSelector) this.out.listings.push({ kind, namespace: namespace ?? '*', origin: { object: plural } });
      return undefined;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (kind === 'EndpointSlice' && hasStatus(error, 403, 404)) return this.list('Endpoints', namespace);
      const isElsewhere = kind === 'Pod' && namespace !== this.#namespace && !namespace;
      const where = isElsewhere
        ? ' of other namespaces'
        : namespace && namespace !== this.#namespace
          ? ` in ${namespace}`
          : '';
      const what = `${plural}${where}${count > 0 ? ` after the first ${count}` : ''}`;
      // An older cluster does not serve every kind.
      if (kind === 'Pod' || !hasStatus(error, 404)) addFailure(this.out, what, error);
      return error;
    }
  }

  async addObject(kind: ApiKind, namespace: string, name: string): Promise<void> {
    if (!this.#isNew(`get ${kind} ${namespace} ${name}`)) return;
    try {
      this.#take(kind, await this.#api.get(pathOf(kind, namespace, name)));
    } catch (error) {
      if (!hasStatus(error, 404)) addFailure(this.out, pluralOf(kind), error);
    }
  }

  async addNamespace(namespace: string): Promise<void> {
    if (await this.list('Pod', namespace)) return;
    await Promise.all(SUPPORTING_KINDS.map((kind) => this.list(kind, namespace)));
  }

  async addPods(node?: string): Promise<void> {
    await this.list('Pod', undefined, node && `spec.nodeName=${node}`);
  }

  addConfigMap(namespace: string, name: string): Promise<void> {
    return this.addObject('ConfigMap', namespace, name);
  }

  async addRevisions(namespace: string): Promise<void> {
    await this.list('ControllerRevision', namespace);
  }

  /** Only those that say how a run went. */
  async addEventsOfGonePods(namespace: string, known: readonly Resource[] = this.out.resources): Promise<void> {
    const present = new Set(known.map(refKey));
    await this.#listEvents(
      { namespace, fieldSelector: 'involvedObject.kind=Pod' },
      (about, { reason = '' }) =>
        !present.has(refKey(about)) && /^(?:Scheduled|Started|Killing|Unhealthy|BackOff|Failed)$/.test(reason),
    );
  }

  /** Only its conditions are taken: the rest is of no known shape, and may hold passwords. */
  async addOwner({ kind, name, namespace = '' }: Ref, apiVersion: string): Promise<void> {
    if (!name || !this.#isNew(`owner ${kind} ${namespace} ${name}`)) return;
    try {
      const owner = await readOwner<RawOwner>(this.#api, { kind, name, apiVersion }, namespace);
      if (!owner?.status?.conditions) return;
      const object = {
        apiVersion,
        kind,
        metadata: { name, namespace },
        status: { conditions: owner.status.conditions },
      };
      this.#feedback.recorder?.object(object);
      readObject(object, {}, this.out);
    } catch (error) {
      addFailure(this.out, `the conditions of the ${kind} that owns a failing pod`, error);
    }
  }

  async addEvents(suspects: readonly Resource[]): Promise<void> {
    const others = this.out.resources.filter(({ kind }) => kind !== 'Pod');
    const wanted = new Map([...others, ...suspects].map((object) => [refKey(object), object]));
    const isWanted = (about: Ref, { involvedObject }: RawEvent): boolean => {
      const object = wanted.get(refKey(about));
      return object !== undefined && isOwnEvent(involvedObject?.uid, object);
    };
    const queries: EventQuery[] = [
      ...eventQueries(suspects, this.#namespace === undefined),
      { namespace: this.#namespace, fieldSelector: 'type=Warning,involvedObject.kind!=Pod' },
    ];
    // Events about what has no namespace are filed in this one.
    if (others.some(({ kind }) => kind === 'Node'))
      queries.push({ namespace: 'default', fieldSelector: 'involvedObject.kind=Node' });
    await Promise.all(queries.map((query) => this.#listEvents(query, isWanted)));
  }

  addLog(wanted: LogWanted): Promise<void> {
    const { pod, container, run } = wanted;
    if (!this.#isNew(`log ${refKey(pod)} ${container} ${run}`)) return Promise.resolve();
    return this.#askKubelet(pod.node ?? '', 'container logs', () => fetchLog(this.#api, wanted));
  }

  addThrottling(node: string, pods: readonly Pod[]): Promise<void> {
    return this.#askKubelet(node, 'CPU throttling counters', () => fetchThrottling(this.#api, node, pods));
  }

  async addSeries(wanted: SeriesWanted): Promise<void> {
    await this.metrics?.read(wanted);
  }

  async #listEvents(
    { namespace, fieldSelector }: EventQuery,
    isWanted: (about: Ref, event: RawEvent) => boolean,
  ): Promise<void> {
    try {
      for await (const { items } of this.#api.pages<RawEvent>(pathOf('Event', namespace), { fieldSelector })) {
        for (const event of items) {
          const { kind = '', name = null, namespace: home } = event.involvedObject ?? {};
          const about = { kind, name, namespace: kind === 'Node' ? undefined : home };
          if (isWanted(about, event) && event.source?.component !== OWN_COMPONENT) this.#take('Event', event);
        }
      }
    } catch (error) {
      addFailure(
        this.out,
        namespace && this.#namespace && namespace !== this.#namespace ? `events in ${namespace}` : 'events',
        error,
      );
    }
  }

  /** A kubelet that let one request time out is not asked again. */
  #askKubelet(node: string, what: string, fetch: () => Promise<Document | undefined>): Promise<void> {
    return this.#limit(async () => {
      if (this.#silentNodes.has(node)) return;
      try {
        const document = await fetch();
        if (!document) return;
        this.#feedback.recorder?.document(document);
        readDocument(document, this.out);
      } catch (error) {
        if (error instanceof ApiError && error.code === 'ETIMEDOUT') this.#silentNodes.add(node);
        addFailure(this.out, hasStatus(error, 403) ? what : `${what} on ${node}`, withoutUrl(error));
      }
    });
  }

  #take(kind: ApiKind, item: ApiObject): void {
    const { namespace, name } = (item as Partial<ApiObject> | null)?.metadata ?? {};
    if (!name || !this.#isNew(`${kind}/${namespace}/${name}`)) return;
    this.#feedback.recorder?.object({ apiVersion: apiVersionOf(kind), kind, ...item });
    readObject(item, {}, this.out, kind);
  }

  #isNew(key: string): boolean {
    return this.#seen.size < this.#seen.add(key).size;
  }
}

/** The API server quotes the kubelet's URL, which would make each pod's failure a gap of its own. */
function withoutUrl(error: unknown): unknown {
  if (error instanceof ApiError) error.message = error.message.replace(/^Get "?https?:\S{1,2000}:\s/, '');
  return error;
}
