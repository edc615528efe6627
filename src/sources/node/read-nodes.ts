import { readFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { messageOf, UserError } from '../../core/errors.ts';
import type { Collector } from '../../core/evidence/collector.ts';
import { readDocument } from '../../core/parse/read.ts';
import type { Document } from '../../core/parse/reader.ts';
import { excerpt } from '../../core/text/phrases.ts';
import type { ClusterOptions, Feedback, NodeOptions } from '../options.ts';
import { openNode } from './open-node.ts';
import { collectorScript } from './script.ts';
import { localShell, type NodeShell } from './shell.ts';
import { readStaticPods } from './static-pods.ts';

/** Runs the collector on a node. */
export async function fetchTranscript(node: string, shell: NodeShell): Promise<Document> {
  const { code, stdout, stderr } = await shell.run(['sh', '-c', collectorScript(), 'sh', node]);
  if (code !== 0) throw new UserError(`The collector ended with status ${code}: ${excerpt(stderr)}`);
  return { name: `node ${node}`, node, text: stdout, isVerbatim: true };
}

function addTranscript(transcript: Document, out: Collector, feedback: Feedback): void {
  // The cluster's times are read against the API server's clock, not a node's.
  const { capturedAt } = out;
  feedback.recorder?.document(transcript);
  readDocument(transcript, out);
  out.capturedAt = capturedAt ?? out.capturedAt;
}

/** This machine's name as a node: that of the Node with its boot id, else the one that a kubelet takes by default. */
export async function localNodeName({ resources }: Collector): Promise<string> {
  const bootId = (await readFile('/proc/sys/kernel/random/boot_id', 'utf8').catch(() => '')).trim();
  const nodes = resources.filter((resource) => resource.kind === 'Node' && resource.bootId === bootId);
  // Nodes that are containers share their machine's boot id.
  return (nodes.length === 1 ? nodes[0]?.name : undefined) ?? hostname().toLowerCase();
}

/** Reads this machine as a node. */
export async function readLocalNode(out: Collector, feedback: Feedback): Promise<void> {
  if (process.platform !== 'linux')
    throw new UserError('This machine is not a Linux node. Run this on the node itself.');
  const node = await localNodeName(out);
  feedback.progress(`Reading this machine, ${node}`);
  const transcript = await fetchTranscript(node, localShell);
  addTranscript(transcript, out, feedback);
  await readStaticPods(node, out, feedback);
}

function isSilent(node: string, { resources }: Collector): boolean {
  const conditions = resources.find(({ kind, name }) => kind === 'Node' && name === node)?.conditions;
  return conditions?.some(({ type, status }) => type === 'Ready' && status === 'Unknown') ?? false;
}

/** Reads the named nodes through `options.nodeAccess`. A node that cannot be read is a gap. Resolves to the others. */
export async function readRemoteNodes(
  nodes: string[],
  options: ClusterOptions & NodeOptions,
  out: Collector,
  feedback: Feedback,
): Promise<string[]> {
  const done: string[] = [];
  const read = async (node: string): Promise<void> => {
    let shell: NodeShell | undefined;
    try {
      if (options.nodeAccess === 'debug' && isSilent(node, out))
        throw new UserError('Its kubelet does not report, so it would start no debug pod. Try --node-access ssh.');
      shell = await openNode(node, options, feedback);
      feedback.progress(`Reading ${node}`);
      addTranscript(await fetchTranscript(node, shell), out, feedback);
      done.push(node);
    } catch (error) {
      out.addGap(`the node ${node}`, messageOf(error));
    } finally {
      await shell?.close();
    }
  };
  // ssh may ask for a password, which cannot be done for several hosts at once.
  if (options.nodeAccess === 'ssh') for (const node of nodes) await read(node);
  else await Promise.all(nodes.map(read));
  return done;
}
