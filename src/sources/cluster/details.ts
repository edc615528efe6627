import { eventsWanted, wantedNext } from '../../core/engine/wanted.ts';
import type { Scope } from '../../core/evidence/collector.ts';
import { Evidence } from '../../core/evidence/evidence.ts';
import { groupBy, uniqueBy } from '../../core/evidence/group-by.ts';
import { refKey } from '../../core/evidence/resource.ts';
import { definitionOf, type Need } from '../../core/needs/needs.ts';
import type { ClusterSource } from './source.ts';

/** Each round can follow a dependency one step further. */
const MOST_ROUNDS = 4;
/** After this long no further round begins. */
const BUDGET_MS = 30_000;

function keyOf(need: Need): string {
  const { command } = definitionOf(need.need);
  const pods = need.need === 'series' ? need.wanted?.pods.map(({ name }) => name).join() : '';
  return `${command(need)} ${pods} ${'container' in need ? need.container : ''} ${'node' in need ? need.node : ''}`;
}

async function fetchAll(needs: readonly Need[], source: ClusterSource): Promise<void> {
  const requests = [...groupBy(needs, ({ need }) => need)].flatMap(
    ([kind, alike]) => definitionOf(kind).fetch?.(alike, source) ?? [],
  );
  await Promise.all(requests.filter((request) => request instanceof Promise));
}

/** Given the objects in scope, diagnoses, fetches what that asks for, and diagnoses again. */
export async function addDetails(source: ClusterSource, scope: Scope, progress: (text: string) => void): Promise<void> {
  const deadline = Date.now() + BUDGET_MS;
  const fetched = new Set<string>();
  const told = new Set<string>();
  for (let round = 0; round < MOST_ROUNDS && (round === 0 || Date.now() < deadline); round++) {
    let evidence = new Evidence(source.out, scope);
    const events = eventsWanted(evidence);
    const untold = events.of.filter((object) => !told.has(refKey(object)));
    if (round === 0 || untold.length > 0) {
      progress('Reading events');
      for (const object of untold) told.add(refKey(object));
      const known = source.out.events.length;
      await fetchAll([{ ...events, of: untold }], source);
      if (source.out.events.length > known) evidence = new Evidence(source.out, scope);
    }
    const { needs, gaps } = wantedNext(evidence);
    if (round === 0) for (const { what, why } of gaps) source.out.addGap(what, why);
    const fresh = uniqueBy(needs, keyOf).filter((need) => !fetched.has(keyOf(need)));
    if (fresh.length === 0) return;
    progress('Reading logs');
    for (const need of fresh) fetched.add(keyOf(need));
    await fetchAll(fresh, source);
  }
}
