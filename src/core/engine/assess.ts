import { CAUSES } from '../causes/index.ts';
import type { Hypothesis } from '../causes/shared/cause.ts';
import { statedCauses } from '../causes/shared/stated.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Symptom } from '../symptoms/symptom.ts';
import { withChange } from './changes.ts';
import { judge, type Judged } from './judge.ts';
import { rank } from './ranking.ts';

/** One symptom with every explanation offered for it. */
export interface Assessment {
  symptom: Symptom;
  /** Likeliest first. The first is the leader. */
  standing: Judged[];
  ruledOut: Judged[];
}

export type OnFailure = (what: string, error: unknown) => void;

export function assess(symptom: Symptom, evidence: Evidence, onFailure: OnFailure, causes = CAUSES): Assessment {
  const attempt = (what: string, run: () => Judged[]): Judged[] => {
    try {
      return run();
    } catch (error) {
      onFailure(what, error);
      return [];
    }
  };
  const weigh = (id: string, hypothesis: Hypothesis): Judged =>
    judge(id, withChange(id, hypothesis, symptom, evidence));
  const judged = [
    ...attempt('the catalogue', () => statedCauses(symptom, evidence).map(([id, hypothesis]) => weigh(id, hypothesis))),
    ...causes
      .filter(({ explains }) => explains.includes(symptom.kind))
      .flatMap((cause) =>
        attempt(`the cause ${cause.id}`, () =>
          [cause.assess(symptom, evidence) ?? []].flat().map((hypothesis) => weigh(cause.id, hypothesis)),
        ),
      ),
  ];
  return {
    symptom,
    standing: rank(judged.filter(({ verdict }) => verdict !== 'ruled-out')),
    ruledOut: rank(judged.filter(({ verdict }) => verdict === 'ruled-out')),
  };
}
