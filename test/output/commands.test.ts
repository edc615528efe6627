import { execFile, execFileSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { describe, expect, it } from 'vitest';
import { analyse, collectDocuments } from '../../src/core/analyse.ts';
import { aimCommand, aimText } from '../../src/core/commands/aim.ts';
import { finishReport } from '../../src/core/commands/finish.ts';
import { guardJobs } from '../../src/core/commands/job-pods.ts';
import { diagnoseEvidence } from '../../src/core/engine/diagnose.ts';
import type { Report } from '../../src/core/engine/report.ts';
import { Collector } from '../../src/core/evidence/collector.ts';
import { Evidence } from '../../src/core/evidence/evidence.ts';
import { redactReport } from '../../src/core/redact/stand-ins.ts';
import { oomKilledPod } from '../cluster/support/api-objects.ts';
import { refuse, startApi } from '../cluster/support/mock-api.ts';
import { CASE_INPUTS } from '../support/all-cases.ts';
import { documentsOf, evidenceOf } from '../support/cause-cases.ts';
import { CLI, NO_CLUSTER } from '../support/command.ts';
import { crashLoop, list, pod, POD_NAME } from '../support/objects.ts';
import { object } from '../support/platform.ts';
import { apiFor, startWatcher } from '../watch/support/watcher.ts';

const STAGING = { context: 'staging' };
const commandsOf = ({ findings }: Report) =>
  findings.flatMap(({ nextChecks, fixes, rollout }) =>
    [...nextChecks, ...fixes, { command: rollout?.undo }].flatMap(({ command }) => command ?? []),
  );

describe('the aim', () => {
  // Each @ is where the context goes.
  it.each([
    'kubectl@ get pods | grep a && kubectl@ delete pod a; sudo kubectl@ top nodes || kubectl@ version',
    'kubectl@ rollout undo sts/a --to-revision="$(kubectl@ get x -o \'jsonpath={.a}\')" && kubectl@ get a',
    'kubectl@ get pods -o name | xargs -r kubectl@ delete $(kubectl@ get a) `kubectl@ get b`',
    'kubectl@ exec a -- kubectl get pods --context b | grep \'a; kubectl get\' "| kubectl get"',
    'kubectl@ patch a -p \'{"args":["run --context b"]}\'',
    'podcause@ daemonset/a -n b; podcause fix@ pod/a; podcause undo 20250310-120000-3fa9@',
    'podcause explain a; podcause reserve-ports 1; podcause --local-node -A; kubectl@ get a | podcause',
    'kubectl --kubeconfig /etc/kubernetes/admin.conf get pods',
  ])('of %s', (line) =>
    expect(aimCommand(line.replaceAll('@', ''), STAGING)).toBe(line.replaceAll('@', ' --context staging')),
  );

  it("is in each program's own words, and yields to a command's own choice", () => {
    const aim = { kubeconfig: '/my files/config', context: 'a', as: 'jo', isOnNode: true };
    expect(aimCommand('helm rollback web; kubectl auth can-i get pods --as web; podcause --local-node', aim)).toBe(
      "helm --kubeconfig '/my files/config' --kube-context a --kube-as-user jo rollback web; " +
        "kubectl --kubeconfig '/my files/config' --context a auth can-i get pods --as web; " +
        "podcause --kubeconfig '/my files/config' --context a --as jo --local-node",
    );
  });

  it('repeats groups, keeps them from another user, and has Helm ask for a context where it cannot follow', () => {
    const aim = { context: 'a', cluster: 'eu', user: 'admin', as: 'jo', asGroup: ['dev', 'on call'] };
    expect(aimCommand('kubectl get pods; kubectl auth can-i get pods --as web; helm rollback web', aim)).toBe(
      "kubectl --context a --cluster eu --user admin --as jo --as-group dev --as-group 'on call' get pods; " +
        'kubectl --context a --cluster eu --user admin auth can-i get pods --as web; ' +
        "helm --kube-context CONTEXT --kube-as-user jo --kube-as-group dev --kube-as-group 'on call' rollback web",
    );
  });

  it('reaches a command in a sentence, and not the name of a program', () => {
    const text = "kubectl has no rights, so podcause can't say: run kubectl@ auth can-i --list, then podcause@ -A";
    expect(aimText(text.replaceAll('@', ''), STAGING)).toBe(text.replaceAll('@', ' --context staging'));
  });

  it.skipIf(process.platform === 'win32')("reaches every kubectl that any cause's commands run", () => {
    const commands = CASE_INPUTS.flatMap((input) => {
      const found = Object.assign(collectDocuments(documentsOf(input)), { aim: { ...STAGING, isOnNode: true } });
      return commandsOf(finishReport(diagnoseEvidence(new Evidence(found)), found));
    }).filter((command) => command.startsWith('kubectl '));
    const script = `PATH=/nonexistent; exec 3>&1 >/dev/null 2>&1; kubectl() { echo "$1 $2" >&3; }\n${commands.join('\n')}\ntrue`;
    const calls = execFileSync('sh', { input: script, encoding: 'utf8' }).trim().split('\n');
    expect(calls.length).toBeGreaterThan(100);
    expect(new Set(calls)).toEqual(new Set(['--context staging']));
  });

  it('is taken from a paste whose commands agree on a context, and hidden by --redact', () => {
    const paste = (first: string) =>
      `$ kubectl ${first} get pod ${POD_NAME} -o json\n${JSON.stringify(pod({ status: crashLoop() }), null, 2)}\n` +
      '$ kubectl --context=acme-eu get events\nNo resources found in shop namespace.\n';
    const found = collectDocuments(documentsOf(paste('--context acme-eu')));
    expect(commandsOf(analyse(found))[0]).toMatch(/^kubectl --context acme-eu /);
    expect(commandsOf(redactReport(analyse(found), found))[0]).toMatch(/^kubectl --context CONTEXT /);
    expect(commandsOf(analyse(collectDocuments(documentsOf(paste('')))))[0]).not.toContain('--context');
  });

  const run = (args: string[], env = {}) =>
    new Promise<string>((done) =>
      execFile(process.execPath, [CLI, ...args], { env: { ...process.env, ...NO_CLUSTER, ...env } }, (_, out, err) =>
        done(out + err),
      ),
    );

  it('comes from the flags or KUBECONFIG, in reports, in fix and in errors', async () => {
    const api = await startApi();
    api.put(oomKilledPod('cart'));
    const user = 'system:serviceaccount:external-secrets:reader9';
    const flags = ['--kubeconfig', api.kubeconfig, '--context', 'mock', '--as', user];
    const kubectl = `kubectl ${flags.join(' ')}`;
    expect(await run(flags)).toContain(`${kubectl} patch statefulset/cart -n shop`);
    expect(await run(['fix', '--dry-run', ...flags])).toContain(`${kubectl} patch statefulset/cart -n shop`);
    expect(await run([...flags, '--redact'])).toContain('kubectl --kubeconfig FILE --context CONTEXT --as USER patch');
    const more = '--cluster mock --user tester --as jo --as-group dev --as-group devops';
    expect(await run([...flags.slice(0, 2), ...more.split(' ')])).toContain(`${more} patch`);
    expect(await run([...flags.slice(0, 2), ...more.split(' '), '--redact'])).toContain(
      '--cluster CLUSTER --user USER --as USER --as-group GROUP --as-group GROUP patch',
    );
    expect(await run(['-A'], { KUBECONFIG: api.kubeconfig })).toContain(`kubectl --kubeconfig ${api.kubeconfig} patch`);
    const files = [api.kubeconfig, api.writeKubeconfig({ name: 'second' })].join(delimiter);
    expect(await run(['-A'], { KUBECONFIG: files })).toContain('kubectl --context mock patch');
    api.fault = ({ path }, response) => path !== '/version' && refuse(response, 403);
    expect(await run(flags.slice(0, 4))).toContain(`kubectl ${flags.slice(0, 4).join(' ')} auth can-i --list`);
  });

  it('of the watcher names its context, which may stop being the current one', async (test) => {
    const api = await apiFor(test);
    api.put(oomKilledPod('cart'));
    const { finding } = await startWatcher(test, api).hears('opened cart oom-killed');
    expect(finding.fixes[0].command).toContain(`kubectl --kubeconfig ${api.kubeconfig} --context mock patch`);
  });
});

const reportWith = (finding: object) =>
  ({
    findings: [
      { subject: { kind: 'Deployment', name: 'api', namespace: 'shop' }, affected: [], nextChecks: [], ...finding },
    ],
    risks: [],
    recovered: [],
    gaps: [],
  }) as Report;

describe('a command that masking would change', () => {
  it.each(['token=SEK4f9a8b7c', 'token=***'])('is not printed with %s', (secret) => {
    const command = `kubectl exec api -- wget 'localhost/?${secret}'`;
    const real = reportWith({
      nextChecks: [
        { command, decides: 'what it answers' },
        { command: 'kubectl logs api', decides: 'why' },
      ],
      fixes: [
        { text: 'Patch it.', command, action: { type: 'patch-container' } },
        { text: 'Or ask it.', command },
      ],
    });
    const report = finishReport(real, Object.assign(new Collector(), { aim: STAGING }));
    expect(commandsOf(report)).toEqual([
      'kubectl --context staging logs api',
      'podcause fix --context staging deployment/api -n shop',
    ]);
    expect(report.gaps).toEqual([{ what: 'what it answers', why: expect.stringContaining('not printed') }]);
  });

  it("is none of the causes' ordinary ones", () => {
    const withheld = CASE_INPUTS.flatMap((input) => {
      const found = collectDocuments(documentsOf(input));
      const real = diagnoseEvidence(new Evidence(found));
      const shown = commandsOf(finishReport(real, found));
      return commandsOf(real).filter((command) => !shown.includes(command));
    });
    expect(withheld).toEqual([]);
  });
});

it.each([
  ['a retry left', [{ backoffLimit: 1 }], 'kubectl delete pod api', 'disruptive'],
  ['none left', [{ backoffLimit: 0 }], undefined, 'destructive'],
  ['retries that are not shown', [], undefined, 'destructive'],
])('the deletion of a pod whose Job has %s', (_, specs, command, risk) => {
  const owned = pod({ metadata: { ownerReferences: [{ kind: 'Job', name: 'api', controller: true }] } });
  const evidence = evidenceOf({ 'a.json': list(owned, ...specs.map((spec) => object('Job', 'api', { spec }))) });
  const action = { type: 'replace-pod', pod: { kind: 'Pod', name: POD_NAME, namespace: 'shop' } };
  const fixes = [{ text: 'Delete it.', command: 'kubectl delete pod api', risk: 'disruptive', action }];
  expect(guardJobs(reportWith({ fixes }), evidence).findings[0].fixes).toMatchObject([{ command, risk }]);
});
