// The core faults on the oldest Kubernetes that the lab starts, one between, and the newest.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { expectExit, withJournal } from '../support/fixing.ts';
import { ROOT, until, useLab, type Lab } from '../support/lab.ts';
import { DEBUG, debugPods, describeAndLogs, diagnosePaste } from '../support/node.ts';
import { FAULTS } from '../workloads/faults.ts';
import { deployment, object } from '../workloads/manifests.ts';
import { STALLS } from '../workloads/stalled.ts';

const VERSIONS = (process.env.LAB_VERSIONS ?? '1.17.5 1.25.3 1.34.3').split(' ');

/** The first minor version on which a fault can be made. */
const SINCE = {
  'admission-denied': 23,
  'admission-webhook-down': 21,
  'ingress-class': 19,
  'scheduling-gate': 27,
  'never-due': 22,
};
/** These would slow every other request, or need a resource of their own. */
const LEFT_OUT = ['operator', 'dead-api'];
const CRASH_LOOPS = {
  'oom-killed': 'oom-killed',
  'slow-start': 'probe-kills-slow-start',
  'wrong-probe-port': 'probe-wrong-port',
};

const cases = [
  ...Object.entries(FAULTS).map(([cause, { before = '', after = '', labels, objects, says }]) => {
    return { namespace: cause, cause, before, after, labels, objects, says, isRisk: false };
  }),
  ...Object.entries(STALLS).map(([namespace, { then = '', isRisk = false, ...rest }]) => {
    return { namespace, before: '', after: then, labels: {}, isRisk, ...rest };
  }),
].filter(({ namespace }) => !LEFT_OUT.includes(namespace));

/** An Ingress as it was written before 1.19. */
const asBeta = (each) =>
  each.kind === 'Ingress'
    ? { ...each, apiVersion: 'networking.k8s.io/v1beta1', spec: { backend: { serviceName: 'sites', servicePort: 80 } } }
    : each;

function workloadFaults(lab: Lab, minor: number) {
  const possible = cases.filter(({ namespace }) => minor >= (SINCE[namespace] ?? 0));
  const inject = ({ namespace, before, after, labels, objects }: (typeof cases)[number]) => {
    const home = object('v1', 'Namespace', namespace, { metadata: { name: namespace, labels } });
    const items = [home, ...(minor < 19 ? objects.map(asBeta) : objects)];
    return lab.sh(`k() { kubectl -n "$NS" "$@"; }\n${before}\nk apply --validate=false -f -\n${after}`, {
      input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
      env: { NS: namespace },
    });
  };

  it('finds nothing in a healthy cluster', async () => {
    await lab.script(`bystander; image site <<<'serve 8080'`);
    expect(await lab.report('-A')).toMatchObject({ findings: [], risks: [], gaps: [] });
  });

  describe('workloads', { concurrent: true }, () => {
    it.for(possible)('finds $namespace', async (fault) => {
      await inject(fault);
      const isFound = async () => {
        const report = await lab.report('-n', fault.namespace);
        const found = fault.isRisk ? report.risks : report.findings;
        expect(found.map(({ cause }) => cause)).toEqual([fault.cause]);
        const words = found.flatMap(({ summary, evidence, fixes }) => [
          summary,
          ...evidence.map(({ text }) => text),
          ...fixes.flatMap(({ text, command }) => [text, command]),
        ]);
        expect(words.join('\n')).toMatch(fault.says);
        return true;
      };
      await until(fault.cause, isFound, 90, 5000);
    });
  });
}

function nodeFaultsAndFixes(lab: Lab) {
  const finding = (isIt, ...args: string[]) =>
    until('the finding', async () => (await lab.report(...args)).findings.find(isIt), 120, 5000);

  describe('side by side', { concurrent: true }, () => {
    beforeAll(() => lab.script(`image site <<<'serve 8080'`).then(() => undefined));

    it('tells three crash loops apart, live and from a paste, and cures one', async () => {
      const tell = async ([NS, cause]: string[]) => {
        await lab.scenario(NS, 'inject', { NS });
        expect((await lab.report('-n', NS)).findings).toMatchObject([{ cause }]);
        const [pod] = (await lab.get('pods', '-n', NS)).items;
        const paste = await describeAndLogs(lab, NS, pod.metadata.name);
        expect((await diagnosePaste(lab, paste)).findings, paste).toMatchObject([{ cause }]);
      };
      await Promise.all(Object.entries(CRASH_LOOPS).map(tell));
      const cure = await withJournal(lab, 'port').run('fix', '-n', 'wrong-probe-port', '--yes', '--allow-likely');
      expectExit(cure, 0, /✔ Cured/);
    });

    it('proves a port collision from a debug pod', async () => {
      await lab.sh('sysctl -w net.ipv4.ip_local_port_range="50000 51999"');
      await lab.scenario('ephemeral-port-collision', 'inject', { NS: 'port', APP: 'rpc', PORT: '50052' });
      expect(await lab.report('-n', 'port', ...DEBUG)).toMatchObject({
        findings: [{ cause: 'port-ephemeral-collision', confidence: 'confirmed' }],
        gaps: [],
      });
    });

    it('lists a bad rollout, takes it back, and undoes that', async () => {
      const { run } = withJournal(lab, 'rollout');
      await lab.sh(
        `kubectl create namespace rollout; k() { kubectl -n rollout "$@"; }
        k apply -f -; k rollout status deployment/site; k set image deployment/site site=lab.invalid/site:9`,
        { input: JSON.stringify(deployment()) },
      );
      await finding(({ rollout }) => rollout?.worked, '-n', 'rollout');
      expectExit(await run('changes', '-n', 'rollout'), 0, /1 to 2[^]*site:9/);
      expectExit(await run('fix', '-n', 'rollout', '--yes', '--allow-likely'), 0, /back to revision 1[^]*✔ Cured/);
      expectExit(await run('undo', '--yes'), 0, /✔ Undone/);
    });

    it('evicts a pod whose network is dead, once its budget allows', async () => {
      const script = `source '${ROOT}/lab/scenarios/stale-network-after-reboot'
        web_server "$APP" "$PORT"; await_ready; break_network; await_crash_loop 1`;
      await lab.script(script, { NS: 'network', APP: 'api' });
      const fix = () => withJournal(lab, 'network').run('fix', '-n', 'network', ...DEBUG, '--yes');
      await lab.kubectl('create', 'pdb', 'api', '-n', 'network', '--selector=app=api', '--min-available=1');
      expectExit(await fix(), 1, /may not be evicted/);
      await lab.kubectl('delete', 'pdb', 'api', '-n', 'network');
      expectExit(await fix(), 0, /Evict pod network\/api-[^]*✔ Cured/);
    });
  });
}

function firewallFault(lab: Lab) {
  it("opens the firewall to the scheduler's probe from a debug pod, and undoes that", async () => {
    const { run } = withJournal(lab, 'firewall');
    await lab.scenario('firewall-blocks-probe');
    const rules = await lab.sh('iptables -S INPUT');
    expectExit(await run('fix', '-n', 'kube-system', ...DEBUG, '--yes'), 0, /dport 10259[^]*✔ Cured/);
    expectExit(await run('undo', '--yes'), 0, /✔ Undone/);
    expect([await lab.sh('iptables -S INPUT'), await debugPods(lab)]).toEqual([rules, []]);
  });
}

describe.for(VERSIONS)('Kubernetes %s', (LAB_VERSION) => {
  const env = { LAB_VERSION, LAB_K8S: `/opt/k8s-${LAB_VERSION}` };
  beforeAll(() => {
    if (!existsSync(env.LAB_K8S)) execFileSync(join(ROOT, 'lab/lab'), ['install'], { env: { ...process.env, ...env } });
  });
  useLab(`workloads ${LAB_VERSION}`, (lab) => workloadFaults(lab, Number(LAB_VERSION.split('.')[1])), env);
  useLab(`node ${LAB_VERSION}`, nodeFaultsAndFixes, env);
  useLab(`firewall ${LAB_VERSION}`, firewallFault, env);
});
