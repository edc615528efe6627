import { UserError } from '../../core/errors.ts';
import { isNarrow, type Collector, type Scope } from '../../core/evidence/collector.ts';
import type { Ref } from '../../core/evidence/resource.ts';
import { sh } from '../../core/text/shell.ts';
import type { ClusterOptions, Feedback } from '../options.ts';
import { connect, type ApiClient } from './api/client.ts';
import { hasStatus, type ApiError } from './api/errors.ts';
import { isApiKind, isNamespaced, pluralOf } from './api/paths.ts';
import { explainUnreachable } from './api/unreachable.ts';
import { addDetails } from './details.ts';
import { CLUSTER_KINDS, NAMESPACED_KINDS } from './kinds.ts';
import { LiveSource } from './live-source.ts';
import { parseAddress } from './metrics/address.ts';
import { MetricsReader, type MetricsSettings } from './metrics/metrics-reader.ts';

/** The first request: one small answer that shows whether the server can be reached at all. */
export async function serverVersion(api: ApiClient): Promise<string | undefined> {
  try {
    return (await api.get<{ gitVersion?: string }>('/version')).gitVersion;
  } catch (error) {
    if (hasStatus(error, 403, 404) && error.body) return undefined;
    throw explainUnreachable(error, api);
  }
}

async function listAll(source: LiveSource, namespace: string | undefined): Promise<ApiError | undefined> {
  const pods = source.list('Pod', namespace).then((failure) => {
    // A server that cannot give one page of pods is not kept busy with the rest.
    if (failure && failure.status !== 403 && !source.out.resources.some(({ kind }) => kind === 'Pod')) source.stop();
    return failure;
  });
  const [failure] = await Promise.all([
    pods,
    ...CLUSTER_KINDS.map((kind) => source.list(kind)),
    ...NAMESPACED_KINDS.map((kind) => source.list(kind, namespace)),
  ]);
  return failure;
}

/** A mistyped name must not come back as healthy. */
function assertExists({ kind, name }: Ref, namespace: string | undefined, { listings, resources }: Collector): void {
  if (!isApiKind(kind) || !listings.some((listing) => listing.kind === kind)) return;
  const names = resources.flatMap((resource) => (resource.kind === kind ? (resource.name ?? []) : []));
  if (names.includes(name ?? '')) return;
  const where = namespace && isNamespaced(kind) ? ` in the namespace ${namespace}` : '';
  const similar = names.filter((other) => other.startsWith(name?.slice(0, 4) ?? '')).slice(0, 5);
  const command = sh`kubectl get ${pluralOf(kind)} ${isNamespaced(kind) ? ['-A'] : []}`;
  const hint = similar.length > 0 ? `Did you mean ${similar.join(', ')}?` : `To find it, run: ${command}`;
  throw new UserError(`There is no ${kind} named ${name}${where}. ${hint}`);
}

/**
 * Reads a live cluster into `out`. With `named` objects, also the logs of those and of what they depend on. Resolves to
 * the namespace that the question is about, or nothing for all: the evidence may reach beyond it.
 */
export async function readCluster(
  named: Ref[],
  options: ClusterOptions & Pick<Scope, 'withHistory'>,
  out: Collector,
  feedback: Feedback,
  queries?: MetricsSettings['queries'],
): Promise<string | undefined> {
  const address = parseAddress(options.prometheus);
  const api = connect(options);
  const isAboutNodes = named.length > 0 && named.every(({ kind }) => kind === 'Node') && !options.namespace;
  const namespace = options.allNamespaces || isAboutNodes ? undefined : api.namespace;
  feedback.progress(`Connecting to ${options.cluster || api.context}`);
  out.serverVersion = await serverVersion(api);
  const source = new LiveSource(api, namespace, out, feedback);
  const failure = await listAll(source, namespace);
  if (failure?.status === 403 && namespace) {
    const kinds = named.flatMap(({ kind, name }) => (isApiKind(kind) && name ? { kind, name } : []));
    await Promise.all(kinds.map(({ kind, name }) => source.addObject(kind, namespace, name)));
  }
  const hasAny = failure?.status === 403 ? out.resources.length > 0 : out.resources.some(({ kind }) => kind === 'Pod');
  if (failure && !hasAny) throw explainUnreachable(failure, api);
  if (namespace) assertExists({ kind: 'Namespace', name: namespace }, undefined, out);
  for (const ref of named) assertExists(ref, namespace, out);
  out.capturedAt = api.now();
  source.metrics = new MetricsReader(api, { address, queries }, out, feedback.recorder);
  const { selector, withHistory } = options;
  const isMeasured = options.prometheus !== undefined && address !== 'off';
  const scope = { named, namespace, selector, withHistory, isMeasured };
  const suspected = options.prometheus === undefined && !isNarrow(scope) ? await source.metrics.screen() : [];
  await addDetails(source, { ...scope, suspected }, feedback.progress);
  return namespace;
}
