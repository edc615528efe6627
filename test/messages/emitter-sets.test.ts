import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { plainText } from '../../src/core/logs/entry.ts';
import { ROWS } from '../../src/core/messages/catalogue/index.ts';
import { Catalogue } from '../../src/core/messages/classify.ts';

// A file in sets/ lists the failures of one program, as the format strings of its source. Its header has the commit,
// and the rule that chose them. An error that a function only passes on belongs to the function that made it.
//
//   > the line in which a user sees them, with … in their place
//   = the meaning of those below: and what their row says, if it says anything
//     a message
const SETS = new URL('sets/', import.meta.url);
const catalogue = new Catalogue(ROWS);

const filled = (format: string) =>
  format
    .replace(/: %\+?[vw]$/, ': no reason')
    .replaceAll('%q', '"x1"')
    .replaceAll('%d', '1')
    .replace(/%\+?[svw]/g, 'x1');

function messagesIn(file: string) {
  const messages: { text: string; expected: string }[] = [];
  let wrapping = '';
  let expected = '';
  for (const line of readFileSync(new URL(file, SETS), 'utf8').split('\n')) {
    const rest = line.slice(2);
    if (line.startsWith('> ')) wrapping = rest;
    else if (line.startsWith('= ')) expected = rest;
    else if (line.startsWith('  ')) messages.push({ text: wrapping.replace('…', () => filled(rest)), expected });
  }
  return messages;
}

describe.for(readdirSync(SETS))('%s', (file) => {
  test.for(messagesIn(file))('$text', ({ text, expected }) => {
    const row = catalogue.classify(plainText(text))?.row;
    expect(row?.says ? `${row.means}: ${row.says}` : row?.means).toBe(expected);
  });
});
