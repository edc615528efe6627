import type { Collector } from '../../core/evidence/collector.ts';
import type { Plan } from '../../core/path/plan.ts';
import type { ClusterOptions, Feedback, NodeOptions } from '../options.ts';
import { localNodeName, readRemoteNodes } from './read-nodes.ts';
import { runTests } from './test-connections.ts';

/** At most this many nodes are entered in one run. */
const MOST_NODES = 5;

/** Only the API server's word makes an address the cluster's own. Without it, pods are rebuilt from a node's files. */
const isFromApi = ({ listings }: Collector): boolean =>
  listings.some(({ kind, origin }) => kind === 'Pod' && origin.file === undefined);

/**
 * Reads the nodes that a plan names and then, if the user allowed it, tries its tests. The plan is made again between
 * the two, since the nodes show how large a full-size packet is. Resolves to whether anything was done.
 */
export async function followIntoNodes(
  plan: () => Plan,
  options: ClusterOptions & NodeOptions,
  out: Collector,
  feedback: Feedback,
): Promise<boolean> {
  const local = options.localNode ? await localNodeName(out) : undefined;
  const first = plan();
  const wanted = [...first.nodes, ...(options.testConnections ? first.tests.map(({ node }) => node) : [])];
  const remote = options.nodeAccess ? [...new Set(wanted)].filter((node) => node !== local).slice(0, MOST_NODES) : [];
  const read = await readRemoteNodes(remote, options, out, feedback);
  if (!options.testConnections) return remote.length > 0;
  if (!isFromApi(out)) {
    out.addGap('connection tests', 'they go only to addresses that the API server lists, and it listed none');
    return true;
  }
  const nodes = { reachable: [...read, ...(local ? [local] : [])], local };
  return (await runTests(plan(), nodes, options, out, feedback)) || remote.length > 0;
}
