import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { healthyPod, oomKilledPod } from '../cluster/support/api-objects.ts';
import { startApi } from '../cluster/support/mock-api.ts';
import { documentsOf } from '../support/cause-cases.ts';
import { CLI, example } from '../support/command.ts';
import { threeNodes, withoutRouteTo } from '../support/three-nodes.ts';

const text = (name: string) => readFileSync(example(name), 'utf8');

test('the official client lists and calls every tool', async () => {
  const api = await startApi();
  api.put(oomKilledPod('cart'), oomKilledPod('mail'));
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', '--kubeconfig', api.kubeconfig] }),
  );
  onTestFinished(() => client.close());
  const call = (name: string, args: Record<string, unknown>) => client.callTool({ name, arguments: args });
  const ask = async (name: string, args: Record<string, unknown>) => (await call(name, args)).structuredContent;

  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([
    'diagnose_cluster',
    'diagnose_text',
    'changes',
    'reach',
    'trace',
    'explain',
  ]);
  expect(tools.every(({ annotations, outputSchema }) => annotations?.readOnlyHint && outputSchema)).toBe(true);

  expect(await ask('diagnose_cluster', { allNamespaces: true, limit: 1 })).toMatchObject({
    findings: [{ cause: 'oom-killed', affectedCount: 1 }],
    omitted: 1,
  });
  expect(await ask('diagnose_cluster', { targets: ['pod/mail'], namespace: 'shop' })).toMatchObject({
    findings: [
      {
        affected: [expect.stringContaining('shop/mail')],
        fixes: expect.arrayContaining([
          expect.objectContaining({ command: expect.stringContaining(`kubectl --kubeconfig ${api.kubeconfig} patch`) }),
        ]),
      },
    ],
    omitted: 0,
  });

  api.put(healthyPod('web-0', { container: { envFrom: [{ configMapRef: { name: 'app' } }] } }));
  const created = new Date(Date.now() - 9e6).toISOString();
  const managedFields = [
    { manager: 'kubectl-edit', time: new Date().toISOString(), fieldsV1: { 'f:data': { 'f:MODE': {} } } },
  ];
  api.put({
    kind: 'ConfigMap',
    metadata: { name: 'app', namespace: 'shop', creationTimestamp: created, managedFields },
    data: { MODE: 'off' },
  });
  expect(await ask('changes', { namespace: 'shop', since: '10m' })).toMatchObject({
    changes: [{ type: 'edit', by: 'kubectl-edit', fields: [{ name: 'MODE' }] }],
  });

  const [paste, rules] = [text('scheduler-probe-refused.txt'), text('scheduler-node-rules.txt')];
  expect(await ask('diagnose_text', { text: paste + rules })).toMatchObject({
    findings: [{ cause: 'firewall-blocks-probe', confidence: 'confirmed' }],
  });
  expect(await ask('trace', { rules, to: '127.0.0.1:10259' })).toMatchObject({
    verdict: 'reject',
    clientSees: 'refused',
  });
  const nodes = documentsOf(threeNodes({ nodes: { 2: withoutRouteTo(1) } })).map((document) => document.text);
  expect(await ask('reach', { from: 'web', to: 'cart', namespace: 'shop', text: nodes.join('\n') })).toMatchObject({
    verdict: 'stopped',
    cause: 'pod-route-missing',
    node: 'n2',
  });
  expect(await ask('explain', { cause: 'dns-loop' })).toMatchObject({ page: expect.stringContaining('## Fix') });
  expect(await ask('explain', {})).toMatchObject({ causes: expect.arrayContaining(['dns-loop']) });

  const refusal = (pattern: RegExp) => ({ isError: true, content: [{ text: expect.stringMatching(pattern) }] });
  expect(await call('diagnose_text', { text: 'hello' })).toMatchObject(refusal(/Nothing in the input/));
  expect(await call('diagnose_cluster', { targets: [example('slow-start.txt')] })).toMatchObject(
    refusal(/not a KIND\/NAME/),
  );
});
