import { describe, expect, test } from 'vitest';
import { collectDocuments } from '../../src/core/analyse.ts';
import { objectDifferences } from '../../src/core/changes/objects.ts';
import { listChanges } from '../../src/core/list-changes.ts';
import { redactChanges } from '../../src/core/redact/stand-ins.ts';
import { renderHtml } from '../../src/core/render/html/document.tsx';
import { seenWrites } from '../../src/watch/mirror/seen-writes.ts';
import { diagnoseInput } from '../support/cause-cases.ts';
import { ago, crashLoop, event, list, logOf, NOW, pod, running, waiting } from '../support/objects.ts';
import { CLOCK, deployment, json, node, object, service } from '../support/platform.ts';

const [OLD, BAD, NEW] = ['5c8b7d6f9c', '8f9d7c6b5d', '6d5f7c9b8d'];
const reportOf = (items: unknown[], log?: string) =>
  diagnoseInput({ ...json(...items), ...CLOCK, ...(log && { 'log.txt': logOf(log) }) });
const findingOf = (items: unknown[], log?: string) =>
  reportOf(items, log).findings.find(({ affected }) => affected.some(({ name }) => name?.startsWith('api')));

function revision(hash, number, age, container = {}, wanted = 0) {
  const template = { spec: { containers: [{ name: 'api', image: 'api:1', ...container }] } };
  const annotations = { 'deployment.kubernetes.io/revision': String(number) };
  const ownerReferences = [{ kind: 'Deployment', name: 'api', controller: true }];
  const spec = { replicas: wanted, template };
  return object('ReplicaSet', `api-${hash}`, { spec }, { creationTimestamp: ago(age), annotations, ownerReferences });
}

function replica(id, age, status, { hash = NEW, container = {}, app = 'api', ...rest } = {}) {
  const metadata = { creationTimestamp: ago(age) };
  const own = { image: 'api:2', ...container };
  return pod({
    name: `${app}-${hash}-${id}`,
    status,
    metadata,
    container: own,
    podStatus: { startTime: ago(age) },
    ...rest,
  });
}
const sick = (age = 200, options = {}, status = {}) =>
  replica('x2k4q', age, { ...crashLoop({ restarts: 4 }), ...status }, options);
const well = (age = 5000, options = {}, status = {}) => replica('w7b9z', age, { ...running(age), ...status }, options);
const gone = (hash, reason, message, last, type = 'Normal', count = 1) =>
  event(reason, message, { type, count, first: last + count - 1, last, about: { name: `api-${hash}-g5t6v` } });
const stopped = (hash, last) => gone(hash, 'Killing', 'Stopping container api', last);
const written = (manager, age, fieldsV1) => ({ managedFields: [{ manager, time: ago(age), fieldsV1 }] });
const managed = (metadata) => ({ ...deployment(), metadata: { ...deployment().metadata, ...metadata } });

describe('a rollout', () => {
  const history = [revision(OLD, 1, 9000), revision(NEW, 3, 200, { image: 'api:2' }, 1)];
  const between = revision(BAD, 2, 500, { env: [{ name: 'MODE', value: 'off' }] });

  test('goes back to the revision whose pods ran well, past one whose pods did not', () => {
    const events = [stopped(OLD, 500), gone(BAD, 'BackOff', 'Back-off restarting', 300, 'Warning'), stopped(BAD, 200)];
    expect(findingOf([...history, between, sick(), ...events])?.rollout).toMatchObject({
      revision: 1,
      action: { to: { name: `api-${OLD}` } },
    });
  });

  test('a probe that failed to the end marks a revision as bad, and one that failed at its stop does not', () => {
    const after = (last: number) =>
      findingOf([
        ...history,
        between,
        sick(),
        stopped(OLD, 500),
        stopped(BAD, 200),
        gone(BAD, 'Unhealthy', 'Readiness probe failed', last, 'Warning', 4),
      ]);
    expect([after(202)?.rollout?.revision, after(195)?.rollout?.revision]).toEqual([1, 2]);
  });

  test('is not taken back by itself to a revision of which nothing is known', () => {
    const { revision: number, worked, action } = findingOf([...history, sick()])?.rollout ?? {};
    expect([number, worked, action]).toEqual([1, undefined, undefined]);
  });

  test('is cleared by a healthy stretch, or by a well pod of its own', () => {
    const long = [revision(OLD, 1, 9000), revision(NEW, 3, 3000, { image: 'api:2' }, 1)];
    expect(findingOf([...long, sick(3000)])?.changes).toBeUndefined();
    expect(findingOf([...history, sick(), well(200)])?.changes).toBeUndefined();
  });

  test('is cleared where its only pod is on a node that fails others too', () => {
    const nodes = [node('worker-1'), node('worker-2')];
    const old = well(5000, { hash: OLD, node: 'worker-2' });
    expect(findingOf([...history, ...nodes, sick(), old])?.dividedBy).toEqual(['revision']);
    const found = findingOf([...history, ...nodes, sick(), old, sick(9000, { app: 'mail' })]);
    expect([found?.changes, found?.dividedBy]).toEqual([undefined, ['node']]);
  });

  test.for([
    [
      { annotations: { 'meta.helm.sh/release-name': 'store' } },
      'Helm, for the release store',
      'helm rollback store REVISION -n shop',
    ],
    [
      { labels: { 'argocd.argoproj.io/instance': 'store' } },
      'Argo CD, for the Application store',
      'argocd app rollback store ID',
    ],
    [
      { labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps', 'kustomize.toolkit.fluxcd.io/namespace': 'flux' } },
      'Flux, for the Kustomization apps',
      'flux reconcile kustomization apps -n flux --with-source',
    ],
    [
      { ownerReferences: [{ kind: 'Shop', name: 'main', controller: true }] },
      undefined,
      'kubectl edit shop/main -n shop',
    ],
  ] as const)('of a managed workload gets its own way back: %j', ([marks, by, undo]) => {
    const found = findingOf([...history, managed(marks), sick(), stopped(OLD, 200)]);
    expect([found?.changes?.[0].by, found?.rollout?.undo]).toEqual([by, undo]);
  });

  test('has a caution where the new image may have migrated data, and none where it never ran', () => {
    const onClaim = {
      container: { volumeMounts: [{ name: 'data', mountPath: '/data' }] },
      spec: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] },
    };
    const cautionOf = (items: unknown[], log?: string) => findingOf([...history, ...items], log)?.rollout?.caution;
    const job = object('Job', 'api-migrate', {
      spec: { template: { spec: { containers: [{ name: 'm', image: 'api:2' }] } } },
    });
    expect(cautionOf([sick()], 'panic: boom')).toBeUndefined();
    expect(cautionOf([sick()], 'Applying shop.0042_orders... OK\npanic: boom')).toMatch(/has run a migration/);
    expect(cautionOf([sick(), job])).toMatch(/Job api-migrate/);
    expect(cautionOf([sick(200, onClaim)])).toMatch(/api:2 has run on its volume/);
    expect(cautionOf([replica('x2k4q', 200, waiting('ImagePullBackOff'), onClaim)])).toBeUndefined();
  });

  test('is in the HTML report and its timeline', () => {
    const html = renderHtml(reportOf([...history, sick(), event('BackOff', 'Back-off', { first: 190 })]));
    expect(html).toMatch(/What changed[^]*image from api:1 to api:2[^]*Deployment api changes/);
  });
});

describe('an edit of a ConfigMap', () => {
  const uses = { container: { envFrom: [{ configMapRef: { name: 'app' } }] } };
  const map = (age: number, name = 'app') =>
    object(
      'ConfigMap',
      name,
      { data: { MODE: 'off' } },
      { creationTimestamp: ago(9000), ...written('kubectl-edit', age, { 'f:data': { 'f:MODE': {} } }) },
    );
  const base = [managed({ creationTimestamp: ago(9000) }), revision(NEW, 1, 9000, {}, 2), sick(200, uses)];

  test('is blamed at the first start after it, however late, and endangers the older pods', () => {
    const found = findingOf([...base, well(5000, uses), map(4000)], 'panic: boom');
    expect(found).toMatchObject({
      dividedBy: ['edit'],
      changes: [{ by: 'kubectl-edit', secondsAgo: 4000, fields: [{ name: 'MODE' }] }],
    });
    expect(found?.evidence.at(-1)?.text).toMatch(/may fail too at the next restart/);
  });

  test.for([
    ['a pod started well after it', [well(3000, uses), map(4000)]],
    ['the pod does not use it', [well(5000, uses), map(210, 'other')]],
    ['it came after the failure', [map(30), event('BackOff', 'Back-off', { first: 190 })]],
  ] as const)('is not blamed if %s', ([, items]) => {
    expect(findingOf([...base, ...items], 'panic: boom')?.changes).toBeUndefined();
  });
});

test('an edit of the Service at fault is named', () => {
  const { metadata, ...rest } = service('api', { selector: { app: 'apii' } });
  const edited = {
    ...rest,
    metadata: { ...metadata, ...written('kubectl-patch', 100, { 'f:spec': { 'f:selector': {} } }) },
  };
  expect(reportOf([edited, well()]).findings).toMatchObject([
    { cause: 'service-selector-mismatch', changes: [{ type: 'edit', fields: [{ name: 'selector' }] }] },
  ]);
});

test('the same tag with another digest divides the replicas', () => {
  const id = (letter: string) => ({ imageID: `registry.example/api@sha256:${letter.repeat(64)}` });
  expect(findingOf([sick(200, {}, id('b')), well(5000, {}, id('a'))])).toMatchObject({
    dividedBy: ['digest'],
    changes: [{ type: 'digest', fields: [{ before: 'sha256:aaaaaaaaaaaa', after: 'sha256:bbbbbbbbbbbb' }] }],
  });
  const other = replica('y3m5r', 200, { ...crashLoop(), ...id('c') });
  expect(findingOf([sick(200, {}, id('b')), other, well(5000, {}, id('a'))])?.changes).toBeUndefined();
  const conditions = [{ type: 'Ready', status: 'False', lastTransitionTime: ago(100) }];
  const late = pod({
    name: `api-${NEW}-x2k4q`,
    status: { ...running(4000), ready: false, ...id('b') },
    container: { image: 'api:2' },
    podStatus: { conditions },
  });
  expect(findingOf([late, well(5000, {}, id('a'))])).toSatisfy((found) => found && !found.changes);
});

test('so does a zone, and a reboot is named only just before the failure', () => {
  const zoned = (name: string, zone: string) => node(name, { labels: { 'topology.kubernetes.io/zone': zone } });
  const nodes = [zoned('worker-1', 'a'), zoned('worker-2', 'a'), zoned('worker-3', 'b')];
  const pods = [sick(), replica('y3m5r', 200, crashLoop(), { node: 'worker-2' }), well(5000, { node: 'worker-3' })];
  const reboot = (first: number) =>
    event('Rebooted', 'Node worker-1 has been rebooted', {
      count: 1,
      first,
      last: first,
      about: { kind: 'Node', name: 'worker-1', namespace: undefined },
    });
  expect(findingOf([...nodes, ...pods])?.dividedBy).toEqual(['zone']);
  expect(findingOf([...nodes, sick(), reboot(230)])?.changes).toMatchObject([{ type: 'reboot' }]);
  expect(findingOf([...nodes, sick(), reboot(3000)])?.changes).toBeUndefined();
});

describe('what a watcher sees', () => {
  const map = (text: string) => ({ kind: 'ConfigMap', name: 'app', data: { 'app.yaml': text } });

  test('of a file is each setting that differs, without a secret', () => {
    expect(
      objectDifferences(
        map('timeout: 30s\npassword: tiger-41\nshards: 4\n'),
        map('timeout: 30\npassword: zebra-77\nshards: 4\n'),
      ),
    ).toEqual([{ name: 'timeout in app.yaml', before: '30s', after: '30' }, { name: 'password in app.yaml' }]);
    expect(objectDifferences(map('timeout: 30s'), map('timeout: 30'))).toEqual([
      { name: 'timeout in app.yaml', before: '30s', after: '30' },
    ]);
  });

  test('of a node stays through later updates', () => {
    const [old, upgraded] = ['v1.33.1', 'v1.34.3'].map((kubeletVersion) => ({
      kind: 'Node',
      name: 'n',
      kubeletVersion,
    }));
    const writes = seenWrites(old, upgraded, NOW);
    expect(seenWrites({ ...upgraded, writes }, upgraded, NOW + 1)).toEqual([
      { at: NOW, changed: [{ name: 'kubelet', before: 'v1.33.1', after: 'v1.34.3' }] },
    ]);
  });
});

test('the list has the changes of a healthy workload in order, within its time, with no secret or private name', () => {
  const env = (value: string) => ({ image: 'registry.acme-corp.example/api:1', env: [{ name: 'DB_PASSWORD', value }] });
  const items = [
    revision(OLD, 1, 9000),
    revision(BAD, 2, 900, env('tiger-41')),
    revision(NEW, 3, 200, env('zebra-77'), 1),
    well(200),
  ];
  const found = collectDocuments([
    { name: 'objects.json', text: JSON.stringify(list(...items, managed({ creationTimestamp: ago(9000) }))) },
  ]);
  found.capturedAt = NOW;
  const listed = listChanges(found, {}, 7200);
  expect(listed.changes.map(({ secondsAgo, fields }) => [secondsAgo, fields.at(-1)])).toEqual([
    [900, { name: 'variable DB_PASSWORD', before: '' }],
    [200, { name: 'variable DB_PASSWORD' }],
  ]);
  expect(JSON.stringify(redactChanges(listed, found))).not.toMatch(/acme|shop/);
  expect(() => listChanges(found, { named: [{ kind: 'Deployment', name: 'apu' }] }, 7200)).toThrow(
    /no Deployment named apu/,
  );
});
