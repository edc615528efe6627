import type { Evidence } from '../evidence/evidence.ts';
import type { Gap } from '../evidence/gap.ts';
import { groupBy } from '../evidence/group-by.ts';
import { inScope, type Place } from './scope.ts';
import type { Symptom } from './symptom.ts';

/** The most failures that one run diagnoses. */
export const MAX_SYMPTOMS = 10_000;

/** Past the limit, puts first what may be the root of many failures, and then what the user asked about. */
export function mostWantedFirst<T>(
  all: T[],
  placeOf: (item: T) => Place & Pick<Symptom, 'recovered'>,
  evidence: Evidence,
): T[] {
  if (all.length <= MAX_SYMPTOMS) return all;
  const concerns = inScope(evidence.scope, evidence);
  const ranks = groupBy(all, (item): number => {
    const place = placeOf(item);
    if (place.recovered) return 3;
    if (place.subject.kind === 'Node' || place.subject.namespace === 'kube-system') return 0;
    return concerns(place) ? 1 : 2;
  });
  return [0, 1, 2, 3].flatMap((rank) => ranks.get(rank) ?? []);
}

export function withinLimit(all: Symptom[], evidence: Evidence): { symptoms: Symptom[]; leftOut: Gap[] } {
  if (all.length <= MAX_SYMPTOMS) return { symptoms: all, leftOut: [] };
  const why = `one run diagnoses at most ${MAX_SYMPTOMS}. Ask about fewer, with -n or -l`;
  return {
    symptoms: mostWantedFirst(all, (symptom) => symptom, evidence).slice(0, MAX_SYMPTOMS),
    leftOut: [{ what: 'further failures', why }],
  };
}
