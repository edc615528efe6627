import { changesBehind } from '../../changes/behind.ts';
import type { Evidence } from '../../evidence/evidence.ts';
import { formatCores } from '../../evidence/quantity.ts';
import { refOf, sameRef, type Ref } from '../../evidence/resource.ts';
import type { Slow } from '../../series/latency.ts';
import { levelOf, shiftOf } from '../../series/shift.ts';
import { between, median } from '../../series/statistics.ts';
import { seriesEnd, seriesOf } from '../../series/subjects.ts';
import { failingWorkloads } from '../../symptoms/measured.ts';
import { NO_LINES } from '../../symptoms/symptom.ts';
import { listOf, plural } from '../../text/phrases.ts';
import type { Cause, Hypothesis } from '../shared/cause.ts';
import { hints, notes, proves, seen, shown, supports, unknown, weakens, type Clue } from '../shared/clue.ts';
import { amount, measured, risen, slowed } from '../shared/measured.ts';
import { sandboxOf } from '../shared/pod-sandbox.ts';
import { slowdownOf, type Slowdown } from '../shared/slowdown.ts';

/** Seconds. */
const SLOWER_PROBE = 0.05;
const MUCH_MORE = 2;
const FEW_FAIL = 0.9;

/** A workload that is slow because it has more to do uses more CPU. One that waits does not. */
function effortClue({ workload, since }: Slow, evidence: Evidence): Clue | undefined {
  const [busiest] = seriesOf(workload, 'cpu_cores', evidence)
    .map((series) => ({ series, level: levelOf(series.points, seriesEnd(evidence)) ?? 0 }))
    .sort((a, b) => b.level - a.level);
  const before = median(between(busiest?.series.points ?? [], 0, since));
  if (!busiest || Number.isNaN(before)) return undefined;
  const numbers = `${formatCores(busiest.level)}, against ${formatCores(before)} before`;
  return busiest.level > MUCH_MORE * before + 0.02
    ? weakens(measured(`It works harder: its use of CPU is ${numbers}`, busiest.series, { since }))
    : hints(measured(`It waits, and does not work: its use of CPU is ${numbers}`, busiest.series, { since }));
}

/** A new revision may be slow by itself. */
function rolloutClue({ workload, since }: Slow, evidence: Evidence): Clue | undefined {
  const failure = { ...NO_LINES, kind: 'slow', subject: workload, text: '', source: '', since } as const;
  const { source } = changesBehind(failure, evidence).rollout?.change ?? {};
  const text = 'It slowed down just after its rollout, so the new revision may be slow by itself';
  return weakens(source !== undefined && { state: 'present', text, source });
}

/** netem exists only to delay and drop. tbf limits the bandwidth, which may be enough. */
function queueClue(workload: Ref, evidence: Evidence): Clue | undefined {
  const pods = evidence.podsOf(workload);
  const links = pods.flatMap((pod) => {
    const { device, veth } = sandboxOf(pod, evidence) ?? {};
    return [device, veth].flatMap((link) => (link?.qdisc ? { pod, link, isInside: link === device } : []));
  });
  const [found] = ['netem', 'tbf'].flatMap((qdisc) => links.filter(({ link }) => link.qdisc === qdisc));
  if (found) {
    const { pod, link } = found;
    const queue = seen(
      `The interface ${link.name} of ${pod.name} has a ${link.qdisc} queue, which holds packets back`,
      link,
    );
    return (link.qdisc === 'netem' ? proves : supports)(queue);
  }
  const inside = links.find(({ isInside }) => isInside);
  if (inside) return weakens(seen(`No queue on the interface of ${inside.pod.name} delays packets`, inside.link));
  const decides = 'whether a queue on its interface delays or limits its traffic';
  return proves(unknown({ need: 'exec', about: refOf(pods[0] ?? workload), argv: ['ip', 'link'], decides }));
}

function ownClues(slow: Slow, evidence: Evidence): (Clue | undefined)[] {
  const { workload, traffic, since } = slow;
  const end = seriesEnd(evidence);
  const [probe] = seriesOf(workload, 'probe_seconds', evidence).flatMap(
    (series) => shiftOf(series, SLOWER_PROBE, end) ?? [],
  );
  const [success] = seriesOf(workload, 'success_ratio', evidence);
  const succeeding = (success && levelOf(success.points, end)) ?? 1;
  const isLoaded = traffic && traffic.before > 0 && traffic.level > MUCH_MORE * traffic.before;
  return [
    supports(probe && risen("The time of the kubelet's probes", probe, evidence)),
    effortClue(slow, evidence),
    rolloutClue(slow, evidence),
    weakens(
      isLoaded &&
        measured(
          `Its requests rose too, from ${amount(traffic.before, traffic.series)} to ${amount(traffic.level, traffic.series)}`,
          traffic.series,
          { since },
        ),
    ),
    notes(
      success &&
        succeeding < FEW_FAIL &&
        measured(`${amount(succeeding, success)} of its requests succeed`, success, { since }),
    ),
  ];
}

function ofWorkload(slow: Slow, isCalledByRest: boolean, { members }: Slowdown, evidence: Evidence): Hypothesis {
  const { workload, shifts } = slow;
  const [{ series, before, level }] = shifts;
  const others = members.filter((member) => member !== slow);
  const names = listOf(others.map((member) => member.workload.name ?? ''));
  const [pod] = evidence.podsOf(workload);
  const port = pod?.containers.find(({ role }) => role === 'app')?.ports?.[0]?.port;
  const host = pod?.ip?.includes(':') ? `[${pod.ip}]` : (pod?.ip ?? 'POD_IP');
  const failing = [...failingWorkloads(evidence).values()].find(
    ({ subject }) => subject.namespace === workload.namespace,
  );
  const takes = `${slow.isTypical ? 'take' : 'take up to'} ${amount(level, series)} instead of ${amount(before, series)}`;
  return {
    summary: `Calls to ${workload.name} are delayed: they ${takes}${others.length > 0 ? `, which slows ${plural(others.length, 'other workload')}` : ''}`,
    locus: workload,
    node: evidence.podsOf(workload).length === 1 ? (pod?.node ?? undefined) : undefined,
    clues: [
      (slow.isTypical || others.length > 0 ? supports : hints)(slowed(slow, evidence)),
      supports(
        others[0] &&
          seen(
            isCalledByRest
              ? `${names} slowed down with it, and it lies on the path of their calls`
              : `${names} slowed down with it, and by a smaller factor, as its callers would`,
            others[0].shifts[0].series,
          ),
      ),
      ...ownClues(slow, evidence),
      weakens(failing && shown({ ...failing, text: `It may be waiting for a pod that fails: ${failing.text}` })),
      queueClue(workload, evidence),
      supports(
        unknown({
          need: 'timing',
          node: pod?.node,
          url: `http://${host}:${port ?? 'PORT'}/`,
          decides: 'whether even a request that needs no work is slow, as it is when packets are delayed',
        }),
      ),
    ],
    fixes: [
      {
        text: `Remove what delays its traffic: a netem or bandwidth queue, a mesh's fault injection, or an overloaded sidecar. If there is none, ${workload.name} waits for something that is not measured, such as its database.`,
        risk: 'disruptive',
      },
    ],
  };
}

export const podNetworkDelay: Cause = {
  id: 'pod-network-delay',
  explains: ['slow'],
  assess({ subject }, evidence) {
    const slowdown = slowdownOf(subject, evidence);
    const root = slowdown?.root;
    if (slowdown && root?.at === 'workload') return ofWorkload(root.slow, root.isCalledByRest, slowdown, evidence);
    const own = slowdown?.members.find(({ workload }) => sameRef(workload, evidence.workloadOf(subject)));
    if (!own || root?.at !== 'failing') return undefined;
    const blames = evidence.workloadOf(root.failure.subject);
    return {
      summary: `${own.workload.name} waits for ${blames.name}, which is failing`,
      locus: own.workload,
      blames,
      isVague: true,
      clues: [supports(slowed(own, evidence)), supports(shown(root.failure))],
      fixes: [],
    };
  },
};
