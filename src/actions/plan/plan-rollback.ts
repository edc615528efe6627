import { isDeepStrictEqual } from 'node:util';
import type { Action } from '../../core/causes/shared/action.ts';
import { revisionsOf } from '../../core/changes/revisions.ts';
import { fields, type Fields } from '../../core/parse/objects/values.ts';
import { getObject, label, type LiveWorkload } from '../api.ts';
import { replaceTemplate } from '../changes/template.ts';
import { writeWorkload } from '../changes/workload.ts';
import { named, Refusal, type PlanContext, type Steps } from './context.ts';
import { newPods } from './new-pods.ts';

/** A revision's template, less what its controller added to it. */
function templateIn(record: Fields): Fields {
  const { metadata, spec } = fields(fields(record.spec ?? fields(record.data).spec).template);
  const labels = Object.entries(fields(fields(metadata).labels)).filter(([key]) => key !== 'pod-template-hash');
  return { metadata: { ...fields(metadata), labels: Object.fromEntries(labels) }, spec };
}

export async function planRollback(
  action: Extract<Action, { type: 'roll-back' }>,
  context: PlanContext,
): Promise<Steps> {
  const { finding, evidence, site } = context;
  const { revision = 0, worked, caution, managedBy, how, undo = '', changes = [] } = finding.rollout ?? {};
  const workload = named(action.workload);
  if (caution) {
    throw new Refusal(
      `podcause does not roll ${label(workload)} back, because ${caution}. Revision ${revision} may not read that data, or may damage it. If you know that it is safe, or have restored a backup, run:`,
      [undo],
    );
  }
  if (managedBy)
    throw new Refusal(`${managedBy} manages ${label(workload)} and would undo a rollback. ${how}:`, [undo]);
  const api = await site.api();
  const newest = revisionsOf(workload, evidence)[0]?.record;
  const [live, earlier, failing] = await Promise.all([
    getObject<LiveWorkload>(api, workload),
    getObject<Fields>(api, named(action.to)),
    newest && getObject<Fields>(api, named(newest)),
  ]);
  if (!live || !earlier || !failing) throw new Refusal(`A revision of ${label(workload)} has been deleted.`);
  // The server's dry run adds its defaults, so the journal holds exactly what will be stored.
  const stored = async (record: Fields): Promise<Fields> =>
    (await writeWorkload(api, { workload, dryRun: true }, () => replaceTemplate(templateIn(record)))).spec.template;
  const [before, after] = [await stored(failing), await stored(earlier)];
  if (!isDeepStrictEqual(before, live.spec.template))
    throw new Refusal(`${label(workload)} has just been changed again.`);
  const { evictions, watched } = await newPods(workload, live, context);
  return {
    changes: [
      { type: 'template', workload, uid: live.metadata.uid, before, after, revision, differences: changes },
      ...evictions,
    ],
    watched,
    notes: [`Revision ${revision} worked: ${worked}.`],
    afterwards: `Take the change back wherever ${label(workload)} is deployed from, or the next deployment repeats it.`,
  };
}
