import type { Evidence } from '../evidence/evidence.ts';
import { uniqueBy } from '../evidence/group-by.ts';
import { referencesOf } from '../evidence/references.ts';
import { refKey, type Ref } from '../evidence/resource.ts';
import { podsBehind } from '../evidence/services.ts';
import { quantile } from './statistics.ts';
import { measuredWith, seriesOf, workloadNamed } from './subjects.ts';

/** One workload calls another. */
export interface Call {
  from: Ref;
  to: Ref;
  /** Calls a second. Where only settings show the call, the caller's own requests stand in for it. */
  rate: number;
}

function measuredCalls(evidence: Evidence): Call[] {
  return measuredWith(evidence, 'calls_per_second').flatMap(({ subject: from, series }) =>
    series.flatMap(({ labels, points }) => {
      const to =
        labels.to_workload && workloadNamed(labels.to_workload, labels.to_namespace ?? from.namespace, evidence);
      return to ? { from, to, rate: quantile(points, 0.75) } : [];
    }),
  );
}

function configuredCalls(from: Ref, evidence: Evidence): Call[] {
  const [pod] = evidence.podsOf(from);
  const rate = quantile(seriesOf(from, 'requests_per_second', evidence)[0]?.points ?? [], 0.75) || 1;
  return (pod ? referencesOf(pod, evidence) : []).flatMap(({ name, namespace }) => {
    const service = evidence.get('Service', name, namespace);
    const [server] = service ? podsBehind(service, evidence) : [];
    const to = server ? evidence.workloadOf(server) : evidence.get('Deployment', name, namespace);
    return to ? { from, to: evidence.workloadOf(to), rate } : [];
  });
}

function findCalls(evidence: Evidence): Call[] {
  const configured = measuredWith(evidence, 'latency_seconds').flatMap(({ subject }) =>
    configuredCalls(subject, evidence),
  );
  const calls = uniqueBy(
    [...measuredCalls(evidence), ...configured],
    ({ from, to }) => `${refKey(from)} ${refKey(to)}`,
  );
  return calls.filter(({ from, to, rate }) => rate > 0 && refKey(from) !== refKey(to));
}

/** The call graph, as far as request series and the workloads' settings show it. */
export const callGraph = (evidence: Evidence): Call[] => evidence.memo(findCalls);
