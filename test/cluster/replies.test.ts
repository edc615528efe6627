import { expect, test } from 'vitest';
import { parsePage } from '../../src/sources/cluster/api/replies.ts';

const written = (key: string) => [{ manager: 'kubectl', fieldsV1: { [key]: {} } }];
const item = (name: string, metadata = {}) => ({ metadata: { name, ...metadata }, spec: { args: ['a'] } });
const read = (kind: string, ...items: object[]) => [
  ...parsePage(Buffer.from(JSON.stringify({ kind, metadata: {}, items }))).items,
];

test("a page loses its pods' managedFields, and nothing else", () => {
  const managedFields = written('f:spec');
  const odd = [
    item('bracket', { managedFields: written('k:{"name":"]},\\"spec\\":"}') }),
    item('not-last', { managedFields, labels: { app: 'x' } }),
    item('quoted', { annotations: { note: ',"managedFields":[]},"spec":' } }),
  ];
  expect(read('PodList', item('a', { managedFields }), ...odd, item('z', { managedFields }))).toEqual([
    item('a'),
    ...odd,
    item('z'),
  ]);
  expect(read('ServiceList', item('a', { managedFields }))).toEqual([item('a', { managedFields })]);
});
