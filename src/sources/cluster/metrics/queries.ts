import type { SeriesName } from '../../../core/evidence/series.ts';
import { FEWEST_PERIODS_PER_SECOND, FEWEST_SEGMENTS_PER_SECOND } from '../../../core/parse/series/standard.ts';
import { HEAVY_THROTTLING } from '../../../core/series/throttling.ts';

/**
 * In a query, `$namespace` is a name, `$quantile` a number, and `$pods`, `$workloads`, `$claims` and `$nodes` are regular
 * expressions. A team's own queries have the same.
 */
export interface Template {
  name: SeriesName;
  query: string;
  quantiles?: string[];
  /** It is asked for the last day too, since it may grow slowly. */
  isLong?: true;
  /** A cluster that has a Prometheus and lacks this series has a gap. */
  from?: string;
}

/** Between the queries for different sources of one series. */
export const OR = '\nor ';

// irate takes the last two samples, so it suits any scrape interval and does not smear one burst over minutes.
const rate = (selector: string): string => `irate(${selector}[3m])`;
const POD = 'namespace="$namespace",pod=~"$pods"';
const CONTAINER = `{${POD},container!=""}`;
const NODE = '{instance=~"$nodes"}';

const perContainer = (query: string, more = ''): string => `max by(namespace,pod,container${more})(${query})`;
const share = (part: string, whole: string, least: number): string =>
  `${rate(part)}/clamp_min(${rate(whole)},${least})`;

/** Where a mesh or a library counts a server's requests. */
interface Requests {
  histogram: string;
  /** In a second. */
  units: number;
  workload: string;
  namespace?: string;
  only?: string;
  count: string;
  /** Which reports count, where both ends make one. Both ends' times are kept: only the caller's include the way there. */
  once?: string;
  succeeded: string;
}

const REQUESTS: Requests[] = [
  {
    histogram: 'istio_request_duration_milliseconds',
    units: 1000,
    workload: 'destination_workload',
    namespace: 'destination_workload_namespace',
    count: 'istio_requests_total',
    once: 'reporter!="source"',
    succeeded: 'response_code!~"5..|0"',
  },
  {
    histogram: 'response_latency_ms',
    units: 1000,
    workload: 'deployment',
    namespace: 'namespace',
    only: 'direction="inbound"',
    count: 'response_total',
    succeeded: 'classification="success"',
  },
  {
    histogram: 'http_server_request_duration_seconds',
    units: 1,
    workload: 'k8s_deployment_name',
    namespace: 'k8s_namespace_name',
    count: 'http_server_request_duration_seconds_count',
    succeeded: 'http_response_status_code!~"5.."',
  },
  {
    histogram: 'http_server_request_duration_seconds',
    units: 1,
    workload: 'pod',
    namespace: 'namespace',
    count: 'http_server_request_duration_seconds_count',
    succeeded: 'http_response_status_code!~"5.."',
  },
  {
    // Unless resource attributes are made labels, OpenTelemetry's job is all that names the service.
    histogram: 'http_server_request_duration_seconds',
    units: 1,
    workload: 'job',
    count: 'http_server_request_duration_seconds_count',
    succeeded: 'http_response_status_code!~"5.."',
  },
];

function summed(
  metric: string,
  { workload, namespace, only }: Requests,
  by: string,
  ...more: (string | undefined)[]
): string {
  const names = workload === 'pod' ? '$pods' : workload === 'job' ? '($namespace/)?($workloads)' : '$workloads';
  const matchers = [namespace && `${namespace}="$namespace"`, `${workload}=~"${names}"`, only, ...more].filter(Boolean);
  return `sum by(${workload}${by})(${rate(`${metric}{${matchers.join()}}`)})`;
}

const counted = (source: Requests, more?: string): string => summed(source.count, source, '', source.once, more);

/** One request asks every source. Those of an answer's labels that name its workload tell which it came from. */
const ofRequests = (queryOf: (source: Requests) => string): string => REQUESTS.map(queryOf).join(OR);

/** For each of podcause's labels, those of an answer that may hold it. The first that is there counts. */
export const LABELS = {
  workload: [
    'workload',
    'source_workload',
    'client',
    'destination_workload',
    'deployment',
    'k8s_deployment_name',
    'job',
  ],
  pod: ['pod'],
  container: ['container'],
  probe_type: ['probe_type'],
  persistentvolumeclaim: ['persistentvolumeclaim'],
  instance: ['node', 'instance'],
  to_workload: ['to_workload', 'destination_workload', 'dst_deployment', 'server'],
  to_namespace: ['to_namespace', 'destination_workload_namespace', 'dst_namespace'],
};

export const NAMESPACE_QUERIES: Template[] = [
  {
    name: 'memory_bytes',
    query: perContainer(`container_memory_working_set_bytes${CONTAINER}`, ',id'),
    from: 'cAdvisor',
  },
  { name: 'memory_rss_bytes', query: perContainer(`container_memory_rss${CONTAINER}`, ',id'), isLong: true },
  { name: 'cpu_cores', query: perContainer(rate(`container_cpu_usage_seconds_total${CONTAINER}`)) },
  {
    name: 'cpu_throttled_ratio',
    query: perContainer(
      share(
        `container_cpu_cfs_throttled_periods_total${CONTAINER}`,
        `container_cpu_cfs_periods_total${CONTAINER}`,
        FEWEST_PERIODS_PER_SECOND,
      ),
    ),
  },
  {
    name: 'probe_seconds',
    query: perContainer(
      ['sum', 'count']
        .map((part) => rate(`prober_probe_duration_seconds_${part}{namespace="$namespace",pod=~"$pods|$workloads"}`))
        .join('/'),
      ',probe_type',
    ),
  },
  {
    name: 'latency_seconds',
    query: ofRequests(
      (source) =>
        `histogram_quantile($quantile,${summed(`${source.histogram}_bucket`, source, ',le')})${source.units > 1 ? `/${source.units}` : ''}`,
    ),
    quantiles: ['0.5', '0.9'],
  },
  { name: 'requests_per_second', query: ofRequests((source) => counted(source)) },
  {
    name: 'success_ratio',
    query: ofRequests((source) => `${counted(source, source.succeeded)}/${counted(source)}`),
  },
  {
    name: 'calls_per_second',
    query: [
      `sum by(source_workload,destination_workload,destination_workload_namespace)(${rate('istio_requests_total{source_workload_namespace="$namespace",source_workload=~"$workloads"}')})`,
      `sum by(deployment,dst_deployment,dst_namespace)(${rate('response_total{namespace="$namespace",deployment=~"$workloads",direction="outbound"}')})`,
      `sum by(client,server)(${rate('traces_service_graph_request_total{client=~"$workloads"}')})`,
    ].join(OR),
  },
  {
    name: 'volume_used_ratio',
    query: `max by(namespace,persistentvolumeclaim)(${['used', 'capacity'].map((part) => `kubelet_volume_stats_${part}_bytes{namespace="$namespace",persistentvolumeclaim=~"$claims"}`).join('/')})`,
    isLong: true,
  },
];

const CONTAINERS = '{container!=""}';
const MEMORY_LIMIT = 'container_spec_memory_limit_bytes>0 or kube_pod_container_resource_limits{resource="memory"}';
const RETRANSMITS = share('node_netstat_Tcp_RetransSegs', 'node_netstat_Tcp_OutSegs', FEWEST_SEGMENTS_PER_SECOND);

function meanTime({ histogram, workload, namespace, only = '' }: Requests, range: string): string {
  const total = (part: string): string =>
    `sum by(${namespace},${workload})(rate(${histogram}_${part}{${only}}[${range}]))`;
  return `(${total('sum')}/${total('count')})`;
}

const worst = (label: string, query: string, least: number): string => `topk(3,max by(${label})(${query})>${least})`;

/** The labels by which the next query names a namespace. */
export const NAMESPACE_LABELS = [...new Set(REQUESTS.flatMap(({ namespace }) => namespace ?? []))];

/** One instant query for a whole cluster: the few namespaces and nodes whose series are worth asking for. */
export const SCREENING = [
  worst(
    'namespace',
    share(
      `container_cpu_cfs_throttled_periods_total${CONTAINERS}`,
      `container_cpu_cfs_periods_total${CONTAINERS}`,
      FEWEST_PERIODS_PER_SECOND,
    ),
    HEAVY_THROTTLING,
  ),
  worst(
    'namespace',
    `${perContainer(`predict_linear(container_memory_rss${CONTAINERS}[1h],5*3600)`)}/${perContainer(MEMORY_LIMIT)}`,
    1,
  ),
  worst(
    'namespace',
    'predict_linear(kubelet_volume_stats_used_bytes[1h],86400)/kubelet_volume_stats_capacity_bytes',
    1,
  ),
  ...REQUESTS.flatMap((source) =>
    source.namespace ? worst(source.namespace, `${meanTime(source, '2m')}/${meanTime(source, '1h')}`, 1.5) : [],
  ),
  worst('instance', RETRANSMITS, 0.015),
  worst('instance', 'scrape_duration_seconds and on(job,instance) node_netstat_Tcp_OutSegs', 0.1),
].join(OR);

export const CLUSTER_QUERIES: Template[] = [
  {
    name: 'node_tcp_retransmit_ratio',
    query: `max by(instance)(${share(`node_netstat_Tcp_RetransSegs${NODE}`, `node_netstat_Tcp_OutSegs${NODE}`, FEWEST_SEGMENTS_PER_SECOND)})`,
    from: 'node-exporter',
  },
  { name: 'node_scrape_seconds', query: `min by(instance)(scrape_duration_seconds${NODE} and up==1)` },
  {
    name: 'node_cpu_ratio',
    query: `1-avg by(instance)(${rate('node_cpu_seconds_total{instance=~"$nodes",mode="idle"}')})`,
  },
  {
    name: 'dns_failure_ratio',
    query: `(sum(${rate('coredns_dns_responses_total{rcode="SERVFAIL"}')}) or vector(0))/sum(${rate('coredns_dns_responses_total')})`,
  },
];
