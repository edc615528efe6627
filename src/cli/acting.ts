import { createInterface } from 'node:readline/promises';
import { Journal } from '../actions/journal/journal.ts';
import type { Dialogue, Session } from '../actions/session.ts';
import { Sites } from '../actions/sites.ts';
import { aimText, withAimedErrors } from '../core/commands/aim.ts';
import type { Aim } from '../core/evidence/aim.ts';
import { stripControls } from '../core/redact/sanitise.ts';
import { maskSecrets } from '../core/redact/secrets.ts';
import { wrap } from '../core/render/wrap.ts';
import type { ClusterOptions, Feedback } from '../sources/options.ts';
import { displays, isPrompting, type Display } from '../sources/prompts.ts';
import { print, textOptions, warn } from './terminal.ts';

const clean = (text: string): string => maskSecrets(stripControls(text));

const QUIET_MS = 30_000;
let lastWritten = performance.now();

/** One line that is written over. A log gets it only after a long silence. */
function progress(text: string): void {
  const { stderr } = process;
  if (isPrompting()) return;
  if (stderr.isTTY) stderr.write(`\r\u001b[K${clean(text).slice(0, (stderr.columns || 80) - 1)}`);
  else if (text === '' || performance.now() - lastWritten > QUIET_MS) {
    lastWritten = performance.now();
    if (text !== '') stderr.write(`  ${clean(text)}\n`);
  }
}

/** The next status draws it again. */
const progressLine: Display = { pause: () => process.stderr.isTTY && progress(''), resume: () => undefined };

const noticed = new Set<string>();

/** Said once, though the evidence is read several times. */
function notice(text: string, aim: Aim): void {
  if (noticed.has(text)) return;
  noticed.add(text);
  progress('');
  warn(aimText(clean(text), aim));
}

function write(...lines: string[]): void {
  progress('');
  print(lines.map((line) => `${line}\n`).join(''));
}

function say(text: string, indent: number, aim: Aim): void {
  const hanging = /^[✔✖?] /.test(text) ? 2 : 0;
  const lines = wrap(aimText(clean(text), aim), textOptions().width - indent - hanging);
  write(...lines.map((line, index) => ' '.repeat(indent + (index > 0 ? hanging : 0)) + line));
}

async function ask(question: string): Promise<boolean> {
  progress('');
  const terminal = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const ended = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  try {
    return /^y(es)?$/i.test((await Promise.race([terminal.question(`${question} [y/N] `), ended])).trim());
  } finally {
    terminal.close();
  }
}

/** Runs a command that may change things, and closes whatever it opened. */
export async function withSession<T>(
  options: ClusterOptions,
  work: (session: Session, feedback: Feedback) => Promise<T>,
  aim: Aim = {},
): Promise<T> {
  const feedback: Feedback = { progress, notice: (text) => notice(text, aim) };
  const dialogue: Dialogue = {
    show: (...lines) => write(...lines.map((line) => aimText(clean(line), aim))),
    command: write,
    say: (text, indent = 0) => say(text, indent, aim),
    progress,
    ask: process.stdin.isTTY && process.stderr.isTTY ? ask : undefined,
  };
  const sites = new Sites(options, feedback);
  const session: Session = {
    ...dialogue,
    journal: new Journal(),
    now: () => performance.now() / 1000,
    siteOf: sites.of,
  };
  displays.add(progressLine);
  try {
    return await withAimedErrors(aim, () => work(session, feedback));
  } finally {
    displays.delete(progressLine);
    progress('');
    await sites.close();
  }
}
