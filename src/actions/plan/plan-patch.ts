import { isDeepStrictEqual } from 'node:util';
import { dump } from 'js-yaml';
import type { Action } from '../../core/causes/shared/action.ts';
import { managerOf } from '../../core/changes/managers.ts';
import { Collector } from '../../core/evidence/collector.ts';
import { readObject } from '../../core/parse/objects/object.ts';
import { maskObject } from '../../core/redact/secrets.ts';
import { plural } from '../../core/text/phrases.ts';
import { getObject, label, type LiveContainer, type LiveWorkload } from '../api.ts';
import type { Named } from '../changes/change.ts';
import { containerIn, differences, pickFields, writeFields, type Fields } from '../changes/patch.ts';

import { named, Refusal, type PlanContext, type Steps } from './context.ts';
import { newPods } from './new-pods.ts';
import { trialPatches } from './trials.ts';
import { leniencyOf, specBudget } from './watching.ts';

type PatchAction = Extract<Action, { type: 'patch-container' }>;

const HANDLERS = ['httpGet', 'tcpSocket', 'grpc', 'exec'];

const isRecord = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Lays a patch over a value. A probe has one handler, so a new one takes the place of the old. */
function merge(value: unknown, patch: unknown): unknown {
  if (!isRecord(value) || !isRecord(patch)) return patch === undefined ? value : patch;
  const hasHandler = HANDLERS.some((handler) => patch[handler]);
  const kept = Object.entries(value).filter(([key]) => !hasHandler || !HANDLERS.includes(key));
  return Object.fromEntries([
    ...kept,
    ...Object.entries(patch).flatMap(([key, item]) => (item === null ? [] : [[key, merge(value[key], item)] as const])),
  ]);
}

function patched(container: LiveContainer, { patch, startupHandler }: PatchAction): Fields {
  const fields = pickFields(container, patch);
  if (startupHandler) {
    const [probe, handler] = startupHandler;
    const source = container[probe];
    fields.startupProbe ??= { [handler]: isRecord(source) ? source[handler] : undefined };
  }
  return merge(fields, patch) as Fields;
}

function trialNote(first: Fields, later: Fields[]): string {
  const note = 'This is a trial value: the evidence gives only a lower bound.';
  const last = differences(first, later.at(-1) ?? first).map((line) => line.replace(/: \S+ → /, ' '));
  if (later.length === 0) return note;
  const times = later.length === 1 ? 'once' : `up to ${plural(later.length, 'time')}`;
  return `${note} If it is too little, podcause raises it ${times}, as far as ${last.join(' and ')}.`;
}

function assertOurs(live: LiveWorkload, workload: Named, container: LiveContainer, action: PatchAction): void {
  const read = new Collector();
  readObject(live, {}, read, workload.kind);
  const source = managerOf(read.resources[0] ?? {});
  if (source) {
    const fields = patched(container, action);
    const shown = maskObject(fields);
    const yaml = dump([{ name: container.name, ...shown }]).trimEnd();
    const keep = isDeepStrictEqual(shown, fields) ? '' : ', keeping your own values where they are masked';
    const reason = `${source.name} manages ${label(workload)} and would put its own spec back.`;
    throw new Refusal(`${reason} Make this change to the container in ${source.where}${keep}:`, yaml.split('\n'));
  }
  if (live.spec.paused)
    throw new Refusal(`The rollout of ${label(workload)} is paused, so a patch would start no pod.`);
}

export async function planPatch(action: PatchAction, context: PlanContext): Promise<Steps> {
  const api = await context.site.api();
  const workload = named(action.workload);
  const live = await getObject<LiveWorkload>(api, workload);
  const container = live && containerIn(live, action.container)?.container;
  if (!live || !container)
    throw new Refusal(`The container ${action.container} is not in the template of ${label(workload)}.`);
  assertOurs(live, workload, container, action);

  const { patches, notes } = await trialPatches(action, { namespace: workload.namespace, live, container }, api);
  // The server's dry run adds its defaults, so the journal holds exactly what will be stored.
  const stored: Fields[] = [];
  for (const patch of patches) {
    stored.push(
      await writeFields(
        api,
        { workload, container: container.name, fields: patched(container, { ...action, patch }), dryRun: true },
        () => true,
      ),
    );
  }
  const [after = {}, ...trials] = stored;
  const before = pickFields(container, after);
  if (isDeepStrictEqual(before, after))
    throw new Refusal(`The template of ${label(workload)} already has these values.`);
  if (action.trial) notes.unshift(trialNote(after, trials));

  const { evictions, watched } = await newPods(workload, live, context);
  return {
    changes: [
      { type: 'patch', workload, uid: live.metadata.uid, container: container.name, before, after, tried: [] },
      ...evictions,
    ],
    watched,
    trials,
    notes,
    startBudget: specBudget(stored.at(-1)?.startupProbe),
    leniency: leniencyOf(before, after),
    afterwards: `Make the same change wherever ${label(workload)} is deployed from, or the next deployment undoes it.`,
  };
}
