import { writeFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { expectExit, withJournal } from './support/fixing.ts';
import { CLI, THREE_NODES, useLab } from './support/lab.ts';
import { DEBUG, debugPods } from './support/node.ts';
import { awaitUnready, expectFound, reach } from './support/paths.ts';
import { FAULTS } from './workloads/path-faults.ts';

// test/lab/long has every fault.
useLab(
  'paths',
  (lab) => {
    beforeAll(async () => {
      await lab.control('add', 'dns');
      await lab.multi('healthy');
    });

    it('finds the way open across three healthy nodes', async () => {
      const { code, report } = await reach(lab);
      expect({ code, verdict: report.verdict }, JSON.stringify(report, null, 1)).toEqual({ code: 0, verdict: 'open' });
      expect(await debugPods(lab)).toEqual([]);
    });

    it.for([
      ['firewall-blocks-traffic', 'iptables -I INPUT -p udp --dport 8472 -j DROP', 'iptables -D INPUT 1'],
      ['mtu-mismatch', 'ip link set eth0 mtu 1400', 'ip link set eth0 mtu 1500'],
    ])('preflight warns of %s before a pod fails', async ([cause, inject, cure]) => {
      const preflight = `'${process.execPath}' '${CLI}' preflight -o json </dev/null || true`;
      const { findings } = JSON.parse(await lab.on('node2', `${inject}; ${preflight}; ${cure}`));
      expect(findings.map((finding) => finding.cause)).toContain(cause);
    });

    it("blames the server's node for a route that is missing on the way back", async () => {
      const fault = FAULTS['no-route-back'];
      await fault.inject(lab);
      await expectFound(lab, fault);

      // Without the flags, the same is printed as checks, and their output is read.
      const files = [`${lab.dir}/saved.tar.gz`];
      await lab.podcause(['collect', files[0], '-A']);
      for (let round = 0; round < 2; round++) {
        for (const { node, command } of (await lab.report(...files)).findings[0].nextChecks) {
          if (!node) continue;
          files.push(`${lab.dir}/check-${files.length}.txt`);
          writeFileSync(
            files.at(-1)!,
            `root@${node}:~# ${command}\n${await lab.on(node, `set +eu; ${command}; true`)}`,
          );
        }
      }
      const [pasted] = (await lab.report(...files)).findings;
      expect(pasted).toMatchObject({ cause: fault.cause, node: 'node3', confidence: 'confirmed' });
      await fault.cure(lab);
      await awaitUnready(lab, '');
    });

    it('proves a closed overlay port, and opens it', async () => {
      await lab.on('node2', 'iptables -A INPUT -p udp --dport 8472 -j DROP');
      await expectFound(lab, { fails: 'node2', cause: 'firewall-blocks-traffic', node: 'node2' });
      const fixed = await withJournal(lab, 'overlay').run('fix', '-n', 'shop', '--yes', ...DEBUG);
      expectExit(fixed, 0, /-s 10\.200\.0\.12 -d 10\.200\.0\.11 -p udp --dport 8472 -j ACCEPT/);
    });
  },
  { ...THREE_NODES, LAB_PROXY_MODE: 'nftables' },
);
