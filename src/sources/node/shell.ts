import { spawn } from 'node:child_process';
import { UserError } from '../../core/errors.ts';
import { SECONDS_IN_ALL } from './script.ts';

export interface Ran {
  /** 127 if the program does not exist. */
  code: number;
  stdout: string;
  stderr: string;
}

/** Runs programs on one node, as root and in the node's own namespaces. */
export interface NodeShell {
  /** Resolves whatever the program's status. Throws if the node cannot be reached. */
  run: (argv: string[]) => Promise<Ran>;
  close: () => Promise<void>;
}

/** Leaves room for the collector, the longest thing that is run. */
export const RUN_TIMEOUT_S = SECONDS_IN_ALL + 30;
const MOST_OUTPUT = 64 * 2 ** 20;

/** Runs a program on this machine, with no shell. */
export function runHere([program = '', ...args]: string[], input?: string): Promise<Ran> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args);
    // A program may end without reading.
    child.stdin.on('error', () => undefined).end(input);
    const output = { stdout: '', stderr: '' };
    const giveUp = (why: string): void => {
      child.kill('SIGKILL');
      child.stdout.destroy();
      child.stderr.destroy();
      reject(new UserError(`${program} ${why}.`));
    };
    const timer = setTimeout(giveUp, RUN_TIMEOUT_S * 1000, `did not finish within ${RUN_TIMEOUT_S} s`);
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => {
        output[name] += text;
        if (output[name].length > MOST_OUTPUT) giveUp('printed too much');
      });
    }
    const finish = (ran: Ran): void => {
      clearTimeout(timer);
      resolve(ran);
    };
    child.on('error', ({ message }) => finish({ code: 127, stdout: '', stderr: message }));
    child.on('close', (code) => finish({ code: code ?? 137, ...output }));
  });
}

export const localShell: NodeShell = { run: runHere, close: () => Promise.resolve() };
