import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { apiError, FAULTS, World, WORKLOAD } from './support/world.ts';

const likely = { ...FAULTS.wrongPort, confidence: 'likely' };

describe('consent', () => {
  it('shows the plan and the context, and changes nothing in a dry run', async () => {
    const world = new World(FAULTS.wrongPort);
    expect(await world.fix({ dryRun: true })).toBe(false);
    expect(world.printed).toContain('Plan, on context test (https://cluster.test)');
    expect(world.printed).toContain('livenessProbe.httpGet.port: 81 → 80');
    expect(world.writes).toBe(0);
  });

  it('needs --yes without a terminal', async () => {
    const world = new World(FAULTS.wrongPort);
    await expect(world.fix({})).rejects.toThrow(/Add --yes/);
    expect(world.writes).toBe(0);
  });

  it.each([
    ['a no', FAULTS.wrongPort, {}, false, false],
    ['a yes', FAULTS.wrongPort, {}, true, true],
    ['--yes for a likely cause', likely, { yes: true }, undefined, false],
    ['--yes and a no for a likely cause', likely, { yes: true }, false, false],
    ['a yes for a likely cause', likely, {}, true, true],
    ['--yes --allow-likely', likely, { yes: true, allowLikely: true }, undefined, true],
    [
      'every flag for a possible cause',
      { ...likely, confidence: 'possible' },
      { yes: true, allowLikely: true },
      true,
      false,
    ],
  ])('given %s', async (_, fault, options, answer, isFixed) => {
    const world = new World(fault);
    expect(await world.fix(options, answer)).toBe(isFixed);
    expect(world.writes > 0).toBe(isFixed);
  });

  it('stops if the evidence, read again, leads to another plan', async () => {
    const action = ({ diagnoses }) => ({
      ...FAULTS.wrongPort.action(),
      patch: { livenessProbe: { httpGet: { port: 79 + diagnoses } } },
    });
    const world = new World({ ...FAULTS.wrongPort, action });
    expect(await world.fix()).toBe(false);
    expect([world.diagnoses, world.writes]).toEqual([2, 0]);
  });

  it('changes no workload outside the namespace that was named', async () => {
    const world = new World(FAULTS.wrongPort);
    world.namespace = 'other';
    expect([await world.fix(), world.writes]).toEqual([false, 0]);
    expect(world.printed).toContain('add -n shop');
  });

  it('enters no node unless told how', async () => {
    const world = new World(FAULTS.port);
    world.isOnNode = false;
    expect(await world.fix()).toBe(false);
    expect(world.printed).toMatch(/--local-node, or add --node-access/);
  });
});

describe('verification', () => {
  it('outlasts the run that used to die', async () => {
    const world = new World(FAULTS.wrongPort);
    expect(await world.fix()).toBe(true);
    expect(world.time).toBeGreaterThan(40);
    expect(world.container.livenessProbe).toEqual({ httpGet: { path: '/live', port: 80 } });
  });

  it('rolls back when the pod is ready for a while and then dies as before', async () => {
    const world = new World({ ...FAULTS.wrongPort, isCured: (one) => FAULTS.wrongPort.isCured(one) && one.time < 38 });
    expect(await world.fix()).toBe(false);
    expect(world.printed).toMatch(/did not hold: .* died again/);
    expect(world.printed).not.toContain('Cured');
    expect([world.container.livenessProbe.httpGet.port, world.statuses]).toEqual([81, ['rolled-back']]);
  });

  it('is not fooled by a laxer probe that only takes longer to notice', async () => {
    const action = () => ({
      ...FAULTS.wrongPort.action(),
      patch: { livenessProbe: { timeoutSeconds: 30 } },
      trial: true,
    });
    // It hangs after 10 s, and looks well until three probes have timed out.
    const isCured = ({ container, time, podBorn }) => time - podBorn < 10 + 3 * container.livenessProbe.timeoutSeconds;
    const world = new World({ action, isCured });
    expect(await world.fix()).toBe(false);
    expect(world.printed).toMatch(/Next trial: livenessProbe.timeoutSeconds: 30 → 60[^]*did not hold/);
    expect(world.statuses).toEqual(['rolled-back']);
  });

  it('does not count as new the restarts that a stale status had missed', async () => {
    const world = new World(FAULTS.port);
    const list = world.api.list;
    world.api.list = async (path) => {
      const pods = await list(path);
      if (world.time === 0) pods[0].status.containerStatuses[0].restartCount = 0;
      return pods;
    };
    expect(await world.fix()).toBe(true);
  });

  it('waits for the rollout to finish', async () => {
    const world = new World(FAULTS.wrongPort);
    world.deployment.status.replicas = 2;
    expect(await world.fix({ yes: true, timeout: 60 })).toBe(false);
    expect(world.printed).toContain('does not have all its new pods');
  });

  it('claims nothing, and keeps the change, if the cluster cannot be read', async () => {
    const world = new World(FAULTS.wrongPort);
    world.onSleep = () => void (world.api.list = () => Promise.reject(new Error('connection refused')));
    expect(await world.fix()).toBe(false);
    expect([world.container.livenessProbe.httpGet.port, world.statuses]).toEqual([80, ['unverified']]);
  });

  it("does not roll back over someone else's edit", async () => {
    const world = new World(FAULTS.incurable);
    const theirs = { exec: { command: ['true'] } };
    const list = world.api.list;
    world.api.list = (path) => (world.podNumber > 1 && (world.container.startupProbe = theirs), list(path));
    expect(await world.fix()).toBe(false);
    expect(world.container.startupProbe).toEqual(theirs);
  });
});

it.each([
  [
    { caution: 'its log shows that it has run a migration' },
    /does not roll .* back, because its log shows[^]*THE WAY BACK/,
  ],
  [{ managedBy: 'Helm', how: 'Roll the release back' }, /Helm manages .*Roll the release back[^]*THE WAY BACK/],
])('refuses a rollback, and prints the way back: %j', async (reason, says) => {
  const action = {
    type: 'roll-back',
    workload: WORKLOAD,
    to: { kind: 'ReplicaSet', name: 'api-1', namespace: 'shop' },
  };
  const rollout = { revision: 1, worked: 'it ran', undo: 'THE WAY BACK', changes: [], action, ...reason };
  const world = new World({ action: () => undefined, isCured: () => false, rollout });
  expect([await world.fix(), world.writes]).toEqual([false, 0]);
  expect(world.printed).toMatch(says);
});

describe('patches', () => {
  it('doubles a trial value until it is enough', async () => {
    const world = new World(FAULTS.memory);
    expect(await world.fix()).toBe(true);
    expect(world.printed).toMatch(/trial value[^]*64Mi → 128Mi[^]*128Mi → 256Mi/);
    expect(world.container.resources.limits.memory).toBe('256Mi');
  });

  it('gives up after four tries', async () => {
    const world = new World({ ...FAULTS.memory, isCured: () => false });
    expect(await world.fix()).toBe(false);
    expect(world.printed.match(/Next trial/g)).toHaveLength(3);
    expect(world.container.resources.limits.memory).toBe('32Mi');
  });

  const quota = (hard: string) => ({
    metadata: { name: 'team' },
    status: { hard: { 'limits.memory': hard }, used: { 'limits.memory': '100Mi' } },
  });
  it.each([
    [{ resourcequotas: [quota('278Mi')] }, 'the quota team'],
    [
      { limitranges: [{ metadata: { name: 'most' }, spec: { limits: [{ max: { memory: '210Mi' } }] } }] },
      'the limit range most',
    ],
    [{ nodes: ['100Mi', '210Mi'].map((memory) => ({ status: { allocatable: { memory } } })) }, 'the largest node'],
  ])('caps a trial (%#)', async (lists, by) => {
    const world = new World(FAULTS.memory);
    Object.assign(world.lists, lists);
    expect(await world.fix()).toBe(true);
    expect(world.printed).toContain(`capped at 210Mi by ${by}`);
    expect(world.container.resources.limits.memory).toBe('210Mi');
  });

  it('refuses when the quota is full', async () => {
    const world = new World(FAULTS.memory);
    world.lists.resourcequotas = [quota('100Mi')];
    expect([await world.fix(), world.writes]).toEqual([false, 0]);
    expect(world.printed).toContain('no room for more memory under the quota team');
  });

  it("gives a new startup probe the liveness probe's headers, and shows no value of theirs", async () => {
    const action = () => ({
      ...FAULTS.wrongPort.action(),
      patch: { startupProbe: { failureThreshold: 60 } },
      startupHandler: ['livenessProbe', 'httpGet'],
    });
    const world = new World({ action, isCured: ({ container }) => 'startupProbe' in container });
    const httpHeaders = [{ name: 'X-Gate', value: 'sesame' }];
    world.container.livenessProbe.httpGet.httpHeaders = httpHeaders;
    expect([await world.fix(), world.container.startupProbe.httpGet.httpHeaders]).toEqual([true, httpHeaders]);
    await world.undo();
    expect(world.printed).toContain('httpHeaders: X-Gate');
    expect(world.printed).not.toContain('sesame');
  });

  it("replaces a probe's handler rather than adding a second", async () => {
    const action = () => ({
      type: 'patch-container',
      workload: WORKLOAD,
      container: 'api',
      patch: { livenessProbe: { grpc: { port: 81 } } },
    });
    const world = new World({ action, isCured: ({ container }) => 'grpc' in container.livenessProbe });
    await world.fix();
    expect(world.container.livenessProbe).toEqual({ grpc: { port: 81 } });
  });

  it.each([
    [{ annotations: { 'meta.helm.sh/release-name': 'store' } }, /Helm manages .* the release store/],
    [
      { annotations: { 'argocd.argoproj.io/tracking-id': 'store:apps/Deployment:shop/api' } },
      /Argo CD manages .* the Application store/,
    ],
    [
      { labels: { 'helm.toolkit.fluxcd.io/name': 'store', 'app.kubernetes.io/managed-by': 'Helm' } },
      /Flux manages .* the HelmRelease store/,
    ],
    [{ labels: { 'kustomize.toolkit.fluxcd.io/name': 'store' } }, /Flux manages .* the Kustomization store/],
  ])('sends the change to its source (%#)', async (metadata, says) => {
    const world = new World(FAULTS.wrongPort);
    Object.assign(world.deployment.metadata, metadata);
    world.container.livenessProbe.httpGet.httpHeaders = [{ name: 'Authorization', value: 'sesame' }];
    expect([await world.fix(), world.writes]).toEqual([false, 0]);
    expect(world.printed).toMatch(says);
    expect(world.printed).toMatch(/livenessProbe:\n +httpGet:\n +path: \/live\n +port: 80/);
    expect(world.printed).not.toContain('sesame');
  });
});

describe('replacing a pod', () => {
  it('refuses for a static pod', async () => {
    const world = new World(FAULTS.deadNetwork);
    world.podMetadata = { annotations: { 'kubernetes.io/config.mirror': 'abc' } };
    expect([await world.fix(), world.writes]).toEqual([false, 0]);
    expect(world.printed).toContain('deleting it restarts nothing');
  });

  it('refuses for a pod with no controller', async () => {
    const world = new World(FAULTS.deadNetwork);
    world.podMetadata = { ownerReferences: [] };
    expect([await world.fix(), world.writes]).toEqual([false, 0]);
    expect(world.printed).toContain('has no controller');
  });

  it('respects a disruption budget', async () => {
    const world = new World(FAULTS.deadNetwork);
    world.onEviction = () => {
      throw apiError(429, "Cannot evict pod as it would violate the pod's disruption budget.");
    };
    expect([await world.fix(), world.writes]).toEqual([false, 0]);
    expect(world.printed).toMatch(/may not be evicted.*disruption budget/);
  });
});

describe('two runs at once', () => {
  it.each(['wrongPort', 'deadNetwork'])('make the change once, and only one of them claims it: %s', async (name) => {
    const world = new World(FAULTS[name]);
    const results = await Promise.all([world.fix(), world.fix()]);
    expect([results.sort(), world.statuses.sort(), world.podNumber]).toEqual([
      [false, true],
      ['abandoned', 'verified'],
      2,
    ]);
    expect(world.printed).toContain('someone else has just made the same change');
  });

  it('wait for no lock of a dead process, and yield to that of a live one', async () => {
    const { journal } = new World(FAULTS.wrongPort);
    const attempt = () => journal.exclusively('key', async () => 'worked', String);
    const [name] = await journal.exclusively(
      'key',
      async () => readdirSync(journal.directory),
      () => [],
    );
    const holder = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
    writeFileSync(join(journal.directory, name), JSON.stringify({ host: hostname(), pid: holder.pid }));
    expect(await attempt()).toBe(String(holder.pid));
    holder.stdin.end();
    await once(holder, 'exit');
    expect(await attempt()).toBe('worked');
  });

  it('do not both take up an entry', async () => {
    const world = new World(FAULTS.wrongPort);
    await world.fix();
    const [stale] = world.journal.read().entries;
    await world.undo();
    await expect(world.journal.takeUp(stale, async () => 'worked')).rejects.toThrow(/another run/);
  });
});
