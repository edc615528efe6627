import { MAX_LINE_LENGTH, MAX_LINES, MAX_ROWS, TAIL_LINES } from '../limits.ts';
import {
  concatenated,
  dedent,
  expandTabs,
  isBlank,
  isOverlong,
  pickedFrom,
  rawLines,
  sliceOf,
  type NumberedLines,
} from './lines.ts';
import { withoutMargins } from './margins.ts';
import { withoutPrefixes } from './prefixes.ts';
import { unsplice } from './splice.ts';
import { withoutTypography } from './typography.ts';
import { unwrap } from './unwrap.ts';

export interface CleanText extends NumberedLines {
  /** What was lost, and why. */
  losses: string[];
}

/** A blank line, or a part of an object in YAML, JSON or a description. */
const FIELD = /^$|^\s{1,200}(?:- |[\]}]|"?\w[\w./ -]{0,100}"?:(?: |$))/;
/** Fewer lines than this with a blank one after each may be just paragraphs. */
const SHORTEST_DOUBLED = 4;
/** As in a quotation of a CI log of a Vagrant run. */
const MOST_FRAMES = 4;
const RECORDER = /^Script (?:started|done) on /;

/** Where no two lines of text touch, each line end was doubled. Elsewhere, one blank line says as much as several. */
function singleSpaced(text: NumberedLines): NumberedLines {
  const filled: number[] = [];
  text.lines.forEach((line, at) => isBlank(line) || filled.push(at));
  const gapBefore = (index: number): number => (filled[index] ?? 0) - (filled[index - 1] ?? -1) - 1;
  const kept: number[] = [];
  let [runEnd, isDoubled] = [0, false];
  filled.forEach((at, index) => {
    const opensRun = index === runEnd;
    if (opensRun) {
      for (runEnd++; runEnd < filled.length && gapBefore(runEnd) > 0;) runEnd++;
      isDoubled = runEnd - index >= SHORTEST_DOUBLED;
    }
    if (gapBefore(index) > Number(isDoubled)) kept.push(at - 1);
    kept.push(at);
  });
  return pickedFrom(text, kept);
}

/** The last lines of a text that is too long to be split whole. */
function tailOf(text: string): NumberedLines {
  const lineEnd = text.includes('\n') ? '\n' : '\r';
  let count = 0;
  for (let at = 0; at < text.length; at = text.indexOf(lineEnd, at) + 1 || Infinity) count++;
  let start = text.length - 1;
  for (let left = TAIL_LINES; left > 0; left--) start = text.lastIndexOf(lineEnd, start - 1);
  const lines = rawLines(text.slice(start + 1));
  return { lines, numbers: lines.map((_, at) => count - lines.length + at + 1) };
}

/** Leaves out the middle of a text that passes the limits. The mark of omission tells readers that it is not whole. */
function withinLimits(text: string): CleanText {
  const lines = rawLines(text, MAX_LINES + 1);
  let rows = 0;
  const pastRows = lines.length > MAX_ROWS ? lines.findIndex((line) => !FIELD.test(line) && ++rows > MAX_ROWS) : -1;
  const end = pastRows < 0 ? MAX_LINES : pastRows;
  const long = lines.findIndex(isOverlong);
  const losses =
    long < 0 ? [] : [`lines over ${MAX_LINE_LENGTH} characters were cut there, the first being line ${long + 1}`];
  const all = { lines, numbers: lines.map((_, index) => index + 1) };
  if (lines.length <= end) return { ...all, losses };
  const limit = pastRows < 0 ? `${MAX_LINES} lines` : `${MAX_ROWS} rows`;
  const [head, tail] = [sliceOf(all, 0, end - TAIL_LINES), tailOf(text)];
  const [from, to] = [head.lines.length + 1, (tail.numbers[0] ?? 0) - 1];
  return {
    ...concatenated([head, { lines: ['...'], numbers: [from] }, tail]),
    losses: [`lines ${from} to ${to} were left out, since it passes the limit of ${limit}`, ...losses],
  };
}

/** `less -S`, which systemd uses, cuts each long line at the screen's edge and marks it. */
function cutByPager({ lines, numbers }: NumberedLines): string[] {
  const width = lines.reduce((most, { length }) => Math.max(most, length), 0);
  const full = lines.filter(({ length }) => length === width);
  const isMarked = (line: string): boolean => /[>…]$/.test(line) && !/<[^<>]*>$/.test(line.slice(-200));
  const marked = full.filter(isMarked).length;
  if (width < 40 || marked <= full.length / 2 || (marked < 2 && (width % 20 !== 0 || lines.length < 3))) return [];
  const first = numbers[lines.indexOf(full[0] ?? '')];
  return [
    `a pager cut its lines at ${width} columns, the first being line ${first}: save the output to a file instead`,
  ];
}

const differ = (one: NumberedLines, other: NumberedLines): boolean =>
  one.lines.length !== other.lines.length || one.lines.some((line, at) => line !== other.lines[at]);

/** A pane's border makes all lines as long as each other, which would pass for wrapping. */
const isInPanes = ({ lines }: NumberedLines): boolean =>
  lines.filter((line) => /[│┃║]| {2}\|$/.test(line)).length > lines.length * 0.8;

/** Undoes what terminals, editors, mail and other programs do to the output that passes through them. */
export function cleanLines(text: NumberedLines): CleanText {
  const losses = cutByPager(text);
  const rejoined = (broken: NumberedLines): NumberedLines =>
    losses.length > 0 || isInPanes(broken) ? singleSpaced(broken) : unwrap(unsplice(singleSpaced(broken)));
  // A text may have been wrapped before it got a frame, or after.
  let clean = rejoined({ ...text, lines: text.lines.map((line) => (RECORDER.test(line) ? '' : line)) });
  for (let depth = 0; depth < MOST_FRAMES; depth++) {
    const inner = withoutMargins(clean);
    const plain = depth === 0 ? { ...inner, lines: withoutTypography(inner.lines) } : inner;
    const bare = differ(inner, clean) ? plain : withoutPrefixes(plain);
    const wasFramed = differ(inner, clean) || bare !== plain;
    clean = wasFramed ? rejoined(bare) : bare;
    if (!wasFramed) break;
  }
  return { ...clean, lines: dedent(clean.lines.map((line) => expandTabs(line).trimEnd())), losses };
}

export function cleanText(text: string, isVerbatim = false): CleanText {
  const limited = withinLimits(text);
  if (isVerbatim) return { ...limited, lines: limited.lines.map((line) => expandTabs(line).trimEnd()) };
  const clean = cleanLines(limited);
  return { ...clean, losses: [...limited.losses, ...clean.losses] };
}
