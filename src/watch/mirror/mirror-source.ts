import { Collector } from '../../core/evidence/collector.ts';
import type { AnyResource } from '../../core/evidence/kinds.ts';
import type { Pod } from '../../core/evidence/pod.ts';
import { refKey, sameRef, type Ref, type Resource } from '../../core/evidence/resource.ts';
import type { LogWanted, SeriesWanted } from '../../core/needs/needs.ts';
import type { ApiClient } from '../../sources/cluster/api/client.ts';
import { isOwnEvent } from '../../sources/cluster/live-events.ts';
import { LiveSource } from '../../sources/cluster/live-source.ts';
import { MetricsReader, type MetricsSettings } from '../../sources/cluster/metrics/metrics-reader.ts';
import type { ClusterSource } from '../../sources/cluster/source.ts';
import { SILENT } from '../../sources/options.ts';
import type { Feeds } from './feeds.ts';
import type { FetchCache } from './fetch-cache.ts';
import type { Mirror } from './mirror.ts';

export interface ClusterAccess {
  api: ApiClient;
  mirror: Mirror;
  feeds: Feeds;
  cache: FetchCache;
}

/** A series that ends long before the others says nothing of now, and its finding would resolve. */
const SERIES_FRESH_S = 30;

/** Adds the texts and facts of one collector to another. */
export function addReadings({ logs, facts, journals, series, gaps }: Collector, out: Collector): void {
  for (const log of logs) out.logs.push(log);
  for (const fact of facts) out.facts.push(fact);
  for (const journal of journals) out.journals.push(journal);
  for (const each of series) out.series.push(each);
  for (const { what, why } of gaps) out.addGap(what, why);
}

/** The evidence for one diagnosis: objects and events from the mirror, the rest through the cache. */
export class MirrorSource implements ClusterSource {
  readonly out = new Collector();
  readonly #access: ClusterAccess;
  readonly #deadline: Promise<void>;
  readonly #added = new Set<string>();
  readonly #metrics: MetricsSettings;

  constructor(access: ClusterAccess, deadline: Promise<void>, metrics: MetricsSettings = { address: 'off' }) {
    this.#metrics = metrics;
    this.#access = access;
    this.#deadline = deadline;
  }

  addNamespace(namespace: string): Promise<void> {
    if (this.#isNew(`namespace ${namespace}`)) {
      for (const resource of this.#access.mirror.resourcesIn(namespace)) this.#add(resource);
      this.#access.feeds.addListings(namespace, this.out);
    }
    return Promise.resolve();
  }

  addPods(node?: string): Promise<void> {
    const { mirror, feeds } = this.#access;
    for (const pod of mirror.list('Pod')) if (node === undefined || pod.node === node) this.#add(pod);
    if (node === undefined) {
      const whole = new Collector();
      feeds.addListings('*', whole);
      this.out.listings.push(...whole.listings.filter(({ kind }) => kind === 'Pod'));
    }
    return Promise.resolve();
  }

  addEvents(suspects: readonly Resource[]): Promise<void> {
    const inFull = new Set(suspects);
    for (const object of this.out.resources) {
      if (object.kind === 'Pod' && !inFull.has(object)) continue;
      const wantsAll = inFull.has(object) || object.kind === 'Node';
      for (const event of this.#access.mirror.eventsAbout(object)) {
        if ((wantsAll || event.type === 'Warning') && isOwnEvent(event.aboutUid, object)) this.out.events.push(event);
      }
    }
    return Promise.resolve();
  }

  async addConfigMap(namespace: string, name: string): Promise<void> {
    const ref = { kind: 'ConfigMap', name, namespace };
    const writes = this.#access.mirror.configEdits.writesOf(ref);
    const key = `configmap ${namespace} ${name} ${writes?.at(-1)?.at}`;
    await this.#fetch(key, (live) => live.addConfigMap(namespace, name));
    const map = writes && this.out.resources.findLast((resource) => sameRef(resource, ref));
    if (map) map.writes = writes;
  }

  addRevisions(namespace: string): Promise<void> {
    return this.#fetch(`revisions ${this.#rollouts(namespace)}`, (live) => live.addRevisions(namespace));
  }

  /** The mirror forgets the events of what is gone. */
  addEventsOfGonePods(namespace: string): Promise<void> {
    const pods = this.out.resources.filter((resource) => resource.kind === 'Pod' && resource.namespace === namespace);
    return this.#fetch(`gone pods ${this.#rollouts(namespace)}`, (live) => live.addEventsOfGonePods(namespace, pods));
  }

  /** Differs once a workload in the namespace has been written. */
  #rollouts(namespace: string): string {
    const own = this.out.resources.filter((resource) => resource.namespace === namespace && 'template' in resource);
    return `${namespace} ${own.reduce((last, { writes }) => Math.max(last, writes?.at(-1)?.at ?? 0), 0)}`;
  }

  addOwner(owner: Ref, apiVersion: string): Promise<void> {
    return this.#fetch(`owner ${refKey(owner)}`, (live) => live.addOwner(owner, apiVersion));
  }

  addLog(wanted: LogWanted): Promise<void> {
    const { pod, container, run } = wanted;
    const { restarts, state } = pod.containers.find(({ name }) => name === container) ?? {};
    return this.#fetch(`log ${pod.uid} ${container} ${run} ${restarts} ${state?.phase}`, (live) => live.addLog(wanted));
  }

  addThrottling(node: string, pods: readonly Pod[]): Promise<void> {
    const runs = pods.map(({ uid, restarts }) => `${uid} ${restarts}`).join(' ');
    return this.#fetch(`throttling ${runs}`, (live) => live.addThrottling(node, pods));
  }

  async addSeries(wanted: SeriesWanted): Promise<void> {
    const pods = wanted.pods.filter(({ uid }) => this.#metrics.address !== 'off' && this.#isNew(`series of ${uid}`));
    if (pods.length === 0) return;
    const runs = pods.map(({ uid, restarts }) => `${uid} ${restarts}`).join(' ');
    await this.#fetch(
      `series ${runs}`,
      ({ out }) => new MetricsReader(this.#access.api, this.#metrics, out).read({ ...wanted, pods }),
      SERIES_FRESH_S,
    );
  }

  async #fetch(key: string, ask: (live: LiveSource) => Promise<void>, freshFor?: number): Promise<void> {
    if (!this.#isNew(key)) return;
    const { api, cache } = this.#access;
    const found = await cache.get(
      key,
      (out) => ask(new LiveSource(api, undefined, out, SILENT)),
      this.#deadline,
      freshFor,
    );
    if (!found) return;
    for (const resource of found.resources) this.#add(resource);
    for (const event of found.events) this.out.events.push(event);
    addReadings(found, this.out);
  }

  #add(resource: AnyResource): void {
    if (this.#isNew(`${resource.kind}/${resource.namespace}/${resource.name}`)) this.out.resources.push(resource);
  }

  #isNew(key: string): boolean {
    return this.#added.size < this.#added.add(key).size;
  }
}
