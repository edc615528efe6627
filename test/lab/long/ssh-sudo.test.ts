import { beforeAll, expect, it } from 'vitest';
import { onTerminal } from '../../support/terminal.ts';
import { CLI, ROOT, useLab } from '../support/lab.ts';
import { logInAs, startSshd, SUDO_PASSWORD } from '../support/node.ts';

const SSH = ['-n', 'kube-system', '--node-access', 'ssh'];
const PROMPT = /Password for sudo on node1: $/;

useLab('ssh and sudo', (lab) => {
  const podcause = (...args: string[]) =>
    onTerminal([process.execPath, CLI, ...args], {
      before: [`${ROOT}/lab/lab`, 'exec'],
      env: { LAB_DIR: lab.dir, XDG_STATE_HOME: '/var/lib/state', NO_COLOR: '1' },
    });
  const rules = () => lab.sh('iptables -S INPUT');

  beforeAll(async () => {
    await startSshd(lab);
    await lab.scenario('firewall-blocks-probe');
  });

  it('proves a fault through a sudo that wants no password', async () => {
    await logInAs(lab, 'trusted');
    expect(await lab.report(...SSH)).toMatchObject({
      findings: [{ cause: 'firewall-blocks-probe', confidence: 'confirmed' }],
      gaps: [],
    });
  });

  it('says that sudo does not allow it', async () => {
    await logInAs(lab, 'guest');
    const run = podcause(...SSH);
    await run.sees(PROMPT);
    run.type(`${SUDO_PASSWORD}\r`);
    expect((await run.ended()).shown).toMatch(/must be root, or have sudo/);
  });

  it('with no terminal, says that sudo wants a password, and changes nothing', async () => {
    await logInAs(lab, 'careful');
    const before = await rules();
    expect((await lab.report(...SSH)).gaps).toMatchObject([{ why: expect.stringContaining('wants a password') }]);
    const { code, stdout } = await lab.podcause(['fix', ...SSH, '--yes'], {
      env: { XDG_STATE_HOME: '/var/lib/state' },
    });
    expect([code, stdout, await rules()]).toEqual([1, expect.stringMatching(/wants\s+a\s+password/), before]);
  });

  it('ends on Ctrl-C at the prompt', async () => {
    const run = podcause(...SSH);
    await run.sees(PROMPT);
    run.type('\u0003');
    expect((await run.ended()).code).toBe(130);
  });

  it('asks for the password until it is right and then no more, shows it nowhere, cures and undoes', async () => {
    const before = await rules();
    const fix = podcause('fix', ...SSH);
    await fix.sees(PROMPT);
    fix.type('a slip\r');
    await fix.sees(/That was refused. Password for sudo on node1: $/);
    fix.type(`${SUDO_PASSWORD}\r`);
    await fix.sees(/\[y\/N\] $/);
    fix.type('y\r');
    const { code, shown } = await fix.ended();
    expect([code, shown]).toEqual([0, expect.stringMatching(/dport 10259[^]*✔ Cured/)]);
    expect(shown + (await lab.sh('cat /var/lib/state/podcause/journal/*.json'))).not.toMatch(/made up|a slip/);

    const undo = podcause('undo', '--yes');
    await undo.sees(PROMPT);
    undo.type(`${SUDO_PASSWORD}\r`);
    expect([(await undo.ended()).code, await rules()]).toEqual([0, before]);
  });
});
