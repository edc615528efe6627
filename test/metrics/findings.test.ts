import { describe, expect, test } from 'vitest';
import { diagnoseInput } from '../support/cause-cases.ts';
import { crashLoop, event, list, pod, running, unready } from '../support/objects.ts';
import { matrix, MI, OF_API, requests, series, shop, steady, step, type Course } from '../support/series.ts';

const diagnose = (cluster: unknown, ...all: unknown[]) =>
  diagnoseInput({ 'cluster.json': cluster, 'metrics.json': matrix(...all) });
const verdicts = ({ findings, risks }) =>
  [...findings, ...risks].map(({ cause, confidence }) => `${confidence} ${cause}`);
const TIMEOUT = event(
  'Unhealthy',
  'Readiness probe failed: Get "http://10.42.1.17:8080/ready": context deadline exceeded (Client.Timeout exceeded while awaiting headers)',
  { count: 28, first: 280 },
);
const readinessProbe = { httpGet: { path: '/ready', port: 8080 } };

describe('throttling', () => {
  const container = { resources: { limits: { cpu: '200m' } }, readinessProbe };
  const throttled = (course: Course) => series('cpu_throttled_ratio', OF_API, course);
  const waiting = (cores: Course) => [
    series('cpu_throttled_seconds_per_second', { namespace: 'shop', workload: 'api' }, step(0.02, 0.9)),
    series('cpu_cores', { namespace: 'shop', workload: 'api' }, cores),
  ];

  test('of a Ready pod is proven, and has a fix that can be applied', () => {
    const [finding] = diagnose(list(pod({ container })), throttled(step(0.02, 0.9))).findings;
    expect(finding).toMatchObject({ cause: 'cpu-starved', confidence: 'confirmed' });
    expect(finding.summary).toBe('api is throttled by its CPU limit of 200m');
    expect(finding.fixes[0].action).toMatchObject({ patch: { resources: { limits: { cpu: '500m' } } } });
  });

  test('behind failing probes is proven', () => {
    const report = diagnose(list(pod({ container, status: unready() }), TIMEOUT), throttled(steady(0.9)));
    expect(verdicts(report)).toEqual(['confirmed cpu-starved']);
  });

  test('counted in seconds needs the use to be at the limit', () => {
    expect(verdicts(diagnose(list(pod({ container })), waiting(step(0.03, 0.19))))).toEqual(['confirmed cpu-starved']);
    expect(verdicts(diagnose(list(pod({ container })), waiting(steady(0.03))))).toEqual([]);
  });

  test('is no finding while the container starts, in a short burst, or in a Job', () => {
    const starting = pod({ container, status: running(80) });
    const job = pod({ container, metadata: { ownerReferences: [{ kind: 'Job', name: 'api', controller: true }] } });
    expect(
      verdicts(
        diagnose(
          list(starting),
          throttled((ago) => (ago > 80 ? undefined : 0.95)),
        ),
      ),
    ).toEqual([]);
    expect(verdicts(diagnose(list(pod({ container })), throttled(step(0.02, 0.9, 30))))).toEqual([]);
    expect(verdicts(diagnose(list(job), throttled(steady(0.9))))).toEqual([]);
  });

  test("is read from cAdvisor's own counters, across a reset", () => {
    const counter = (name: string, perSecond: number) =>
      series(`container_cpu_cfs_${name}_total`, OF_API, (ago) => perSecond * (ago > 30 ? 9000 - ago : 45 - ago));
    const given = (throttledPerSecond: number) =>
      verdicts(
        diagnose(list(pod({ container })), counter('periods', 10), counter('throttled_periods', throttledPerSecond)),
      );
    expect([given(9), given(1)]).toEqual([['confirmed cpu-starved'], []]);
  });

  test('a full node is blamed for the slow pods on it', () => {
    const report = diagnose(
      shop({ api: ['n1'] }),
      requests('api', step(0.02, 0.5)),
      series('node_cpu_ratio', { node: 'n1' }, step(0.4, 0.96)),
    );
    expect(report.findings).toMatchObject([{ cause: 'cpu-starved', subject: { kind: 'Node', name: 'n1' } }]);
  });
});

describe('measured values', () => {
  const killed = pod({
    container: { resources: { limits: { memory: '512Mi' } } },
    status: crashLoop({ exitCode: 137, reason: 'OOMKilled', lifetime: 1500 }),
  });
  const afterHolding = (mebibytes: number) =>
    diagnose(
      list(killed),
      series('memory_bytes', OF_API, () => mebibytes * MI),
    ).findings[0];

  test('a memory limit rests on the peak of the run that was killed', () => {
    const { cause, confidence, fixes, evidence } = afterHolding(480);
    expect([cause, confidence]).toEqual(['oom-killed', 'confirmed']);
    expect(fixes[0].text).toBe(
      'Raise the memory limit to 720Mi. That leaves 240Mi for bursts, above the 480Mi that it was measured to hold.',
    );
    expect(evidence.at(-1)?.text).toMatch(/no steady growth: the limit leaves it too little room/);
  });

  test('a burst between two samples leaves it a trial value', () => {
    expect(afterHolding(60).fixes[0].text).toMatch(/1Gi\. That is a trial value/);
  });

  test('a probe timeout rests on the probes that passed', () => {
    const cluster = list(pod({ container: { readinessProbe }, status: unready() }), TIMEOUT);
    const probes = series('probe_seconds', { ...OF_API, probe_type: 'Readiness' }, (ago) =>
      ago < 300 ? undefined : ago < 400 ? 0.9 : 0.6,
    );
    const [finding] = diagnose(cluster, probes).findings;
    expect(finding).toMatchObject({ cause: 'probe-timeout-too-tight', confidence: 'likely' });
    expect(finding.evidence.map(({ text }) => text)).toContain(
      'The readiness probes that passed took 600 ms, and up to 900 ms, of the 1 s allowed',
    );
    expect(finding.fixes[0].action).toMatchObject({ patch: { readinessProbe: { timeoutSeconds: 3 } } });
  });
});

describe('a volume', () => {
  const user = pod({ spec: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] } });
  const used = (course: Course) => {
    const labels = { namespace: 'shop', persistentvolumeclaim: 'data' };
    const day = { seconds: 86_400, every: 600 };
    return diagnose(
      list(user),
      series('kubelet_volume_stats_used_bytes', labels, course, day),
      series('kubelet_volume_stats_capacity_bytes', labels, () => 1000, day),
    );
  };

  test('that fills is a risk, with the time left', () => {
    const { findings, risks } = used((ago) => 900 - ago / 360);
    expect(findings).toEqual([]);
    expect(risks).toMatchObject([{ cause: 'volume-full', summary: expect.stringContaining('in about 10 hours') }]);
  });

  test('that is cleaned every six hours is none', () => {
    expect(used((ago) => 900 - (ago % 21_600) / 60).risks).toEqual([]);
  });
});

test("CoreDNS's own failures speak for a failure of DNS", () => {
  const { findings } = diagnoseInput({
    'cluster.json': list(pod({ status: crashLoop() })),
    'log.txt':
      '$ kubectl logs api-6d5f7c9b8d-x2k4q -n shop --previous\nFATAL dial tcp: lookup pay.example.com on 10.96.0.10:53: server misbehaving\n',
    'metrics.json': matrix(series('dns_failure_ratio', {}, step(0, 0.4))),
  });
  expect(findings[0].cause).toBe('dns-failure');
  expect(findings[0].evidence.map(({ text }) => text).join()).toMatch(/SERVFAIL rose from 0% to \d\d%/);
});

describe('a file of metrics', () => {
  const slow = matrix(requests('api', step(0.02, 0.5)));
  const gapsOf = (input) => diagnoseInput(input).gaps.map(({ why }) => why);

  test.for([
    ['on one line', JSON.stringify(slow)],
    ['indented, with Windows line ends', JSON.stringify(slow, null, 4).replaceAll('\n', '\r\n')],
    ['under its command', `$ curl -s 'http://prometheus:9090/api/v1/query_range?query=x'\n${JSON.stringify(slow)}\n$ `],
    ['cut down by jq .data', JSON.stringify(slow.data, null, 2)],
  ])('is read %s', ([, text]) => {
    expect(verdicts(diagnoseInput(text))).toEqual(['likely pod-network-delay']);
  });

  test('says why it is of no use', () => {
    expect(gapsOf(JSON.stringify(slow).slice(0, 900))).toEqual(['their JSON is cut off or damaged']);
    expect(gapsOf({ m: matrix() })).toEqual(['the query matched no series']);
    expect(gapsOf({ m: matrix({ metric: { pod: 'a' }, values: [[1, '1']] }) })[0]).toMatch(/took the name off/);
    expect(gapsOf({ m: matrix({ metric: { __name__: 'up' }, values: [[1, '1']] }) })[0]).toMatch(/no use for up/);
    expect(gapsOf('{"status":"error","errorType":"bad_data","error":"parse error"}')).toEqual([
      'the query failed: parse error',
    ]);
  });

  test('is no sign of health', () => {
    expect(diagnoseInput({ m: matrix(requests('api', steady(0.02))) }).gaps[0].what).toBe('the status of any pod');
  });
});

test('an answer whose keys were sorted is read too', () => {
  const { result } = matrix(series('cpu_throttled_ratio', OF_API, step(0.01, 0.9))).data;
  const sorted = JSON.stringify({ data: { result, resultType: 'matrix' }, status: 'success' }, null, 2);
  expect(diagnoseInput({ 'metrics.json': sorted }).findings).toMatchObject([{ cause: 'cpu-starved' }]);
});
