import type { Evidence } from '../../evidence/evidence.ts';
import type { Container, Pod } from '../../evidence/pod.ts';
import { formatBytes } from '../../evidence/quantity.ts';
import { lastExit } from '../../observations/exit.ts';
import type { Growth } from '../../series/growth.ts';
import { ceilingOf, lastRunOf, leakOf } from '../../series/memory.ts';
import type { Symptom } from '../../symptoms/symptom.ts';
import type { Cause, Hypothesis, Remedy } from '../shared/cause.ts';
import { notes, seen, supports, unknown } from '../shared/clue.ts';
import { grown, timeLeft } from '../shared/measured.ts';
import { whoFails, workloadOf } from '../shared/names.ts';
import { exitOf } from './support/exit.ts';

const FIND_IT: Remedy = {
  text: 'Take two heap profiles some minutes apart to see what it keeps, or go back to a build that does not grow. A higher limit only puts off the kill.',
  risk: 'disruptive',
};

function paceOf({ perSecond }: Growth): string {
  return perSecond * 60 >= 1024 ** 2
    ? `${formatBytes(perSecond * 60)} a minute`
    : `${formatBytes(perSecond * 3600)} an hour`;
}

function leaking(symptom: Symptom, pod: Pod, container: Container, evidence: Evidence): Hypothesis | undefined {
  const isKilled = symptom.kind === 'crashing';
  if (isKilled && lastExit(symptom)?.exit?.reason !== 'OOMKilled') return undefined;
  const growth = isKilled ? lastRunOf(pod, container, evidence).growth : leakOf(pod, container, evidence);
  const ceiling = ceilingOf(pod, container, evidence);
  if (!growth || ceiling === undefined) return undefined;
  const limit = container.limits?.memory ?? pod.limits?.memory;
  const bound = limit ? `its limit of ${limit}` : `the ${formatBytes(ceiling)} of its node`;
  const leaks = `${whoFails(symptom, evidence)} leaks ${paceOf(growth)}`;
  return {
    summary: isKilled
      ? `${leaks}, until it is killed at ${bound}`
      : `${leaks}, and reaches ${bound} ${timeLeft(growth, evidence)}`,
    locus: workloadOf(symptom, evidence),
    clues: [
      supports(grown('Its memory', growth, ceiling, isKilled ? ', up to the kill' : ', and did not come down')),
      supports(isKilled && exitOf(symptom)?.clue),
      notes(seen(limit ? `Its memory limit is ${limit}` : 'It has no memory limit', container, 'limits')),
      // A heap that has not been collected yet grows in the same way.
      supports(unknown({ need: 'series', about: symptom.subject, decides: 'whether it still grows, some minutes on' })),
    ],
    fixes: [FIND_IT],
  };
}

export const memoryLeak: Cause = {
  id: 'memory-leak',
  explains: ['filling', 'crashing'],
  assess(symptom, evidence) {
    const { pod, container } = symptom;
    return pod && container && evidence.series.length > 0 ? leaking(symptom, pod, container, evidence) : undefined;
  },
};
