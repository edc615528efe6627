// What can be measured with no Prometheus: the present use, and the kubelet's counters.
import { setTimeout as sleep } from 'node:timers/promises';
import { groupBy } from '../../../core/evidence/group-by.ts';
import type { Pod } from '../../../core/evidence/pod.ts';
import { parseQuantity } from '../../../core/evidence/quantity.ts';
import { SERIES_PREFIX, type SeriesName } from '../../../core/evidence/series.ts';
import { FEWEST_PERIODS_PER_SECOND } from '../../../core/parse/series/standard.ts';
import { AT_LIMIT } from '../../../core/series/throttling.ts';
import type { ApiClient } from '../api/client.ts';
import { ApiError } from '../api/errors.ts';
import { pathOf } from '../api/paths.ts';

interface Reading {
  name: SeriesName;
  pod: string;
  container: string;
  probe?: string;
  value: number;
  /** The path that gave it. */
  path: string;
}

interface PodMetrics {
  items?: {
    metadata?: { name?: string };
    containers?: { name: string; usage?: { cpu?: string; memory?: string } }[];
  }[];
}

interface Summary {
  pods?: {
    podRef?: { name?: string; namespace?: string };
    containers?: { name: string; cpu?: { usageNanoCores?: number }; memory?: { workingSetBytes?: number } }[];
  }[];
}

const MOST_NODES = 4;
const TIMEOUT_MS = 2000;
/** The kubelet renews a container's counters every 10 to 20 seconds. */
const RENEWAL = { pauseMs: 4000, tries: 6 };

const usage = (path: string, pod = '', container: string, cores = NaN, bytes = NaN): Reading[] => [
  { name: 'cpu_cores', pod, container, value: cores, path },
  { name: 'memory_bytes', pod, container, value: bytes, path },
];

const call = (path: string): { path: string; once: true; timeoutMs: number } => ({
  path,
  once: true,
  timeoutMs: TIMEOUT_MS,
});

async function fromMetricsApi(api: ApiClient, namespace: string): Promise<Reading[]> {
  const path = `/apis/metrics.k8s.io/v1beta1/namespaces/${encodeURIComponent(namespace)}/pods`;
  const { items = [] } = await api.json<PodMetrics>(call(path));
  return items.flatMap(({ metadata, containers = [] }) =>
    containers.flatMap(({ name, usage: used }) =>
      usage(path, metadata?.name, name, parseQuantity(used?.cpu), parseQuantity(used?.memory)),
    ),
  );
}

async function fromSummary(api: ApiClient, node: string, namespace: string): Promise<Reading[]> {
  const path = pathOf('Node', undefined, node, 'proxy/stats/summary');
  const { pods = [] } = await api.json<Summary>({ ...call(path), query: { only_cpu_and_memory: true } });
  return pods
    .filter(({ podRef }) => podRef?.namespace === namespace)
    .flatMap(({ podRef, containers = [] }) =>
      containers.flatMap(({ name, cpu, memory }) =>
        usage(path, podRef?.name, name, (cpu?.usageNanoCores ?? NaN) / 1e9, memory?.workingSetBytes),
      ),
    );
}

/** The value and the time of the newest sample of a counter that has all these labels. */
function sampleIn(text: string, metric: string, labels: Record<string, string | null | undefined>): number[] {
  const pairs = Object.entries(labels).map(([key, value]) => `${key}="${value}"`);
  const samples = text
    .split('\n')
    .filter((line) => line.startsWith(`${metric}{`) && pairs.every((pair) => line.includes(pair)))
    .map((line) =>
      line
        .slice(line.lastIndexOf('} ') + 2)
        .split(' ')
        .map(Number),
    );
  return samples.sort((a, b) => (b[1] ?? 0) - (a[1] ?? 0))[0] ?? [];
}

async function probeTimes(api: ApiClient, node: string, pods: Pod[]): Promise<Reading[]> {
  const path = pathOf('Node', undefined, node, 'proxy/metrics/probes');
  const text = await api.text(call(path));
  return pods.flatMap(({ name: pod, namespace, containers }) =>
    containers.flatMap(({ name: container }) =>
      ['Liveness', 'Readiness', 'Startup'].map((probe): Reading => {
        const [sum = NaN, count = NaN] = ['sum', 'count'].map(
          (part) =>
            sampleIn(text, `prober_probe_duration_seconds_${part}`, {
              namespace,
              pod,
              container,
              probe_type: probe,
            })[0],
        );
        return { name: 'probe_seconds', pod: pod ?? '', container, probe, value: sum / count, path };
      }),
    ),
  );
}

/** The share of periods in which these containers were throttled between two readings of their counters. */
async function throttling(api: ApiClient, node: string, namespace: string, busy: Reading[]): Promise<Reading[]> {
  const path = pathOf('Node', undefined, node, 'proxy/metrics/cadvisor');
  const read = async (): Promise<{ throttled: number; periods: number; time: number }[]> => {
    const text = await api.text(call(path));
    return busy.map(({ pod, container }) => {
      const labels = { namespace, pod, container };
      const [periods = NaN, time = NaN] = sampleIn(text, 'container_cpu_cfs_periods_total', labels);
      return {
        throttled: sampleIn(text, 'container_cpu_cfs_throttled_periods_total', labels)[0] ?? NaN,
        periods,
        time,
      };
    });
  };
  const first = await read();
  let second = first;
  for (let tries = 0; tries < RENEWAL.tries && second.some(({ time }, at) => time === first[at]?.time); tries++) {
    await sleep(RENEWAL.pauseMs);
    second = await read();
  }
  return busy.map((reading, at) => {
    const rise = (field: 'throttled' | 'periods' | 'time'): number =>
      (second[at]?.[field] ?? NaN) - (first[at]?.[field] ?? NaN);
    const periods = Math.max(rise('periods'), (FEWEST_PERIODS_PER_SECOND * rise('time')) / 1000);
    return { ...reading, name: 'cpu_throttled_ratio', value: rise('throttled') / periods, path };
  });
}

function isAtLimit({ name, pod, container, value }: Reading, pods: Pod[]): boolean {
  const own = pods.find((each) => each.name === pod && each.ready)?.containers.find((each) => each.name === container);
  return name === 'cpu_cores' && value >= AT_LIMIT * (parseQuantity(own?.limits?.cpu) ?? Infinity);
}

/** The present state of some pods of one namespace, as saved series of one point each. */
export async function readWithoutPrometheus(
  api: ApiClient,
  pods: readonly Pod[],
  hasMetricsApi: boolean,
  onFailure: (error: ApiError) => void,
): Promise<object[]> {
  const namespace = pods[0]?.namespace ?? '';
  const orNothing = (asked: Promise<Reading[]>): Promise<Reading[]> =>
    asked.catch((error: unknown) => {
      if (!(error instanceof ApiError)) throw error;
      onFailure(error);
      return [];
    });
  const isLimited = ({ ready, containers }: Pod): boolean =>
    ready === true && containers.some(({ limits }) => limits?.cpu);
  const isProbed = ({ ready, restarts, containers }: Pod): boolean =>
    (!ready || Boolean(restarts)) && containers.some(({ liveness, readiness }) => liveness ?? readiness);
  const served = hasMetricsApi && pods.some(isLimited) ? await orNothing(fromMetricsApi(api, namespace)) : [];
  const nodes = [...groupBy(pods, ({ node }) => node ?? '')].filter(([node]) => node).slice(0, MOST_NODES);
  const readings = await Promise.all(
    nodes.map(async ([node, own]) => {
      const [summary, probes] = await Promise.all([
        served.length === 0 && own.some(isLimited) ? orNothing(fromSummary(api, node, namespace)) : served,
        own.some(isProbed) ? orNothing(probeTimes(api, node, own)) : [],
      ]);
      const used = summary.filter(({ pod }) => own.some(({ name }) => name === pod));
      // The second reading takes seconds, so it is made only where the use suggests throttling.
      const busy = used.filter((reading) => isAtLimit(reading, own));
      return [...used, ...probes, ...(busy.length > 0 ? await orNothing(throttling(api, node, namespace, busy)) : [])];
    }),
  );
  const now = Math.floor(api.now() / 1000);
  return readings
    .flat()
    .filter(({ value }) => value >= 0 && value < Infinity)
    .map(({ name, pod, container, probe, value, path }) => ({
      metric: { __name__: `${SERIES_PREFIX}${name}`, namespace, pod, container, probe_type: probe },
      query: `kubectl get --raw ${path}`,
      values: [[now, String(value)]],
    }));
}
