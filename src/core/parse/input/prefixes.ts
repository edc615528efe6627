import { mayStartOutline } from '../kubectl/describe/outline.ts';
import { parseEventRow } from '../kubectl/event-rows.ts';
import { isReadable } from '../readers.ts';
import { crashAt, showsCommand, showsOutput } from './landmarks.ts';
import { concatenated, dedent, isBlank, sliceOf, type NumberedLines } from './lines.ts';
import { readPrompt } from './prompt.ts';
import { GENERATED_NAME } from './whose.ts';

/** What a run of lines begins with, whatever put it there. */
interface Prefix {
  pattern: RegExp;
  /** A line that the tool wrapped has its rule and no number. */
  continuation?: string;
}

const LONGEST = 200;
const MOST_PARTS = 16;
/** How many lines around one are looked at to judge a prefix. */
const WINDOW = 12;
/** So many lines without the prefix, such as the tool's own remarks, do not end a run. */
const STRAYS = 2;
/** Each costs a few trials of every reader. */
const MOST_TRIES = 2000;
const PART_END = /\S(?=\s|$)|[:|\]│](?=\S)/g;
const TOKEN = /\s*\d+(?:[:-]$|(?![\w.]))|\s*\d[\w.]*|[A-Za-z][\w.@/-]*|\s+|./g;
const LEVEL = /\b(?:error|fatal|crit|severe|warn|panic)/i;
const CLOCK = /\d\d:\d\d:\d\d/;
const NOT_A_NAME = /^(?:std)?(?:out|err)$|^(?:info|debug|warn(?:ing)?|error)$|\.(?:go|py|rb|sh|[jt]s)$/;
/** What a script prints at boot goes to the journal, which is then only a frame. */
const SCRIPT_IN_JOURNAL = /(?:cloud-init|sh|script\w*|user-data)\[\d+\]: /;
const COMMENT_MARK = /(?:^|[\s:])(?:#+|;+)$/;
const MARK = /^(?:[{}]|==> .+ <==|`{3}\w*)$/;

/** Numbers and padding vary from line to line. So may words, where punctuation shows which are the prefix's. */
function prefixLike(sample: string): Prefix {
  const mayVary = /[:|\]>)│]$/.test(sample);
  const source = sample.trimStart().replace(TOKEN, (token) => {
    // grep ends the number with a dash in the lines around a match.
    if (/^\s*\d/.test(token))
      return /\d[:-]$/.test(token) ? '\\s*\\d+[:-]' : /^\s*\d+$/.test(token) ? '\\s*\\d+' : '\\s*\\d[\\w.]*';
    if (/^\s/.test(token)) return '\\s+';
    if (mayVary && /^[a-z]/i.test(token)) return `${/^[a-z]/.test(token) ? '[a-z]' : '[A-Z]'}[\\w.@/-]{0,200}`;
    return token.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  });
  const end = /\w$/.test(sample) ? '(?:[ \\t]|$)' : '[ \\t]?';
  return {
    pattern: new RegExp(`^${source.startsWith('\\s*') ? '' : '\\s*'}${source}${end}`.replaceAll('\\s*', '\\s{0,40}')),
    continuation: /^\s*\d+\s+│$/.test(sample) ? `${sample.replace(/\d/g, ' ')} ` : undefined,
  };
}

const prefixIn = (line: string | undefined, { pattern }: Prefix): string | undefined =>
  pattern.exec(line?.slice(0, LONGEST + 40) ?? '')?.[0];

/** The names in a prefix, which say whose line it is. */
function labelOf(prefix: string): string {
  const names = prefix.match(/(?<![\w.-])(?:[a-z][\w.-]*|\d{1,3}(?:\.\d{1,3}){3})/g) ?? [];
  return names.filter((name) => !NOT_A_NAME.test(name)).join(' ');
}

const wordsOf = (prefix: string | undefined): string | undefined => prefix?.replace(/[^A-Za-z]/g, '');

const startOf = (line: string): string | undefined => /\w+|\S/.exec(line)?.[0].replace(/\d+/g, '0');

function isUnderLogs(lines: readonly string[], at: number, prefix: Prefix): boolean {
  while (at > 0 && prefixIn(lines[at - 1], prefix) !== undefined) at--;
  return /\blogs\b/.test(readPrompt(lines[at - 1] ?? '')?.command ?? '');
}

/** The prefix that line `at` shares with its neighbours, if without it they are output that can be read. */
function prefixAt(lines: readonly string[], at: number): Prefix | undefined {
  const line = lines[at] ?? '';
  // The commonest lines are known without the cost of trying every reader.
  if (
    /^\s*(?:["'{]|[-$] |(?:\[\d+:\d+\] )?-A |\|.*\|.*\|)/.test(line) ||
    mayStartOutline(lines, at) ||
    parseEventRow(line)
  )
    return undefined;
  const near = lines.slice(Math.max(0, at - WINDOW), at + WINDOW);
  const start = startOf(line);
  if (near.filter((other) => startOf(other) === start).length < 2) return undefined;
  if (!SCRIPT_IN_JOURNAL.test(line.slice(0, LONGEST)) && isReadable(lines, at)) return undefined;
  const prompt = readPrompt(line);
  let ofCommand: Prefix | undefined;
  let sharers = 0;
  for (const { index } of [...line.slice(0, LONGEST).matchAll(PART_END)].slice(0, MOST_PARTS)) {
    const sample = line.slice(0, index + 1);
    // Without its mark, a setting or a rule that is commented out would be in force.
    if (sample.includes('"') || COMMENT_MARK.test(sample)) break;
    const prefix = prefixLike(sample);
    const alike = near.filter((other) => wordsOf(prefixIn(other, prefix)) === wordsOf(sample));
    const after = lines.slice(at, at + WINDOW).filter((other) => alike.includes(other));
    // The same prompt twice is no frame.
    if (
      alike.length < 2 ||
      (prompt && alike.every((other) => isBlank(other.replace(prefix.pattern, '')) || readPrompt(other)))
    )
      continue;
    const bare = dedent(after.map((other) => other.replace(prefix.pattern, '')));
    const [first = '', second] = bare;
    // A log's own dates and levels are evidence.
    const isOwn = CLOCK.test(sample) || LEVEL.test(sample);
    const isOfPod = labelOf(sample)
      .split(' ')
      .some((name) => name === 'pod' || GENERATED_NAME.test(name));
    if (!isOwn && !isOfPod && crashAt(first) === 0 && /[\d:|\]>│]$/.test(sample)) return prefix;
    // A brace with no JSON below it ends a line of its own, as in `chain input {`.
    const isMark = MARK.test(first.trimEnd()) && (first.trimEnd() !== '{' || /^\s*"/.test(second ?? ''));
    if (isMark ? !/[a-z]:$/i.test(sample) || isReadable(bare, 0) : isReadable(bare, 0))
      return isOwn && isUnderLogs(lines, at, prefix) ? undefined : prefix;
    const typed = readPrompt(first);
    // Part of a prefix may pass for part of a prompt, so the longest that as many lines share is the whole.
    const isWhole = second !== undefined && alike.length >= sharers * 0.8;
    if (typed?.known && isWhole && !(isOwn && isUnderLogs(lines, at, prefix)))
      [ofCommand, sharers] = [prefix, alike.length];
  }
  return ofCommand;
}

/** The first or last line of the run that line `at` is in. */
function edgeOf(lines: readonly string[], at: number, step: 1 | -1, prefix: Prefix, floor: number): number {
  const words = new Set([wordsOf(prefixIn(lines[at], prefix))]);
  let edge = at;
  for (let next = at + step, strays = 0; next >= floor && next < lines.length && strays <= STRAYS; next += step) {
    const line = lines[next] ?? '';
    const own = wordsOf(prefixIn(line, prefix));
    if (own === undefined) {
      if (isBlank(line) || (prefix.continuation !== undefined && line.startsWith(prefix.continuation))) continue;
      if (readPrompt(line)) break;
      strays++;
    } else if (words.has(own) || (strays === 0 && !isReadable(lines, next))) {
      [edge, strays] = [next, 0];
      words.add(own);
    } else strays++;
  }
  while (step > 0 && prefix.continuation !== undefined && lines[edge + 1]?.startsWith(prefix.continuation)) edge++;
  return edge;
}

/** Takes the prefix off a run, and puts together the lines of each name in it. */
function unframed(text: NumberedLines, from: number, to: number, prefix: Prefix): NumberedLines[] {
  const parts = new Map<string, Required<NumberedLines>>();
  let last: Required<NumberedLines> | undefined;
  for (let at = from; at < to; at++) {
    const line = text.lines[at] ?? '';
    const own = prefixIn(line, prefix);
    if (last && prefix.continuation !== undefined && line.startsWith(prefix.continuation)) {
      last.lines.push(`${last.lines.pop()}${line.slice(prefix.continuation.length)}`);
      continue;
    }
    const label = own === undefined ? '' : labelOf(own);
    const part = (own === undefined ? last : parts.get(label)) ?? { lines: [], numbers: [], labels: [] };
    if (own !== undefined) parts.set(label, (last = part));
    part.lines.push(line === '--' ? '...' : line.slice(own?.length ?? 0));
    part.numbers.push(text.numbers[at] ?? 0);
    part.labels.push(`${text.labels?.[at] ?? ''} ${label}`.trim() || part.labels.at(-1) || '');
  }
  return [...parts.values()].map((part) => ({
    ...part,
    lines: dedent(part.lines.map((line) => (isBlank(line) ? '' : line))),
  }));
}

/** Removes each prefix that a run of lines shares and that hides output: a host, a line number, a time, a step. */
export function withoutPrefixes(text: NumberedLines): NumberedLines {
  const { lines } = text;
  const parts: NumberedLines[] = [];
  let [done, tries, opened] = [0, 0, 0];
  for (let at = 0; at < lines.length && tries < MOST_TRIES; at++) {
    const line = lines[at]?.slice(0, 2 * LONGEST) ?? '';
    if (line === '') continue;
    const isTyped = showsCommand(line);
    // Output of any kind may open a text or follow a command.
    const isWorthTrying = isTyped || at - opened < 3 || showsOutput(line) || crashAt(line) > 0;
    if (isTyped) opened = at;
    if (!isWorthTrying) continue;
    const prefix = prefixAt(lines, at);
    if (!prefix) {
      tries++;
      continue;
    }
    const [from, to] = [edgeOf(lines, at, -1, prefix, done), edgeOf(lines, at, 1, prefix, done) + 1];
    parts.push(sliceOf(text, done, from), ...unframed(text, from, to, prefix));
    [done, opened, at] = [to, to, to - 1];
  }
  return done === 0 ? text : concatenated([...parts, sliceOf(text, done)]);
}
