import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, it } from 'vitest';
import { THREE_NODES, until, useLab } from '../support/lab.ts';

const QUIET_MS = 10 * 60_000;

useLab(
  'metrics of three nodes',
  (lab) => {
    beforeAll(async () => {
      await lab.control('add', 'dns', 'monitoring');
      await lab.multi('healthy');
    });

    it('stays quiet for ten minutes', { timeout: 2 * QUIET_MS }, async () => {
      for (const end = Date.now() + QUIET_MS; Date.now() < end; await sleep(15_000)) {
        for (const scope of [['-A'], ['-A', '--prometheus', 'auto']]) {
          const { findings, risks } = await lab.report(...scope);
          expect([...findings, ...risks]).toEqual([]);
        }
      }
    });

    it.for([
      ['packet-loss', 'findings', { cause: 'node-network-degraded', node: 'node3' }],
      ['link-delay', 'findings', { cause: 'node-network-degraded', node: 'node3' }],
      ['memory-leak', 'risks', { cause: 'memory-leak', subject: { name: 'api' } }],
    ] as const)('finds %s', async ([name, part, expected], { onTestFinished }) => {
      onTestFinished(() => lab.multi(name, 'fix').then(() => undefined), 400_000);
      await lab.multi(name);
      const isFound = async (...scope: string[]) => {
        expect((await lab.report(...scope))[part]).toMatchObject([expected]);
        return true;
      };
      await until(name, () => isFound('-A'), 150, 5000);
      await until(name, () => isFound('-n', 'shop'), 20, 5000);
    });
  },
  THREE_NODES,
);
