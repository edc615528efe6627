// Whose each series is.
import type { Evidence } from '../evidence/evidence.ts';
import { groupBy } from '../evidence/group-by.ts';
import type { Container, Pod } from '../evidence/pod.ts';
import { nodeRef, refKey, type Ref } from '../evidence/resource.ts';
import type { Series, SeriesName } from '../evidence/series.ts';
import { endOf } from './statistics.ts';

/** Against a true clock, metrics that end longer ago are history. */
const OUTDATED_MS = 15 * 60_000;

/** The moment up to which the series reach. */
export const seriesEnd = (evidence: Evidence): number => evidence.memo(findEnd);

function findEnd({ series, now, isClockExact }: Evidence): number {
  const end = series.reduce((latest, { points }) => Math.max(latest, endOf(points)), 0);
  return isClockExact && now !== undefined && now - end > OUTDATED_MS ? now : end;
}

/** Nothing for a workload that a complete list of pods shows to be gone. */
export function workloadNamed(name: string, namespace: string | undefined, evidence: Evidence): Ref | undefined {
  const refs = ['Deployment', 'StatefulSet', 'DaemonSet', 'Rollout', 'Pod'].map((kind) => ({ kind, name, namespace }));
  const known = refs.find((ref) => evidence.podsOf(ref).length > 0) ?? refs.find((ref) => evidence.resolve(ref));
  return known ? evidence.workloadOf(known) : evidence.listing('Pod', namespace) ? undefined : refs[0];
}

function nodesByAddress(evidence: Evidence): Map<string | null, string | null> {
  return new Map(
    evidence.list('Node').flatMap(({ name, addresses = [] }) => addresses.map((address) => [address, name] as const)),
  );
}

/** A target's `instance` label without its port. */
export const hostOfInstance = (instance: string): string => instance.replace(/:\d+$/, '').replace(/^\[|\]$/g, '');

function subjectOf({ name, labels }: Series, evidence: Evidence): Ref | undefined {
  const { namespace, workload, pod, persistentvolumeclaim: claim, node, instance = '' } = labels;
  if (name.startsWith('node_')) {
    const host = node ?? hostOfInstance(instance);
    return host ? nodeRef(evidence.memo(nodesByAddress).get(host) ?? host) : undefined;
  }
  if (claim) return { kind: 'PersistentVolumeClaim', name: claim, namespace };
  if (!pod) return workload ? workloadNamed(workload, namespace, evidence) : undefined;
  // Some kubelets put the workload's name in the pod label of their probe series.
  const isGone = !evidence.get('Pod', pod, namespace) && evidence.listing('Pod', namespace);
  return isGone ? workloadNamed(pod, namespace, evidence) : evidence.workloadOf({ kind: 'Pod', name: pod, namespace });
}

/** A workload, a node or a claim, with its series. */
export interface Measured {
  subject: Ref;
  series: Series[];
}

function findMeasured(evidence: Evidence): Map<string, Measured> {
  const all = new Map<string, Measured>();
  for (const series of evidence.series) {
    const subject = subjectOf(series, evidence);
    if (!subject) continue;
    const entry = all.get(refKey(subject)) ?? { subject, series: [] };
    all.set(refKey(subject), entry);
    entry.series.push(series);
  }
  return new Map([...all].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Everything that has one of these series. */
export function measuredWith(evidence: Evidence, ...names: SeriesName[]): Measured[] {
  return [...evidence.memo(findMeasured).values()].flatMap(({ subject, series }) => {
    const wanted = series.filter(({ name }) => names.includes(name));
    return wanted.length > 0 ? { subject, series: wanted } : [];
  });
}

export function seriesOf(subject: Ref, name: SeriesName, evidence: Evidence): Series[] {
  if (evidence.series.length === 0) return [];
  const { series = [] } = evidence.memo(findMeasured).get(refKey(evidence.workloadOf(subject))) ?? {};
  return series.filter((each) => each.name === name);
}

/** One container's own series; failing those, its pod's or workload's. */
export function containerSeries(
  subject: Ref,
  container: Container | undefined,
  name: SeriesName,
  evidence: Evidence,
): Series[] {
  const { name: workload } = evidence.workloadOf(subject);
  const fitting = seriesOf(subject, name, evidence).filter(
    ({ labels }) =>
      [undefined, subject.name, workload].includes(labels.pod) &&
      (!labels.container || !container || labels.container === container.name),
  );
  const byFit = groupBy(fitting, ({ labels }) => Boolean(labels.container));
  return byFit.get(true) ?? byFit.get(false) ?? [];
}

/** The running pods that a series of this workload is about. */
export function podsMeasured(workload: Ref, { labels }: Pick<Series, 'labels'>, evidence: Evidence): Pod[] {
  return evidence
    .podsOf(workload)
    .filter(({ name, deletedAt, phase }) => !deletedAt && phase !== 'Succeeded' && (labels.pod ?? name) === name);
}
