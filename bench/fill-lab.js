// Runs on the lab's node: creates Nodes and Pods, with their statuses, through the API.
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';
import { load } from 'js-yaml';
import { mostlyHealthyPod, NAMESPACES, node, ownersOf, PODS_PER_NODE } from './objects.js';

const AT_ONCE = 16;

const { clusters, users } = load(readFileSync(process.env.KUBECONFIG, 'utf8'));
const [{ cluster }, { user }] = [clusters[0], users[0]];
const [ca, cert, key] = [
  cluster['certificate-authority-data'],
  user['client-certificate-data'],
  user['client-key-data'],
].map((data) => Buffer.from(data, 'base64'));
const agent = new Agent({ ca, cert, key, keepAlive: true });

async function send(method, path, body) {
  const headers = { 'content-type': 'application/json' };
  const response = await new Promise((resolve, reject) => {
    request(
      `${cluster.server}/${body.apiVersion === 'apps/v1' ? 'apis/apps' : 'api'}/v1/${path}`,
      { method, agent, headers },
      resolve,
    )
      .on('error', reject)
      .end(JSON.stringify(body));
  });
  const answer = await text(response);
  if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${answer}`);
  return JSON.parse(answer);
}

async function times(count, work) {
  let next = 0;
  const worker = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
}

const count = Number(process.argv[2]);
await times(NAMESPACES, async (index) => {
  await send('POST', 'namespaces', { metadata: { name: `team-${index}` } });
  await send('POST', `namespaces/team-${index}/serviceaccounts`, { metadata: { name: 'default' } });
});
await times(count / PODS_PER_NODE, async (index) => {
  const created = await send('POST', 'nodes', node(index));
  // The paused controller would have lifted the taint that every new node gets.
  await send('PUT', `nodes/${created.metadata.name}`, { ...created, spec: {} });
});
await times(count, async (index) => {
  const pod = mostlyHealthyPod(index);
  const pods = `namespaces/${pod.metadata.namespace}/pods`;
  const created = await send('POST', pods, pod);
  await send('PUT', `${pods}/${pod.metadata.name}/status`, { ...created, status: pod.status });
});
// Only the first application gets its owners: it is the one that is asked about by name.
let ownerReferences;
for (const owner of ownersOf(mostlyHealthyPod(0))) {
  const { apiVersion, kind, metadata, status } = owner;
  const owners = `namespaces/${metadata.namespace}/${kind.toLowerCase()}s`;
  const created = await send('POST', owners, { ...owner, metadata: { ...metadata, ownerReferences } });
  await send('PUT', `${owners}/${metadata.name}/status`, { ...created, status });
  ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: created.metadata.uid, controller: true }];
}
agent.destroy();
