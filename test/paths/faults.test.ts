import { describe, expect, test } from 'vitest';
import { diagnoseInput } from '../support/cause-cases.ts';
import {
  CART,
  crosses,
  DNS,
  nodeOf,
  replace,
  threeNodes,
  tunnelRoute,
  webName,
  withNft,
  withoutRouteTo,
  withRule,
  type Scene,
} from '../support/three-nodes.ts';

const FIREWALL = 'firewall-blocks-traffic';
const ROUTE = 'pod-route-missing';
const KERNEL = 'node-kernel-setting';
const MTU = 'mtu-mismatch';

type Tests = NonNullable<Scene['tests']>;
const cutOff =
  (node: number, other?: number): Tests =>
  (each) =>
    crosses(each, node) && (other === undefined || crosses(each, other)) ? 'timeout' : 'answered';
const serviceFails: Tests = ({ from, to }) => (to === CART.service && nodeOf(from) === 1 ? 'timeout' : 'answered');
const losesLarge: Tests = (each) => (crosses(each, 1) && 'size' in each ? 'timeout' : 'answered');
const onlyPings: Tests = (each) => (crosses(each, 1) && each.test !== 'ping' ? 'timeout' : 'answered');

const withTable = (name: string, rule: string) =>
  replace('*nat\n', `*${name}\n:PREROUTING ACCEPT [0:0]\n[30:1800] ${rule}\nCOMMIT\n*nat\n`);
const withRoutingRule = (rule: string, route: string) => [
  replace('32766:', `100:\t${rule}\n32766:`),
  replace('# ip route\n', `# ip route show table all\n${route}\n`),
];
const staleRule = replace(`${CART.pod}:8080`, '10.42.2.7:8080');
const stopsProxy = replace(/\n.*:10256.*/, '');
const checksumErrors = replace('Udp: 1871 0 0 0 0 0 0', 'Udp: 1871 0 52 0 0 0 52');
const CLOSED = {
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  metadata: { name: 'closed', namespace: 'shop' },
  spec: { podSelector: { matchLabels: { app: 'cart' } }, policyTypes: ['Ingress'] },
};

/** Each is the only finding, as "confidence cause node". */
const FAULTS: [name: string, expected: string, scene: Scene][] = [
  [
    'an overlay port that the server closes to one peer',
    `confirmed ${FIREWALL} n2`,
    { nodes: { 2: withRule('-A INPUT -s 192.168.7.11/32 -p udp -m udp --dport 8472 -j DROP') } },
  ],
  [
    'an overlay port closed outwards, in nftables',
    `confirmed ${FIREWALL} n1`,
    { error: 'lookup', nodes: { 1: withNft('inet', 'output', 'udp dport 8472 drop') } },
  ],
  [
    'answers that are dropped',
    `confirmed ${FIREWALL} n2`,
    { nodes: { 2: withRule('-A FORWARD -d 10.42.1.0/24 -p tcp -m tcp --sport 8080 -j DROP') } },
  ],
  [
    "lookups dropped on DNS's node",
    `confirmed ${FIREWALL} n0`,
    {
      failing: [1, 2],
      error: 'lookup',
      nodes: { 0: withRule('-A FORWARD -i flannel.1 -p udp -m udp --dport 53 -j DROP') },
    },
  ],
  [
    'a rule that has matched nothing',
    `confirmed ${FIREWALL} n1`,
    { nodes: { 1: withRule('-A FORWARD -j DROP', 0) }, tests: cutOff(1) },
  ],
  [
    'a rule that drops large packets',
    `confirmed ${FIREWALL} n1`,
    {
      error: 'stalled',
      nodes: { 1: withRule('-A INPUT -p udp -m length --length 1300:65535 -j DROP') },
      tests: losesLarge,
    },
  ],
  [
    'a rule that exempts the call from conntrack',
    `confirmed ${FIREWALL} n1`,
    { nodes: { 1: withTable('raw', '-A PREROUTING -p tcp -m tcp --dport 80 -j NOTRACK') }, tests: serviceFails },
  ],
  [
    "a rule before kube-proxy's",
    `confirmed ${FIREWALL} n1`,
    { nodes: { 1: replace('[20:1200]', '[5:300] -A PREROUTING -p tcp -j ACCEPT\n[20:1200]') }, tests: serviceFails },
  ],
  [
    'NAT to a source that the node does not have',
    `confirmed ${FIREWALL} n1`,
    {
      nodes: {
        1: replace('[20:1200]', '[5:300] -A POSTROUTING -o flannel.1 -j SNAT --to-source 172.30.0.9\n[20:1200]'),
      },
      tests: cutOff(1),
    },
  ],
  [
    'a rule on the bridge',
    `likely ${FIREWALL} n2`,
    { nodes: { 2: withNft('bridge', 'output', 'ip saddr 10.42.1.0/24 tcp dport 8080 drop') }, tests: onlyPings },
  ],
  ['a filter that no dump shows', `likely ${FIREWALL} n1`, { nodes: {}, tests: onlyPings }],
  ['a firewall outside the nodes', `likely ${FIREWALL} n1`, { nodes: {}, tests: cutOff(1) }],
  [
    'a routing rule',
    `confirmed ${ROUTE} n1`,
    { nodes: { 1: withRoutingRule('from 10.42.1.0/24 lookup 7', 'default via 192.168.7.1 dev eth0 table 7') } },
  ],
  [
    'a routing rule for a mark on the way back',
    `confirmed ${ROUTE} n2`,
    {
      nodes: {
        2: [
          withTable('mangle', '-A PREROUTING -i cni0 -j MARK --set-xmark 0x10/0xffffffff'),
          ...withRoutingRule('from all fwmark 0x10 lookup 7', 'blackhole default table 7'),
        ],
      },
    },
  ],
  ['a lost forwarding entry', `confirmed ${ROUTE} n2`, { nodes: { 2: replace(/.* dst 192.168.7.11 .*\n/, '') } }],
  ['a tunnel on another port', `confirmed ${ROUTE} n2`, { nodes: { 2: replace('dstport 8472', 'dstport 4789') } }],
  [
    'a fixed neighbour entry for the other node',
    `confirmed ${ROUTE} n1`,
    {
      nodes: { 1: replace('# ip neigh\n', '# ip neigh\n192.168.7.12 dev eth0 lladdr 02:00:00:00:09:09 PERMANENT\n') },
      tests: cutOff(1, 2),
    },
  ],
  [
    'a missing route beside a policy that is not enforced',
    `confirmed ${ROUTE} n1`,
    { nodes: { 1: withoutRouteTo(2) }, policies: [CLOSED] },
  ],
  [
    'a tunnel from an address that is gone',
    'confirmed node-wrong-interface n1',
    { nodes: { 1: replace('local 192.168.7.11', 'local 10.0.2.15') } },
  ],
  [
    'forwarding off on one interface',
    `confirmed ${KERNEL} n2`,
    { nodes: { 2: replace('flannel.1/forwarding:1', 'flannel.1/forwarding:0') } },
  ],
  [
    'strict rp_filter, with routes that differ',
    `confirmed ${KERNEL} n1`,
    {
      nodes: {
        1: replace('all/rp_filter:0', 'all/rp_filter:1'),
        2: replace(tunnelRoute(1), '10.42.1.0/24 via 192.168.7.11 dev eth0'),
      },
    },
  ],
  [
    'a narrow interface, untested',
    `likely ${MTU} n1`,
    { error: 'stalled', nodes: { 1: replace('mtu 1500', 'mtu 1400') } },
  ],
  [
    'a narrow interface',
    `confirmed ${MTU} n1`,
    { error: 'stalled', nodes: { 1: replace('mtu 1500', 'mtu 1400') }, tests: losesLarge },
  ],
  ['a narrow link outside the nodes', `confirmed ${MTU} n1`, { error: 'stalled', nodes: {}, tests: losesLarge }],
  [
    "a narrow tunnel that only the server's packets meet",
    `confirmed ${MTU} n2`,
    {
      failing: [0, 1],
      error: 'stalled',
      nodes: { 2: replace(/(flannel.1: \S+) mtu 1450/, '$1 mtu 1300') },
      tests: (each) => (each.from === CART.pod && 'size' in each ? 'timeout' : 'answered'),
    },
  ],
  ['stale rules of a stopped kube-proxy', 'confirmed kube-proxy-down n1', { nodes: { 1: [staleRule, stopsProxy] } }],
  ['stale rules of one that runs, untested', 'likely kube-proxy-down n1', { nodes: { 1: staleRule } }],
  ['stale rules of one that runs', 'confirmed kube-proxy-down n1', { nodes: { 1: staleRule }, tests: serviceFails }],
  ['bad checksums', 'likely overlay-checksum-offload n1', { nodes: { 2: checksumErrors }, tests: onlyPings }],
  [
    'bad checksums that only the node of DNS has counted',
    'likely overlay-checksum-offload n1',
    { nodes: { 0: checksumErrors }, tests: onlyPings },
  ],
  [
    'bad checksums only by way of the Service',
    'likely overlay-checksum-offload n1',
    { nodes: { 2: checksumErrors }, tests: serviceFails },
  ],
  [
    'DNS that packets reach, and that does not answer',
    'confirmed dns-failure n0',
    {
      failing: [0, 1, 2],
      error: 'lookup',
      nodes: {},
      tests: ({ test: kind }) => (kind === 'lookup' ? 'timeout' : 'answered'),
    },
  ],
  [
    'a server that listens on loopback',
    'confirmed app-binds-loopback n2',
    { failing: [0, 1, 2], error: 'refused', nodes: { 2: replace(/\*:8080(?![^]*:8080)/, '127.0.0.1:8080') } },
  ],
  [
    'a lossy link',
    'confirmed node-network-degraded n2',
    { failing: [0, 1], nodes: {}, tests: (each) => (crosses(each, 2) ? { lost: 0.3 } : 'answered') },
  ],
  [
    'a slow link',
    'confirmed node-network-degraded n1',
    { nodes: {}, tests: (each) => (crosses(each, 1) ? { ms: 900 } : 'answered') },
  ],
];

const verdicts = (scene: Scene) =>
  diagnoseInput(threeNodes(scene)).findings.map(({ confidence, cause, node }) => `${confidence} ${cause} ${node}`);

describe.for(FAULTS)('%s', ([, expected, scene]) => {
  test(`is ${expected}`, () => {
    const { findings, gaps } = diagnoseInput(threeNodes(scene));
    expect(findings.map(({ confidence, cause, node }) => `${confidence} ${cause} ${node}`)).toEqual([expected]);
    expect(findings[0].affected.map(({ name }) => name).sort()).toEqual((scene.failing ?? [1]).map(webName));
    expect(gaps).toEqual([]);
  });

  test('confirms nothing from the API alone', () => {
    expect(verdicts({ ...scene, nodes: undefined, tests: undefined }).join()).not.toContain('confirmed');
  });
});

test('sound nodes give no finding', () => {
  expect(verdicts({ failing: [], nodes: {} })).toEqual([]);
});

test('a test that gets through clears the way', () => {
  const nodes = { 1: [staleRule, withRule('-A FORWARD -m limit --limit 1/sec -j DROP')] };
  expect(verdicts({ nodes, tests: () => 'answered' })).toEqual([
    expect.stringMatching(/dependency-unreachable|app-reports/),
  ]);
});

test.for<[string, Scene, string]>([
  ['the callers on one node, whose DNS works', {}, `likely ${ROUTE} n1`],
  ['the lookups of one node', { error: 'lookup' }, `likely ${FIREWALL} n1`],
  ['the calls that cross nodes', { failing: [0, 1] }, `likely ${FIREWALL} n2`],
  ['transfers that stall', { error: 'stalled' }, `likely ${MTU} n1`],
])('who fails names the node and the layer: %s', ([, scene, expected]) => {
  expect(verdicts(scene)).toEqual([expected]);
});

test('a policy that denies every caller is the cause, whatever rule enforces it', () => {
  const nodes = { 2: withRule('-A FORWARD -p tcp -m tcp --dport 8080 -j DROP') };
  const { findings } = diagnoseInput(threeNodes({ failing: [0, 1, 2], nodes, policies: [CLOSED] }));
  expect(findings).toMatchObject([{ cause: 'network-policy-blocks', confidence: 'confirmed' }]);
});

test('a cure for DNS lets all the pods of the node through, and nothing else', () => {
  const nodes = { 1: withRule('-A FORWARD -p udp -m udp --dport 53 -j DROP') };
  const [{ fixes }] = diagnoseInput(threeNodes({ error: 'lookup', nodes })).findings;
  expect(fixes.map(({ command }) => command)).toEqual([
    expect.stringContaining(`iptables -I FORWARD -s 10.42.1.0/24 -d ${DNS.pod} -p udp --dport 53 -j ACCEPT`),
  ]);
});
