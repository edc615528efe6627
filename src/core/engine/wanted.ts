import { CAUSES } from '../causes/index.ts';
import { historyScope } from '../changes/history.ts';
import { revisionsOf, rolledOutBy } from '../changes/revisions.ts';
import { configMapsOf } from '../evidence/config-maps.ts';
import { isNarrow } from '../evidence/collector.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Gap } from '../evidence/gap.ts';
import { groupBy, uniqueBy } from '../evidence/group-by.ts';
import { operatorOf } from '../evidence/operators.ts';
import type { Pod } from '../evidence/pod.ts';
import { refKey, sameNamespace, type Resource } from '../evidence/resource.ts';
import { hasSucceeded } from '../health/pod.ts';
import { RECENT } from '../health/restarts.ts';
import type { Need } from '../needs/needs.ts';
import { logsFor, podsNamedBy, sample } from '../needs/samples.ts';
import { serversOf } from '../needs/servers.ts';
import { observe } from '../observations/observe.ts';
import { controllerSymptoms } from '../symptoms/controllers.ts';
import { failingLogs } from '../symptoms/logs.ts';
import { podSymptoms } from '../symptoms/pods.ts';
import { inScope } from '../symptoms/scope.ts';
import type { Failure } from '../symptoms/symptom.ts';
import { assess } from './assess.ts';
import { seriesWanted } from './wanted-series.ts';

/** Together these bound the requests of one run, however much is failing. */
const MOST = {
  podsOfOneKind: 3,
  failingPods: 200,
  recoveredPods: 10,
  podsOutOfScope: 15,
  configMaps: 60,
  servers: 24,
  owners: 10,
  histories: 20,
  /** A namespace with more workloads than this is too large to read the logs of Ready pods in. */
  readyWorkloads: 40,
  namespaces: 4,
  nodes: 4,
  /** Rivals further down do not get a request. */
  hypotheses: 4,
};

const unique = <T>(items: readonly T[]): T[] => [...new Set(items)];
const podsIn = (failures: readonly Failure[]): Pod[] => unique(failures.flatMap(({ pod }) => pod ?? []));

/** Whose events are worth reading. Some failures show only there, so this asks less than a symptom does. */
export function eventsWanted(evidence: Evidence): Need & { need: 'events'; of: Resource[] } {
  const unready = evidence.list('Pod').filter((pod) => !pod.ready && !hasSucceeded(pod));
  const unbound = evidence.list('PersistentVolumeClaim').filter(({ phase }) => phase !== 'Bound');
  const isOwn = ({ namespace }: Resource): number => Number(sameNamespace(namespace, evidence.scope.namespace));
  const of = unique<Resource>([...podsIn(podSymptoms(evidence)), ...unready, ...unbound]);
  return { need: 'events', of: of.sort((a, b) => isOwn(b) - isOwn(a)) };
}

/** The failing containers whose logs are read: a few for each workload and way of failing. */
function chosenFailures(evidence: Evidence, hasNamed: boolean): { own: Failure[]; others: Failure[]; unread: number } {
  const concerns = inScope(evidence.scope, evidence);
  const groups = groupBy(
    podSymptoms(evidence),
    (failure) => `${concerns(failure) ? 'own' : 'other'}${failure.recovered ? ' recovered' : ''}`,
  );
  const pick = (key: string, each: number): Failure[] => sample(groups.get(key) ?? [], evidence, each);
  const own = pick('own', MOST.podsOfOneKind).slice(0, MOST.failingPods);
  const others = [
    ...pick('own recovered', 1).slice(0, MOST.recoveredPods),
    ...(own.length > 0 || hasNamed ? pick('other', 1).slice(0, MOST.podsOutOfScope) : []),
  ];
  return { own, others, unread: pick('own', 1).filter(hasRun).length - MOST.failingPods };
}

const hasRun = ({ kind }: Failure): boolean => kind === 'crashing' || kind === 'not-ready';

/** A client's trouble is often told only in its server's log, or in that of the server's own database. */
function serversWanted(clients: readonly Pod[], evidence: Evidence): Need[] {
  const direct = serversOf(clients, evidence);
  const servers = unique([...direct.pods, ...serversOf(direct.pods.slice(0, MOST.servers), evidence).pods]).slice(
    0,
    MOST.servers,
  );
  const { namespaces } = serversOf([...clients, ...servers], evidence);
  return [
    ...namespaces.map((namespace): Need => ({ need: 'list', kinds: 'pods', namespace })),
    ...servers.flatMap((pod) => logsFor(pod)),
  ];
}

/** What the causes ask for: those that lead, and those that can say nothing yet. */
function causesWant(failures: readonly Failure[], evidence: Evidence): Need[] {
  return failures.flatMap((failure) => {
    const symptom = observe(failure, evidence);
    const leading = assess(symptom, evidence, () => undefined).standing.slice(0, MOST.hypotheses);
    const questions = leading.flatMap(({ clues }) =>
      clues.flatMap((clue) => (clue.state === 'unknown' && clue.question) || []),
    );
    return [
      ...questions,
      ...CAUSES.flatMap((cause) => (cause.explains.includes(symptom.kind) && cause.needs?.(symptom, evidence)) || []),
    ];
  });
}

function withinBudget(needs: readonly Need[], evidence: Evidence): Need[] {
  const first = <N extends Need>(all: N[], most: number, keyOf: (need: N) => unknown): N[] => {
    const keys = new Set(unique(all.map(keyOf)).slice(0, most));
    return all.filter((need) => keys.has(keyOf(need)));
  };
  const hasAllPods = evidence.listing('Pod', '*') !== undefined;
  const lists = needs
    .filter((need) => need.need === 'list')
    .filter(({ namespace }) => !hasAllPods && namespace && namespace !== '*' && namespace !== evidence.scope.namespace);
  return [
    ...first(lists, MOST.namespaces, ({ namespace }) => namespace),
    ...first(hasAllPods ? [] : needs.filter((need) => need.need === 'neighbours'), MOST.nodes, ({ node }) => node),
    ...first(
      needs.filter((need) => need.need === 'throttling'),
      MOST.nodes,
      ({ node }) => node,
    ),
    ...first(
      needs.filter((need) => need.need === 'config-map'),
      MOST.configMaps,
      ({ about }) => refKey(about),
    ),
    ...first(
      needs.filter((need) => need.need === 'owner'),
      MOST.owners,
      ({ about }) => refKey(about),
    ),
    ...first(
      needs.filter((need) => need.need === 'revisions'),
      MOST.histories,
      ({ about }) => refKey(about),
    ),
    ...needs.filter((need) => need.need === 'series' && need.wanted),
    ...needs.filter(
      (need) =>
        need.need === 'log' &&
        need.pod &&
        !need.grep &&
        evidence.get('Node', need.pod.node ?? undefined)?.ready !== false &&
        need.container !== undefined,
    ),
  ];
}

/** A Ready pod can be failing. In one namespace, or under a selector, a pod of each workload is looked at. */
function readyInScope(evidence: Evidence): Pod[] {
  const { named = [], namespace, namespaces } = evidence.scope;
  if (named.length > 0 || !isNarrow(evidence.scope)) return [];
  const concerns = inScope(evidence.scope, evidence);
  const ready = evidence
    .list('Pod', namespace)
    .filter((pod) => pod.ready && !pod.deletedAt && concerns({ subject: pod, pod }));
  const samples = uniqueBy(ready, (pod) => refKey(pod.owner ?? pod));
  // A namespace must get the same treatment whichever others are diagnosed with it.
  const groups = groupBy(samples, (pod) => namespaces && pod.namespace);
  return [...groups.values()].filter(({ length }) => length <= MOST.readyWorkloads).flat();
}

function configMapsWanted(pod: Pod, names = configMapsOf(pod)): Need[] {
  return names.map((name) => ({ need: 'config-map', about: { kind: 'ConfigMap', name, namespace: pod.namespace } }));
}

/** The ConfigMaps in which the pod's next start must find a key. */
function keyedConfigMaps({ containers }: Pod): string[] {
  return containers
    .flatMap(({ env = [] }) => env)
    .flatMap(({ from }) => (from?.kind === 'ConfigMap' && !from.optional ? from.name : []));
}

/** A Deployment's revisions are listed anyway. Where none of the earlier serves, events tell which of them worked. */
function revisionsWanted({ subject }: Failure, evidence: Evidence): Need[] {
  const about = rolledOutBy(subject, evidence);
  if (!about) return [];
  const [current, ...earlier] = revisionsOf(about, evidence);
  const isServing = earlier.some(({ pods }) => pods.some(({ ready }) => ready));
  const isFresh = earlier.length > 0 && (evidence.ago(current?.at) ?? 0) < RECENT;
  return [
    ...(about.kind === 'Deployment' ? [] : [{ need: 'revisions', about } as const]),
    ...(isFresh && !isServing ? [{ need: 'revisions', about, withEvents: true } as const] : []),
  ];
}

/** What `podcause changes` lists beyond the objects that every run reads. */
function historyWanted(evidence: Evidence): Need[] {
  const { pods, workloads } = historyScope(evidence);
  return [
    ...workloads.flatMap((about): Need[] => (about.kind === 'Deployment' ? [] : [{ need: 'revisions', about }])),
    ...pods.flatMap((pod) => configMapsWanted(pod)),
  ];
}

/** What a live run should fetch next. Across all namespaces, a healthy pod costs no request. */
export function wantedNext(evidence: Evidence): { needs: Need[]; gaps: Gap[] } {
  const { named = [], namespace } = evidence.scope;
  const asked = named.flatMap((ref) => podsNamedBy(ref, namespace, evidence).slice(0, MOST.podsOfOneKind - 1));
  const { own, others, unread } = chosenFailures(evidence, asked.length > 0);
  const sampled = readyInScope(evidence);
  const complaining = sampled.length > 0 ? podsIn(failingLogs(evidence).filter(inScope(evidence.scope, evidence))) : [];
  const pods = unique([...asked, ...podsIn(own), ...complaining]);
  const refused = controllerSymptoms(evidence).filter(inScope(evidence.scope, evidence)).slice(0, MOST.failingPods);
  const servers = serversWanted(unique([...asked, ...complaining, ...podsIn(own.filter(hasRun))]), evidence);
  const needs: Need[] = [
    // A root may lie in the system's pods, or in a neighbour on the node.
    ...(pods.length + refused.length > 0 ? [{ need: 'list', kinds: 'pods', namespace: 'kube-system' } as const] : []),
    ...causesWant([...own, ...refused], evidence).filter(({ need }) => need !== 'log'),
    ...pods.flatMap(({ node, ready }): Need[] => (node && !ready ? [{ need: 'neighbours', node }] : [])),
    ...pods.flatMap((pod) => configMapsWanted(pod)),
    ...sampled.flatMap((pod) => configMapsWanted(pod, keyedConfigMaps(pod))),
    ...[...own, ...refused].flatMap((failure) => revisionsWanted(failure, evidence)),
    ...(evidence.scope.withHistory ? historyWanted(evidence) : []),
    ...[...own, ...refused].flatMap(({ subject }): Need[] => {
      const { ref: about, apiVersion } = operatorOf(subject, evidence) ?? {};
      return about && apiVersion ? [{ need: 'owner', about, apiVersion }] : [];
    }),
    ...[...own, ...others].filter(hasRun).flatMap(({ pod, container }) => (pod ? logsFor(pod, container) : [])),
    ...[...asked, ...sampled].flatMap((pod) => logsFor(pod)),
    ...servers,
    ...seriesWanted({ failures: own, complaining, asked, servers }, evidence),
  ];
  const gaps =
    unread > 0
      ? [
          {
            what: `the logs of ${unread} failing workloads`,
            why: 'there are too many: ask for one namespace or workload',
          },
        ]
      : [];
  return { needs: withinBudget(needs, evidence), gaps };
}
