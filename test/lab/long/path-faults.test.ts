import { beforeAll, expect, it } from 'vitest';
import { THREE_NODES, useLab } from '../support/lab.ts';
import { awaitUnready, expectFound, reach, TESTED } from '../support/paths.ts';
import { FAULTS, SCENARIOS } from '../workloads/path-faults.ts';

for (const mode of ['iptables', 'nftables']) {
  useLab(
    `path faults ${mode}`,
    (lab) => {
      beforeAll(async () => {
        await lab.control('add', 'dns');
        await lab.multi('healthy');
      });

      it('finds nothing in the healthy lab', async () => {
        expect((await lab.report('-A', ...TESTED)).findings).toEqual([]);
        expect((await reach(lab)).code).toBe(0);
      });

      it.for(Object.entries({ ...FAULTS, ...SCENARIOS }))('%s', async ([, fault], { onTestFinished }) => {
        onTestFinished(async () => {
          await fault.cure(lab);
          await awaitUnready(lab, '');
        }, 400_000);
        await fault.inject(lab);
        const { findings, seconds } = await expectFound(lab, fault);
        expect(findings.map(({ summary }) => summary)).toHaveLength(1);
        expect(seconds).toBeLessThan(fault.seconds ?? 30);
      });

      it.for([
        ['link-delay', 'slow'],
        ['packet-loss', 'lossy'],
      ])('reach shows %s', async ([name, trouble], { onTestFinished }) => {
        onTestFinished(() => lab.multi(name, 'fix').then(() => undefined), 400_000);
        await lab.multi(name);
        const { report } = await reach(lab);
        expect(report).toMatchObject({ cause: 'node-network-degraded', node: 'node3' });
        expect(report.steps).toContainEqual(expect.objectContaining({ layer: 'network', node: 'node3', trouble }));
      });
    },
    { ...THREE_NODES, LAB_PROXY_MODE: mode },
  );
}
