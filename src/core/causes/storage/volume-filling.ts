import { CLAIM } from '../../evidence/claims.ts';
import type { Ref } from '../../evidence/resource.ts';
import { fillingOf } from '../../series/volumes.ts';
import type { Cause } from '../shared/cause.ts';
import { notes, seen, supports, unknown } from '../shared/clue.ts';
import { grown, timeLeft } from '../shared/measured.ts';
import { enlarge } from './support/enlarge.ts';

export const volumeFilling: Cause = {
  id: 'volume-full',
  explains: ['filling'],
  assess({ subject, pod, container }, evidence) {
    const names = pod ? (pod.volumes ?? []).flatMap(({ claim }) => claim ?? []) : [subject.name];
    const claims = container ? [] : names.map((name): Ref => ({ kind: CLAIM, name, namespace: subject.namespace }));
    return claims.flatMap((ref) => {
      const growth = fillingOf(ref, evidence);
      const claim = evidence.get(CLAIM, ref.name, ref.namespace);
      if (!growth) return [];
      return {
        summary: `The claim ${ref.name} is filling, and has no space left ${timeLeft(growth, evidence)}`,
        locus: ref,
        clues: [
          supports(grown('The space in use', growth, 1)),
          notes(claim?.capacity && seen(`It holds ${claim.capacity}`, claim, 'capacity')),
          supports(
            unknown(pod && { need: 'exec', about: subject, argv: ['df', '-h'], decides: 'how much is left now' }),
          ),
        ],
        fixes: [enlarge(ref.name, subject)],
      };
    });
  },
};
