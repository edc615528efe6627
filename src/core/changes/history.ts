import type { Evidence } from '../evidence/evidence.ts';
import { configMapsOf } from '../evidence/config-maps.ts';
import { uniqueBy } from '../evidence/group-by.ts';
import type { AnyResource } from '../evidence/kinds.ts';
import type { Pod } from '../evidence/pod.ts';
import { matchesSelector, refKey, type Ref } from '../evidence/resource.ts';
import { podsBehind } from '../evidence/services.ts';
import { inScope } from '../symptoms/scope.ts';
import { changeOf, oldestFirst, type Change } from './change.ts';
import { creationOf, editsOf } from './edits.ts';
import { digestOf } from './objects.ts';
import { revisionsOf, rolledOutBy, rolloutChange } from './revisions.ts';

/** The pods that the user asked about, and the workloads, which need have none. */
export function historyScope(evidence: Evidence): { pods: Pod[]; workloads: Ref[] } {
  const concerns = inScope(evidence.scope, evidence);
  const pods = evidence.list('Pod').filter((pod) => concerns({ subject: pod, pod, node: pod.node ?? undefined }));
  const own = (['Deployment', 'StatefulSet', 'DaemonSet'] as const)
    .flatMap((kind) => evidence.list(kind))
    .filter((subject) => concerns({ subject }));
  return {
    pods,
    workloads: uniqueBy(
      [...own, ...pods].flatMap((ref) => rolledOutBy(ref, evidence) ?? []),
      refKey,
    ),
  };
}

function rolloutsOf(workload: Ref, evidence: Evidence): Change[] {
  const revisions = revisionsOf(workload, evidence);
  const owner = evidence.resolve(workload);
  const steps = revisions.flatMap((revision, index) => {
    const before = revisions[index + 1];
    return before ? rolloutChange(workload, before, revision, evidence) : [];
  });
  return [...(owner ? [creationOf(owner, evidence)] : []), ...steps.reverse()];
}

/** Each time that a later pod got another image under the same tag. */
function digestsOf(workload: Ref, evidence: Evidence): Change[] {
  const seen = new Map<string, string[]>();
  const pods = evidence.podsOf(workload).toSorted((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0));
  return pods.flatMap((pod) =>
    pod.containers.flatMap(({ image, imageId }) => {
      const key = `${image} ${imageId?.includes('@')} ${evidence.get('Node', pod.node ?? undefined)?.architecture}`;
      const [known = [], after] = [seen.get(key), digestOf(imageId)];
      if (!after || known.includes(after)) return [];
      seen.set(key, [after, ...known]);
      const fields = [{ name: `digest of ${image}`, before: known[0], after }];
      const summary = `${pod.name} got another image under the same tag`;
      return known.length > 0 ? changeOf('digest', pod, summary, { at: pod.startedAt, fields }, evidence) : [];
    }),
  );
}

/** In a namespace, all its objects. For a workload, those that its pods use or are subject to. */
function objectsAround(pods: Pod[], evidence: Evidence): AnyResource[] {
  const { named = [], namespace, selector } = evidence.scope;
  const isWhole = named.length === 0 && !selector;
  const own = new Set(pods);
  const homes = new Set(pods.map((pod) => pod.namespace));
  const nodes = new Set(pods.map(({ node }) => node));
  const maps = new Set(pods.flatMap((pod) => configMapsOf(pod).map((name) => `${pod.namespace}/${name}`)));
  const isUsed = (object: AnyResource): boolean => {
    if (named.some(({ kind, name }) => kind === object.kind && name === object.name)) return true;
    if (object.kind === 'Node') return nodes.has(object.name) || (isWhole && !namespace);
    if (object.kind === 'ConfigMap') return maps.has(`${object.namespace}/${object.name}`);
    if (isWhole || object.kind === 'ResourceQuota') return isWhole || homes.has(object.namespace);
    if (object.kind === 'Service') return podsBehind(object, evidence).some((pod) => own.has(pod));
    const selects = object.kind === 'NetworkPolicy' && object.selector;
    return pods.some(
      (pod) => selects && pod.namespace === object.namespace && matchesSelector(selects, pod.labels ?? {}),
    );
  };
  return (['ConfigMap', 'Service', 'NetworkPolicy', 'ResourceQuota', 'Node'] as const)
    .flatMap((kind): readonly AnyResource[] => evidence.list(kind, namespace))
    .filter(isUsed);
}

/** What changed in the last so many seconds, oldest first. */
export function historyOf(evidence: Evidence, sinceSeconds: number): Change[] {
  const { pods, workloads } = historyScope(evidence);
  return [
    ...objectsAround(pods, evidence).flatMap((object) => editsOf(object, evidence)),
    ...workloads.flatMap((workload) => [...rolloutsOf(workload, evidence), ...digestsOf(workload, evidence)]),
  ]
    .filter(({ secondsAgo = Infinity }) => secondsAgo <= sinceSeconds)
    .sort(oldestFirst);
}
