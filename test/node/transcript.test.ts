import { expect, test } from 'vitest';
import { collectDocuments } from '../../src/core/analyse.ts';
import { onNode, probeFailing, SOUND_NETWORK, TIMEOUT } from '../causes/network/support.ts';
import { diagnoseInput } from '../support/cause-cases.ts';

const withNode = (text: string) => diagnoseInput({ ...probeFailing(TIMEOUT), 'node.txt': text });
const withLink = (name: string) => SOUND_NETWORK.replace('7: veth', `6: ${name}: <UP> mtu 1500\n7: veth`);
const plugin = (type: string) => onNode('cat /etc/cni/net.d/05.conf', `{"cniVersion": "1.0.0", "type": "${type}"}`);

test.for([
  [withLink('cilium_host'), "Cilium's eBPF programs on worker-1", false],
  [withLink('kube-ipvs0'), 'the IPVS table on worker-1', true],
  [SOUND_NETWORK + plugin('acme-net'), 'the workings of the network plugin acme-net on worker-1', false],
] as const)('says what it cannot see, and rules out only what it can: %#', ([text, what, isRuledOut]) => {
  const { gaps, findings } = withNode(text);
  expect(gaps).toMatchObject([{ what }]);
  expect(findings[0].ruledOut.some(({ cause }) => cause === 'pod-network-stale')).toBe(isRuledOut);
});

test('a plain bridge leaves no gap', () => {
  expect(withNode(SOUND_NETWORK + plugin('bridge')).gaps).toEqual([]);
});

const UID = '7da9e92b-0000-4273-b269-425391bbbd7f';
const backOffAt = (time: string) =>
  onNode('date -u', '2025-03-10T12:00:00Z') +
  onNode(
    'tail /var/log/kubelet.log',
    String.raw`E0310 ${time}.000000 8 pod_workers.go:1] "Error syncing pod, skipping" err="failed to \"StartContainer\" for \"web\" with CrashLoopBackOff: \"back-off 20s\"" pod="shop/web-0" podUID="${UID}"`,
  );

test("a transcript alone shows the pods that the kubelet's log has failing", () => {
  expect(diagnoseInput(backOffAt('11:59:50')).findings).toMatchObject([
    { affected: [{ name: 'web-0', namespace: 'shop' }], nextChecks: [{ command: expect.stringContaining('web-0') }] },
  ]);
});

test('a failure long past is no finding', () => {
  expect(diagnoseInput(backOffAt('09:00:00')).findings).toEqual([]);
});

test('a pod that was deleted since is no finding', () => {
  const cleanUp = `I0310 11:59:55.000000 8 kubelet_volumes.go:1] "Cleaned up orphaned pod volumes dir" podUID="${UID}"`;
  expect(diagnoseInput(backOffAt('11:59:50') + cleanUp).findings).toEqual([]);
});

test("no frame is looked for in the collector's own output", () => {
  const text = 'root@n1:~# ip route\n> default via 10.0.0.1 dev eth0\n> 10.0.0.0/24 dev eth0\n> 10.1.0.0/24 dev eth1\n';
  const routesIn = (hints: object) =>
    collectDocuments([{ name: 'node', text, ...hints }]).facts.filter(({ name }) => name === 'routes');
  expect([routesIn({}).length, routesIn({ isVerbatim: true }).length]).toEqual([1, 0]);
});
