import { withAimedErrors } from '../core/commands/aim.ts';
import { UserError } from '../core/errors.ts';
import { Collector } from '../core/evidence/collector.ts';
import type { ReachReport } from '../core/promised.ts';
import { planReach, reachFound, type Named, type ReachQuestion } from '../core/reach.ts';
import { aimOfCluster, aimOfFlags } from './aim.ts';
import { connect } from './cluster/api/client.ts';
import { explainUnreachable } from './cluster/api/unreachable.ts';
import { LiveSource } from './cluster/live-source.ts';
import { serverVersion } from './cluster/read-cluster.ts';
import { readPaths } from './files/read-paths.ts';
import { followIntoNodes } from './node/follow.ts';
import { readLocalNode } from './node/read-nodes.ts';
import { checkTestOptions, type ClusterOptions, type Feedback, type NodeOptions } from './options.ts';
import { namedObjects, onlyFiles } from './targets.ts';

export interface ReachOptions extends ClusterOptions, NodeOptions {
  redact?: boolean;
}

function namedEnd(text: string): Named {
  if (!text.includes('/')) {
    if (/^[a-z0-9:][a-z0-9.:-]{0,252}$/.test(text)) return { name: text.replace(/\.$/, '') };
    throw new UserError(`"${text}" is not a name such as web, pod/web-0 or service/api.`);
  }
  const [ref] = namedObjects([text]);
  return { kind: ref?.kind, name: ref?.name ?? '' };
}

export function reachQuestion(from: string, to: string, namespace?: string): ReachQuestion {
  const [, bracketed, plain = to, digits] = /^(?:\[([^\]]+)\]|([^:]+))(?::([^:]*))?$/.exec(to) ?? [];
  const port = digits === undefined ? undefined : /^\d{1,5}$/.test(digits) ? Number(digits) : 0;
  if (port !== undefined && (port < 1 || port > 65535))
    throw new UserError(`"${to}" is not a name and a port from 1 to 65535, such as api:80.`);
  return { from: namedEnd(from), to: namedEnd(bracketed ?? plain), port, namespace };
}

/** The namespaces of both ends and of DNS, and the nodes. No log or event is needed. */
async function readEnds(
  { to }: ReachQuestion,
  options: ReachOptions,
  out: Collector,
  feedback: Feedback,
): Promise<string> {
  const api = connect(options);
  feedback.progress(`Connecting to ${api.context}`);
  out.serverVersion = await serverVersion(api);
  const source = new LiveSource(api, api.namespace, out, feedback);
  const [failure] = await Promise.all([
    source.list('Pod', api.namespace),
    source.list('Node'),
    source.list('Namespace'),
  ]);
  if (failure) throw explainUnreachable(failure, api);
  const isAddress = /^[\d.]+$|:/.test(to.name);
  if (isAddress) await source.list('Service');
  const homes = out.resources.flatMap((each) =>
    each.kind === 'Service' && each.clusterIp === to.name ? (each.namespace ?? []) : [],
  );
  const named = isAddress ? homes : to.name.split('.').slice(1, 2);
  await Promise.all(
    [...new Set([api.namespace, 'kube-system', ...named])].map((namespace) => source.addNamespace(namespace)),
  );
  out.capturedAt = api.now();
  return api.namespace;
}

/** Follows a connection in the live cluster, or in saved evidence. */
export async function reach(
  from: string,
  to: string,
  paths: string[],
  options: ReachOptions,
  feedback: Feedback,
): Promise<ReachReport> {
  const asked = reachQuestion(from, to, options.namespace);
  checkTestOptions(options, paths);
  const found = new Collector();
  found.aim = paths.length === 0 ? await aimOfCluster(options) : aimOfFlags(options);
  return withAimedErrors(found.aim, async () => {
    await readPaths(onlyFiles(paths), found, feedback);
    const question =
      paths.length > 0 ? asked : { ...asked, namespace: await readEnds(asked, options, found, feedback) };
    if (options.localNode) await readLocalNode(found, feedback);
    if (options.nodeAccess ?? options.localNode)
      await followIntoNodes(() => planReach(found, question), options, found, feedback);
    return reachFound(found, question, options.redact);
  });
}
