import { expect, it } from 'vitest';
import { CLI, until, useLab } from './support/lab.ts';

const FAULTS = { 'oom-killed': 'search', 'slow-start': 'catalog', 'wrong-probe-port': 'cart' };

useLab('diagnose', (lab) => {
  const expectNoFinding = async () => {
    const { code, stdout } = await lab.podcause(['-A', '-o', 'json']);
    expect(JSON.parse(stdout)).toMatchObject({ findings: [], gaps: [] });
    expect(code).toBe(0);
  };

  it('finds nothing in a healthy cluster', async () => {
    await lab.script('bystander');
    await expectNoFinding();
  });

  it('finds nothing after a reboot that every pod came through', async () => {
    await lab.scenario('healthy-after-reboot');
    await expectNoFinding();
  });

  it('names the cause of three crash loops that look alike', async () => {
    await lab.kubectl('create', 'namespace', 'shop');
    await Promise.all(Object.keys(FAULTS).map((name) => lab.scenario(name)));
    const { findings } = await lab.report('-A');
    expect(Object.fromEntries(findings.map(({ subject, cause }) => [subject.name, cause]))).toEqual({
      search: 'oom-killed',
      catalog: 'probe-kills-slow-start',
      cart: 'probe-wrong-port',
    });
  });

  it('narrows the question to a workload, a selector or a namespace', async () => {
    const subjects = async (...args: string[]) =>
      (await lab.report(...args)).findings.map(({ subject }) => subject.name);
    expect(await subjects('deployment/search', '-n', 'shop')).toEqual(['search']);
    expect(await subjects('-n', 'shop', '-l', 'app=cart')).toEqual(['cart']);
    expect(await subjects('-n', 'default')).toEqual([]);
  });

  it('runs as a plugin of the real kubectl', async () => {
    await lab.sh(
      `mkdir /run/plugins; ln -s ${CLI} /run/plugins/kubectl-podcause; ln -s ${process.execPath} /run/plugins/node`,
    );
    const { code, stdout } = await lab.exec([
      'bash',
      '-c',
      'PATH=/run/plugins:$PATH kubectl podcause deployment/search -n shop',
    ]);
    expect([code, stdout]).toEqual([1, expect.stringContaining('oom-killed')]);
  });

  it('answers a user who may only read pods, and says what it could not see', async () => {
    await lab.sh(`kubectl -n shop create role pods --verb get,list --resource pods
      kubectl -n shop create rolebinding pods --role pods --user visitor`);
    const { findings, gaps } = await lab.report('-n', 'shop', '--as', 'visitor');
    expect(findings.map(({ cause }) => cause)).toContain('oom-killed');
    expect(gaps).toMatchObject([
      { what: expect.stringMatching(/container logs.*events.*nodes/) },
      { what: 'past metrics' },
    ]);
  });

  it('says that the API server refuses connections once it is stopped', async () => {
    await lab.sh('kill -KILL "$(pidof kube-apiserver)"');
    await until(
      'the refusal',
      async () => {
        const { code, stderr } = await lab.podcause(['-A']);
        return code === 2 && stderr.includes('refused the connection');
      },
      30,
    );
  });
});
