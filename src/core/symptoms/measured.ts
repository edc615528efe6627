// Failures that only series show: every pod may be Ready.
import type { Evidence } from '../evidence/evidence.ts';
import { cite } from '../evidence/origin.ts';
import type { Pod } from '../evidence/pod.ts';
import { nodeRef, refKey, refOf, type Ref } from '../evidence/resource.ts';
import type { Series } from '../evidence/series.ts';
import { servicesSelecting } from '../evidence/services.ts';
import { slowNow } from '../series/latency.ts';
import { badLink } from '../series/links.ts';
import { leakOf } from '../series/memory.ts';
import { measuredWith, podsMeasured } from '../series/subjects.ts';
import { throttledNow } from '../series/throttling.ts';
import { fillingOf } from '../series/volumes.ts';
import { objectSymptom } from './object-symptom.ts';
import { podSymptoms } from './pods.ts';
import { NO_LINES, type Failure } from './symptom.ts';

type Particulars = Pick<Failure, 'kind' | 'container' | 'latent' | 'since'> & { says: string };

function findFailing(evidence: Evidence): Map<string, Failure> {
  const failures = podSymptoms(evidence).filter(({ recovered, tentative }) => !recovered && !tentative);
  return new Map(failures.map((failure) => [refKey(evidence.workloadOf(failure.subject)), failure]));
}

/** The workloads with a failing pod, by their keys. They are slow for a reason that has its own finding. */
export const failingWorkloads = (evidence: Evidence): Map<string, Failure> => evidence.memo(findFailing);

/** One symptom for each pod, or for the workload where none is shown. */
function symptomsOf(workload: Ref, pods: readonly Pod[], series: Series, { says, ...rest }: Particulars): Failure[] {
  return (pods.length > 0 ? pods : [undefined]).map((pod) => ({
    ...NO_LINES,
    ...rest,
    subject: refOf(pod ?? workload),
    text: `${(pod ?? workload).name} ${says}`,
    source: cite(series),
    pod,
    node: pod?.node ?? undefined,
  }));
}

/** Nobody waits for a pod that no Service selects and no probe asks, unless its requests are measured. */
function isBackground(pod: Pod, evidence: Evidence): boolean {
  const isAsked = pod.containers.some(({ readiness }) => readiness) || servicesSelecting(pod, evidence).length > 0;
  return !isAsked && evidence.listing('Service', pod.namespace) !== undefined;
}

function slowWorkloads(evidence: Evidence): Failure[] {
  const isWell = ({ workload }: { workload: Ref }): boolean => !failingWorkloads(evidence).has(refKey(workload));
  const slow = slowNow(evidence).filter(isWell);
  const throttled = throttledNow(evidence).filter(isWell);
  const slowKeys = new Set(slow.map(({ workload }) => refKey(workload)));
  return [
    ...throttled.flatMap(({ workload, pods, container, series, shift }) => {
      const latent = pods[0] !== undefined && isBackground(pods[0], evidence) && !slowKeys.has(refKey(workload));
      return symptomsOf(workload, pods, series, {
        kind: 'slow',
        says: 'is throttled',
        container,
        latent,
        since: shift?.since,
      });
    }),
    ...slow.flatMap(({ workload, since, shifts: [{ series }] }) =>
      symptomsOf(workload, podsMeasured(workload, series, evidence), series, {
        kind: 'slow',
        says: 'has slowed down',
        since,
      }),
    ),
  ];
}

function slowNode(evidence: Evidence): Failure[] {
  const link = badLink(evidence);
  const sign = link?.loss ?? link?.delay;
  if (!link || !sign) return [];
  const text = `The node ${link.node} has become hard to reach`;
  return [
    {
      ...objectSymptom(nodeRef(link.node), sign.shift.series, { kind: 'slow', text }),
      node: link.node,
      since: sign.shift.since,
    },
  ];
}

function growingMemory(evidence: Evidence): Failure[] {
  return measuredWith(evidence, 'memory_bytes', 'memory_rss_bytes').flatMap(({ subject }) =>
    evidence
      .podsOf(subject)
      .filter(({ ready, deletedAt }) => ready && !deletedAt && !/Job$/.test(subject.kind))
      .flatMap((pod) =>
        pod.containers.flatMap((container) => {
          const { series, since } = leakOf(pod, container, evidence) ?? {};
          const particulars = {
            kind: 'filling',
            says: 'uses more and more memory',
            container,
            latent: true,
            since,
          } as const;
          return series ? symptomsOf(subject, [pod], series, particulars) : [];
        }),
      ),
  );
}

function fillingVolumes(evidence: Evidence): Failure[] {
  return measuredWith(evidence, 'volume_used_ratio').flatMap(({ subject }) => {
    const { series } = fillingOf(subject, evidence) ?? {};
    if (!series) return [];
    const users = evidence
      .list('Pod', subject.namespace)
      .filter(({ volumes = [] }) => volumes.some(({ claim }) => claim === subject.name));
    return symptomsOf(subject, users, series, { kind: 'filling', says: 'is filling a volume', latent: true });
  });
}

export function measuredSymptoms(evidence: Evidence): Failure[] {
  if (evidence.series.length === 0) return [];
  return [slowWorkloads, slowNode, growingMemory, fillingVolumes].flatMap((detect) => detect(evidence));
}
