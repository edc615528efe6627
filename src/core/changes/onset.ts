import type { Evidence } from '../evidence/evidence.ts';
import { ageOf, conditionOf } from '../health/health.ts';
import { BACK_OFF_RESET, lifetimeOf } from '../health/restarts.ts';
import type { Failure } from '../symptoms/symptom.ts';

/** Seconds before the capture between which a failure began. */
export interface Onset {
  earliest: number;
  latest: number;
}

/** Being well for this many seconds after a change clears it. */
export const HEALTHY_STRETCH = 180;
/** With no sign of when a failure began, a change is news for this long. */
export const NEWS = 24 * 3600;
/** The clocks of a node and of the API server differ a little. */
const SLACK = 5;

/** The longest that so many restarts take. The kubelet's back-off doubles from 10 s to 5 minutes. */
function loopSeconds(restarts: number, lifetime: number): number {
  const doublings = Math.min(restarts, 5);
  return (restarts + 1) * (lifetime + SLACK) + 10 * (2 ** doublings - 1) + 300 * (restarts - doublings);
}

export function onsetOf({ kind, pod, container, statements, since }: Failure, evidence: Evidence): Onset | undefined {
  const firstOf = (reason: RegExp): number[] =>
    statements.flatMap(({ event }) => (event?.type === 'Warning' && reason.test(event.reason) && event.firstAgo) || []);
  const at = (ago: number | undefined): Onset | undefined =>
    ago === undefined || !Number.isFinite(ago) ? undefined : { earliest: ago, latest: ago };
  if (since !== undefined) return at(evidence.ago(since));
  if (kind === 'log-errors') return undefined;
  if (!pod) return at(Math.max(...firstOf(/./)));
  const age = ageOf(pod, evidence);
  const restarts = container?.restarts ?? pod.restarts ?? 0;
  // A pod in a crash loop loses its readiness anew at every turn.
  if (restarts === 0 || kind !== 'crashing') return at(evidence.ago(conditionOf(pod, 'Ready', 'False')?.since) ?? age);
  const lifetime = (container && lifetimeOf(container)) ?? 0;
  const run = lifetime < BACK_OFF_RESET ? lifetime : 0;
  const latest = Math.max(0, ...firstOf(/^BackOff$/));
  return { earliest: Math.min(age, Math.max(latest + 2 * run, loopSeconds(restarts, run))), latest };
}

export const isBefore = (ago: number, onset: Onset | undefined): boolean => ago + SLACK >= (onset?.latest ?? 0);

/** Whether a change came before the failure, with no healthy stretch between the two. */
export function isJustBefore(ago: number | undefined, onset: Onset | undefined): boolean {
  if (ago === undefined) return false;
  return onset ? isBefore(ago, onset) && ago <= onset.earliest * 1.1 + HEALTHY_STRETCH : ago < NEWS;
}
