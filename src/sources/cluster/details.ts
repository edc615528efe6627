import type { Scope } from '../../core/evidence/collector.ts';
import { Evidence } from '../../core/evidence/evidence.ts';
import { groupBy } from '../../core/evidence/group-by.ts';
import type { Pod } from '../../core/evidence/pod.ts';
import { sameNamespace, type Resource } from '../../core/evidence/resource.ts';
import { hasSucceeded } from '../../core/symptoms/pod-health.ts';
import { podSymptoms } from '../../core/symptoms/pods.ts';
import { inScope } from '../../core/symptoms/scope.ts';
import type { Symptom } from '../../core/symptoms/symptom.ts';
import { configMapsOf, namespacesNamedBy, podsBehind, servicesNamedBy } from './dependencies.ts';
import { logsFor, podsNamedBy, sample } from './samples.ts';
import type { ClusterSource } from './source.ts';

/** Together these bound the requests of one run, however much is failing. */
const MOST = {
  podsOfOneKind: 3,
  failingPods: 200,
  recoveredPods: 10,
  podsOutOfScope: 15,
  configMaps: 60,
  dependencies: 24,
  namespaces: 4,
  nodes: 4,
};

const unique = <T>(items: readonly T[]): T[] => [...new Set(items)];
const podsIn = (symptoms: readonly Symptom[]): Pod[] => unique(symptoms.flatMap(({ pod }) => pod ?? []));

/** Whose events are worth reading. Some failures show only there, so this asks less than a symptom does. */
function suspectsIn(evidence: Evidence): Resource[] {
  const unready = evidence.list('Pod').filter((pod) => !pod.ready && !hasSucceeded(pod));
  const unbound = evidence.list('PersistentVolumeClaim').filter(({ phase }) => phase !== 'Bound');
  return unique<Resource>([...podsIn(podSymptoms(evidence)), ...unready, ...unbound]);
}

function namedPods({ named = [], namespace }: Scope, evidence: Evidence): Pod[] {
  return named.flatMap((ref) => podsNamedBy(ref, namespace, evidence).slice(0, MOST.podsOfOneKind - 1));
}

/** Resolves to whether any was not yet read. */
async function addNamespaces(source: ClusterSource, wanted: readonly string[], evidence: Evidence): Promise<boolean> {
  const unread = unique(wanted).filter((namespace) => !evidence.listing('Pod', namespace));
  await Promise.all(unread.slice(0, MOST.namespaces).map((namespace) => source.addNamespace(namespace)));
  return unread.length > 0;
}

/** A root may lie outside the namespace: in the system pods, a dependency, a webhook or a neighbour on the node. */
async function addSurroundings(source: ClusterSource, scope: Scope): Promise<void> {
  let evidence = new Evidence(source.out);
  const symptoms = podSymptoms(evidence)
    .filter(inScope(scope, evidence))
    .filter(({ recovered }) => !recovered);
  const pods = unique([...namedPods(scope, evidence), ...podsIn(sample(symptoms, evidence, 1))]).slice(
    0,
    MOST.failingPods,
  );
  const configMaps = unique(pods.flatMap((pod) => configMapsOf(pod).map((name) => `${pod.namespace}/${name}`)));
  await Promise.all(
    configMaps.slice(0, MOST.configMaps).map((key) => source.addConfigMap(...(key.split('/') as [string, string]))),
  );
  if (evidence.listing('Pod')) return;
  if (configMaps.length > 0) evidence = new Evidence(source.out);
  const lacksPods = evidence.list('ReplicaSet').some(({ desired = 0, current = 0 }) => current < desired);
  const webhooks = [
    ...evidence.list('ValidatingWebhookConfiguration'),
    ...evidence.list('MutatingWebhookConfiguration'),
  ];
  const namespaces = [
    ...(pods.length > 0 || lacksPods ? ['kube-system'] : []),
    ...pods.flatMap((pod) => namespacesNamedBy(pod, evidence)),
    ...(lacksPods
      ? webhooks.flatMap(({ hooks = [] }) => hooks.flatMap(({ service }) => service?.namespace ?? []))
      : []),
  ];
  await addNamespaces(source, namespaces, evidence);
  const lacksRoom = symptoms.some(
    ({ kind, messages }) =>
      kind === 'unscheduled' && messages.some(({ text }) => /Insufficient|Too many|ports|affinity/.test(text)),
  );
  const nodes = unique(pods.flatMap(({ node, ready }) => (node && !ready ? node : []))).slice(0, MOST.nodes);
  await Promise.all(lacksRoom ? [source.addPods()] : nodes.map((node) => source.addPods(node)));
}

/** Reads the logs of what fails, and returns the pods that the question is about. */
async function addOwnLogs(source: ClusterSource, scope: Scope, evidence: Evidence): Promise<Pod[]> {
  const concerns = inScope(scope, evidence);
  const withLogs = podSymptoms(evidence).filter(({ kind, node }) => {
    const isReachable = evidence.get('Node', node)?.ready !== false;
    return (kind === 'crashing' || kind === 'not-ready') && isReachable;
  });
  const standing = groupBy(
    withLogs,
    (symptom) => `${concerns(symptom) ? 'own' : 'other'}${symptom.recovered ? ' recovered' : ''}`,
  );
  const pick = (key: string, each: number): Symptom[] => sample(standing.get(key) ?? [], evidence, each);
  const failing = pick('own', MOST.podsOfOneKind);
  const unread = pick('own', 1).length - MOST.failingPods;
  if (unread > 0)
    source.out.addGap(
      `the logs of ${unread} failing workloads`,
      'there are too many: ask for one namespace or workload',
    );
  const named = namedPods(scope, evidence);
  const chosen = [
    ...failing.slice(0, MOST.failingPods),
    ...pick('own recovered', 1).slice(0, MOST.recoveredPods),
    ...(failing.length + named.length > 0 ? pick('other', 1).slice(0, MOST.podsOutOfScope) : []),
  ];
  const logs = [
    ...chosen.flatMap(({ pod, container }) => (pod ? logsFor(pod, container) : [])),
    ...named.flatMap((pod) => logsFor(pod)),
  ];
  await Promise.all(logs.map((wanted) => source.addLog(wanted)));
  return unique([...named, ...podsIn(pick('own', 1).slice(0, MOST.failingPods))]);
}

/** A client's trouble is often told only in its server's log, or in that of the server's own database. */
async function addDependencyLogs(source: ClusterSource, clients: readonly Pod[]): Promise<void> {
  const visited = new Set<string | null>();
  let pods = clients;
  for (let depth = 0; depth < 2 && pods.length > 0; depth++) {
    let evidence = new Evidence(source.out);
    // A log, or a dependency's own settings, may point to a namespace that the first pod's settings did not.
    const named = evidence.listing('Pod') ? [] : pods.flatMap((pod) => namespacesNamedBy(pod, evidence));
    if (await addNamespaces(source, named, evidence)) evidence = new Evidence(source.out);
    const services = unique(pods.flatMap((pod) => servicesNamedBy(pod, evidence)))
      .filter(({ namespace, name }) => !visited.has(`${namespace}/${name}`))
      .slice(0, MOST.dependencies - visited.size);
    for (const { namespace, name } of services) visited.add(`${namespace}/${name}`);
    pods = services.flatMap((service) => podsBehind(service, evidence).slice(0, 1));
    await Promise.all(pods.flatMap((pod) => logsFor(pod)).map((wanted) => source.addLog(wanted)));
  }
}

/** Throttling tells a starved process from a hung one. Only a container with a CPU limit can be throttled. */
async function addThrottling(source: ClusterSource, scope: Scope, evidence: Evidence): Promise<void> {
  const slow = podSymptoms(evidence)
    .filter(({ container, probes, recovered }) => !recovered && container?.limits?.cpu && probes.length > 0)
    .filter(inScope(scope, evidence));
  const byNode = [...groupBy(podsIn(sample(slow, evidence, MOST.podsOfOneKind)), ({ node }) => node)].slice(
    0,
    MOST.nodes,
  );
  await Promise.all(byNode.flatMap(([node, pods]) => (node ? source.addThrottling(node, pods) : [])));
}

/** Given the objects in scope, adds what is needed to explain those that fail. Healthy pods cost no request. */
export async function addDetails(source: ClusterSource, scope: Scope, progress: (text: string) => void): Promise<void> {
  await addSurroundings(source, scope);
  progress('Reading events');
  const suspects = suspectsIn(new Evidence(source.out));
  const isOwn = ({ namespace }: Resource): number => Number(sameNamespace(namespace, scope.namespace));
  await source.addEvents(suspects.sort((a, b) => isOwn(b) - isOwn(a)));
  progress('Reading logs');
  const evidence = new Evidence(source.out);
  const [clients] = await Promise.all([addOwnLogs(source, scope, evidence), addThrottling(source, scope, evidence)]);
  await addDependencyLogs(source, clients);
}
