import { MAX_LINE_LENGTH, MAX_LINES, MAX_ROWS } from '../limits.ts';
import { dedent, expandTabs, isBlank, isOverlong, rawLines, type NumberedLines } from './lines.ts';
import { withoutMargins } from './margins.ts';
import { unsplice } from './splice.ts';
import { unwrap } from './unwrap.ts';

export interface CleanText extends NumberedLines {
  /** The limits that the text passed, each with what was lost. */
  losses: string[];
}

const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#39;': "'", '&nbsp;': ' ' };
/** A blank line, or a part of an object in YAML, JSON or a description. */
const FIELD = /^$|^\s{1,200}(?:- |[\]}]|"?\w[\w./ -]{0,100}"?:(?: |$))/;
/** Fewer lines than this with a blank one after each may be just paragraphs. */
const SHORTEST_DOUBLED = 4;

/** Forums curl quotation marks and web pages escape them. A line that still has a straight one went through neither. */
function withoutTypography(line: string): string {
  if (!/[&“”]/.test(line) || line.includes('"')) return line;
  return line.replace(/&(?:lt|gt|quot|#39|nbsp);|[“”]/g, (mark) => ENTITIES[mark] ?? '"');
}

/** Where no two lines of text touch, each line end was doubled. Elsewhere, one blank line says as much as several. */
function singleSpaced({ lines, numbers }: NumberedLines): NumberedLines {
  const filled: number[] = [];
  lines.forEach((line, at) => isBlank(line) || filled.push(at));
  const gapBefore = (index: number): number => (filled[index] ?? 0) - (filled[index - 1] ?? -1) - 1;
  const spaced: NumberedLines = { lines: [], numbers: [] };
  let [runEnd, isDoubled] = [0, false];
  filled.forEach((at, index) => {
    const opensRun = index === runEnd;
    if (opensRun) {
      for (runEnd++; runEnd < filled.length && gapBefore(runEnd) > 0;) runEnd++;
      isDoubled = runEnd - index >= SHORTEST_DOUBLED;
    }
    for (const kept of gapBefore(index) > Number(isDoubled) ? [at - 1, at] : [at]) {
      spaced.lines.push(lines[kept] ?? '');
      spaced.numbers.push(numbers[kept] ?? 0);
    }
  });
  return spaced;
}

/** Cuts the lines at the limits. The mark of omission tells readers that the last output is not whole. */
function withinLimits(lines: string[]): { lines: string[]; losses: string[] } {
  let rows = 0;
  const pastRows = lines.length > MAX_ROWS ? lines.findIndex((line) => !FIELD.test(line) && ++rows > MAX_ROWS) : -1;
  const end = pastRows < 0 ? MAX_LINES : pastRows;
  const long = lines.findIndex(isOverlong);
  const losses =
    long < 0 ? [] : [`lines over ${MAX_LINE_LENGTH} characters were cut there, the first being line ${long + 1}`];
  if (lines.length <= end) return { lines, losses };
  const limit = pastRows < 0 ? 'which is the limit' : `which hold the limit of ${MAX_ROWS} rows`;
  return {
    lines: [...lines.slice(0, end), '...'],
    losses: [`only its first ${end} lines were read, ${limit}`, ...losses],
  };
}

/** Undoes what terminals, editors, mail and CI systems do to a text. */
export function cleanText(text: string): CleanText {
  const { lines: raw, losses } = withinLimits(rawLines(text, MAX_LINES + 1));
  // A text may have been wrapped before it got its margin, or after.
  let clean = unwrap(unsplice(singleSpaced({ lines: raw, numbers: raw.map((_, index) => index + 1) })));
  const bare = withoutMargins(clean.lines);
  if (bare.some((line, at) => line !== clean.lines[at]))
    clean = unwrap(unsplice(singleSpaced({ ...clean, lines: bare })));
  const lines = dedent(clean.lines.map((line) => expandTabs(withoutTypography(line)).trimEnd()));
  return { lines, numbers: clean.numbers, losses };
}
