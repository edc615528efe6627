/* eslint-disable @typescript-eslint/no-explicit-any */
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { expect, it } from 'vitest';
import { pluralOf } from '../../src/sources/cluster/api/paths.ts';
import { CLUSTER_KINDS, NAMESPACED_KINDS } from '../../src/sources/cluster/kinds.ts';
import { version } from '../../package.json';
import { oomKilledPod } from '../cluster/support/api-objects.ts';
import { NO_CLUSTER, podcause, ROOT } from '../support/command.ts';
import { apiFor, startWatcher } from '../watch/support/watcher.ts';

const CHART = join(ROOT, 'deploy/chart');
const EVERYTHING = [
  'replicas=2,namespaces={shop,billing},selector=team=a,events.enabled=true,webhook.secretName=slack,heal.enabled=true',
  'heal.dryRun=true,debugAccess.enabled=true,throttling.enabled=true,config.version=1,prometheus=watch/prom:web',
  'metrics.serviceMonitor=true,metrics.prometheusRule=true,metrics.dashboard=true',
].join();

const run = (program: string, args: string[], input?: string) =>
  execFileSync(program, args, { input, encoding: 'utf8', stdio: 'pipe', env: { ...process.env, ...NO_CLUSTER } });

const render = (values = 'replicas=1') =>
  loadAll(run('helm', ['template', 'podcause', CHART, '-n', 'ops', '--set', values])).filter(Boolean) as any[];

/** Each as `namespace verb resource`, with `*` for the whole cluster. */
function rightsWith(values?: string) {
  return render(values).flatMap(({ metadata, rules = [] }) =>
    rules.flatMap(({ verbs, resources }: Record<string, string[]>) =>
      resources.flatMap((resource) => verbs.map((verb) => `${metadata.namespace ?? '*'} ${verb} ${resource}`)),
    ),
  );
}

const deploymentWith = (values?: string) => render(values).find(({ kind }) => kind === 'Deployment').spec.template.spec;

it('is read-only by default, and never grants anything on Secrets', () => {
  expect(rightsWith().filter((right) => !/ (?:get|list|watch) /.test(right))).toEqual([]);
  expect(rightsWith(EVERYTHING).filter((right) => /secrets|\*$/.test(right))).toEqual([]);
});

it('may list and watch every kind that the command lists', () => {
  const wanted = [...NAMESPACED_KINDS, ...CLUSTER_KINDS].flatMap((kind) =>
    ['list', 'watch'].map((verb) => `* ${verb} ${pluralOf(kind)}`),
  );
  expect(rightsWith()).toEqual(expect.arrayContaining(wanted));
});

const ELECTION = ['ops get leases', 'ops update leases', 'ops get configmaps', 'ops update configmaps'];
it.each([
  ['events.enabled=true', ['* create events', '* patch events']],
  ['replicas=2', ELECTION],
  ['heal.enabled=true', ['* create pods/eviction', ...ELECTION]],
  ['heal.enabled=true,heal.dryRun=true,webhook.secretName=slack', []],
  [
    'heal.enabled=true,heal.dryRun=true,heal.owners[0].apiGroups={example.com},heal.owners[0].resources={shops}',
    ['* get shops'],
  ],
  ['throttling.enabled=true', ['* get nodes/proxy']],
  ['prometheus=watch/mimir:80/prometheus', ['watch get services/proxy']],
  ['prometheus=http://prometheus.watch:9090', []],
  [
    'debugAccess.enabled=true',
    ['create pods', 'get pods', 'list pods', 'delete pods', 'get pods/log'].map((right) => `podcause-debug ${right}`),
  ],
])('with %s gains only what that needs', (values, gained) => {
  const before = rightsWith();
  expect(rightsWith(values).filter((right) => !before.includes(right))).toEqual(gained);
});

it('has no rights on the workloads of other namespaces than those named', () => {
  const everywhere = rightsWith('namespaces={shop},heal.enabled=true').filter((right) => right.startsWith('*'));
  expect(everywhere.filter((right) => /pods|configmaps|events/.test(right))).toEqual([]);
});

it.each([
  ['debugAccess.enabled=true,debugAccess.namespace=ops', /a namespace of its own/],
  ['heal.enable=true', /enable/],
  ['prometheus=auto', /prometheus/],
])('refuses %s', (values, message) => {
  expect(() => render(values)).toThrow(message);
});

it('runs this version, unprivileged, with flags that the command takes', () => {
  const { securityContext, containers } = deploymentWith(EVERYTHING);
  // OpenShift's restricted policy rejects a pod that names its own user.
  expect(securityContext).toEqual({ runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } });
  expect(containers).toMatchObject([
    { image: `podcause:${version}`, securityContext: { readOnlyRootFilesystem: true } },
  ]);
  expect(podcause(containers[0].args).stderr).toMatch(/^podcause: No cluster is configured/);
});

it('has alert rules that promtool accepts, and that fire when they should', () => {
  expect(run('promtool', ['check', 'rules', join(CHART, 'files/alerts.yaml')])).toContain('SUCCESS');
  expect(run('promtool', ['test', 'rules', join(import.meta.dirname, 'fixtures/alerts.test.yaml')])).toContain(
    'SUCCESS',
  );
});

it('serves metrics that promtool accepts, among them all that the alerts and the dashboard ask for', async (test) => {
  const api = await apiFor(test);
  api.put(oomKilledPod('web'));
  const watcher = startWatcher(test, api, { heal: true, events: true, listen: { host: '127.0.0.1', port: 0 } });
  await watcher.hears('opened web oom-killed');
  const [url] = /http:\S+/.exec(await watcher.says(/Metrics are at/))!;
  const metrics = await (await fetch(url)).text();
  expect(run('promtool', ['check', 'metrics'], metrics)).toBe('');
  const [alerts, dashboard] = ['alerts.yaml', 'dashboard.json'].map((name) =>
    readFileSync(join(CHART, 'files', name), 'utf8'),
  );
  for (const [name] of (alerts + dashboard).matchAll(/\b(?:podcause|process)_\w+/g))
    expect(metrics).toContain(`\n${name}`);
  const rules = JSON.parse(dashboard).panels.flatMap(({ targets }: any) =>
    targets.map(({ expr }: any, index: number) => ({ record: `panel${index}`, expr: expr.replace(/\$__\w+/, '5m') })),
  );
  writeFileSync(join(api.folder, 'panels.json'), JSON.stringify({ groups: [{ name: 'panels', rules }] }));
  expect(run('promtool', ['check', 'rules', '--lint=none', join(api.folder, 'panels.json')])).toContain('SUCCESS');
});
