import { readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { EntrySchema } from '../../src/actions/journal/entry.ts';
import { Sites } from '../../src/actions/sites.ts';
import { SILENT } from '../../src/sources/options.ts';
import { startApi } from '../cluster/support/mock-api.ts';

it('goes back to the cluster, user and groups that a change was made with, and to no other server', async () => {
  const [own, other] = [await startApi(), await startApi()];
  const config = JSON.parse(readFileSync(own.kubeconfig, 'utf8'));
  config.clusters.push({ ...JSON.parse(readFileSync(other.kubeconfig, 'utf8')).clusters[0], name: 'other' });
  config.users.push({ name: 'admin', user: { token: 'second' } });
  config.contexts.push({ ...config.contexts[0], name: 'renamed' });
  writeFileSync(own.kubeconfig, JSON.stringify(config));
  const cluster = EntrySchema.shape.cluster.parse({
    context: 'mock',
    server: other.url,
    kubeconfig: own.kubeconfig,
    cluster: 'other',
    user: 'admin',
    as: 'jo',
    asGroup: ['dev', 'ops'],
  });
  const headersWith = async (options: object) => {
    await (await new Sites(options, SILENT).of({ cluster }).api()).get('/version');
    const { authorization, 'impersonate-user': as, 'impersonate-group': groups } = other.requests.at(-1)!.headers;
    return [authorization, as, groups];
  };
  expect(await headersWith({})).toEqual(['Bearer second', 'jo', 'dev, ops']);
  expect(await headersWith({ as: 'al' })).toEqual(['Bearer second', 'al', undefined]);
  await expect(headersWith({ context: 'renamed' })).rejects.toThrow(`the context renamed leads to ${own.url}`);
  await expect(headersWith({ cluster: 'mock' })).rejects.toThrow(`the cluster mock leads to ${own.url}`);
  expect(own.requests).toEqual([]);
});
