import { once } from '../evidence/once.ts';

/** What a pattern captured, by name. */
export type Values = Record<string, string | undefined>;

export interface Match {
  start: number;
  end: number;
  values: Values;
}

/**
 * A phrase is a program's words, in any case, from the start of a word. `*` is any text and `~` a few words, `{name}`
 * one word, which is captured, `{}` one that is not, `(this|that)` a choice, and `^` the end of a word. A quotation
 * mark stands for any kind, or none. Phrases are followed step by step, because compiling some two thousand of them
 * as expressions takes longer than a diagnosis.
 */
export type Pattern = string | RegExp | ((lowered: string) => Match[]);

/** A text, and the same in lower case with every character in its place. */
export interface Text {
  written: string;
  lowered: string;
}

export const textOf = (written: string): Text => ({ written, lowered: written.replaceAll('İ', 'I').toLowerCase() });

/** The start of a phrase: plain words, the sign after them, and the ways in which the phrase goes on. */
interface Step {
  words: string;
  sign: string;
  rests: string[];
}

const SIGN = /[*~^"'`]|\{\w*\}|\([^()]*\|[^()]*\)|$/;
const QUOTES = /["'`“”‘’]{0,2}/y;
const WORD = /[^\s"'`“”‘’,;()]{0,300}/y;
const LONGEST_WORD = 300;
const GAPS: Record<string, number> = { '*': 400, '~': 60 };
const MOST_MATCHES = 20;

const steps = new Map<string, Step>();

function firstStep(phrase: string): Step {
  const { 0: sign, index } = SIGN.exec(phrase) as RegExpExecArray;
  const rest = phrase.slice(index + sign.length);
  const rests = sign.startsWith('(')
    ? sign
        .slice(1, -1)
        .split('|')
        .map((choice) => choice + rest)
    : [rest];
  return { words: phrase.slice(0, index).toLowerCase(), sign, rests };
}

function after(run: RegExp, text: string, from: number): number {
  run.lastIndex = from;
  return run.test(text) ? run.lastIndex : from;
}

/** The first place, from this one on, where a phrase may begin. */
function nextPlace(phrase: string, text: string, from: number): number {
  const { words, sign, rests } = once(steps, phrase, firstStep);
  if (words || !sign) {
    const at = text.indexOf(words, from);
    return at < from ? Infinity : at;
  }
  let first = Infinity;
  for (const rest of rests) first = Math.min(first, nextPlace(rest, text, from));
  return sign.startsWith('{') ? Math.max(from, first - LONGEST_WORD) : first;
}

/** Where a phrase ends, if it stands at this place. It adds what it captures to `values`. */
function follow(phrase: string, text: Text, from: number, values: Values): number | undefined {
  const { words, sign, rests } = once(steps, phrase, firstStep);
  const { lowered, written } = text;
  if (!lowered.startsWith(words, from)) return undefined;
  const at = from + words.length;
  const [rest = ''] = rests;
  const gap = GAPS[sign];
  let end: number | undefined;
  if (!sign) return at;
  if (sign === '^') return /\w/.test(lowered[at] ?? '') ? undefined : follow(rest, text, at, values);
  if (sign.startsWith('(')) {
    for (const choice of rests) end ??= follow(choice, text, at, values);
  } else if (gap) {
    for (let place = at; end === undefined && (place = nextPlace(rest, lowered, place)) <= at + gap; place++) {
      end = follow(rest, text, place, values);
    }
  } else if (sign.startsWith('{')) {
    const start = after(QUOTES, lowered, at);
    for (let stop = after(WORD, lowered, start); end === undefined && stop > start; stop--) {
      end = follow(rest, text, after(QUOTES, lowered, stop), values);
      if (end !== undefined && sign !== '{}') values[sign.slice(1, -1)] = written.slice(start, stop);
    }
  } else end = follow(rest, text, after(QUOTES, lowered, at), values);
  return end;
}

const withoutStop = (values: Values): Values =>
  Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) => (value ? [[name, value.replace(/(?<=\w)[.:]$/, '')]] : [])),
  );

function phraseMatches(whole: string, text: Text): Match[] {
  const phrase = whole.startsWith('*') ? whole.slice(1) : whole;
  const { lowered } = text;
  const found: Match[] = [];
  for (let start = 0; found.length < MOST_MATCHES && (start = nextPlace(phrase, lowered, start)) < Infinity;) {
    const values: Values = {};
    const isInWord = /[a-z0-9]/.test(lowered[start - 1] ?? '') && /^[\w({]/.test(whole);
    const end = isInWord ? undefined : follow(phrase, text, start, values);
    if (end === undefined || (/\d/.test(lowered[end] ?? '') && /\d\)?$/.test(phrase))) start++;
    else {
      found.push({ start, end, values: withoutStop(values) });
      start = end;
    }
  }
  return found;
}

const everywhere = new Map<RegExp, RegExp>();

/** Every place where a pattern matches. */
export function matchesOf(pattern: Pattern, text: Text): Match[] {
  if (typeof pattern === 'string') return phraseMatches(pattern, text);
  if (typeof pattern === 'function') return pattern(text.lowered);
  const regexp = once(everywhere, pattern, () => new RegExp(pattern, `${pattern.flags}g`));
  const found: Match[] = [];
  regexp.lastIndex = 0;
  for (let match; found.length < MOST_MATCHES && (match = regexp.exec(text.written));) {
    found.push({ start: match.index, end: regexp.lastIndex, values: withoutStop(match.groups ?? {}) });
  }
  return found;
}

/** What the patterns capture in a text. Of two that capture one name, the earlier pattern counts. */
export function valuesIn(patterns: readonly Pattern[], written: string): Values {
  const text = textOf(written);
  return patterns.reduce<Values>((values, pattern) => ({ ...matchesOf(pattern, text)[0]?.values, ...values }), {});
}
