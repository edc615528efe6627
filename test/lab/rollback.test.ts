import { beforeAll, describe, expect, it } from 'vitest';
import { expectExit, withJournal } from './support/fixing.ts';
import { until, useLab } from './support/lab.ts';
import { deployment, object } from './workloads/manifests.ts';

const SERVER = `[ "\${MODE:-fast}" = fast ] || { log "panic: no such mode $MODE"; exit 2; }
if grep -qs 'timeout: [0-9]*$' /etc/app/app.yaml; then log 'FATAL failed to load /etc/app/app.yaml: missing unit'; exit 1; fi
serve 8080`;
const PROBE = { httpGet: { path: '/readiness', port: 8080 }, periodSeconds: 2, timeoutSeconds: 2 };
const CONTAINER = '/spec/template/spec/containers/0';
const BAD = {
  // A registry for each test, since all that cannot reach one are a single finding.
  image: (namespace) => ({ path: `${CONTAINER}/image`, value: `${namespace}.invalid/site:9` }),
  variable: () => ({ path: `${CONTAINER}/env`, value: [{ name: 'MODE', value: 'off' }] }),
  probe: () => ({ path: `${CONTAINER}/readinessProbe/httpGet/path`, value: '/nowhere' }),
};

/** A healthy workload in a namespace of its own. */
async function site(lab, namespace, { kind = 'Deployment', replicas = 1, spec = {}, container = {}, pod = {} } = {}) {
  const k = (script: string) => lab.sh(`kubectl -n ${namespace} ${script}`);
  const base = deployment({
    replicas,
    container: { readinessProbe: PROBE, ...container },
    pod,
  });
  const own = { ...base.spec, ...spec, ...(kind === 'DaemonSet' && { replicas: undefined }) };
  await lab.apply(object('v1', 'Namespace', namespace), {
    ...base,
    kind,
    metadata: { name: 'site', namespace },
    spec: own,
  });
  const journal = withJournal(lab, namespace);
  return {
    k,
    run: journal.run,
    fix: () => journal.run('fix', '-n', namespace, '--yes', '--allow-likely'),
    ready: () => k(`rollout status ${kind}/site --timeout=3m`),
    change: (edit) => k(`patch ${kind} site --type=json -p '${JSON.stringify([{ op: 'add', ...edit(namespace) }])}'`),
    template: async () => (await lab.get(kind, 'site', '-n', namespace)).spec.template,
    finding: (isIt) =>
      until('the finding', async () => (await lab.report('-n', namespace)).findings.find(isIt), 180, 4000),
  };
}

const buildImage = (lab) => beforeAll(() => lab.script(`image site <<'END'\n${SERVER}\nEND`).then(() => undefined));

useLab('rollback', (lab) => {
  buildImage(lab);

  describe.concurrent('side by side', () => {
    it.each([
      ['image', 'image', {}],
      ['variable', 'variable MODE', { spec: { strategy: { type: 'Recreate' } } }],
      ['probe', 'readiness probe', { kind: 'DaemonSet' }],
    ])('takes back a bad %s, and undoes that', async (bad, field, options) => {
      const { run, fix, ready, change, template, finding } = await site(lab, bad, options);
      await ready();
      const good = await template();
      await change(BAD[bad]);
      const broken = await template();
      const { changes } = await finding(({ rollout }) => rollout?.worked);
      expect(changes).toMatchObject([{ type: 'rollout', by: 'kubectl-patch', fields: [{ name: field }] }]);
      expectExit(await fix(), 0, /back to revision 1[^]*✔ Cured/);
      expect(await template()).toEqual(good);
      expectExit(await run('undo', '--yes'), 0, /✔ Undone/);
      expect(await template()).toEqual(broken);
    });

    it('goes back past two bad revisions, and lists all four', async () => {
      const { run, fix, ready, change, template, finding } = await site(lab, 'twice', {
        spec: { strategy: { type: 'Recreate' } },
      });
      await ready();
      const good = await template();
      await change(BAD.variable);
      await finding(({ affected }) => affected[0]?.restarts);
      await change(BAD.image);
      await finding(({ rollout }) => rollout?.worked && rollout.changes.length === 2);
      expectExit(await run('changes', '-n', 'twice'), 0, /created[^]*1 to 2[^]*MODE[^]*2 to 3[^]*site:9/);
      expectExit(await fix(), 0, /back to revision 1[^]*✔ Cured/);
      expect(await template()).toEqual(good);
    });

    it('replaces the pod that a StatefulSet is stuck on, whoever reverts its template', async () => {
      const { k, fix, ready, change, template, finding } = await site(lab, 'stuck', {
        kind: 'StatefulSet',
        replicas: 2,
      });
      await ready();
      const good = await template();
      await change(BAD.image);
      await finding(({ rollout }) => rollout?.worked);
      expectExit(await fix(), 0, /back to revision 1[^]*Evict pod stuck\/site-1[^]*✔ Cured/);
      expect(await template()).toEqual(good);
      await change(BAD.image);
      await finding(({ rollout }) => rollout?.worked);
      await k('rollout undo statefulset/site');
      await finding(({ cause }) => cause === 'rollout-stuck-on-old-pod');
      expectExit(await fix(), 0, /Evict pod stuck\/site-1[^]*✔ Cured/);
    });

    it("names the edit of a ConfigMap, also from a bundle, and prints Helm's own way back", async () => {
      const { k, run, fix, ready, change, finding } = await site(lab, 'edit', {
        replicas: 2,
        container: { volumeMounts: [{ name: 'app', mountPath: '/etc/app' }] },
        pod: { volumes: [{ name: 'app', configMap: { name: 'app' } }] },
      });
      await k(`create configmap app --from-literal='app.yaml=timeout: 30s'`);
      await ready();
      await lab.sh('sleep 3');
      await k(`patch configmap app -p '{"data":{"app.yaml":"timeout: 30"}}'`);
      await lab.sh('sleep 3');
      await k('scale deployment site --replicas=3');
      const expected = {
        cause: 'app-config-invalid',
        confidence: 'confirmed',
        dividedBy: ['edit'],
        changes: [{ type: 'edit', subject: { name: 'app' }, by: 'kubectl-patch', fields: [{ name: 'app.yaml' }] }],
      };
      expect(await finding(({ confidence }) => confidence === 'confirmed')).toMatchObject(expected);
      await run('collect', '/run/edit.tar.gz', '-n', 'edit');
      expect((await lab.report('/run/edit.tar.gz')).findings).toMatchObject([expected]);
      expectExit(await run('changes', '/run/edit.tar.gz'), 0, /app was edited[^]*app.yaml changed/);

      await k('scale deployment site --replicas=2');
      await k('annotate deployment site meta.helm.sh/release-name=store');
      await change(BAD.image);
      await finding(({ rollout }) => rollout?.worked);
      expectExit(await fix(), 1, /Helm manages[^]*helm .*rollback store REVISION -n edit/);
    });
  });
});

useLab(
  'innocent rollout',
  (lab) => {
    buildImage(lab);

    it('does not blame a rollout for a fault of one node', async () => {
      const { run, ready, change, finding } = await site(lab, 'node', { kind: 'DaemonSet' });
      await ready();
      await change(() => ({ path: `${CONTAINER}/env`, value: [{ name: 'MODE', value: 'fast' }] }));
      await ready();
      await lab.on('node2', 'iptables -I OUTPUT -p tcp --dport 8080 -j REJECT');
      const found = await finding(({ node }) => node === 'node2');
      expect([found.changes?.filter(({ type }) => type === 'rollout') ?? [], found.rollout]).toEqual([[], undefined]);
      expect((await run('fix', '-n', 'node', '--dry-run')).stdout).not.toContain('back to revision');
    });
  },
  { LAB_NODES: '2' },
);
