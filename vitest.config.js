import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// Mirrors the bundler's text loader.
const textModules = {
  name: 'text-modules',
  enforce: 'pre',
  load: (id) => (/\.(md|css)$/.test(id) ? `export default ${JSON.stringify(readFileSync(id, 'utf8'))}` : undefined),
};

const project = (name, test) => ({ plugins: [textModules], test: { name, ...test } });

export default defineConfig({
  test: {
    projects: [
      project('unit', {
        include: ['test/**/*.test.ts'],
        exclude: ['test/lab/**', 'test/system/**'],
        isolate: false,
        maxWorkers: availableParallelism(),
        testTimeout: 120_000,
        hookTimeout: 120_000,
      }),
      // These need root or programs beyond Node: network namespaces, Chromium, Puppet.
      project('system', { include: ['test/system/**/*.test.ts'], testTimeout: 300_000, hookTimeout: 300_000 }),
      // The labs mostly wait for the kubelet's back-off, so more run at once than there are cores.
      project('lab', { include: ['test/lab/**/*.test.ts'], maxWorkers: 3, testTimeout: 600_000, hookTimeout: 600_000 }),
    ],
  },
});
