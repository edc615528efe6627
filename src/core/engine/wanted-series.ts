import { isNarrow } from '../evidence/collector.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { groupBy } from '../evidence/group-by.ts';
import type { Pod } from '../evidence/pod.ts';
import { refKey } from '../evidence/resource.ts';
import type { Need } from '../needs/needs.ts';
import { callsOf } from '../observations/calls.ts';
import { lastExit } from '../observations/exit.ts';
import { observe } from '../observations/observe.ts';
import { inScope } from '../symptoms/scope.ts';
import type { Failure } from '../symptoms/symptom.ts';

const MOST = { namespaces: 6, measuredNamespaces: 25, podsOfOneWorkload: 3, pods: 60, failures: 30 };

/** Whom a run has reason to look at. */
interface Interest {
  failures: readonly Failure[];
  complaining: readonly Pod[];
  asked: readonly Pod[];
  /** The needs for the logs of what these call. */
  servers: readonly Need[];
}

/** Metrics bear on a kill for memory, and on whatever times out. */
function turnsOnSeries(failure: Failure, evidence: Evidence): boolean {
  if (failure.kind !== 'crashing' && failure.kind !== 'not-ready') return false;
  const symptom = observe(failure, evidence);
  return (
    lastExit(symptom)?.exit?.reason === 'OOMKilled' ||
    symptom.probes.some(({ outcome }) => outcome === 'timeout') ||
    callsOf(symptom).some(({ kind, how }) => kind === 'dns-silent' || /timeout|stalled|no-handshake/.test(how ?? ''))
  );
}

/** A few pods of each workload: the given ones first, and every workload's first before any has a second. */
function withSiblings(pods: readonly Pod[], evidence: Evidence): Pod[] {
  const ranked = [...groupBy(pods, (pod) => refKey(evidence.workloadOf(pod))).values()].flatMap((own) => {
    const siblings = own[0] ? evidence.podsOf(own[0]).filter(({ ready }) => ready) : [];
    return [...new Set([...own, ...siblings])].slice(0, MOST.podsOfOneWorkload).map((pod, rank) => ({ pod, rank }));
  });
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MOST.pods)
    .map(({ pod }) => pod);
}

/** Ready pods are measured where the user chose a namespace or a selector, or asked for metrics, or where they look amiss. */
function readyInQuestion(evidence: Evidence): Pod[] {
  const { scope } = evidence;
  const isWhole = scope.isMeasured || (isNarrow(scope) && !scope.named?.length);
  const pods = isWhole ? evidence.list('Pod') : (scope.suspected ?? []).flatMap((name) => evidence.list('Pod', name));
  const concerns = inScope(scope, evidence);
  return pods.filter((pod) => pod.ready && !pod.deletedAt && concerns({ subject: pod, pod }));
}

/** The series to fetch: those of an open question, of what was named and of what that calls, a namespace at a time. */
export function seriesWanted({ failures, complaining, asked, servers }: Interest, evidence: Evidence): Need[] {
  const { isMeasured, namespaces } = evidence.scope;
  const open = failures.slice(0, MOST.failures).filter((failure) => turnsOnSeries(failure, evidence));
  const suspects = [...open.flatMap(({ pod }) => pod ?? []), ...asked];
  const own = [...suspects, ...complaining, ...readyInQuestion(evidence)];
  const called = own.length > 0 ? servers.flatMap((need) => (need.need === 'log' && need.pod) || []) : [];
  // A namespace must get the same treatment whichever others the watcher diagnoses with it.
  const most = namespaces ? Infinity : isMeasured ? MOST.measuredNamespaces : MOST.namespaces;
  const workloadsIn = (pods: readonly Pod[]): number =>
    new Set(pods.map((pod) => refKey(evidence.workloadOf(pod)))).size;
  const groups = [...groupBy([...own, ...called], ({ namespace }) => namespace)];
  const isPartial = groups.length > most || groups.some(([, pods]) => workloadsIn(pods) > MOST.pods);
  return groups.slice(0, most).map(([namespace, pods]) => ({
    need: 'series',
    about: { kind: 'Namespace', name: namespace ?? null },
    wanted: {
      pods: withSiblings(pods, evidence),
      suspects: suspects.filter((pod) => pod.namespace === namespace),
      isPartial,
      evidence,
    },
  }));
}
