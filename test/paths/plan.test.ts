import { expect, test } from 'vitest';
import { diagnoseEvidence } from '../../src/core/engine/diagnose.ts';
import { planFor } from '../../src/core/engine/open-calls.ts';
import { probeFailing, TIMEOUT } from '../causes/network/support.ts';
import { diagnoseInput, evidenceOf, type Input } from '../support/cause-cases.ts';
import { CART, DNS, nodeAddress, threeNodes, webAddress, withoutRouteTo } from '../support/three-nodes.ts';

function planOf(input: Input) {
  const evidence = evidenceOf(input);
  return planFor(diagnoseEvidence(evidence).findings, evidence);
}
const edited = (files: Record<string, unknown>, old: string, by: string) =>
  Object.fromEntries(
    Object.entries(files).map(([name, content]) => [name, JSON.parse(JSON.stringify(content).replaceAll(old, by))]),
  );
const aims = (input: Input) => [...new Set(planOf(input).tests.map(({ to }) => to))];

test("it reads the caller's node first, and tries the Service, its endpoint, and the same from another node", () => {
  const { nodes, tests } = planOf(threeNodes());
  expect(nodes).toEqual(['n1', 'n2', 'n0']);
  const connections = tests.filter((each) => each.test === 'connect').map(({ from, to }) => [from, to]);
  for (const from of [webAddress(1), webAddress(0)])
    expect(connections).toEqual(
      expect.arrayContaining([
        [from, CART.service],
        [from, CART.pod],
      ]),
    );
});

test('every address is one that the API lists', () => {
  const listed = [CART, DNS]
    .flatMap(Object.values)
    .concat([0, 1, 2].flatMap((node) => [nodeAddress(node), webAddress(node)]));
  expect(listed).toEqual(expect.arrayContaining(aims(threeNodes({ failing: [0, 1, 2], error: 'lookup' }))));
});

test('an address that only a log names is not tried', () => {
  const files = edited(
    threeNodes(),
    `http://cart/items\\": dial tcp ${CART.service}`,
    'http://203.0.113.7/\\": dial tcp 203.0.113.7',
  );
  expect(files['web-1.txt']).toContain('203.0.113.7');
  expect(aims(files)).toEqual([]);
});

test('a Service that leads out of the cluster is not tried', () => {
  const outside = aims(edited(threeNodes(), `"addresses":["${CART.pod}"]`, '"addresses":["203.0.113.7"]'));
  expect(outside).toContain(DNS.service);
  expect(outside.filter((to) => to === CART.service || to.startsWith('203.'))).toEqual([]);
});

test('a lookup goes to the port that DNS serves, which on OpenShift is not 53', () => {
  const { tests } = planOf(edited(threeNodes({ error: 'lookup' }), '[{"port":53}]', '[{"port":5353}]'));
  expect(tests).toContainEqual(expect.objectContaining({ test: 'lookup', to: DNS.pod, port: 5353 }));
  expect(tests).toContainEqual(expect.objectContaining({ test: 'lookup', to: DNS.service, port: 53 }));
});

test('nothing is tried for a confirmed finding', () => {
  expect(planOf(threeNodes({ nodes: { 1: withoutRouteTo(2) } })).tests).toEqual([]);
});

test('a probe that times out is repeated from the node and from inside the pod', () => {
  expect(planOf(probeFailing(TIMEOUT))).toMatchObject({
    tests: ['192.168.7.11', '10.42.1.17'].map((from) => ({ from, to: '10.42.1.17', port: 8080 })),
    requests: [{ url: 'http://10.42.1.17:8080/live' }],
  });
});

test('a test that could not run is a gap, and no failed connection', () => {
  const line = `tested ${webAddress(1)} to ${CART.pod} port 8080: exit 1 nsenter: reassociate to namespace 'ns/net' failed: Operation not permitted`;
  const { findings, gaps } = diagnoseInput({ ...threeNodes(), 'tests.txt': line });
  expect(findings[0].evidence.map(({ text }) => text).join()).not.toContain('Tried');
  expect(gaps).toMatchObject([{ why: expect.stringContaining('they did not run') }]);
});
