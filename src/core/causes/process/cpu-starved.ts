import type { Evidence } from '../../evidence/evidence.ts';
import { groupBy } from '../../evidence/group-by.ts';
import type { CpuThrottling } from '../../evidence/node-facts.ts';
import { formatCores, parseQuantity } from '../../evidence/quantity.ts';
import type { Question } from '../../needs/needs.ts';
import { observed } from '../../observations/observation.ts';
import { HEAVY_THROTTLING } from '../../series/throttling.ts';
import type { Symptom } from '../../symptoms/symptom.ts';
import type { Cause } from '../shared/cause.ts';
import { hints, notes, quoted, refutes, seen, supports, unknown, weakens, type Clue } from '../shared/clue.ts';
import { whoFails, workloadOf } from '../shared/names.ts';
import { moreCpu } from './support/more-cpu.ts';

const LIGHT = 0.1;
const FEWEST_PERIODS = 50;
const TINY_LIMIT = 0.2;

type Throttling = Pick<CpuThrottling, 'periods' | 'throttledPeriods' | 'origin'>;

const throttlingByPod = (evidence: Evidence): Map<string, CpuThrottling[]> =>
  groupBy(
    evidence.placedFacts('cpuThrottling').map(({ fact }) => fact),
    ({ pod }) => pod,
  );

/** A restart resets the container's counters but not the pod's, so the longer record is taken. */
function throttlingOf({ subject, container }: Symptom, evidence: Evidence): CpuThrottling | undefined {
  return (evidence.memo(throttlingByPod).get(subject.name ?? '') ?? [])
    .filter((fact) => (subject.namespace ?? fact.namespace) === fact.namespace && fact.periods >= FEWEST_PERIODS)
    .filter((fact) => !container || fact.container === '' || fact.container === container.name)
    .sort((a, b) => b.periods - a.periods)[0];
}

/** The container's own `cpu.stat`, quoted beside its failure. */
function quotedThrottling({ observations }: Symptom): Throttling | undefined {
  const counters = observations.filter(({ means }) => means === 'cpu-periods');
  const periods = Number(counters.find(({ values }) => values.periods)?.values.periods);
  const throttled = counters.find(({ values }) => values.throttled);
  if (!throttled || !(periods >= FEWEST_PERIODS)) return undefined;
  return { periods, throttledPeriods: Number(throttled.values.throttled), origin: throttled.line.origin };
}

/** What `kubectl top` shows: the pod at its limit, or how busy the node is. */
function topClue(symptom: Symptom, limit: number | undefined): Clue | undefined {
  const row = observed(symptom, limit === undefined ? 'node-usage' : 'pod-usage');
  if (!row) return undefined;
  if (limit !== undefined)
    return supports(
      Number(row.values.millicores) >= 900 * limit && quoted(row.line, 'It uses all that its limit allows'),
    );
  const percent = Number(row.values.percent);
  return (percent >= 90 ? supports : percent < 50 ? weakens : notes)(quoted(row.line, 'Its node uses'));
}

function throttlingQuestion({ node, subject, pod }: Symptom): Question {
  return {
    need: 'throttling',
    node,
    about: subject,
    pod,
    decides: 'in how many scheduling periods the pod was throttled',
  };
}

export const cpuStarved: Cause = {
  id: 'cpu-starved',
  explains: ['crashing', 'not-ready', 'fragment'],
  // Throttling tells a starved process from a hung one. Only a container with a CPU limit can be throttled.
  needs: (symptom) =>
    symptom.container?.limits?.cpu && symptom.probes.length > 0 ? [throttlingQuestion(symptom)] : [],
  assess(symptom, evidence) {
    const { container, probes, pod } = symptom;
    const timeout = probes.find(({ outcome }) => outcome === 'timeout');
    const failure = timeout ?? probes.find(({ outcome }) => outcome === 'refused');
    const limit = parseQuantity(container?.limits?.cpu);
    const throttling = throttlingOf(symptom, evidence) ?? quotedThrottling(symptom);
    const share = throttling && throttling.throttledPeriods / throttling.periods;
    const isHeavy = share !== undefined && share >= HEAVY_THROTTLING;
    const isTiny = limit !== undefined && limit <= TINY_LIMIT;
    const hasNoRequest =
      limit === undefined && (container?.requests ? !container.requests.cpu : pod?.qos === 'BestEffort');
    const top = timeout && topClue(symptom, limit);
    const isSaturated = top?.role === 'supports';
    if (!failure || !(isHeavy || isSaturated || (timeout && (isTiny || hasNoRequest)))) return undefined;
    const who = whoFails(symptom, evidence);
    const limitText = limit === undefined ? 'its CPU limit' : `its CPU limit of ${formatCores(limit)}`;
    const measured =
      throttling &&
      seen(
        `It was throttled in ${throttling.throttledPeriods} of ${throttling.periods} scheduling periods (${Math.round((share ?? 0) * 100)}%)`,
        throttling,
      );
    const setting =
      container &&
      (hasNoRequest || limit !== undefined) &&
      seen(
        hasNoRequest ? 'It requests no CPU, so a busy node serves it last' : `It is held to ${limitText}`,
        container,
        hasNoRequest ? 'requests' : 'limits',
      );
    const busyNode: Question = { need: 'node-usage', node: symptom.node, decides: 'whether the node is short of CPU' };
    // A refused probe shows a slow start at most, and the probe's own settings may be as much to blame.
    const weigh = isHeavy && timeout ? supports : notes;
    return {
      summary: isHeavy
        ? `${who} is throttled by ${limitText} and answers its probes too late`
        : `${who} may get too little CPU to answer its probes in time`,
      locus: workloadOf(symptom, evidence),
      clues: [
        weigh(quoted(failure.line)),
        share !== undefined && share < LIGHT && !hasNoRequest ? refutes(measured) : weigh(measured),
        (weigh === notes && (isHeavy || (limit ?? 1) <= TINY_LIMIT / 2) ? hints : weigh)(setting),
        top,
        supports(!measured && !(top && hasNoRequest) && unknown(hasNoRequest ? busyNode : throttlingQuestion(symptom))),
      ],
      fixes: [moreCpu(symptom, evidence, limit)],
    };
  },
};
