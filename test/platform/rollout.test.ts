import { expect, test } from 'vitest';
import { renderMarkdown } from '../../src/core/render/markdown.ts';
import { renderText } from '../../src/core/render/text.ts';
import { diagnoseInput } from '../support/cause-cases.ts';
import { ago, crashLoop, pod, running, waiting } from '../support/objects.ts';
import { CLOCK, json, node, object, pending } from '../support/platform.ts';

function revision(hash: string, number: number, container: object, { wanted = 1, ready = 0, age = 600 } = {}) {
  const template = { spec: { containers: [{ name: 'api', image: 'api:1', ...container }] } };
  return object(
    'ReplicaSet',
    `api-${hash}`,
    { spec: { replicas: wanted, template }, status: { replicas: wanted, readyReplicas: ready } },
    {
      creationTimestamp: ago(age),
      annotations: { 'deployment.kubernetes.io/revision': String(number) },
      ownerReferences: [{ kind: 'Deployment', name: 'api', controller: true }],
    },
  );
}

const failing = (container: object, options = {}) => revision('6d5f7c9b8d', 7, container, options);
const HEALTHY = revision('5c8b7d6f9c', 5, {}, { ready: 1 });
const CRASHING = pod({ status: crashLoop() });
const reportOf = (...items: unknown[]) => diagnoseInput({ ...json(...items), ...CLOCK });
const rolloutOf = (...items: unknown[]) => reportOf(...items).findings[0].rollout;

test('the failing revision is compared with the one that is still ready, past a later one that is not', () => {
  const skipped = revision('8f9d7c6b5d', 6, { image: 'api:1.5' }, { wanted: 0 });
  const current = failing({ image: 'api:2', env: [{ name: 'MODE', value: 'fast' }] });
  expect(rolloutOf(CRASHING, HEALTHY, skipped, current)).toMatchObject({
    revision: 5,
    stillReady: true,
    changes: ['image from api:1 to api:2', 'variable MODE from none to fast'],
    undo: 'kubectl rollout undo deployment/api -n shop --to-revision=5',
  });
});

test('the way back is shown even when the cause is open', () => {
  const report = reportOf(CRASHING, HEALTHY, failing({ image: 'api:2' }));
  expect(report.findings[0].confidence).not.toBe('confirmed');
  for (const shown of [renderText(report, { width: 100, colour: false }), renderMarkdown(report)])
    expect(shown).toMatch(/What changed[^]*revision 5 to 7[^]*api:1 to api:2[^]*Revision 5 worked[^]*rollout undo/);
});

test('a value that looks secret is left out', () => {
  const current = failing({ env: [{ name: 'DB_PASSWORD', value: 'hunter2' }] });
  expect(rolloutOf(CRASHING, HEALTHY, current)?.changes).toEqual(['variable DB_PASSWORD added']);
});

test('a revision with no pods left is offered only while the rollout is recent', () => {
  const retired = revision('5c8b7d6f9c', 6, {}, { wanted: 0 });
  expect(rolloutOf(CRASHING, retired, failing({ image: 'api:2' }, { age: 300 }))).toMatchObject({
    revision: 6,
    stillReady: false,
  });
  expect(rolloutOf(CRASHING, retired, failing({ image: 'api:2' }, { age: 9 * 86400 }))).toBeUndefined();
});

test('a revision that fails too, or that differs in nothing, is no way back', () => {
  expect(rolloutOf(CRASHING, revision('5c8b7d6f9c', 6, {}), failing({ image: 'api:2' }))).toBeUndefined();
  expect(rolloutOf(CRASHING, HEALTHY, failing({}))).toBeUndefined();
});

test("a fault of the node is not the rollout's doing", () => {
  const waitingPod = pending('0/1 nodes are available: 1 node(s) were unschedulable.');
  const cordoned = node('worker-1', { spec: { unschedulable: true } });
  expect(rolloutOf(waitingPod, cordoned, HEALTHY, failing({ image: 'api:2' }))).toBeUndefined();
});

test('a missing Secret is, if the rollout brought it in', () => {
  const blocked = pod({ status: waiting('CreateContainerConfigError', 'secret "mail" not found') });
  expect(rolloutOf(blocked, HEALTHY, failing({ envFrom: [{ secretRef: { name: 'mail' } }] }))?.changes).toEqual([
    'envFrom from none to Secret mail',
  ]);
  expect(rolloutOf(blocked, HEALTHY, failing({ image: 'api:2' }))).toBeUndefined();
});

test('a paused Deployment gets no undo, which kubectl would refuse', () => {
  const paused = object('Deployment', 'api', { spec: { paused: true, template: {} } });
  expect(rolloutOf(CRASHING, paused, HEALTHY, failing({ image: 'api:2' }))).toBeUndefined();
});

const replica = (index: number, version: string, status: Record<string, unknown>, kind = 'StatefulSet') =>
  pod({
    name: `db-${index}`,
    container: { name: 'db', image: `db:${version}` },
    status: { ...status, name: 'db' },
    metadata: {
      labels: { 'controller-revision-hash': kind === 'DaemonSet' ? version : `db-${version}` },
      ownerReferences: [{ kind, name: 'db', controller: true }],
    },
  });
const replicas = (kind?: string) => [replica(0, '15', running(), kind), replica(1, '16', crashLoop(), kind)];
const owner = (kind: string, version: string, status = {}) =>
  object(kind, 'db', {
    spec: { template: { spec: { containers: [{ name: 'db', image: `db:${version}` }] } } },
    status,
  });
const TO_15 = `--to-revision="$(kubectl get controllerrevision db-15 -n shop -o 'jsonpath={.revision}')"`;

test("a StatefulSet's failing pod is compared with one that the rollout has not reached, and must be deleted", () => {
  for (const shown of [[], [owner('StatefulSet', '16', { updateRevision: 'db-16' })]]) {
    expect(rolloutOf(...replicas(), ...shown)).toMatchObject({
      changes: ['image from db:15 to db:16'],
      undo: `kubectl rollout undo statefulset/db -n shop ${TO_15} && kubectl delete pod db-1 -n shop`,
    });
  }
});

test("a DaemonSet's undo names the revision of the ready pod too", () => {
  expect(rolloutOf(...replicas('DaemonSet'))?.undo).toBe(`kubectl rollout undo daemonset/db -n shop ${TO_15}`);
});

test.for([
  ['was reverted', 'StatefulSet', owner('StatefulSet', '15', { updateRevision: 'db-15' })],
  ['was reverted, and shows no revision', 'StatefulSet', owner('StatefulSet', '15')],
  ['has moved on', 'StatefulSet', owner('StatefulSet', '17', { updateRevision: 'db-17' })],
  ['of a DaemonSet was reverted', 'DaemonSet', owner('DaemonSet', '15')],
] as const)('no undo is offered if the template %s', ([, kind, shown]) => {
  expect(rolloutOf(...replicas(kind), shown)).toBeUndefined();
});

test('nor for a kind that kubectl cannot roll back', () => {
  expect(rolloutOf(...replicas('CloneSet'))).toBeUndefined();
});
