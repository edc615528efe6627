import { MAX_LINE_LENGTH } from '../limits.ts';

/** Lines and, for each, its number in the file. */
export interface NumberedLines {
  lines: string[];
  numbers: number[];
}

const ESCAPES = /\x1b(?:\[[0-?]{0,40}[ -/]?[@-~]|\][^\x07\x1b\n]{0,300}(?:\x07|\x1b\\)|[()][AB0]|[=>])/g;
/** Colour codes whose ESC was spelled out, replaced or lost on the way through a pager or a clipboard. */
const VISIBLE_COLOURS =
  /(?:\^\[|ESC|#033|[\u241b\ufffd←])\[[\d;]{0,20}[mK]|\[(?:0|[01];[39]\d|[39]\d(?:;1)?)m(?![\]\d])/g;
const INVISIBLE = /[\ufeff\u200b\u2060\0]/g;
/** `Â` is what a no-break space gains when UTF-8 is read as Latin-1. */
const ODD_SPACES = /Â?\u00a0|[\u2002-\u200a\u202f]/g;
const TAB_STOP = 8;

/** Cuts a text into at most `most` lines, without colour codes, invisible characters or carriage returns. */
export function rawLines(text: string, most?: number): string[] {
  const lines = text.split(text.includes('\n') ? '\n' : '\r', most);
  if (lines.at(-1) === '' && lines.length !== most) lines.pop();
  return lines.map((whole) => {
    const line = shorten(whole);
    if (!/[^ -Z\\-~]/.test(line)) return line;
    return line
      .replace(ESCAPES, '')
      .replace(VISIBLE_COLOURS, '')
      .replace(INVISIBLE, '')
      .replace(ODD_SPACES, ' ')
      .replace(/\r{1,4}$/, '')
      .replaceAll('\r', ' ');
  });
}

/** A whole list can be one line of JSON, so such a line is never cut here. */
export function isOverlong(line: string): boolean {
  return line.length > MAX_LINE_LENGTH && !/^[\s\ufeff>]{0,9}\[?\{ ?"/.test(line);
}

/** One character past the limit stays, so that the cut can still be seen. */
function shorten(line: string): string {
  return isOverlong(line) ? line.slice(0, MAX_LINE_LENGTH + 1) : line;
}

export function expandTabs(line: string): string {
  if (line.length > MAX_LINE_LENGTH || !line.includes('\t')) return line;
  return line.split('\t').reduce((left, cell) => left + ' '.repeat(TAB_STOP - (left.length % TAB_STOP)) + cell);
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

export function isBlank(line: string | undefined): boolean {
  return line === undefined || line.trim() === '';
}

/** The lines without the indentation that all of them share. */
export function dedent(lines: string[]): string[] {
  const shared = lines.reduce((least, line) => (line === '' ? least : Math.min(least, indentOf(line))), Infinity);
  return shared === 0 ? lines : lines.map((line) => line.slice(shared));
}

export const hasOpenQuote = (text: string): boolean => text.split('"').length % 2 === 0;
