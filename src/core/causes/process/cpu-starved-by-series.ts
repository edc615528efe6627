import type { Evidence } from '../../evidence/evidence.ts';
import type { Container } from '../../evidence/pod.ts';
import { formatCores, parseQuantity } from '../../evidence/quantity.ts';
import { nodeRef, refOf, sameRef } from '../../evidence/resource.ts';
import type { Series } from '../../evidence/series.ts';
import { saturationOf } from '../../series/links.ts';
import { between, median } from '../../series/statistics.ts';
import { containerSeries, seriesEnd } from '../../series/subjects.ts';
import { HEAVY_THROTTLING, throttledNow, type Throttled } from '../../series/throttling.ts';
import type { Symptom } from '../../symptoms/symptom.ts';
import type { Cause, Hypothesis } from '../shared/cause.ts';
import { notes, proves, quoted, seen, supports, unknown, type Seen } from '../shared/clue.ts';
import { amount, measured, risen, slowed, slowedAll } from '../shared/measured.ts';
import { whoFails, workloadOf } from '../shared/names.ts';
import { describeQuestion } from '../shared/questions.ts';
import { slowdownFrom, slowdownOf, type Slowdown } from '../shared/slowdown.ts';
import { moreCpu } from './support/more-cpu.ts';

/** A container that keeps being restarted is judged over several of its runs. */
const RECENT_MS = 300_000;

const limitText = (container?: Container): string =>
  container?.limits?.cpu ? `its CPU limit of ${container.limits.cpu}` : 'its CPU limit';

function throttledText(series: Series, level: number): string {
  return series.name === 'cpu_throttled_ratio'
    ? `It is throttled in ${amount(level, series)} of its scheduling periods`
    : `Its threads wait ${amount(level, series)} in every second for CPU`;
}

function throttlingClue({ series, level, shift }: Throttled, evidence: Evidence): Seen {
  const what =
    series.name === 'cpu_throttled_ratio'
      ? 'The share of scheduling periods in which it is throttled'
      : 'The time that its threads wait for CPU in each second';
  return shift ? risen(what, shift, evidence) : measured(throttledText(series, level), series);
}

function ofReadyPods(
  throttled: Throttled,
  slowdown: Slowdown | undefined,
  symptom: Symptom,
  evidence: Evidence,
): Hypothesis {
  const { workload, pods, container, use, isGlimpse, series } = throttled;
  const [pod] = pods;
  const limit = parseQuantity(container?.limits?.cpu);
  const own = { ...symptom, subject: refOf(pod ?? workload), pod, container };
  const isProof = !isGlimpse && (series.name === 'cpu_throttled_ratio' || limit !== undefined);
  const uses = use && `It uses ${formatCores(use.level)} of CPU`;
  const before = use?.shift ? `, up from ${formatCores(use.shift.before)}` : '';
  const members = slowdown?.members ?? [];
  const others = members.filter((member) => !sameRef(member.workload, workload)).length;
  const harm = others > 0 ? ', and its callers wait for it' : members.length > 0 ? ', and answers slowly' : '';
  return {
    summary: `${pod ? whoFails(own, evidence) : workload.name} is throttled by ${limitText(container)}${harm}`,
    locus: workload,
    clues: [
      (isProof ? proves : supports)(throttlingClue(throttled, evidence)),
      supports(uses && measured(`${uses}${before}`, use.series, { since: use.shift?.since, limit })),
      notes(container && limit !== undefined && seen(`It is held to ${limitText(container)}`, container, 'limits')),
      ...slowedAll(members, evidence).map(notes),
      supports(
        unknown(
          container
            ? { need: 'throttling', node: pod?.node, about: own.subject, decides: 'whether the throttling goes on' }
            : describeQuestion(workload, 'its CPU limit'),
        ),
      ),
    ],
    fixes: [
      container
        ? moreCpu(own, evidence, limit)
        : { text: `Raise the CPU limit of ${workload.name}, or add replicas.`, risk: 'disruptive' },
    ],
  };
}

function ofBusyNode(node: string, { members }: Slowdown, evidence: Evidence): Hypothesis | undefined {
  const { series, level = 0 } = saturationOf(node, evidence) ?? {};
  return (
    series && {
      summary: `The node ${node} has no CPU to spare, and its pods answer slowly`,
      locus: nodeRef(node),
      node,
      clues: [
        supports(measured(`${amount(level, series)} of its CPU is in use`, series, { limit: 1 })),
        ...members.slice(0, 2).map((member) => supports(slowed(member, evidence))),
        supports(
          unknown({ need: 'describe', about: nodeRef(node), decides: 'which pods request how much of its CPU' }),
        ),
      ],
      fixes: [{ text: 'Have each pod request the CPU that it uses, or move some off the node.', risk: 'disruptive' }],
    }
  );
}

function ofFailingProbes(symptom: Symptom, evidence: Evidence): Hypothesis | undefined {
  const { subject, container, probes } = symptom;
  const timeout = probes.find(({ outcome }) => outcome === 'timeout');
  const series = timeout && containerSeries(subject, container, 'cpu_throttled_ratio', evidence).at(-1);
  const recent = between(series?.points ?? [], seriesEnd(evidence) - RECENT_MS);
  if (!timeout || !series || !(median(recent) >= HEAVY_THROTTLING)) return undefined;
  return {
    summary: `${whoFails(symptom, evidence)} is throttled by ${limitText(container)} and answers its probes too late`,
    locus: workloadOf(symptom, evidence),
    clues: [
      supports(quoted(timeout.line)),
      (recent.length > 2 ? proves : supports)(measured(throttledText(series, median(recent)), series)),
      supports(container?.limits && seen(`It is held to ${limitText(container)}`, container, 'limits')),
    ],
    fixes: [moreCpu(symptom, evidence, parseQuantity(container?.limits?.cpu))],
  };
}

export const cpuStarvedBySeries: Cause = {
  id: 'cpu-starved',
  explains: ['slow', 'crashing', 'not-ready'],
  assess(symptom, evidence) {
    if (evidence.series.length === 0) return undefined;
    if (symptom.kind !== 'slow') return ofFailingProbes(symptom, evidence);
    const workload = workloadOf(symptom, evidence);
    const slowdown = slowdownOf(workload, evidence);
    const own = throttledNow(evidence).find((throttled) => sameRef(throttled.workload, workload));
    const throttled = own ?? (slowdown?.root.at === 'throttled' ? slowdown.root.throttled : undefined);
    if (throttled) return ofReadyPods(throttled, slowdownFrom(throttled, evidence), symptom, evidence);
    return slowdown?.root.at === 'busy-node' ? ofBusyNode(slowdown.root.node, slowdown, evidence) : undefined;
  },
};
