import { expect, it } from 'vitest';
import { cleanText } from '../../src/core/parse/input/clean.ts';
import { readPrompt } from '../../src/core/parse/input/prompt.ts';
import { seamOf } from '../../src/core/parse/input/seam.ts';
import { CASE_INPUTS } from '../support/all-cases.ts';
import { diagnoseInput } from '../support/cause-cases.ts';
import { breakAt, cutAt, MANGLINGS } from '../support/manglings.ts';

const answer = (text: string) =>
  diagnoseInput(text)
    .findings.map(({ cause, confidence }) => `${cause} ${confidence}`)
    .join(', ');

it.each([
  ['no s', 'pace left', 'inside'],
  ['Error: could', "n't find", 'inside'],
  ['in the name', 'space', 'inside'],
  ['dial tcp 10.64.', '3.1:80', 'inside'],
  ['timeout 1', 's exceeded', 'inside'],
  ['CLAIM   STORAGECLAS', 'S   AGE', 'inside'],
  ['now: NodeHasDisk', 'Pressure', 'inside'],
  ["didn't match Pod'", 's node affinity', 'inside'],
  ['2 node', '(s) had taints', 'inside'],
  ['failed with statuscode: 50', '3', 'inside'],
  ['dial tcp 10.0.0.1:808', '0: i/o timeout', 'inside'],
  ['Get https://10.0.0.1/api/v1/no', 'des: EOF', 'inside'],
  ['peers [a=http://10.0.0.1:2380', 'b=http://10.0.0.2:2380]', 'between'],
  ['{"error":"rpc:', 'connection lost"}', 'between'],
  ['address already in', 'use', 'between'],
  ['dial tcp 10.0.0.1:443:', 'connect: no route', 'between'],
  ['web-0   1/1', 'Running', 'between'],
  ['4m   10.0.0.7', '10.1.0.2', 'between'],
  ['db   35m', 'ts-orders', undefined],
])('sees where "%s" and "%s" were parted', (line, next, seam) => {
  expect(seamOf(line, next)).toBe(seam);
});

it.each([
  [
    'an error',
    'E0310 11:58:02.100000 1 main.go:15] could not read the lease of this node: dial tcp 10.0.0.1:6443: connect: no route to host',
  ],
  [
    'a quotation',
    'ErrImagePull: "the pull of registry.example/shop/api:1.4 failed, perhaps for want of a login.  details: (i/o timeout)"',
  ],
])('joins %s that a terminal cut beside a space', (_, line) => {
  const at = line.search(/connect: | {2}details/);
  expect(cleanText(cutAt(at)(line)).lines).toEqual([line]);
});

it('joins a table that a terminal cut in its padding', () => {
  const table = [
    'NAME    CAPACITY   ACCESS MODES   RECLAIM POLICY   STATUS   CLAIM     STORAGECLASS   REASON   AGE',
    'logs    5Gi        RWO            Delete           Bound    ops/log   standard                41d',
  ];
  expect(cleanText(cutAt(table[0].indexOf('   AGE'))(table.join('\n'))).lines).toEqual(table);
});

it('keeps a recovery apart from the error before it', () => {
  const lines = ['could not reach db at 10.43.0.20:5432: connect: connection refused', 'connected to the database'];
  expect(cleanText(lines.join('\n')).lines).toEqual(lines);
});

it('takes no URL with a fragment for a prompt', () => {
  expect(readPrompt('https://wiki.example/runbooks#restart')).toBeUndefined();
});

it('reads a folded message whose lines were then wrapped or spaced out', () => {
  const folded = `    message: '0/6 nodes are available: 2 node(s) had untolerated taint {dedicated:
      batch}, 4 Insufficient memory.'
    reason: Unschedulable
    status: "False"
`;
  expect(answer(folded)).toMatch(/^insufficient-memory/);
  for (const mangle of [breakAt(72), MANGLINGS['double spacing']])
    expect(answer(mangle(folded) as string)).toBe(answer(folded));
});

// docs/inputs.md quotes the count that this prints.
it("keeps the answer to the causes' own pastes, at any width", () => {
  const pastes = CASE_INPUTS.filter((input) => typeof input === 'string');
  const wrappers = [...[67, 72, 78, 100, 120].map(breakAt), ...[80, 91, 107, 126, 143, 160, 187].map(cutAt)];
  const trials = pastes.flatMap((paste) => {
    const expected = answer(paste);
    const wrapped = wrappers.map((wrap) => wrap(paste)).filter((text) => text.trimEnd() !== paste.trimEnd());
    return wrapped.map((text) => ({ text, isSame: answer(text) === expected }));
  });
  const changed = trials.filter(({ isSame }) => !isSame).map(({ text }) => text);
  console.log(`${changed.length} of ${trials.length} answers changed`);
  expect(trials.length).toBeGreaterThan(1000);
  expect(changed.length, changed.join('\n')).toBeLessThan(trials.length / 100);
});
