import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { lazyPatterns, withLazyPatterns } from '../../scripts/lazy-patterns.js';
import { analyse, collectDocuments } from '../../src/core/analyse.ts';
import { LazyPattern } from '../../src/core/text/lazy-pattern.ts';
import { needsOf } from '../../src/core/text/needs.ts';
import { CASE_INPUTS } from '../support/all-cases.ts';
import { documentsOf } from '../support/cause-cases.ts';

const PATTERN = /(?:cannot|could not) open (?<file>\S+)|no such file or directory/i;

it('swaps only long patterns that keep no state', () => {
  const code = `const a = ${PATTERN}, b = /short/, c = /${PATTERN.source}/g, d = '${PATTERN}';`;
  const changed = withLazyPatterns(code);
  expect(changed.split('new LazyPattern(')).toHaveLength(2);
  expect(changed).toContain(code.slice(code.indexOf(', b =')));
});

it.each(['it says: Cannot open /etc/x now', 'all is well', 'cannot open ', ''])('acts as a RegExp on "%s"', (text) => {
  const uses = [
    (pattern) => pattern.test(text),
    (pattern) => pattern.exec(text),
    (pattern) => text.match(pattern),
    (pattern) => text.search(pattern),
    (pattern) => text.split(pattern, 2),
    (pattern) => text.replace(pattern, '<$1>'),
    (pattern) => text.replace(pattern, (all) => all.toUpperCase()),
    (pattern) => new RegExp(pattern, 'g'),
    (pattern) => `${pattern}`,
  ];
  const lazy = () => new LazyPattern(PATTERN.source, PATTERN.flags, JSON.stringify(needsOf(PATTERN.source)));
  for (const use of uses) expect(use(lazy())).toEqual(use(PATTERN));
});

it("changes no report of any cause's cases", async () => {
  const { outputFiles } = await build({
    entryPoints: ['src/core/analyse.ts'],
    bundle: true,
    format: 'iife',
    globalName: 'core',
    loader: { '.md': 'text' },
    plugins: [lazyPatterns],
    write: false,
  });
  expect(outputFiles[0].text.split('new LazyPattern(').length).toBeGreaterThan(100);
  const built = new Function(`${outputFiles[0].text}; return core;`)();
  const reportOf = (core, input) => {
    try {
      return core.analyse(core.collectDocuments(documentsOf(input)));
    } catch (error) {
      return error.message;
    }
  };
  for (const input of CASE_INPUTS)
    expect(reportOf(built, input)).toEqual(reportOf({ analyse, collectDocuments }, input));
});
