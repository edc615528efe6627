import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { collectDocuments } from '../../src/core/analyse.ts';
import { planReach, reachFound } from '../../src/core/reach.ts';
import { renderHtml, renderReachHtml } from '../../src/core/render/html/document.tsx';
import { reachQuestion } from '../../src/sources/reach.ts';
import { diagnoseInput, documentsOf, type Input } from '../support/cause-cases.ts';
import { podcause } from '../support/command.ts';
import {
  CART,
  crosses,
  replace,
  resultLine,
  threeNodes,
  webName,
  withoutRouteTo,
  type Scene,
} from '../support/three-nodes.ts';

const found = (input: Input) => collectDocuments(documentsOf(input));
const question = (from = 'web', to = 'cart') => reachQuestion(from, to, 'shop');

/** A cluster in which no pod fails, with the tests that reach plans. */
function quiet({ tests, ...scene }: Scene) {
  const files = threeNodes({ failing: [], nodes: {}, ...scene });
  const lines = tests ? planReach(found(files), question()).tests.map((each) => resultLine(each, tests(each))) : [];
  return { ...files, 'tests.txt': lines.join('\n') };
}
const reach = (scene: Scene, from?: string, to?: string) => reachFound(found(quiet(scene)), question(from, to));
const undecided = (scene: Scene) => [
  ...new Set(reach(scene).steps.flatMap(({ state, layer }) => (state === 'unknown' ? layer : []))),
];

test('only a test shows that the way between two nodes is open', () => {
  expect(undecided({})).toEqual(['network']);
  expect(reach({})).toMatchObject({
    verdict: 'unknown',
    nextChecks: [{ command: expect.stringContaining(`connect ${CART.pod} 8080`) }],
  });
  expect(reach({ tests: () => 'answered' })).toMatchObject({ verdict: 'open', nextChecks: [], port: 80 });
});

test('it shows the pod that fares worst, and the step that stops it', () => {
  const report = reach({ nodes: { 2: withoutRouteTo(1) } });
  expect(report).toMatchObject({
    verdict: 'stopped',
    from: { name: webName(1) },
    cause: 'pod-route-missing',
    node: 'n2',
  });
  expect(report.steps.filter(({ state }) => state === 'stopped')).toMatchObject([{ layer: 'route', isBack: true }]);
});

test.for([
  ['slow', { ms: 300 }],
  ['lossy', { lost: 0.28 }],
] as const)('a %s link is open, and named', ([trouble, fate]) => {
  const report = reach({ tests: (each) => (crosses(each, 2) ? fate : 'answered') });
  expect(report).toMatchObject({ verdict: 'open', cause: 'node-network-degraded', node: 'n2' });
  expect(report.steps).toContainEqual(expect.objectContaining({ layer: 'network', node: 'n2', trouble }));
});

test('what eBPF and IPVS do is unknown, and said to be', () => {
  const hidden = (device: string) => [
    replace(/^.*-j DNAT.*\n/gm, ''),
    replace('4: cni0:', `9: ${device}: <UP> mtu 1500\n4: cni0:`),
  ];
  const on = (device: string) => ({ nodes: { 0: hidden(device), 1: hidden(device), 2: hidden(device) } });
  expect(undecided(on('kube-ipvs0'))).toEqual(['proxy', 'network']);
  expect(undecided(on('cilium_host'))).toEqual(expect.arrayContaining(['proxy', 'firewall', 'route']));
  expect(reach(on('cilium_host')).gaps[0].what).toMatch(/Cilium's eBPF/);
});

test.for([
  ['web', 'carts', /no Service or pod named carts.*Did you mean cart\?/],
  ['wab', 'cart', /no pod or workload named wab/],
  ['web', '203.0.113.7:443', /reach follows no other/],
  ['web', 'cart:0', /port from 1 to 65535/],
  ['web', 'cart;id', /is not a name/],
  ['service/cart', 'cart', /starts at a pod or a workload/],
  ['web', `pod/${webName(0)}`, /declares no TCP port/],
] as const)('refuses %s to %s', ([from, to, message]) => {
  expect(() => reach({}, from, to)).toThrow(message);
});

test('a port that the Service does not have stops it', () => {
  expect(reach({}, 'web', 'cart:81').summary).toMatch(/stopped\. The Service cart has no TCP port 81, only 80/);
});

test('a report and reach draw the way', () => {
  const scene = { nodes: { 2: withoutRouteTo(1) } };
  for (const html of [renderHtml(diagnoseInput(threeNodes(scene))), renderReachHtml(reach(scene))])
    expect(html).toMatch(/<small>n2, on the way back<\/small><span class="stopped"[^>]*>✖ route/);
});

test('the command exits 0 only if the way is open', () => {
  const run = (scene: Scene, ...flags: string[]) => {
    const folder = mkdtempSync(join(tmpdir(), 'reach-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const { name, text } of documentsOf(quiet(scene))) writeFileSync(join(folder, name), text);
    return podcause(['reach', 'deployment/web', 'cart', folder, '-n', 'shop', ...flags]);
  };
  expect(run({ tests: () => 'answered' })).toMatchObject({ code: 0, stdout: expect.stringContaining('is open') });
  const { code, stdout } = run({}, '-o', 'json', '--redact');
  expect([code, JSON.parse(stdout).verdict]).toEqual([1, 'unknown']);
  expect(stdout).not.toMatch(/cart|10\.42\.2\./);
  expect(run({}, '--test-connections', '--local-node')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is saved evidence'),
  });
});
