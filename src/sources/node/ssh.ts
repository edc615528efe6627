import { UserError } from '../../core/errors.ts';
import { excerpt } from '../../core/text/phrases.ts';
import { quote } from '../../core/text/shell.ts';
import { whilePrompting } from '../prompts.ts';
import { askPassword } from './ask-password.ts';
import { runHere, type NodeShell, type Ran } from './shell.ts';

const SSH_FAILED = 255;
const MOST_PASSWORDS = 3;

/** What comes before this on stderr is from ssh or sudo. Without it, the status is theirs and not the program's. */
const STARTED = 'podcause-started\n';
const AS_ROOT = `echo ${STARTED.trim()} >&2; PATH=$PATH:/usr/sbin:/sbin; exec "$@" </dev/null`;

/** By node, for as long as the process runs. */
const sudoPasswords = new Map<string, string>();

/** A password goes to sudo's standard input, where no process list shows it. */
async function runOverSsh(node: string, argv: string[], password?: string): Promise<Ran> {
  // With nobody at a terminal, a prompt of ssh's own would wait for ever.
  const options = ['-T', '-o', 'ConnectTimeout=10', ...(process.stderr.isTTY ? [] : ['-o', 'BatchMode=yes'])];
  const sudo = `env LC_ALL=C sudo ${password ? "-S -p ''" : '-n'} --`;
  const elevate = `[ "$(id -u)" = 0 ] || set -- ${sudo} "$@"; exec "$@"`;
  const command = ['sh', '-c', elevate, 'sh', 'sh', '-c', AS_ROOT, 'sh', ...argv].map(quote).join(' ');
  return whilePrompting(() => runHere(['ssh', ...options, '--', node, command], password && `${password}\n`));
}

async function runAsRoot(node: string, argv: string[]): Promise<Ran> {
  let password = sudoPasswords.get(node);
  for (let asked = 0; ; asked++) {
    const ran = await runOverSsh(node, argv, password);
    const lastWords = excerpt(ran.stderr.trim().split('\n').at(-1) ?? '');
    if (ran.code === SSH_FAILED) {
      throw new UserError(`"ssh ${node}" fails: ${lastWords} Give the host an entry in ~/.ssh/config.`);
    }
    const start = ran.stderr.indexOf(STARTED);
    if (start >= 0) {
      if (password) sudoPasswords.set(node, password);
      return { ...ran, stderr: ran.stderr.slice(start + STARTED.length) };
    }
    if (lastWords.startsWith('spawn ssh')) throw new UserError('ssh is not installed.');
    if (!/^sudo.*(?:password|authentication)/i.test(lastWords)) {
      throw new UserError(`The ssh user on ${node} must be root, or have sudo: ${lastWords}`);
    }
    if (asked === MOST_PASSWORDS) throw new UserError(`sudo on ${node} refuses the password.`);
    password = await askPassword(`${password ? 'That was refused. ' : ''}Password for sudo on ${node}: `);
    if (!password) {
      throw new UserError(
        `sudo on ${node} wants a password. Run podcause on a terminal and type it, or log in as root.`,
      );
    }
  }
}

/** Through the user's own `ssh`, so `~/.ssh/config` says how to reach a host of the node's name. */
export function sshShell(node: string): NodeShell {
  return { run: (argv) => runAsRoot(node, argv), close: () => Promise.resolve() };
}
