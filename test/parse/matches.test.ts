import fc from 'fast-check';
import { expect, it } from 'vitest';
import { mayMatch } from '../../src/core/text/matches.ts';
import { areMet, needsOf } from '../../src/core/text/needs.ts';

it('turns away a text that lacks a needed word, until one has them all', () => {
  const pattern = /(?:could not|cannot) open \S+|ENOENT(?: again)?/i;
  const texts = ['cannot close x', 'open x again', 'Cannot open x', 'cannot close x'];
  expect(texts.map((text) => mayMatch(pattern, text))).toEqual([false, false, true, true]);
  expect(areMet(needsOf(pattern.source), 'enoent')).toBe(true);
});

it('never turns away a text that matches', () => {
  const atom = fc.constantFrom(...String.raw`abc aBc cab a ccc . \( \) \| \\ \x61 \u0062 [abc] [^)|\]] \w`.split(' '));
  const repeat = fc.constantFrom('', '', '', '?', '*', '+', '{0,2}', '{0}', '{2}', '{1,100}?', '??');
  const { source } = fc.letrec<{ source: string; piece: string }>((tie) => ({
    source: fc
      .array(fc.array(tie('piece'), { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 2 })
      .map((alternatives) => alternatives.map((pieces) => pieces.join('')).join('|')),
    piece: fc
      .oneof(
        { maxDepth: 2, withCrossShrink: true },
        fc.tuple(atom, repeat),
        fc.tuple(fc.constantFrom('(', '(?:'), tie('source'), fc.constant(')'), repeat),
        fc.tuple(fc.constantFrom('(?=', '(?!', '(?<=', '(?<!'), tie('source'), fc.constant(')')),
      )
      .map((parts) => parts.join('')),
  }));
  const text = fc.string({ unit: fc.constantFrom('abc', 'ABC', 'cab', 'ab', 'c', '(', '|', '\\'), maxLength: 3 });
  const isSound = (written: string, flags: string, texts: string[]) => {
    const pattern = new RegExp(written, flags);
    return texts.every((each) => areMet(needsOf(pattern.source), each.toLowerCase()) || !pattern.test(each));
  };
  fc.assert(fc.property(source, fc.constantFrom('', 'i'), fc.array(text), isSound), { seed: 1, numRuns: 3000 });
});
