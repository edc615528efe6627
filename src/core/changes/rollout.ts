import type { Evidence } from '../evidence/evidence.ts';
import type { Workload } from '../evidence/kinds.ts';
import { once } from '../evidence/once.ts';
import { cite } from '../evidence/origin.ts';
import type { Pod } from '../evidence/pod.ts';
import { refKey, type Ref } from '../evidence/resource.ts';
import type { ChangedField } from '../promised.ts';
import { staysReady, type Failure } from '../symptoms/symptom.ts';
import { changeOf, type Change } from './change.ts';
import { isJustBefore, NEWS, type Onset } from './onset.ts';
import { isNodeSuspect, replicasOf, revisionKeyOf } from './replicas.ts';
import { recordOf, revisionsOf, rolledOutBy, rolloutChange, type Revision } from './revisions.ts';
import { specDifferences } from './templates.ts';

/** A workload's newest revision, set against the last that may have worked. */
export interface Comparison {
  workload: Ref;
  change: Change;
  /** The differences that a process can feel: no labels or annotations. */
  settings: ChangedField[];
  /** Missing where only its pods are shown. `earlierName` then names its ControllerRevision. */
  earlier?: Revision;
  earlierName?: string;
  worked?: string;
  isServing: boolean;
  /** The newest revision's pods. */
  pods: ReadonlySet<Pod>;
}

function compareRevisions(workload: Ref, evidence: Evidence): Comparison | undefined {
  const [current, ...older] = revisionsOf(workload, evidence);
  const candidates = older
    .map((revision) => ({ revision, ...recordOf(workload, revision, evidence) }))
    .filter(({ hasFailed }) => !hasFailed);

  // While an older revision serves, no later one has ever been complete.
  const best =
    candidates.findLast(({ isServing }) => isServing) ?? candidates.find(({ worked }) => worked) ?? candidates[0];
  if (!current || !best) return undefined;
  return {
    workload,
    change: rolloutChange(workload, best.revision, current, evidence),
    settings: specDifferences(best.revision.template, current.template),
    earlier: best.revision,
    worked: best.worked,
    isServing: best.isServing ?? false,
    pods: new Set(current.pods),
  };
}

/** A StatefulSet or DaemonSet stops at the first pod that fails, so the others still show the earlier revision. */
function comparePods(workload: Ref, pod: Pod, owner: Workload | undefined, evidence: Evidence): Comparison | undefined {
  const hash = revisionKeyOf(pod);
  const { template, updateRevision = hash } = owner ?? {};
  const pods = evidence.podsOf(workload);
  const old = pods.find(
    (other) =>
      other.ready && (revisionKeyOf(other) ?? hash) !== hash && (other.createdAt ?? 0) <= (pod.createdAt ?? Infinity),
  );
  if (!old || hash === undefined || updateRevision !== hash) return undefined;
  // Each pod has its own claims, and a DaemonSet's pod its own node.
  const own = { volumes: undefined, nodeAffinity: undefined };
  const written = template?.containers.length ? template : undefined;
  const fields = specDifferences({ ...old, ...own }, { ...pod, ...own }, written);
  const summary = `The ${workload.kind} ${workload.name} went to a new revision`;
  const record = owner ?? { ...pod, ...workload, owner: undefined };
  return {
    workload,
    change: changeOf('rollout', record, summary, { at: pod.createdAt, fields, source: cite(pod) }, evidence),
    settings: fields,
    earlierName: `${workload.kind === 'DaemonSet' ? `${workload.name}-` : ''}${revisionKeyOf(old)}`,
    worked: `${old.name} is still ready on it`,
    isServing: true,
    pods: new Set(pods.filter((other) => revisionKeyOf(other) === hash)),
  };
}

const comparisons = (): Map<string, (Comparison & { isCleared: boolean }) | undefined> => new Map();

/** Pods of the new revision are well too, or its failures are all on a node where other things fail. */
function isCleared({ workload, pods }: Comparison, evidence: Evidence): boolean {
  const { sick, well } = replicasOf(evidence.workloadOf(workload), evidence);
  const [node, ...others] = new Set(sick.map((pod) => pod.node));
  const isOnBadNode = node && others.length === 0 && !well.some((pod) => pod.node === node);
  return well.some((pod) => pods.has(pod)) || Boolean(isOnBadNode && sick[0] && isNodeSuspect(sick[0], evidence));
}

/** The rollout that a failure began with. */
export function rolloutBehind(failure: Failure, onset: Onset | undefined, evidence: Evidence): Comparison | undefined {
  const { subject, pod, kind } = failure;
  const workload = rolledOutBy(subject, evidence);
  if (!workload) return undefined;
  const resolved = evidence.resolve(workload);
  const owner = resolved && 'template' in resolved ? resolved : undefined;
  const comparison = once(evidence.memo(comparisons), `${refKey(workload)} ${pod && revisionKeyOf(pod)}`, () => {
    const hasHistory = workload.kind === 'Deployment' || revisionsOf(workload, evidence).length > 0;
    const found = hasHistory
      ? compareRevisions(workload, evidence)
      : pod && comparePods(workload, pod, owner, evidence);
    return found && { ...found, isCleared: isCleared(found, evidence) };
  });
  // A pod of another revision is left over, and kubectl refuses to undo a paused rollout.
  if (!comparison?.settings.length || (pod && !comparison.pods.has(pod)) || owner?.suspended) return undefined;
  // Some pods of a revision may fit, or be admitted, where the rest do not. Only a few Ready pods' logs are read.
  if (comparison.isCleared && pod && kind !== 'unscheduled' && !staysReady(failure)) return undefined;
  const ago = comparison.change.secondsAgo ?? revisionsOf(workload, evidence)[0]?.record.age;
  const isOnlyNewOne = comparison.isServing && failure.since === undefined;
  return isOnlyNewOne || ((ago ?? NEWS) < NEWS && isJustBefore(ago, onset)) ? comparison : undefined;
}
