import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import * as library from '../../src/index.ts';
import { tar } from '../bundles/support.ts';
import { example, recording, ROOT } from '../support/command.ts';

test('it exports these, which are promised for good', () => {
  expect(Object.keys(library).sort()).toEqual(['diagnose', 'diagnoseCluster', 'explain', 'trace']);
});

test('the example in the manual prints what the manual says', () => {
  const manual = readFileSync(join(ROOT, 'docs/library.md'), 'utf8');
  const [, program, output] = /```js\n([^]+?)```\s+```text\n([^]+?)```/.exec(manual)!;
  const options = { cwd: ROOT, encoding: 'utf8' } as const;
  expect(execFileSync(process.execPath, ['--input-type=module', '-e', program], options)).toBe(output);
});

test('diagnose reads archives, and shows no internal field', async () => {
  const { findings } = await library.diagnose({ 'bundle.tgz': gzipSync(tar(recording('slow-start'))) });
  expect(findings[0].cause).toBe('probe-kills-slow-start');
  expect(JSON.stringify(findings)).not.toMatch(/"(?:key|exhibits|action)":/);
});

test('diagnose replaces names on request, and rejects what it cannot read', async () => {
  const report = await library.diagnose(readFileSync(example('after-a-reboot.txt'), 'utf8'), { redact: true });
  expect(report.findings).toHaveLength(1);
  expect(JSON.stringify(report)).not.toContain('ledger');
  await expect(library.diagnose('')).rejects.toThrow(/Nothing in the input/);
});

test('no bundle loads punycode, of which later versions of Node.js warn', () => {
  const bundles = readdirSync(join(ROOT, 'dist')).filter((name) => /\.m?js$/.test(name));
  expect(bundles).toContain('index.mjs');
  expect(bundles.filter((name) => /["']punycode["']/.test(readFileSync(join(ROOT, 'dist', name), 'utf8')))).toEqual([]);
});
