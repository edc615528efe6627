import { UserError } from '../../core/errors.ts';
import { hasStatus } from '../../sources/cluster/api/errors.ts';
import { getObject, label, objectPath, type Api, type LiveWorkload } from '../api.ts';
import type { Named } from './change.ts';
import type { Site } from './driver.ts';

const MOST_CONFLICTS = 8;

/**
 * Reads a workload, and applies to that very version the JSON patch that `operationsFor` makes of it. With no patch,
 * the workload is taken to be someone else's doing. Returns it as the server keeps it, with its defaults.
 */
export async function writeWorkload(
  api: Api,
  { workload, dryRun }: { workload: Named; dryRun?: boolean },
  operationsFor: (live: LiveWorkload) => object[] | undefined,
): Promise<LiveWorkload> {
  for (let conflicts = 0; ; conflicts++) {
    const live = await getObject<LiveWorkload>(api, workload);
    const operations = live && operationsFor(live);
    if (!operations) throw new UserError(`Someone else has changed ${label(workload)}.`);
    const version = { op: 'replace', path: '/metadata/resourceVersion', value: live.metadata.resourceVersion };
    const query = { fieldManager: 'podcause', dryRun: dryRun ? 'All' : undefined };
    try {
      return await api.patch<LiveWorkload>(objectPath(workload), 'json', [version, ...operations], query);
    } catch (error) {
      // The controller's status updates conflict too.
      if (!hasStatus(error, 409) || conflicts === MOST_CONFLICTS) throw error;
    }
  }
}

/** A pod that is evicted before the controller has seen a change would come back as it was. */
export async function untilObserved(workload: Named, site: Site): Promise<void> {
  for (let waited = 0; waited < 10; waited++) {
    const live = await getObject<LiveWorkload>(await site.api(), workload);
    if ((live?.status?.observedGeneration ?? 0) >= (live?.metadata.generation ?? 0)) return;
    await site.sleep(1);
  }
}
