import { sameRef } from '../../core/evidence/resource.ts';
import type { LiveWorkload } from '../api.ts';
import type { Change, Named } from '../changes/change.ts';
import type { Watched } from '../journal/entry.ts';
import { podsOf } from '../verify/observe.ts';
import type { PlanContext } from './context.ts';
import { planEvictions } from './evictions.ts';
import { affectedPods, formatSelector } from './watching.ts';

/** A StatefulSet waits for a failing pod to be ready before it replaces any, and a ReplicaSet never does. */
function replacesItsPods({ kind }: Named, { spec }: LiveWorkload): boolean {
  return kind === 'Deployment' || (kind === 'DaemonSet' && spec.updateStrategy?.type !== 'OnDelete');
}

/** How a workload comes to have pods of a changed template, and which to watch. */
export async function newPods(
  workload: Named,
  live: LiveWorkload,
  { finding, evidence, site }: PlanContext,
): Promise<{ evictions: Change[]; watched: Watched[] }> {
  const api = await site.api();
  const rollout = { workload, selector: formatSelector(live.spec.selector ?? {}), ignore: [] };
  const ignore = (await podsOf(api, rollout)).map(({ metadata }) => metadata.uid);
  const failing = affectedPods(finding, evidence).filter((pod) => sameRef(evidence.workloadOf(pod), workload));
  const evictions = replacesItsPods(workload, live) ? [] : await planEvictions(failing, api);
  return {
    evictions,
    watched: [{ ...rollout, ignore, ...(evictions.length > 0 && { count: evictions.length, replaced: true }) }],
  };
}
