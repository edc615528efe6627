import { objectDifferences } from '../../core/changes/objects.ts';
import type { AnyResource } from '../../core/evidence/kinds.ts';
import type { Write } from '../../core/evidence/resource.ts';

const MOST_WRITES = 5;

/** An object's writes, with the values before and after for those that happened while it was watched. */
export function seenWrites(before: AnyResource | undefined, after: AnyResource, now: number): Write[] | undefined {
  if (!before || before.uid !== after.uid) return after.writes;
  const changed = objectDifferences(before, after);
  const recorded = after.writes?.findLast(
    ({ at, by }) => !before.writes?.some((old) => old.at === at && old.by === by),
  );
  const seen = [
    ...(before.writes ?? []).filter((write) => write.changed),
    ...(changed.length > 0 ? [{ at: recorded?.at ?? now, by: recorded?.by, changed }] : []),
  ].slice(-MOST_WRITES);
  if (seen.length === 0) return after.writes;
  const others = (after.writes ?? []).filter(({ at }) => !seen.some((write) => write.at === at));
  return [...others, ...seen].sort((a, b) => a.at - b.at);
}
