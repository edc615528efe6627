import type { Event } from '../evidence/event.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { groupBy } from '../evidence/group-by.ts';
import type { ControllerRevision, Template, Workload } from '../evidence/kinds.ts';
import { once } from '../evidence/once.ts';
import { cite } from '../evidence/origin.ts';
import type { Pod } from '../evidence/pod.ts';
import { refKey, type Ref } from '../evidence/resource.ts';
import { plural } from '../text/phrases.ts';
import { changeOf, type Change } from './change.ts';
import { replicasOf, revisionKeyOf } from './replicas.ts';
import { markDifferences, specDifferences } from './templates.ts';

export interface Revision {
  number: number;
  record: Workload | ControllerRevision;
  template: Template;
  /** When it was rolled out. Missing for one that was taken up again, and has no pod of that time. */
  at?: number;
  pods: Pod[];
}

/** What the evidence shows of a revision's health. With neither, it is not known. */
export interface TrackRecord {
  worked?: string;
  isServing?: boolean;
  hasFailed?: boolean;
}

const ownerKey = ({ owner, namespace }: Revision['record']): string => (owner ? refKey({ ...owner, namespace }) : '');

function recordsByOwner(evidence: Evidence): Map<string, Revision['record'][]> {
  return groupBy([...evidence.list('ReplicaSet'), ...evidence.list('ControllerRevision')], ownerKey);
}

/** The Deployment, StatefulSet or DaemonSet of an object, though an operator may own it in turn. */
export function rolledOutBy(ref: Ref, evidence: Evidence): Ref | undefined {
  let current: Ref | null | undefined = ref;
  for (let depth = 0; current && depth < 3; depth++) {
    const { kind, name }: Ref = current;
    if (/^(?:Deployment|StatefulSet|DaemonSet)$/.test(kind)) return { kind, name, namespace: ref.namespace };
    current = evidence.resolve({ kind, name, namespace: ref.namespace })?.owner;
  }
  return undefined;
}

const byWorkload = (): Map<string, Revision[]> => new Map();

/** Newest first. */
export function revisionsOf(workload: Ref, evidence: Evidence): Revision[] {
  return once(evidence.memo(byWorkload), refKey(workload), (key) => {
    const podsBy = groupBy(evidence.podsOf(workload), revisionKeyOf);
    const records = (evidence.memo(recordsByOwner).get(key) ?? []).toSorted(
      (a, b) => (b.revision ?? 0) - (a.revision ?? 0),
    );
    return records.flatMap((record, index): Revision[] => {
      const { name, revision: number, createdAt } = record;
      const template = record.kind === 'ControllerRevision' ? record.savedTemplate : record.template;
      // A DaemonSet's pods bear only the hash.
      const pods = podsBy.get(name ?? '') ?? podsBy.get(name?.slice(`${workload.name}-`.length) ?? '') ?? [];
      const before = records.slice(index + 1).reduce((last, other) => Math.max(last, other.createdAt ?? 0), 0);
      const starts = [createdAt, ...pods.map((pod) => pod.createdAt)].flatMap((at) => (at && at >= before ? at : []));
      const at = starts.length > 0 ? starts.reduce((a, b) => Math.min(a, b)) : undefined;
      return number !== undefined && template ? [{ number, record, template, at, pods }] : [];
    });
  });
}

/** The events of pods that are gone, pod by pod, under the name of the pod less its random ending. */
function eventsOfGonePods(evidence: Evidence): Map<string, Event[][]> {
  const gone = evidence.events.filter(
    ({ about }) => about.kind === 'Pod' && evidence.resolve(about)?.view !== 'object',
  );
  const pods = [...groupBy(gone, ({ about }) => refKey(about))];
  const groups = groupBy(pods, ([key]) => key.replace(/-[a-z\d]{5}$/, ''));
  return new Map([...groups].map(([key, each]) => [key, each.map(([, events]) => events)]));
}

const stopOf = (events: Event[]): Event | undefined =>
  events.find(({ reason, message }) => reason === 'Killing' && message.startsWith('Stopping container'));

/** A probe may fail while a container starts, and after it is told to stop. */
function hadTrouble(events: Event[]): boolean {
  const stoppedAgo = stopOf(events)?.lastAgo ?? 0;
  const startedAgo = events.find(({ reason }) => reason === 'Started')?.lastAgo ?? Infinity;
  const halfLife = Math.min((stoppedAgo + startedAgo) / 2, stoppedAgo + 600);
  return events.some(({ type, reason, count, firstAgo = 0, lastAgo = 0 }) =>
    reason === 'Unhealthy'
      ? firstAgo > stoppedAgo && (lastAgo < halfLife || count >= 20)
      : (type === 'Warning' && /^(?:BackOff|Failed)$/.test(reason)) || (reason === 'Started' && count > 1),
  );
}

function gonePodsOf(workload: Ref, revision: Revision, evidence: Evidence): Event[][] {
  const under = (name: string | null): Event[][] =>
    evidence.memo(eventsOfGonePods).get(refKey({ kind: 'Pod', name, namespace: workload.namespace })) ?? [];
  if (workload.kind !== 'DaemonSet') return under(revision.record.name);
  // Its pods' names do not tell their revision. That is the one in force just before a pod was placed, or stopped.
  const revisions = revisionsOf(workload, evidence);
  const inForce = (at = NaN): number => revisions.findIndex((each) => (each.at ?? Infinity) <= at + 1000);
  return under(workload.name).filter((events) => {
    const placed = events.find(({ reason }) => reason === 'Scheduled');
    const stopped = inForce(stopOf(events)?.lastAt);
    return revisions[placed ? inForce(placed.firstAt ?? placed.lastAt) : stopped < 0 ? -1 : stopped + 1] === revision;
  });
}

export function recordOf(workload: Ref, revision: Revision, evidence: Evidence): TrackRecord {
  const { record, pods } = revision;
  const sick = new Set(replicasOf(evidence.workloadOf(workload), evidence).sick);
  // A ReplicaSet's count stands in for pods that are not shown.
  const ready =
    pods.length > 0
      ? pods.filter((pod) => pod.ready && !pod.deletedAt && !sick.has(pod)).length
      : record.kind === 'ReplicaSet' && record.ready;
  if (ready)
    return { worked: `${plural(ready, 'pod')} of it ${ready === 1 ? 'is' : 'are'} still ready`, isServing: true };
  const gone = gonePodsOf(workload, revision, evidence);
  const isWanted = record.kind === 'ReplicaSet' && Boolean(record.desired);
  if (isWanted || pods.some((pod) => sick.has(pod)) || gone.some(hadTrouble)) return { hasFailed: true };
  const owner = evidence.resolve(workload);
  // A StatefulSet takes a revision for its current one once all its pods are ready on it.
  if (owner?.kind === 'StatefulSet' && owner.currentRevision === record.name)
    return { worked: 'it is the last on which every pod became ready' };
  return gone.some(stopOf) ? { worked: 'its pods ran without trouble until they were replaced' } : {};
}

/** The step from one revision to a later one. */
export function rolloutChange(workload: Ref, from: Revision, to: Revision, evidence: Evidence): Change {
  const owner = evidence.resolve(workload) ?? { ...to.record, ...workload, owner: undefined };
  const isNewest = revisionsOf(workload, evidence)[0] === to;
  const write = owner.writes?.findLast(
    ({ at, owned }) => owned?.includes('template') && (to.at ? Math.abs(at - to.at) <= 5000 : isNewest),
  );
  const summary = `The ${workload.kind} ${workload.name} went from revision ${from.number} to ${to.number}`;
  const fields = [...specDifferences(from.template, to.template), ...markDifferences(from.template, to.template)];
  const change = changeOf('rollout', owner, summary, { at: to.at ?? write?.at, writer: write?.by, fields }, evidence);
  return { ...change, by: (write ?? isNewest) ? change.by : undefined, source: cite(to.record) };
}
