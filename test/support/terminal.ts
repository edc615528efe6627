import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { quote } from '../../src/core/text/shell.ts';

/** Runs a command on a pseudo-terminal. `before` is what runs that in turn, such as the way into the lab. */
export function onTerminal(command: string[], { env = {}, before = [] as string[] } = {}) {
  const [program, ...args] = [...before, 'script', '-qec', `exec ${command.map(quote).join(' ')}`, '/dev/null'];
  const child = spawn(program, args, { env: { ...process.env, TERM: 'xterm', CI: undefined, ...env } });
  const closed = once(child, 'close');
  let shown = '';
  let seen = 0;
  child.stdout.setEncoding('utf8').on('data', (text) => (shown += text));
  return {
    shown: () => shown,
    type: (text: string) => child.stdin.write(text),
    /** Waits for output that matches and that no earlier call has matched. */
    async sees(pattern: RegExp) {
      for (let isOver = false; ;) {
        const match = pattern.exec(shown.slice(seen));
        if (match) return void (seen += match.index + match[0].length);
        if (isOver) throw new Error(`It ended without ${pattern}:\n${shown}`);
        isOver = await Promise.race([closed.then(() => true), once(child.stdout, 'data').then(() => false)]);
      }
    },
    ended: async () => ({ code: (await closed)[0] as number, shown }),
  };
}
