import { capitalise, duration } from '../core/text/phrases.ts';
import { isReversible } from './changes/drivers.ts';
import { differences } from './changes/patch.ts';
import { applyOrRollBack, revertChanges } from './execute.ts';
import type { Entry } from './journal/entry.ts';
import { leniencyOf } from './plan/watching.ts';
import type { Session } from './session.ts';
import { podsOf } from './verify/observe.ts';
import type { Verdict } from './verify/tracker.ts';
import { verify } from './verify/verify.ts';

/** Moves the entry on to its next trial value, if the failure is one that a larger value could cure. */
async function raiseTrial(entry: Entry, verdict: Verdict, session: Session): Promise<boolean> {
  const [next, ...rest] = entry.trials ?? [];
  const [watched] = entry.watch?.pods ?? [];
  const patch = entry.changes.find((change) => change.type === 'patch');
  if (!next || !patch || !watched || !entry.watch) return false;
  const steps = differences(patch.after, next);
  if (verdict.state !== (steps.some((step) => step.includes('.memory')) ? 'out-of-memory' : 'died')) return false;
  session.say(`${verdict.text}. Next trial: ${steps.join(', ')}.`, 2);
  const pods = (await podsOf(await session.siteOf(entry).api(), watched)).filter(
    (pod) => !watched.ignore.includes(pod.metadata.uid),
  );
  // An owner that does not replace its pods by itself needs this trial's pods evicted too.
  for (const { metadata } of watched.replaced ? pods : []) {
    entry.changes.push({
      type: 'evict',
      pod: { kind: 'Pod', name: metadata.name, namespace: patch.workload.namespace },
      uid: metadata.uid,
    });
  }
  watched.ignore.push(...pods.map(({ metadata }) => metadata.uid));
  entry.watch.holdSeconds += leniencyOf(patch.after, next);
  patch.tried.push(patch.after);
  patch.after = next;
  entry.trials = rest;
  return true;
}

function keep(entry: Entry, session: Session, status: 'verified' | 'unverified', lines: string[]): boolean {
  session.journal.mark(entry, status);
  lines.forEach((line, index) => session.say(line, index === 0 ? 0 : 2));
  if (entry.afterwards) session.say(entry.afterwards, 2);
  if (entry.changes.some(isReversible)) session.show(`  To reverse it: podcause undo ${entry.id}`);
  return status === 'verified';
}

/** Applies a journalled entry, watches the result, and rolls back if it fails. True only if the cure was seen to hold. */
export async function carryOut(entry: Entry, session: Session, isNew = false): Promise<boolean> {
  const { watch } = entry;
  for (let isFirst = isNew; ; isFirst = false) {
    await applyOrRollBack(entry, session, isFirst);
    if (!watch?.pods.length) {
      return keep(entry, session, 'unverified', [
        '? The change is made, but no pod could be watched, so the cure is not verified.',
      ]);
    }
    session.journal.mark(entry, 'verifying');
    const hold = `${duration(watch.holdSeconds)} of readiness`;
    session.say(`Applied. Watching for ${hold}; if this is interrupted, run this command again.`, 2);
    const verdicts = await verify(watch, session.siteOf(entry), session);
    const texts = verdicts.map(({ text }) => `${text}.`);
    const failure = verdicts.find(({ state }) => state !== 'held');
    if (!failure && watch.staysReady) {
      return keep(entry, session, 'unverified', [
        `? The change is made, and ${texts.join(' ')}`,
        'It was ready before too, so only its metrics can show a cure: diagnose it again in two minutes.',
      ]);
    }
    if (!failure) return keep(entry, session, 'verified', [`✔ Cured: ${texts.join(' ')}`]);
    if (verdicts.some(({ state }) => state === 'held' || state === 'unseen')) {
      return keep(entry, session, 'unverified', [
        '? The cure was not seen to hold everywhere. The change stays.',
        ...texts.map(capitalise),
      ]);
    }
    if (await raiseTrial(entry, failure, session)) continue;
    session.say(`✖ The cure did not hold: ${texts.join(' ')}`);
    await revertChanges(entry, session, 'rolling-back');
    return false;
  }
}
