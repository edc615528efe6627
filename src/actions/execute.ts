import { messageOf, UserError } from '../core/errors.ts';
import { capitalise } from '../core/text/phrases.ts';
import type { Change } from './changes/change.ts';
import { AlreadyMade, type State } from './changes/driver.ts';
import { driverOf, isReversible, nameOf } from './changes/drivers.ts';
import type { Entry } from './journal/entry.ts';
import type { Session } from './session.ts';

// Every step reads the state of its target first, so any of them can be run again after a crash.

export async function statesOf(entry: Entry, session: Session, changes = entry.changes): Promise<Map<Change, State>> {
  const states = new Map<Change, State>();
  for (const change of changes) states.set(change, await driverOf(change).state(change, session.siteOf(entry)));
  return states;
}

async function applyChanges(entry: Entry, session: Session, isNew: boolean): Promise<void> {
  const site = session.siteOf(entry);
  session.journal.mark(entry, 'applying');
  for (const change of entry.changes) {
    const state = await driverOf(change).state(change, site);
    if (state === 'altered') throw new UserError(`Someone else has changed ${nameOf(change)}.`);
    // Whoever makes a plan's first change owns the plan. A later one may come about by itself, as an eviction does.
    const mustBeOwn = isNew && change === entry.changes[0];
    if (state === 'applied' && mustBeOwn) throw new AlreadyMade();
    if (state === 'applied') continue;
    try {
      await driverOf(change).apply(change, site);
    } catch (error) {
      if (mustBeOwn || !(error instanceof AlreadyMade)) throw error;
    }
    session.journal.mark(entry, 'applying');
  }
}

/** Reverses what can be reversed, last first, and says what became of each change. */
export async function revertChanges(entry: Entry, session: Session, as: 'rolling-back' | 'undoing'): Promise<void> {
  const site = session.siteOf(entry);
  session.journal.mark(entry, as);
  try {
    for (const change of entry.changes.toReversed()) {
      const state = await driverOf(change).state(change, site);
      const name = nameOf(change);
      if (state === 'absent') continue;
      if (state === 'altered') session.say(`Left ${name} alone: someone else has changed it.`, 2);
      else if (!isReversible(change)) session.say(`${capitalise(name)} cannot be reversed.`, 2);
      else {
        await driverOf(change).revert?.(change, site);
        session.say(
          `${change.type === 'rule' || (change.type === 'file' && change.before === null) ? 'Removed' : 'Restored'} ${name}.`,
          2,
        );
      }
    }
  } catch (error) {
    throw new UserError(
      `Could not finish reversing the change: ${messageOf(error)}\nTry again with: podcause undo ${entry.id}`,
    );
  }
  session.journal.mark(entry, as === 'undoing' ? 'undone' : 'rolled-back');
  // Pods are evicted with a patch only where their owner does not replace them.
  const has = (type: Change['type']): boolean => entry.changes.some((change) => change.type === type);
  if (has('evict') && (has('patch') || has('template')))
    session.say('A pod that was made in between may keep the patched values until you delete it.', 2);
}

/** Applies every change or, failing that, none. For a new entry, throws `AlreadyMade` if another run was first. */
export async function applyOrRollBack(entry: Entry, session: Session, isNew = false): Promise<void> {
  try {
    await applyChanges(entry, session, isNew);
  } catch (error) {
    if (error instanceof AlreadyMade) {
      // What is in force is the other run's, and is not this entry's to reverse.
      session.journal.mark(entry, 'abandoned');
      throw error;
    }
    session.say('✖ The change could not be made.');
    await revertChanges(entry, session, 'rolling-back').catch((second: unknown) => {
      throw new UserError(`${messageOf(error)}\n${messageOf(second)}`);
    });
    throw error;
  }
}
