import { messageOf } from '../../../core/errors.ts';
import { Collector } from '../../../core/evidence/collector.ts';
import type { Evidence } from '../../../core/evidence/evidence.ts';
import { uniqueBy } from '../../../core/evidence/group-by.ts';
import type { Node, Service } from '../../../core/evidence/kinds.ts';
import type { Pod } from '../../../core/evidence/pod.ts';
import { refKey } from '../../../core/evidence/resource.ts';
import type { SeriesWanted } from '../../../core/needs/needs.ts';
import { readObject } from '../../../core/parse/objects/object.ts';
import { readDocument } from '../../../core/parse/read.ts';
import { hostOfInstance } from '../../../core/series/subjects.ts';
import { listOf } from '../../../core/text/phrases.ts';
import type { Recorder } from '../../recorder.ts';
import type { ApiClient } from '../api/client.ts';
import { ApiError, hasStatus } from '../api/errors.ts';
import { pathOf } from '../api/paths.ts';
import { addFailure } from '../failures.ts';
import { addressText, type PrometheusAddress, type ServiceAddress } from './address.ts';
import { candidatesAmong } from './discovery.ts';
import { readWithoutPrometheus } from './kubelet.ts';
import { askPrometheus } from './prometheus.ts';
import { NAMESPACE_LABELS, SCREENING } from './queries.ts';
import {
  queryOf,
  questionsAboutNodes,
  questionsAboutPods,
  savedResults,
  withOthers,
  type OwnQueries,
  type Question,
} from './questions.ts';

export interface MetricsSettings {
  address: PrometheusAddress;
  queries?: OwnQueries;
}

/** How long one diagnosis waits for Prometheus in all, the search for it included. */
const PATIENCE_MS = 1900;
const MOST_CANDIDATES = 4;
const HOW_TO_NAME = 'name one with --prometheus, or pass --prometheus off';

/** Reads the series of one diagnosis. Whatever fails is a gap. */
export class MetricsReader {
  readonly #api: ApiClient;
  readonly #settings: MetricsSettings;
  readonly #out: Collector;
  readonly #recorder: Recorder | undefined;
  readonly #asked = new Set<string>();
  #address: Promise<URL | ServiceAddress | undefined> | undefined;
  #whyNone = 'no Prometheus was found in the cluster';
  #leftMs = PATIENCE_MS;
  /** The wait that is under way. Namespaces that are read at once share it. */
  #wait: { signal: AbortSignal; since: number; users: number } | undefined;

  constructor(api: ApiClient, settings: MetricsSettings, out: Collector, recorder?: Recorder) {
    this.#api = api;
    this.#settings = settings;
    this.#out = out;
    this.#recorder = recorder;
  }

  async read({ pods: all, suspects, isPartial, evidence }: SeriesWanted): Promise<void> {
    const pods = all.filter((pod) => this.#isNew(refKey(pod)));
    if (pods.length === 0 || this.#settings.address === 'off') return;
    const isAnswered = await this.#patiently((signal) =>
      this.#readPrometheus(pods, suspects.length > 0, evidence, signal),
    );
    if (isAnswered && isPartial) this.#out.addGap('the metrics of some workloads', 'there are too many: name one');
    const own = pods.filter((pod) => suspects.includes(pod));
    if (isAnswered || own.length === 0) return;
    const hasMetricsApi = evidence.get('APIService', 'v1beta1.metrics.k8s.io') !== undefined;
    const onFailure = (error: ApiError): void => {
      if (!hasStatus(error, 404)) addFailure(this.#out, 'the present use of CPU and the times of probes', error);
    };
    this.#take("the kubelet's metrics", await readWithoutPrometheus(this.#api, own, hasMetricsApi, onFailure));
  }

  /** Across all namespaces, one query says where to look. Reads the nodes that it names, and resolves to its namespaces. */
  async screen(): Promise<string[]> {
    const services = this.#out.resources.filter((resource) => resource.kind === 'Service');
    if (candidatesAmong(services).length === 0) return [];
    return this.#patiently(async (signal) => {
      const address = await (this.#address ??= this.#choose(services, signal));
      if (!address) return [];
      try {
        const found = await askPrometheus(this.#api, address, 'query', { query: SCREENING, timeout: '5s' }, signal);
        const hosts = found.flatMap(({ metric }) => (metric.instance ? hostOfInstance(metric.instance) : []));
        const nodes = this.#out.resources.filter((resource) => resource.kind === 'Node');
        const named = nodes.filter(({ name, addresses = [] }) =>
          [name, ...addresses].some((id) => id && hosts.includes(id)),
        );
        if (named.length > 0) await this.#askAll(address, this.#aboutNodes(named, nodes), false, signal);
        return [...new Set(found.flatMap(({ metric }) => NAMESPACE_LABELS.flatMap((label) => metric[label] ?? [])))];
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        this.#out.addGap(`metrics from ${addressText(address)}`, whyFailed(error, signal, address));
        return [];
      }
    });
  }

  async #patiently<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const signal = (): AbortSignal =>
      this.#leftMs > 0 ? AbortSignal.timeout(Math.ceil(this.#leftMs)) : AbortSignal.abort();
    const wait = (this.#wait ??= { signal: signal(), since: performance.now(), users: 0 });
    wait.users++;
    try {
      return await work(wait.signal);
    } finally {
      if (--wait.users === 0) {
        this.#leftMs -= performance.now() - wait.since;
        this.#wait = undefined;
      }
    }
  }

  /** Resolves to whether it has the containers' own series. */
  async #readPrometheus(pods: Pod[], isAsked: boolean, evidence: Evidence, signal: AbortSignal): Promise<boolean> {
    const address = await (this.#address ??= this.#find(evidence, signal));
    if (!address) {
      if (isAsked) this.#out.addGap('past metrics', `${this.#whyNone}; ${HOW_TO_NAME}`);
      return false;
    }
    const nodes = pods.flatMap(({ node }) => evidence.get('Node', node ?? undefined) ?? []);
    const questions = [
      ...questionsAboutPods(pods, this.#settings.queries ?? {}, evidence),
      ...this.#aboutNodes(nodes, evidence.list('Node')),
    ];
    // A pod has no series until it has been scraped.
    const isScraped = pods.some(({ ready, createdAt }) => ready && (evidence.ago(createdAt) ?? 0) > 120);
    return this.#askAll(address, questions, isScraped, signal);
  }

  #aboutNodes(nodes: readonly Node[], all: readonly Node[]): Question[] {
    const unasked = withOthers(nodes, all).filter((node) => this.#isNew(refKey(node)));
    return questionsAboutNodes(unasked, this.#settings.queries ?? {});
  }

  /** Resolves to whether the first question has an answer. */
  async #askAll(
    address: URL | ServiceAddress,
    questions: Question[],
    isScraped: boolean,
    signal: AbortSignal,
  ): Promise<boolean> {
    const answers = await Promise.all(questions.map((question) => this.#ask(address, question, signal)));
    const failed = questions.filter((_, at) => answers[at] instanceof ApiError).map(({ template }) => template.name);
    const error = answers.find((answer) => answer instanceof ApiError);
    const where = `from ${addressText(address)}`;
    if (error) {
      const what = failed.length === questions.length ? 'metrics' : `the series ${listOf([...new Set(failed)])}`;
      this.#out.addGap(`${what} ${where}`, whyFailed(error, signal, address));
    }
    const results = answers.map((answer) => (answer instanceof ApiError ? [] : answer));
    questions.forEach(({ template: { from } }, at) => {
      const isLacking = from && isScraped && results[at] === answers[at] && results[at]?.length === 0;
      if (isLacking) this.#out.addGap(`the metrics of ${from} ${where}`, 'it has none for these pods or their nodes');
    });
    this.#take('Prometheus', results.flat());
    return Boolean(results[0]?.length);
  }

  async #ask(address: URL | ServiceAddress, question: Question, signal: AbortSignal): Promise<object[] | ApiError> {
    const { seconds, step } = question.range;
    const end = Math.floor(this.#api.now() / 1000);
    const parameters = {
      query: queryOf(question),
      start: `${end - seconds}`,
      end: `${end}`,
      step: `${step}`,
      timeout: '5s',
    };
    try {
      return savedResults(await askPrometheus(this.#api, address, 'query_range', parameters, signal), question);
    } catch (error) {
      if (error instanceof ApiError) return error;
      throw error;
    }
  }

  async #find(evidence: Evidence, signal: AbortSignal): Promise<URL | ServiceAddress | undefined> {
    const { address } = this.#settings;
    if (typeof address !== 'string') return address;
    const services = evidence.listing('Service', '*') ? evidence.list('Service') : await this.#listServices(signal);
    return this.#choose(uniqueBy([...services, ...evidence.list('Service')], refKey), signal);
  }

  async #choose(services: readonly Service[], signal: AbortSignal): Promise<ServiceAddress | undefined> {
    const candidates = candidatesAmong(services).slice(0, MOST_CANDIDATES);
    if (candidates.length < 2) return candidates[0];
    // A mesh may bring a Prometheus of its own. The one to take is one that has the containers' series.
    const query = { query: 'count(container_memory_working_set_bytes)' };
    const tries = candidates.map((each) => askPrometheus(this.#api, each, 'query', query, signal).catch(() => []));
    for (const [at, tried] of tries.entries()) if ((await tried).length > 0) return candidates[at];
    return candidates[0];
  }

  /** They are not kept as evidence: they are outside the question. */
  async #listServices(signal: AbortSignal): Promise<Service[]> {
    const listed = new Collector();
    try {
      for await (const { items } of this.#api.pages(pathOf('Service'), {}, signal)) {
        for (const item of items) readObject(item, {}, listed, 'Service');
      }
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const why = hasStatus(error, 403) ? 'this user may not list all Services' : whyFailed(error, signal);
      this.#whyNone = `no Prometheus could be looked for, since ${why}`;
    }
    return listed.resources.filter((resource) => resource.kind === 'Service');
  }

  #take(name: string, result: object[]): void {
    if (result.length === 0) return;
    const text = `${JSON.stringify({ status: 'success', data: { resultType: 'matrix', result } })}\n`;
    const document = { name, text, isSeries: true };
    this.#recorder?.document(document);
    const read = new Collector();
    readDocument(document, read);
    // The query is its citation: a line number would be that of a text which nobody sees.
    for (const series of read.series) this.#out.series.push({ ...series, origin: { file: name } });
  }

  #isNew(key: string): boolean {
    return this.#asked.size < this.#asked.add(key).size;
  }
}

function whyFailed(error: ApiError, signal: AbortSignal, address?: URL | ServiceAddress): string {
  if (signal.aborted && error.status === 0) return 'no answer came in the 2 s that a diagnosis waits';
  const isProxied = address !== undefined && !(address instanceof URL);
  return isProxied && hasStatus(error, 403) && error.body
    ? 'this user may not get services/proxy there (403); give its URL with --prometheus'
    : messageOf(error);
}
