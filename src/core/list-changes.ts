import { historyOf, historyScope } from './changes/history.ts';
import { revisionsOf } from './changes/revisions.ts';
import { UserError } from './errors.ts';
import type { Collector, Scope } from './evidence/collector.ts';
import { configMapsOf } from './evidence/config-maps.ts';
import { Evidence } from './evidence/evidence.ts';
import type { Gap } from './evidence/gap.ts';
import type { ChangeList } from './promised.ts';
import { sanitiseAll } from './redact/sanitise.ts';
import { listOf } from './text/phrases.ts';

/** An empty list must not pass for "nothing changed" where the evidence could not have shown it. */
function unseenIn(evidence: Evidence): Gap[] {
  const { pods, workloads } = historyScope(evidence);
  const unrevised = workloads.filter((workload) => revisionsOf(workload, evidence).length === 0);
  const unread = pods.flatMap((pod) =>
    configMapsOf(pod).filter((name) => !evidence.get('ConfigMap', name, pod.namespace)?.writes),
  );
  const gap = (what: string, names: (string | null)[], why: string): Gap[] =>
    names.length > 0 ? [{ what: `${what} of ${listOf([...new Set(names.map(String))])}`, why }] : [];
  return [
    ...gap(
      'the revisions',
      unrevised.map(({ name }) => name),
      'no ReplicaSet or ControllerRevision of theirs was read',
    ),
    ...gap(
      'the edits',
      unread,
      'those ConfigMaps were not read with their managedFields (kubectl get --show-managed-fields)',
    ),
  ];
}

/** What changed in the part of a cluster that was asked about, fit to show. */
export function listChanges(found: Collector, scope: Scope, sinceSeconds: number): ChangeList {
  const isAsked = Boolean(scope.named?.length) || Boolean(scope.namespace ?? scope.selector);
  const evidence = new Evidence(found, isAsked ? scope : found.savedScope);
  if (!found.resources.some(({ view }) => view === 'object') && found.listings.length === 0)
    throw new UserError(
      'The input has no objects as JSON or YAML, which record their changes. Make a bundle with podcause collect.',
    );
  const absent = scope.named?.find((ref) => !evidence.resolve({ ...ref, namespace: scope.namespace }));
  if (absent) throw new UserError(`The input has no ${absent.kind} named ${absent.name}.`);
  const changes = historyOf(evidence, sinceSeconds);
  return sanitiseAll(
    { schemaVersion: 1, sinceSeconds, changes, gaps: [...evidence.gaps, ...unseenIn(evidence)] },
    found,
  );
}
