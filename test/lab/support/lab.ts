import { execFile, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe } from 'vitest';
import type { Report } from '../../../src/core/engine/report.ts';

export const ROOT = resolve(import.meta.dirname, '../../..');
export const CLI = join(ROOT, 'dist/cli.js');
const LAB = join(ROOT, 'lab/lab');

export interface Result {
  code: number;
  stdout: string;
  stderr: string;
}

interface RunOptions {
  input?: string;
  env?: Record<string, string>;
}

function whyNoLab() {
  if (process.platform !== 'linux') return 'it needs Linux';
  if (process.getuid?.() !== 0) return 'it needs root';
  return existsSync('/sys/fs/cgroup/memory') ? undefined : 'it needs cgroup v1';
}

function succeeded({ code, stdout, stderr }: Result, what: string) {
  if (code !== 0) throw new Error(`${what} exited with ${code}:\n${stderr}${stdout}`);
  return stdout;
}

/** Polls until `probe` gives something truthy, and returns that. A probe that throws counts as not yet. */
export async function until<T>(what: string, probe: () => T | Promise<T>, seconds = 180, interval = 1500) {
  const end = Date.now() + seconds * 1000;
  let last: unknown;
  do {
    try {
      const value = await probe();
      if (value) return value;
      last = value;
    } catch (error) {
      last = error;
    }
    await sleep(interval);
  } while (Date.now() < end);
  throw new Error(`Waited ${seconds} s in vain for ${what}. Last: ${String(last)}`);
}

export class Lab {
  readonly dir: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor(name: string, env: Record<string, string> = {}) {
    this.dir = join(tmpdir(), `lab-${name}-${process.pid}`);
    this.#env = { ...process.env, ...env, LAB_DIR: this.dir };
  }

  #run(program: string, args: string[], { input, env }: RunOptions = {}) {
    return new Promise<Result>((done) => {
      const options = { env: { ...this.#env, ...env }, maxBuffer: 1 << 30 };
      const child = execFile(program, args, options, (error, stdout, stderr) =>
        done({ code: error ? Number(error.code) || 1 : 0, stdout, stderr }),
      );
      child.stdin?.on('error', () => undefined).end(input);
    });
  }

  /** A verb of `lab/lab`: `up`, `down`, `reboot`, `add dns`, `image NAME PROGRAM...`. Throws on failure. */
  async control(...args: string[]) {
    return succeeded(await this.#run(LAB, args), `lab ${args.join(' ')}`);
  }

  /** Runs a command on the node, whatever its exit status. */
  exec(command: string[], options?: RunOptions) {
    return this.#run(LAB, ['exec', ...command], options);
  }

  /** Runs a bash script on one of several nodes and returns its output. Throws on failure. */
  on(node: string, script: string) {
    return this.control('on', node, 'bash', '-euo', 'pipefail', '-c', script);
  }

  /** Starts a long-running command on the node. It ends with the lab at the latest. */
  spawn(command: string[]) {
    return spawn(LAB, ['exec', ...command], { env: this.#env, stdio: ['ignore', 'pipe', 'pipe'] });
  }

  /** Runs a bash script on the node and returns its output. Throws on failure. */
  async sh(script: string, options?: RunOptions) {
    return succeeded(await this.exec(['bash', '-euo', 'pipefail', '-c', script], options), script);
  }

  async kubectl(...args: string[]) {
    return succeeded(await this.exec(['kubectl', ...args]), `kubectl ${args.join(' ')}`);
  }

  /** `kubectl get ARGS -o json`, parsed. */
  async get(...args: string[]) {
    return JSON.parse(await this.kubectl('get', ...args, '-o', 'json'));
  }

  /** Applies YAML text or objects. */
  async apply(...manifests: (string | object)[]) {
    const documents = manifests.map((manifest) => (typeof manifest === 'string' ? manifest : JSON.stringify(manifest)));
    return this.sh('kubectl apply -f -', { input: `---\n${documents.join('\n---\n')}` });
  }

  /** Runs a script of `lab/scenarios`. `NS`, `APP` and `PORT` in `env` rename its victim. */
  async scenario(name: string, verb: 'inject' | 'fix' = 'inject', env?: Record<string, string>) {
    return succeeded(await this.#run(join(ROOT, 'lab/scenarios', name), [verb], { env }), `${name} ${verb}`);
  }

  /** Runs a script of `lab/multi`, which needs `THREE_NODES` and `control('add', 'dns')`. */
  async multi(name: string, verb: 'inject' | 'fix' = 'inject', env?: Record<string, string>) {
    return succeeded(await this.#run(join(ROOT, 'lab/multi', name), [verb], { env }), `${name} ${verb}`);
  }

  /** Runs bash outside the node with the functions of `lab/scenarios/common.sh`: `bystander`, `web_server`... */
  async script(script: string, env?: Record<string, string>) {
    const args = ['-c', `source "$0"; ${script}`, join(ROOT, 'lab/scenarios/common.sh')];
    return succeeded(await this.#run('bash', args, { env: { NS: 'default', ...env } }), script);
  }

  /** Runs the built command on the node, as the cluster's administrator. */
  podcause(args: string[], options?: RunOptions) {
    const command = [process.execPath, CLI, ...args];
    // Node gives a child a socket as stdin, which podcause would take for piped evidence.
    const withoutInput = ['sh', '-c', 'exec "$@" </dev/null', 'sh', ...command];
    return this.exec(options?.input === undefined ? withoutInput : command, options);
  }

  /** `podcause ARGS -o json`, parsed. Throws on exit status 2. */
  async report(...args: string[]): Promise<Report> {
    const result = await this.podcause([...args, '-o', 'json']);
    return JSON.parse(result.code === 1 ? result.stdout : succeeded(result, `podcause ${args.join(' ')}`));
  }
}

export const THREE_NODES = { LAB_NODES: '3' };

/** A suite with a fresh lab, which is always taken down. `env` holds the `LAB_` variables that shape `lab up`. */
export function useLab(name: string, suite: (lab: Lab) => void, env?: Record<string, string>) {
  const obstacle = whyNoLab();
  if (obstacle) process.stderr.write(`\nSKIPPED: the lab tests "${name}". This machine cannot host it: ${obstacle}.\n`);
  describe.skipIf(obstacle)(`lab: ${name}`, () => {
    const lab = new Lab(name.replace(/\W+/g, '-'), env);
    beforeAll(() => lab.control('up').then(() => undefined));
    afterAll(() => lab.control('down').then(() => undefined));
    suite(lab);
  });
}
