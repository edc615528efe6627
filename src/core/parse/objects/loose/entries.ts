import { load } from 'js-yaml';
import { hasOpenQuote, indentOf } from '../../input/lines.ts';

/** One line of YAML, or of indented JSON. */
export interface Entry {
  indent: number;
  /** The line opens an item of a list. */
  isItem: boolean;
  key?: string;
  /** Empty where the key's value is on the lines below. */
  value: string;
}

const KEY = /^(["']?)([\w./-]{1,300})\1 ?:(?: +|$)/;
/** Markdown turns a list's dashes into bullets. */
const DASH = /^[-*•](?: +|$)/;

export function parseEntry(line: string): Entry {
  const indent = indentOf(line);
  const dash = DASH.exec(line.slice(indent))?.[0] ?? '';
  const text = line.slice(indent + dash.length);
  const [prefix = '', quote, key] = KEY.exec(text) ?? [];
  const value = text.slice(prefix.length);
  if (key === undefined && /^(?:\{|".*",?)$/.test(text))
    return { indent, isItem: true, value: text === '{' ? '' : text.replace(/,$/, '') };
  const isJson = quote === '"';
  return {
    indent,
    isItem: dash !== '',
    key,
    value: isJson ? value.replace(/^[[{]$|,$/, '') : value.replace(/^#.*/, ''),
  };
}

/** A quoted text that goes on in the next line. */
export function isUnfinished(value: string): boolean {
  if (value.startsWith("'")) return value.split("'").length % 2 === 0;
  return value.startsWith('"') && hasOpenQuote(value.replace(/\\./g, ''));
}

/** These two kinds of value need no YAML parser, which takes longer to start than a paste takes to read. */
const AS_IN_JSON = /^(?:true|false|null|\{\}|\[\]|0|[1-9]\d{0,8}|"[ !#-[\]-~]*")$/;
const ONE_WORD = /^(?:[A-Za-z/]|--?[a-z]|\d+(?:[kmsGKM]|\.\d+\.\d|-\d))(?:[\w./=,@:-]*[\w./=-])?$/;

export function parseValue(value: string): unknown {
  if (/^[|>]/.test(value)) return value.replace(/^\S+ ?/, '');
  if (AS_IN_JSON.test(value)) return JSON.parse(value);
  if (ONE_WORD.test(value)) return value;
  try {
    const parsed = load(value, { maxAliases: 0 });
    return typeof parsed === 'object' && parsed !== null && !/^[[{]/.test(value) ? value : parsed;
  } catch {
    return value.replace(/^["']/, '');
  }
}
