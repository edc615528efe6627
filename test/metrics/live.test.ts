import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { renderHtml } from '../../src/core/render/html/document.tsx';
import { renderJson } from '../../src/core/render/json.ts';
import { renderText } from '../../src/core/render/text.ts';
import { Collector } from '../../src/core/evidence/collector.ts';
import { readPaths } from '../../src/sources/files/read-paths.ts';
import { collect } from '../../src/sources/collect.ts';
import { candidatesAmong } from '../../src/sources/cluster/metrics/discovery.ts';
import { investigate } from '../../src/sources/investigate.ts';
import { SILENT } from '../../src/sources/options.ts';
import { healthyPod } from '../cluster/support/api-objects.ts';
import { refuse, reply, startApi, type MockApi } from '../cluster/support/mock-api.ts';
import { matrix, series, steady, step } from '../support/series.ts';

const container = { resources: { limits: { cpu: '200m' } }, readinessProbe: { tcpSocket: { port: 80 } } };
const LABELS = { namespace: 'shop', pod: 'ledger-0', container: 'main' };
const PROXY = '/api/v1/namespaces/watch/services/prometheus-k8s:9090/proxy';

/** What a Prometheus knows of one throttled container. */
function answerTo(query: string) {
  const of = (labels, course) =>
    matrix({ ...series('', {}, course, { seconds: 600, end: Date.now() }), metric: labels });
  if (query.includes('cfs_throttled')) return of(LABELS, step(0.01, 0.9));
  if (query.includes('working_set')) return of(LABELS, steady(5e7));
  return query.includes('RetransSegs') ? of({ instance: 'n1:9100' }, steady(0)) : matrix();
}

async function cluster({ hasPrometheus = true } = {}) {
  const api = await startApi();
  api.put(healthyPod('ledger-0', { app: 'ledger', container }));
  const spec = { ports: [{ name: 'web', port: 9090 }] };
  if (hasPrometheus) api.put({ kind: 'Service', metadata: { name: 'prometheus-k8s', namespace: 'watch' }, spec });
  api.fault = ({ path, query }, response) => path.startsWith(PROXY) && reply(response, 200, answerTo(query.query));
  return api;
}

const diagnose = async ({ kubeconfig }: MockApi, options = {}, targets: string[] = []) =>
  (await investigate(targets, { kubeconfig, config: false, ...options }, SILENT)).report;
const proxied = ({ requests }: MockApi) => requests.filter(({ path }) => path.includes('/proxy/'));

test('finds Prometheus, and shows each claim with its query and its picture', async () => {
  const report = await diagnose(await cluster());
  expect(report.findings).toMatchObject([{ cause: 'cpu-starved', confidence: 'confirmed' }]);
  expect(report.gaps).toEqual([]);
  const [claim] = JSON.parse(renderJson(report)).findings[0].evidence;
  expect(claim).toEqual({
    text: expect.stringMatching(/throttled rose from \S+% to \d\d%, 5 minutes ago/),
    source: 'Prometheus',
    query: expect.stringContaining('throttled_periods_total{namespace="shop",pod=~"ledger-0"'),
  });
  expect(renderText(report, { width: 100, colour: false })).toMatch(
    / ▁{19,21}█{19,21} {2}0 to 9\d%, over 10 minutes\n/,
  );
  expect(renderHtml(report)).toMatch(/<svg[^>]+role="img".*class="onset".*class="values"/);
});

test('across all namespaces, measures those that one query names', async () => {
  const api = await cluster();
  expect((await diagnose(api, { allNamespaces: true })).findings).toMatchObject([{ cause: 'cpu-starved' }]);
  const calm = await cluster();
  calm.fault = ({ path }, response) => path.startsWith(PROXY) && reply(response, 200, matrix());
  expect(await diagnose(calm, { allNamespaces: true })).toMatchObject({ findings: [], gaps: [] });
  expect(proxied(calm)).toHaveLength(1);
});

test('asks nothing more of a healthy cluster that has no Prometheus', async () => {
  const [api, other] = [await cluster({ hasPrometheus: false }), await cluster({ hasPrometheus: false })];
  expect((await diagnose(api, { allNamespaces: true })).gaps).toEqual([]);
  await diagnose(other, { allNamespaces: true, prometheus: 'off' });
  expect(api.requests).toHaveLength(other.requests.length);
});

test('measures a namespace of many workloads in as many requests, and says what it left out', async () => {
  const [small, large] = [await cluster(), await cluster()];
  for (let index = 0; index < 70; index++) large.put(healthyPod(`worker${index}-0`, { app: `worker${index}` }));
  await diagnose(small);
  const { findings, gaps } = await diagnose(large);
  expect(findings).toMatchObject([{ cause: 'cpu-starved' }]);
  expect(gaps).toEqual([{ what: 'the metrics of some workloads', why: expect.any(String) }]);
  expect(proxied(large)).toHaveLength(proxied(small).length);
});

test('with off, asks for no metrics', async () => {
  const api = await cluster();
  expect(await diagnose(api, { prometheus: 'off' }, ['pod/ledger-0'])).toMatchObject({ findings: [], gaps: [] });
  expect(proxied(api)).toEqual([]);
});

test("a URL gets its own login and none of the cluster's", async () => {
  const seen: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    seen.push(request);
    reply(response, 200, answerTo(new URL(request.url!, 'http://x').searchParams.get('query')!));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const api = await cluster();
  const loginsWith = async (prometheus: string) => {
    expect((await diagnose(api, { prometheus })).findings).toHaveLength(1);
    return [...new Set(seen.splice(0).map(({ url, headers }) => `${url!.split('?')[0]} ${headers.authorization}`))];
  };
  expect(await loginsWith(`http://${host}`)).toEqual(['/api/v1/query_range undefined']);
  expect(await loginsWith(`http://me:p%40ss@${host}/prom/`)).toEqual([
    `/prom/api/v1/query_range Basic ${btoa('me:p@ss')}`,
  ]);
  expect(proxied(api)).toEqual([]);
});

test.for([
  ['forbidden', (response) => refuse(response, 403), /may not get services\/proxy/],
  ['down', (response) => refuse(response, 503, 'no endpoints available'), /no endpoints available/],
  ['something else', (response) => reply(response, 200, '<title>Grafana</title>'), /not from Prometheus/],
  ['a redirect', (response) => reply(response, 302, '', { location: '/version' }), /HTTP 302/],
  ['silent', () => true, /no answer came in the 2 s/],
] as const)('a Prometheus that is %s is a gap, and costs 2 s at most', async ([, answer, why]) => {
  const api = await cluster();
  let askedAt: number | undefined;
  api.fault = ({ path }, response) => path.startsWith(PROXY) && (askedAt ??= performance.now()) && answer(response);
  const { findings, gaps } = await diagnose(api);
  expect(performance.now() - askedAt!).toBeLessThan(3000);
  expect(findings).toEqual([]);
  expect(gaps).toEqual([{ what: 'metrics from watch/prometheus-k8s:9090', why: expect.stringMatching(why) }]);
});

test('one that answers in part gives its finding, and names the rest', async () => {
  const api = await cluster();
  const { fault } = api;
  api.fault = (request, response) =>
    request.query.query?.includes('RetransSegs')
      ? reply(response, 200, matrix())
      : request.query.query?.includes('prober_')
        ? reply(response, 422, 'too many samples')
        : fault!(request, response);
  const { findings, gaps } = await diagnose(api);
  expect(findings).toHaveLength(1);
  expect(gaps.map(({ what }) => what.replace(/ from .*/, ''))).toEqual([
    'the metrics of node-exporter',
    'the series probe_seconds',
  ]);
});

test.for(['the metrics API', "the kubelet's summary"])('with none, %s leads to two readings', async (source) => {
  const api = await cluster({ hasPrometheus: false });
  if (source === 'the metrics API') api.put({ kind: 'APIService', metadata: { name: 'v1beta1.metrics.k8s.io' } });
  let readings = 0;
  api.fault = ({ path }, response) => {
    const items = [{ metadata: { name: 'ledger-0' }, containers: [{ name: 'main', usage: { cpu: '198000000n' } }] }];
    const pods = [
      {
        podRef: { name: 'ledger-0', namespace: 'shop' },
        containers: [{ name: 'main', cpu: { usageNanoCores: 198e6 } }],
      },
    ];
    if (path.includes(source === 'the metrics API' ? 'metrics.k8s.io' : 'stats/summary'))
      return reply(response, 200, { items, pods });
    if (!path.endsWith('cadvisor')) return false;
    const counter = (name: string, value: number) =>
      `container_cpu_cfs_${name}_total{container="main",namespace="shop",pod="ledger-0"} ${value} ${1e12 + readings * 10_000}\n`;
    readings++;
    return reply(
      response,
      200,
      counter('periods', 90_000 + 100 * readings) + counter('throttled_periods', 95 * readings),
    );
  };
  const { findings, gaps } = await diagnose(api, {}, ['pod/ledger-0']);
  expect(findings).toMatchObject([{ cause: 'cpu-starved', confidence: 'likely' }]);
  expect(findings[0].evidence[0].text).toBe('It is throttled in 95% of its scheduling periods');
  expect(gaps).toEqual([{ what: 'past metrics', why: expect.stringContaining('no Prometheus was found') }]);
});

test("a team's own query replaces the standard one", async () => {
  const api = await cluster();
  const config = join(api.folder, 'settings.yaml');
  writeFileSync(
    config,
    `version: 1\nseries:\n  latency_seconds: shop:latency{ns="$namespace",q="$quantile",workload=~"$workloads"}\n`,
  );
  await diagnose(api, { config });
  expect(proxied(api).map(({ query }) => query.query)).toContain('shop:latency{ns="shop",q="0.9",workload=~"ledger"}');
  writeFileSync(config, 'series:\n  latency_second: x\n');
  await expect(diagnose(api, { config })).rejects.toThrow(/:2: .*Did you mean "latency_seconds"/);
});

test.for([false, true])('a bundle gives the same finding, redacted: %s', async (redact) => {
  const api = await cluster();
  const file = join(api.folder, 'saved.tar.gz');
  const { report } = await collect(file, [], { kubeconfig: api.kubeconfig, config: false, redact }, SILENT);
  const claims = ({ findings }) => findings.map(({ cause, began, evidence }) => [cause, began, evidence[0].text]);
  const saved = (await investigate([file], { config: false }, SILENT)).report;
  expect(claims(saved)).toEqual(claims(report));
  expect(claims(saved)).toHaveLength(1);
  const found = new Collector();
  await readPaths([file], found, SILENT);
  expect(JSON.stringify(found.series).includes('ledger')).toBe(!redact);
});

test('a mistyped address is refused before anything is asked', async () => {
  const api = await cluster();
  await expect(diagnose(api, { prometheus: 'prometheus:9090' })).rejects.toThrow(/NAMESPACE\/SERVICE:PORT/);
  expect(api.requests).toEqual([]);
});

test('knows the Services of the usual charts, and not those of their other parts', () => {
  const found = (name: string, labels = {}) =>
    candidatesAmong([
      {
        name,
        namespace: 'n',
        labels,
        ports: [
          { name: 'grpc', port: 1 },
          { name: 'http', port: 2 },
        ],
      },
    ] as never)
      .map(({ port, prefix }) => port + prefix)
      .join();
  for (const name of [
    'prometheus-server',
    'kps-kube-prometheus-stack-prometheus',
    'prometheus-operated',
    'thanos-query',
    'vmsingle-vm',
  ])
    expect(found(name), name).toBe('2');
  expect(found('mimir-query-frontend')).toBe('2/prometheus');
  expect(found('vmselect-main')).toBe('2/select/0/prometheus');
  for (const name of ['prometheus-operator', 'prometheus-node-exporter', 'prometheus-adapter', 'mimir-ingester'])
    expect(found(name), name).toBe('');
  expect(found('prometheus-alertmanager', { app: 'prometheus', component: 'alertmanager' })).toBe('');
});
