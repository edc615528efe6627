import type { Action } from '../../core/causes/shared/action.ts';
import type { Finding } from '../../core/engine/report.ts';
import { sameRef } from '../../core/evidence/resource.ts';
import { duration } from '../../core/text/phrases.ts';
import { isReversible } from '../changes/drivers.ts';
import type { Plan, Watch } from '../journal/entry.ts';
import { Refusal, type PlanContext, type Steps } from './context.ts';
import { planEvictions } from './evictions.ts';
import { planAllow, planRelease, planReserve } from './plan-node.ts';
import { planPatch } from './plan-patch.ts';
import { planRollback } from './plan-rollback.ts';
import { affectedPods, limitsFor, watchPods } from './watching.ts';

export interface PlannedFix {
  plan: Plan;
  notes: string[];
}

/** A rollback goes first: it takes back the whole change, where a cure mends one effect of it. */
export function actionsOf({ fixes, rollout, confidence }: Finding): Action[] {
  const cures = confidence === 'possible' ? [] : fixes.flatMap(({ action }) => action ?? []);
  if (!rollout?.action) return cures;
  return rollout.caution ? [...cures, rollout.action] : [rollout.action, ...cures];
}

export const isOnNode = (
  action: Action,
): action is Extract<Action, { node?: string; type: `${'allow' | 'reserve' | 'release'}-${string}` }> =>
  !('pod' in action || 'workload' in action);

function allOf<T extends Action['type']>(type: T, finding: Finding): Extract<Action, { type: T }>[] {
  return actionsOf(finding).filter((action): action is Extract<Action, { type: T }> => action.type === type);
}

async function planReplace({ finding, evidence, site }: PlanContext): Promise<Steps> {
  const pods = allOf('replace-pod', finding).map(({ pod: { name, namespace }, uid }) => {
    const pod = evidence.get('Pod', name, namespace);
    if (!pod) throw new Refusal(`The pod ${name} could not be read.`);
    return { ...pod, uid: uid ?? pod.uid };
  });
  return {
    changes: await planEvictions(pods, await site.api()),
    watched: watchPods(pods, evidence, { replaced: true }),
    notes: [],
  };
}

async function stepsFor(action: Action, context: PlanContext): Promise<Steps> {
  if (action.type === 'replace-pod') return planReplace(context);
  if (action.type === 'patch-container') return planPatch(action, context);
  if (action.type === 'roll-back') return planRollback(action, context);
  const { finding, evidence, place } = context;
  const node = place.node?.name;
  const steps =
    action.type === 'release-leases'
      ? planRelease(action)
      : action.type === 'reserve-port'
        ? await planReserve(allOf(action.type, finding), context)
        : planAllow(allOf(action.type, finding), context);
  // A pod that only a journal names cannot be watched. A static pod can, once the API server is back.
  const victims = affectedPods(finding, evidence).filter((pod) => pod.uid ?? (pod.static && place.cluster));
  const here = victims.filter((pod) => pod.node === node);
  return {
    ...steps,
    watched: here.length > 0 ? watchPods(here, evidence, { node }) : watchPods(victims, evidence, {}),
  };
}

function watchingNote({ pods, holdSeconds }: Watch, survived: number, changes: Plan['changes']): string {
  if (pods.length === 0) return 'No pod can be watched, so the cure will not be verified.';
  const who = pods.length > 1 || (pods[0]?.count ?? 1) > 1 ? 'the pods have' : 'the pod has';
  const before = survived > 0 ? ` (the last run lasted ${duration(survived)})` : '';
  const otherwise = changes.some(isReversible) ? ', and rolls back otherwise' : '. The change cannot be undone';
  return `podcause then watches until ${who} stayed ready for ${duration(holdSeconds)}${before}${otherwise}.`;
}

/** Turns a finding's first action into exact changes. Reads, and changes nothing. Throws a `Refusal`. */
export async function planFix(action: Action, context: PlanContext, timeout?: number): Promise<PlannedFix> {
  const { id, finding, evidence, place } = context;
  const { watched, notes, startBudget = 0, leniency = 0, ...steps } = await stepsFor(action, context);
  const victims = affectedPods(finding, evidence).filter((pod) =>
    watched.some(({ workload }) => sameRef(evidence.workloadOf(pod), workload)),
  );
  const { survived, holdSeconds, waitSeconds } = limitsFor(victims);
  const watch = {
    pods: watched,
    holdSeconds: holdSeconds + leniency,
    waitSeconds: timeout ?? waitSeconds + startBudget,
    // A startup probe's kill comes late and settles the matter. Another death may be the tail of the old fault.
    deathsAllowed: startBudget > 0 ? 0 : 1,
    ...(finding.staysReady && { staysReady: true }),
  };
  return {
    plan: { id, cause: finding.cause, summary: finding.summary, ...place, ...steps, watch },
    notes: [...notes, watchingNote(watch, survived, steps.changes)],
  };
}
