import { hasOpenQuote } from './lines.ts';

const PERSONAL =
  /(?:^|\s)(?:I|I'm|I've|I'd|[Mm]y|[Ww]e|[Oo]ur|[Aa]nyone|[Aa]nybody|[Tt]hanks|[Tt]hank you|[Aa]ny (?:ideas?|help|hints?|suggestions?|advice|insight))(?:[\s,.!?]|$)/;
const INTRODUCTION =
  /^(?:And|But|So|Then|Also|However|Here|This is|These are|Below|After|When|Edit|EDIT|Update|UPDATE|The (?:output|logs?|events?|pod))\b.{0,200}:$/;
const HEADING = /^(?:#{2,6} [A-Z][a-z]|\*\*[A-Z][^*]{2,100}\*\*)/;
const MACHINE_MADE =
  /^\s{2}|^\S{0,30}\d\d[:/-]\d\d|^[[{]|^\S+ \d\d:\d\d|^\S{0,80}(?:Error|Exception|error|panic|fatal|FATAL|ERROR|WARN)\b|\w="/;

/** Whether a person wrote this line about the output, rather than a program in it. In doubt, it is not prose. */
export function isProse(line: string): boolean {
  if (line.length > 2000 || MACHINE_MADE.test(line)) return false;
  const text = line.trim();
  return PERSONAL.test(text) || INTRODUCTION.test(text) || HEADING.test(text) || /^[A-Z].* \w+\?$/.test(text);
}

/** A mark that lines were left out. */
export function isElision(line: string): boolean {
  return /^[[(<]?\s?(?:\.{2,12}|…|\. \. \.|-{0,3}snip(?:ped)?-{0,3}|truncated|omitted)\s?[\])>]?$/i.test(line.trim());
}

/** A line without the backticks, quotation marks or Markdown that a person put around it. */
export function unquote(line: string): string {
  const text = line.trim();
  if (text.startsWith('| '))
    return text
      .split('|')
      .map((cell) => cell.trim())
      .join('  ')
      .trim();
  if (/^(?:\*\*|[-*•] )/.test(text))
    return text
      .replace(/^\*\*|^. |\*\*$/g, '')
      .replace(/^ ?`|`$/g, '')
      .trim();
  if (text.startsWith('`')) return text.replace(/^`{1,3}|`{1,3}$/g, '').trim();
  return text.startsWith('"') ? text.slice(1, hasOpenQuote(text) ? undefined : -1).trim() : text;
}
