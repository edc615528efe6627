import { describe, expect, it } from 'vitest';
import { expectExit, withJournal } from './support/fixing.ts';
import { CLI, ROOT, until, useLab } from './support/lab.ts';
import { DEBUG, logInAs, startSshd } from './support/node.ts';
import { guardedWorkloads, GUARD_SET_UP } from './workloads/guarded.ts';

const RESERVED = 'cat /proc/sys/net/ipv4/ip_local_reserved_ports';

// Each fault takes a whole node, and most of its time is the kubelet's back-off.
describe.concurrent('fix on a node', () => {
  for (const [scenario, access, rules] of [
    ['firewall-blocks-probe', ['--local-node'], 'iptables -S INPUT'],
    ['firewall-blocks-probe-nft-drop', ['-n', 'kube-system', ...DEBUG], 'nft -s list table inet filter'],
  ] as const) {
    useLab(scenario, (lab) => {
      it('is cured by one narrow rule, which undo removes', async () => {
        const { run } = withJournal(lab, 'firewall');
        await lab.scenario(scenario);
        const original = await lab.sh(rules);
        const both = await Promise.all([1, 2].map(() => run('fix', ...access, '--yes')));
        const [winner, loser] = both.sort((a, b) => a.code - b.code);
        expectExit(winner, 0, /✔ Cured[^]*reboot undoes it/);
        expectExit(loser, 1, /is at work on it/);
        const added = (await lab.sh(rules)).split('\n').filter((line) => !original.split('\n').includes(line));
        expect(added).toEqual([expect.stringMatching(/127\.0\.0\.1.*dport 10259/)]);
        expectExit(await run('undo', '--yes'), 0, /✔ Undone/);
        expect(await lab.sh(rules)).toBe(original);
      });
    });
  }

  useLab('dead pod network', (lab) => {
    it('is cured by an eviction, once the disruption budget allows it', async () => {
      const { run } = withJournal(lab, 'network');
      await lab.scenario('stale-network-after-reboot', 'inject', { NS: 'shop', APP: 'api' });
      const fix = ['fix', '-n', 'shop', '--local-node', '--yes'];
      await lab.kubectl('create', 'pdb', 'api', '-n', 'shop', '--selector=app=api', '--min-available=1');
      expectExit(await run(...fix), 1, /may not be evicted/);
      await lab.kubectl('delete', 'pdb', 'api', '-n', 'shop');
      expectExit(await run(...fix), 0, /Evict pod shop\/api-[^]*✔ Cured/);
    });
  });

  useLab('guards', (lab) => {
    it('keep every pod that opted out, might have, or is the last try of a Job', async () => {
      await lab.script(`image site <<<'serve 8080'`);
      await lab.sh(GUARD_SET_UP);
      const owner = (await lab.get('shop.example.com/main', '-n', 'guards')).metadata.uid;
      await lab.apply(...guardedWorkloads(owner));
      const expected = { owned: 'opted-out', hidden: 'unchecked', last: 'job-would-fail', spare: 'pod-network-stale' };
      for (const APP of Object.keys(expected)) {
        const env = { APP, NS: APP === 'hidden' ? 'hidden' : 'guards' };
        await lab.script(`source '${ROOT}/lab/scenarios/stale-network-after-reboot'; await_ready; break_network`, env);
      }
      const flags = '--heal --heal-stop-at 100 --local-node --no-listen -n guards,hidden --as healer -o json';
      await lab.script(`daemon watcher sh -c 'exec ${process.execPath} ${CLI} watch ${flags} >/run/changes'`);
      await until('a verdict on each pod', async () => {
        const changes = (await lab.sh('cat /run/changes'))
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line));
        const verdicts = changes.filter(({ pod }) => pod).map(({ pod, reason }) => [pod.name.split('-')[0], reason]);
        expect(Object.fromEntries(verdicts)).toEqual(expected);
        return true;
      });
      await lab.script('stop_daemon watcher');

      const refused = await withJournal(lab, 'job').run('fix', 'job/last', '-n', 'guards', '--local-node', '--yes');
      expectExit(refused, 1, /The Job last has no retry left/);
      expect(refused.stdout).not.toContain('delete pod');
      const jobs = (await lab.get('jobs', '-n', 'guards')).items;
      expect(jobs.map(({ status }) => status.failed)).toEqual([undefined, 1]);
    });
  });

  useLab(
    'leaked leases',
    (lab) => {
      it('are removed over ssh and sudo, and a port reserved before the reboot is back after it', async () => {
        const { run } = withJournal(lab, 'leases');
        await lab.sh('echo net.ipv4.ip_local_reserved_ports=35357 >/etc/sysctl.d/openstack-keystone.conf');
        expectExit(await run('reserve-ports', '44134', '--apply'), 0, /✔ Reserved/);

        await lab.scenario('ipam-exhausted-after-reboot', 'inject', { NS: 'shop', APP: 'api' });
        expect(await lab.sh(RESERVED)).toBe('\n');
        await lab.sh(`sysctl --system --pattern '^net\\.ipv4\\.ip_local_'`);
        expect(await lab.sh(RESERVED)).toBe('35357,44134\n');

        await startSshd(lab);
        await logInAs(lab, 'trusted');
        await until('sshd', () => lab.sh('ssh -o BatchMode=yes node1 echo up'));
        expectExit(await run('fix', '-n', 'shop', '--node-access', 'ssh', '--yes'), 0, /13 leaked leases[^]*✔ Cured/);
        const [{ status }] = (await lab.get('pods', '-n', 'shop')).items;
        expect(await lab.sh('ls /var/lib/cni/networks/pods | grep ^10')).toBe(`${status.podIP}\n`);
      });
    },
    { LAB_POD_CIDR: '10.244.0.0/28' },
  );
});
