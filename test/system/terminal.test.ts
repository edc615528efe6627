import { execFileSync, spawnSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { bin } from '../../package.json';
import { temporaryDirectory } from '../actions/support/world.ts';
import { oomKilledPod } from '../cluster/support/api-objects.ts';
import { reply, startApi } from '../cluster/support/mock-api.ts';
import { CLI, example, NO_CLUSTER, podcause, ROOT } from '../support/command.ts';
import { onTerminal } from '../support/terminal.ts';

/** Each asks a real shell what may follow a line. zsh's own `compadd` works only inside its line editor. */
const SHELLS = {
  bash: (words: string[]) =>
    `COMP_WORDS=(${words.join(' ')}); COMP_CWORD=${words.length - 1}; _podcause; printf '%s\\n' "\${COMPREPLY[@]}"`,
  zsh: (words: string[]) =>
    `words=(${words.join(' ')}); CURRENT=${words.length}; compadd() { shift; print -l -- \${(M)@:#$words[-1]*} }; _podcause`,
  fish: (words: string[]) => `complete -C '${words.join(' ')}' | cut -f1`,
};

test.for(Object.entries(SHELLS))('%s completes commands, flags, values and causes', ([shell, ask]) => {
  const script = `${shell === 'zsh' ? 'autoload -U compinit; compinit -uD\n' : ''}${podcause(['completion', shell]).stdout}`;
  const offers = (line: string) =>
    execFileSync(shell, ['-c', `${script}\n${ask(line.split(' '))}`], { encoding: 'utf8' }).trim();
  expect(offers('podcause pref')).toBe('preflight');
  expect(offers('podcause --reda')).toBe('--redact');
  expect(offers('podcause -o mark')).toBe('markdown');
  expect(offers('podcause explain oom-')).toBe('oom-killed');
  expect(offers('podcause reserve-ports --emit pup')).toBe('puppet');
});

test('kubectl completes them too', () => {
  const folder = temporaryDirectory();
  for (const [name, file] of Object.entries(bin)) symlinkSync(join(ROOT, file), join(folder, name));
  const kubectl = join(process.env.LAB_K8S ?? '/opt/k8s', 'bin/kubectl');
  const env = { ...process.env, ...NO_CLUSTER, PATH: `${folder}:${process.env.PATH}` };
  const offers = (line: string) =>
    execFileSync(kubectl, ['__complete', 'podcause', ...line.split(' ')], { env, encoding: 'utf8', stdio: 'pipe' });
  expect(offers('pref')).toBe('preflight\n:0\n');
  expect(offers('fix --as-g')).toMatch(/^--as-group\ta group to impersonate.*\n:4\n$/);
  expect(offers('-o mark')).toBe('markdown\n:4\n');
  expect(offers('explain oom-')).toBe('oom-killed\n:4\n');
  expect(offers('-A --config ')).toBe(':0\n');
  expect(offers('--node-access=s')).toBe('ssh\n:4\n');
});

test('a terminal gets colour, unless NO_COLOR is set', () => {
  const command = `${process.execPath} ${CLI} ${example('out-of-memory.txt')} 2>/dev/null`;
  const shown = (NO_COLOR: string) =>
    spawnSync('script', ['-qc', command, '/dev/null'], {
      env: { ...process.env, TERM: 'xterm', NO_COLOR },
      encoding: 'utf8',
    }).stdout;
  expect(shown('')).toMatch(/\u001b\[31m/);
  expect(shown('1')).toMatch(/^[^\u001b]+oom-killed[^\u001b]+$/);
});

const FRAME = '[⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏]';
const SPINNING = new RegExp(`(?:${FRAME}\\S* (?:Connecting|Reading)[^]*?){3}`);

/** A server that keeps back its pods until it is told. */
async function slowApi() {
  const api = await startApi();
  const waiting: (() => void)[] = [];
  const pods = { items: [oomKilledPod('cart')] };
  api.put(...pods.items);
  api.fault = ({ path }, response) => path.endsWith('/pods') && waiting.push(() => reply(response, 200, pods));
  const release = () => {
    api.fault = undefined;
    for (const answer of waiting) answer();
  };
  return { api, release };
}

test('a spinner turns while the cluster is slow, with the cursor shown, and is gone before the report', async () => {
  const { api, release } = await slowApi();
  const run = onTerminal([process.execPath, CLI, '--kubeconfig', api.kubeconfig]);
  await run.sees(SPINNING);
  expect(
    run
      .shown()
      .match(/\u001b\[\?25[hl]/g)
      ?.at(-1),
  ).toBe('\u001b[?25h');
  release();
  const { code, shown } = await run.ended();
  expect([code, shown.split(new RegExp(FRAME)).at(-1)]).toEqual([1, expect.stringMatching(/\u001b\[0K[^]*oom-killed/)]);
});

test("the spinner leaves an exec plugin's prompt alone, and goes on after it", async () => {
  const { api, release } = await slowApi();
  const apiVersion = 'client.authentication.k8s.io/v1';
  const plugin = join(api.folder, 'login');
  const credential = JSON.stringify({ apiVersion, kind: 'ExecCredential', status: { token: '%s' } });
  writeFileSync(plugin, `#!/bin/sh\nprintf 'Code: ' >&2; read code; printf '${credential}' "$code"`, { mode: 0o755 });
  const user = { exec: { apiVersion, command: plugin, interactiveMode: 'Always' } };
  // A token that is refused brings the prompt a second time, when the spinner is already turning.
  const slow = api.fault;
  let isRefusing = false;
  const refusals: (() => void)[] = [];
  api.fault = (request, response) => {
    if (request.headers.authorization === 'Bearer right') return slow?.(request, response);
    return isRefusing ? reply(response, 401, {}) : refusals.push(() => reply(response, 401, {}));
  };
  const run = onTerminal([process.execPath, CLI, '--kubeconfig', api.writeKubeconfig({ user })]);
  for (const code of ['stale', 'right']) {
    await run.sees(/Code: /);
    await sleep(700);
    expect(run.shown()).toMatch(/Code: $/);
    run.type(`${code}\n`);
    await run.sees(SPINNING);
    isRefusing = true;
    for (const refuse of refusals.splice(0)) refuse();
  }
  release();
  expect(await run.ended()).toEqual({ code: 1, shown: expect.stringContaining('oom-killed') });
});
