import { isWord } from './words.ts';

/** Where a line was broken. A terminal breaks anywhere, and mail only between words, where it drops the space. */
export type Seam = 'inside' | 'between';

const ADDRESS = String.raw`\d{1,3}(?:\.\d{1,3}){3}(?::\d{1,5})?`;

/** Each reads the two words with a line break between them. The first that fits decides. */
const SHAPES: [Seam, RegExp][] = [
  // Punctuation that never starts a word, or never ends one.
  ['inside', /\n(?:[:,)\]]|\(s\)|(?:n?'t|'s)\b|\.(?:\w|$))|(?:[([]|\w[-=]|\d\.\d+\.|n'|^")\n|\w'\ns$/],
  ['between', new RegExp(String.raw`(?:^|>)${ADDRESS}\n(?:\(|${ADDRESS})|[a-z]\n${ADDRESS}\b`)],
  // The rest of a quantity, an address, a path or a domain.
  [
    'inside',
    /^\d+\n(?:[smh]|ms|[KMG]i)\b|\d(?:[.:]|->)\d{1,3}\n[\d.]|^\/\S*\w\n\/\w|\w\/\n[a-z\d]|[a-z]\.[a-z\d]+\.\n[a-z]/,
  ],
  // A URL goes on with its path, and a port with digits but never with letters.
  ['inside', /:\/\/\S*\w\n\/\w|\.\d{1,3}:\d{1,4}\n\d{1,4}:$/],
  ['between', /\d:\d{2,5}\n[a-z]|^[\d/]+\n[A-Z][a-z]|^0\n\d|^i\/o\n|:\ni\/o$/],
];

function amongLetters(end: string, start: string): Seam | undefined {
  const [tail = ''] = /[A-Z]?[a-z']+$|[A-Z]+$/.exec(end) ?? [];
  const [head = ''] = /^(?:[A-Z]+\b|[A-Za-z][a-z]*(?:'t)?)/.exec(start) ?? [];
  // A unit or a hash.
  if (/\d/.test(end.at(-tail.length - 1) ?? '')) return undefined;
  if (isWord(tail + head)) return 'inside';
  // A name in camel case is made of words too.
  if (/^[A-Z]/.test(head) && /^[A-Z][a-z]/.test(tail)) return /[a-z][A-Z]/.test(end) ? 'inside' : undefined;
  // What is left of a word is seldom a long word of its own.
  if (isWord(head) && (isWord(tail) || (head.length >= 4 && tail.length >= 2))) return 'between';
  return /^[b-z]$/.test(tail) || /^[b-z]$/.test(head) ? 'inside' : undefined;
}

/** Go reports a failed request as its method, its URL, a colon and the error. */
export const endsInsideRequest = (line: string, next: string): boolean =>
  /\b(?:Get|Head|Post|Put|Patch|Delete) https?:\/\/\S*[^\s:]$/.test(line.slice(-320)) &&
  /^[^\s:]*: /.test(next.slice(0, 320));

/** What the last word of one line and the first of the next say of the break between them, if anything. */
export function seamOf(line: string, next: string): Seam | undefined {
  const [end = '', start = ''] = [/\S*$/.exec(line.slice(-80))?.[0], /^\S*/.exec(next.slice(0, 80))?.[0]];
  if (end === '' || start === '') return undefined;
  const [shaped] = SHAPES.find(([, shape]) => shape.test(`${end}\n${start}`)) ?? [];
  if (shaped) return shaped;
  if (endsInsideRequest(line, next)) return 'inside';
  // A label has one number for its value, such as a status code.
  if (/[a-z]: \d+$/.test(line.slice(-80)) && /^\d+$/.test(start)) return 'inside';
  if (/[A-Za-z]$/.test(end) && /^[A-Za-z]/.test(start)) return amongLetters(end, start);
  if (/^[^"{:]*[:,]$|(?:[\d"]|"[a-z]+):$/.test(end)) return isWord(start.replace(/:$/, '')) ? 'between' : undefined;
  return isWord(end.replace('(s)', '')) && /^[a-z"({$]/.test(start) ? 'between' : undefined;
}
