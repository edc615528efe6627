import { writeSync } from 'node:fs';
import createSpinner, { type Spinner } from 'yocto-spinner';

const SHOW_CURSOR = '\u001b[?25h';

export function startSpinner(text: string): Spinner {
  // Its own handlers would exit on Ctrl-C before a debug pod is removed. Without them, a hidden cursor would stay so.
  const spinner = createSpinner({ text, handleSignals: false }).start();
  // Not through process.stderr: the spinner would take that for an unfinished line, and wait for its end.
  writeSync(2, SHOW_CURSOR);
  return spinner;
}
