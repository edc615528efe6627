import { createInterface } from 'node:readline';
import { createLimiter } from '../cluster/api/limiter.ts';
import { whilePrompting } from '../prompts.ts';

const oneAtATime = createLimiter(1);

function readHiddenLine(question: string): Promise<string> {
  // With no output, the terminal's echo is off and nothing takes its place.
  const terminal = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  process.stderr.write(question);
  return new Promise((resolve) => {
    let typed = '';
    terminal.once('line', (line) => {
      typed = line;
      terminal.close();
    });
    terminal.once('SIGINT', () => {
      terminal.close();
      process.kill(process.pid, 'SIGINT');
    });
    terminal.once('close', () => {
      process.stderr.write('\n');
      resolve(typed);
    });
  });
}

/** Empty if there is no terminal to ask on, or nothing is typed. */
export async function askPassword(question: string): Promise<string> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return '';
  return oneAtATime(() => whilePrompting(() => readHiddenLine(question)));
}
