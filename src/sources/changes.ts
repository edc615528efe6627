import { withAimedErrors } from '../core/commands/aim.ts';
import { Collector } from '../core/evidence/collector.ts';
import { listChanges } from '../core/list-changes.ts';
import type { ChangeList } from '../core/promised.ts';
import { redactChanges } from '../core/redact/stand-ins.ts';
import { aimOfCluster } from './aim.ts';
import { parseDuration } from './cluster/api/duration.ts';
import { readCluster } from './cluster/read-cluster.ts';
import { readPaths } from './files/read-paths.ts';
import type { ClusterOptions, Feedback } from './options.ts';
import type { Targets } from './targets.ts';

export interface ChangesOptions extends ClusterOptions {
  /** A duration, as in `2h`. */
  since?: string;
  redact?: boolean;
}

/** Lists what changed, in files or else in the live cluster. */
export async function readChanges(
  { paths, named }: Targets,
  options: ChangesOptions,
  feedback: Feedback,
): Promise<ChangeList> {
  const sinceSeconds = parseDuration(options.since ?? '2h', '--since') / 1000;
  const found = new Collector();
  let namespace = options.allNamespaces ? undefined : options.namespace;
  await readPaths(paths, found, feedback);
  if (paths.length === 0) {
    const read = (): Promise<string | undefined> =>
      readCluster(named, { ...options, withHistory: true, prometheus: 'off' }, found, feedback);
    namespace = await withAimedErrors(await aimOfCluster(options), read);
  }
  const list = listChanges(found, { named, namespace, selector: options.selector }, sinceSeconds);
  return options.redact ? redactChanges(list, found) : list;
}
