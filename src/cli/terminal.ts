import { fstatSync, writeSync } from 'node:fs';
import type { Spinner } from 'yocto-spinner';
import type { TextOptions } from '../core/render/text.ts';
import { displays, type Display } from '../sources/prompts.ts';

const WIDEST = 120;
const SLOW_MS = 300;

/** Asks without touching `process.stdout`, whose first use costs several milliseconds. */
function isTerminal(descriptor: 1 | 2): boolean {
  return fstatSync(descriptor).isCharacterDevice() && (descriptor === 1 ? process.stdout : process.stderr).isTTY;
}

export function textOptions(verbose?: boolean): TextOptions {
  const onTerminal = isTerminal(1);
  const columns = (onTerminal ? process.stdout.columns : Number(process.env.COLUMNS)) || 100;
  const colour = onTerminal && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return { width: Math.max(40, Math.min(columns, WIDEST)), colour, verbose };
}

/** Writes to stdout. A reader that has gone, as `head` does, is no error. */
export function print(text: string): void {
  if (isTerminal(1)) return void process.stdout.write(text);
  let rest = Buffer.from(text);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(1, rest));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EPIPE') return;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}

export function warn(text: string): void {
  process.stderr.write(`${isTerminal(2) ? '\r\u001b[K' : ''}${text}\n`);
}

/** Runs work with a spinner on stderr, which appears only on a terminal and only if the work is slow. */
export async function withProgress<T>(work: (progress: (text: string) => void) => Promise<T>): Promise<T> {
  if (!isTerminal(2) || process.env.TERM === 'dumb') return work(() => undefined);
  let latest = 'Reading';
  let spinner: Spinner | undefined;
  let timer: NodeJS.Timeout | undefined;
  const start = async (): Promise<void> => {
    const { startSpinner } = await import('./spinner.ts');
    if (timer) spinner ??= startSpinner(latest);
  };
  const display: Display = {
    resume: () => void (timer = setTimeout(() => void start(), SLOW_MS)),
    pause() {
      clearTimeout(timer);
      spinner?.stop();
      timer = spinner = undefined;
    },
  };
  displays.add(display);
  display.resume();
  try {
    return await work((text) => {
      latest = text;
      if (spinner) spinner.text = text;
    });
  } finally {
    displays.delete(display);
    display.pause();
  }
}
