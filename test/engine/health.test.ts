import { expect, test } from 'vitest';
import { analyse, collectDocuments } from '../../src/core/analyse.ts';
import { renderText } from '../../src/core/render/text.ts';
import { diagnoseInput, documentsOf } from '../support/cause-cases.ts';
import { ago, crashLoop, event, list, logOf, pod, running } from '../support/objects.ts';
import { deployment, service } from '../support/platform.ts';

const NOW = { 'date.txt': '$ date -u +%FT%TZ\n2025-03-10T12:00:00Z' };
const rows = (...lines) => `NAME   READY   STATUS   RESTARTS   AGE\n${lines.join('\n')}\n`;
const causesOf = (input) => diagnoseInput(input).findings.map(({ cause }) => cause);

test.for([
  ['a   1/1   Running   400 (9s ago)   2d', ['unknown']],
  ['a   0/1   Init:0/2   70   3h', ['unknown']],
  ['a   1/1   Running   7 (50m ago)   2d', ['unknown']],
  ['a   1/1   Running   7 (5h ago)   2d', []],
  ['a   1/1   Running   4 (20m ago)   23m', []],
  ['a   0/1   Pending   0   2d', ['unknown']],
  ['a   0/1   SomethingNew   0   2d', ['unknown']],
])('the row "%s" gives %o', ([row, causes]) => {
  expect(causesOf(rows(row))).toEqual(causes);
});

test('containers that all stopped with their machine are no finding, and one that stopped alone is', () => {
  const stopped = (name, seconds, lifetime = 700) => {
    const terminated = { exitCode: 255, reason: 'Error', startedAt: ago(seconds + lifetime), finishedAt: ago(seconds) };
    return pod({
      name: `${name}-6d5f7c9b8d-x2k4q`,
      status: { ...running(seconds - 20), restartCount: 5, lastState: { terminated } },
    });
  };
  expect(causesOf({ 'pods.json': list(stopped('a', 200), stopped('b', 201), stopped('c', 200)), ...NOW })).toEqual([]);
  const loopsInStep = ['a', 'b', 'c'].map((name) => stopped(name, 21, 8));
  expect(causesOf({ 'pods.json': list(...loopsInStep), ...NOW })).not.toEqual([]);
  expect(
    causesOf({
      'pods.json': list(stopped('a', 200), pod({ name: 'b-0', podStatus: { podIP: '10.42.1.18' } })),
      ...NOW,
    }),
  ).toEqual(['app-crash']);
  expect(causesOf(rows(...['a', 'b', 'c'].map((name) => `${name}   1/1   Running   9 (12m ago)   90d`)))).toEqual([]);
});

test.for([
  ['', []],
  ['E0309 11:59:00.000000       1 a.go:1] ', []],
  ['E0310 11:59:00.000000       1 a.go:1] ', ['etcd-unavailable']],
])('errors in the dumped log of a ready pod, dated "%s", give %o', ([stamp, causes]) => {
  const name = 'container api of pod shop/api-6d5f7c9b8d-x2k4q ====';
  const log = `==== START logs for ${name}\n${`${stamp}watch failed: etcdserver: no leader\n`.repeat(3)}==== END logs for ${name}\n`;
  expect(causesOf({ 'pods.json': list(pod()), 'logs.txt': log, ...NOW })).toEqual(causes);
});

test('an error that the process retried and outlived is not what it died of', () => {
  const log =
    'INFO POST /resize 200\nERROR failed to export: dial tcp traces:4317: connect: connection refused\n'.repeat(5);
  const objects = list(
    pod({ status: crashLoop({ exitCode: 139 }) }),
    deployment('traces', { replicas: 0 }),
    service('traces'),
  );
  const [first] = diagnoseInput({ 'cluster.json': objects, 'log.txt': logOf(log) }).findings;
  expect([first.cause, first.summary]).toEqual(['app-crash', 'api dies of a segmentation fault (SIGSEGV)']);
});

test('a stopped etcd is not confirmed as its own cause beside the bind error that stops it', () => {
  const [finding] = diagnoseInput(`root@cp-1:~# systemctl is-active etcd
failed
root@cp-1:~# journalctl -u etcd
Mar 10 11:59:01 cp-1 etcd[702]: listen tcp 127.0.0.1:2379: bind: address already in use
`).findings;
  expect([finding.cause, finding.confidence]).toEqual(['port-held-by-listener', 'likely']);
  expect(
    renderText(
      { findings: [finding], risks: [], recovered: [], gaps: [] },
      { width: 200, colour: false, verbose: true },
    ),
  ).toContain('What puts port-held-by-listener first: it would bring the other about.');
});

test('a check that did not run is a gap, and no evidence against the pod', () => {
  const paste = `${logOf('listen tcp :41000: bind: address already in use')}$ ss -tanp\nbash: ss: command not found\n`;
  const { findings, gaps } = diagnoseInput({ 'pod.json': pod({ status: crashLoop() }), 'paste.txt': paste });
  expect(JSON.stringify(findings)).not.toContain('command-not-found');
  expect(gaps).toContainEqual({ what: 'the sockets', why: expect.stringContaining('cat /proc/net/tcp') });
});

const unscheduled = (message, spec = {}, metadata = {}) =>
  diagnoseInput({ 'cluster.json': list(pod({ node: null, spec, metadata }), event('FailedScheduling', message)) })
    .findings[0];
const cpu = (amount) => ({ requests: { cpu: amount } });

test.for([
  ['its own resources', { resources: cpu('6') }, '6 CPU'],
  ['overhead', { containers: [{ name: 'a', resources: cpu('2') }], overhead: { cpu: '250m' } }, '2250m CPU'],
  [
    'a sidecar before an init container',
    {
      initContainers: [
        { name: 's', restartPolicy: 'Always', resources: cpu('2') },
        { name: 'i', resources: cpu('3') },
      ],
    },
    '5 CPU',
  ],
])('a request counts %s', ([, spec, amount]) => {
  expect(unscheduled('0/1 nodes are available: 1 Insufficient cpu.', spec).summary).toContain(`requests ${amount}`);
});

test('all that stands in the way is named', () => {
  const { summary } = unscheduled('0/2 nodes are available: 2 Insufficient cpu, 2 Insufficient nvidia.com/gpu.');
  expect(summary).toMatch(/CPU.*nvidia.com\/gpu/);
});

test('nodes that a plugin passed over say nothing', () => {
  const finding = unscheduled(
    "0/3 nodes are available: 1 Insufficient cpu, 2 node(s) didn't satisfy plugin(s) [NodeAffinity].",
  );
  expect([finding.cause, finding.confidence]).toEqual(['insufficient-cpu', 'confirmed']);
});

test.for([
  ["the pod's", { spec: { resources: { limits: { memory: '300Mi' } } } }, {}],
  [
    'the one in force during a resize',
    { container: { resources: { limits: { memory: '8Gi' } } } },
    { resources: { limits: { memory: '300Mi' } } },
  ],
])('the limit that killed it is %s', ([, options, status]) => {
  const killed = pod({ ...options, status: { ...crashLoop({ exitCode: 137, reason: 'OOMKilled' }), ...status } });
  expect(diagnoseInput({ 'pod.json': killed }).findings[0]).toMatchObject({
    confidence: 'confirmed',
    summary: expect.stringContaining('300Mi'),
  });
});

const ended = (exitCode) => ({ state: { terminated: { exitCode, reason: exitCode ? 'Error' : 'Completed' } } });

test('a container with its own restartPolicy may end', () => {
  const finished = pod({
    container: { restartPolicy: 'Never' },
    status: ended(0),
    podStatus: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
  });
  finished.status.containerStatuses[0].restartCount = 1;
  expect(causesOf({ 'pod.json': finished })).toEqual([]);
});

test('a sidecar that is stopped with its Job is no finding', () => {
  const spec = { restartPolicy: 'Never', initContainers: [{ name: 'proxy', restartPolicy: 'Always' }] };
  const podStatus = { phase: 'Failed', initContainerStatuses: [{ name: 'proxy', ...ended(137) }] };
  expect(causesOf({ 'pod.json': pod({ spec, status: ended(1), podStatus }) })).toEqual(['app-crash']);
});

test('a preempted pod did not crash', () => {
  const conditions = [
    {
      type: 'DisruptionTarget',
      status: 'True',
      reason: 'PreemptionByScheduler',
      message: 'default-scheduler: preempting to accommodate a higher priority pod',
    },
  ];
  const [finding] = diagnoseInput({
    'pod.json': pod({ status: ended(137), podStatus: { phase: 'Failed', conditions } }),
  }).findings;
  expect(finding.summary).toBe('api was preempted to make room for a pod of higher priority');
});

test('an all-clear counts only the pods that were asked about', () => {
  const pods = list(pod({ name: 'well', status: running() }), pod({ name: 'sick', status: crashLoop() }));
  const scope = { named: [{ kind: 'Pod', name: 'well' }] };
  const report = analyse(collectDocuments(documentsOf({ 'pods.json': pods })), { scope });
  expect(renderText(report, { width: 100, colour: false })).toContain('Nothing is failing among 1 pod');
});
