// Which changes a failure followed. Nearness in time is not enough: the change must touch what fails.
import type { Evidence } from '../evidence/evidence.ts';
import { once } from '../evidence/once.ts';
import { cite } from '../evidence/origin.ts';
import type { Pod } from '../evidence/pod.ts';
import { refKey, type Ref } from '../evidence/resource.ts';
import { ageOf } from '../health/health.ts';
import { configMapsOf } from '../evidence/config-maps.ts';
import type { Failure } from '../symptoms/symptom.ts';
import { changeOf, type Change } from './change.ts';
import { editsOf } from './edits.ts';
import { digestOf } from './objects.ts';
import { isBefore, isJustBefore, onsetOf, type Onset } from './onset.ts';
import { replicasOf, uptimeOf, type Replicas } from './replicas.ts';
import { rolloutBehind, type Comparison } from './rollout.ts';

/** What changed in and around a failing object. Whether one is to blame also depends on where the fault lies. */
export interface Changes {
  onset?: Onset;
  rollout?: Comparison;
  /** Edits of the ConfigMaps that it reads. */
  edits: Change[];
  digest?: Change;
  ofNode: Change[];
}

/** A mounted ConfigMap reaches a running pod within about this many seconds. */
const SYNC_PERIOD = 120;

/** Whether a pod has read its ConfigMaps since an edit. */
export function startedAfter(pod: Pod, { secondsAgo = NaN }: Change, evidence: Evidence): boolean {
  return ageOf(pod, evidence) < secondsAgo || (uptimeOf(pod, evidence) ?? Infinity) < secondsAgo - SYNC_PERIOD;
}

const answers = (): Map<string, boolean> => new Map();

function editsBehind(
  failure: Failure,
  pod: Pod,
  { well }: Replicas,
  onset: Onset | undefined,
  evidence: Evidence,
): Change[] {
  const age = ageOf(pod, evidence);
  const workloadAge = ageOf(evidence.resolve(evidence.workloadOf(pod)) ?? pod, evidence);
  const isAtStart = failure.kind === 'crashing' || failure.kind === 'not-starting';
  return configMapsOf(pod).flatMap((name) => {
    const map = evidence.get('ConfigMap', name, pod.namespace);
    const edit = editsOf(map, evidence).findLast(
      ({ type, secondsAgo }) => type === 'edit' && secondsAgo !== undefined && isBefore(secondsAgo, onset),
    );
    if (edit?.secondsAgo === undefined || edit.secondsAgo > workloadAge) return [];
    const isCleared = once(evidence.memo(answers), `${refKey(evidence.workloadOf(pod))} ${name} ${edit.time}`, () =>
      well.some((other) => configMapsOf(other).includes(name) && startedAfter(other, edit, evidence)),
    );
    // A process reads its settings as it starts, so an edit waits for the next start, however late that comes.
    const isFirstStart = age > edit.secondsAgo ? isAtStart : well.length > 0 && isJustBefore(age, onset);
    return !isCleared && (isFirstStart || isJustBefore(edit.secondsAgo, onset)) ? edit : [];
  });
}

function digestBehind(
  { container }: Failure,
  pod: Pod,
  { sick, well }: Replicas,
  onset: Onset | undefined,
  evidence: Evidence,
): Change | undefined {
  const after = digestOf(container?.imageId);
  const uptime = uptimeOf(pod, evidence) ?? 0;
  const ranWell = onset !== undefined && uptime > onset.earliest && !isJustBefore(uptime, onset);
  if (!container || !after || ranWell) return undefined;
  const architectureOf = ({ node }: Pod): unknown => evidence.get('Node', node ?? undefined)?.architecture;
  // A runtime names an image by its manifest or by its configuration, and each architecture has its own.
  const isComparable = (id = ''): boolean => id.includes('@') === container.imageId?.includes('@');
  const digestsOf = (pods: readonly Pod[]): string[] =>
    pods
      .slice(0, 20)
      .filter((other) => architectureOf(other) === architectureOf(pod))
      .flatMap(({ containers }) =>
        containers.filter(({ image, imageId }) => image === container.image && isComparable(imageId)),
      )
      .flatMap(({ imageId }) => digestOf(imageId) ?? []);
  const digests = digestsOf(well);
  const [before] = digests;
  const isShared = digestsOf(sick).every((digest) => digest === after);
  if (!before || digests.includes(after) || !isShared) return editsOf(pod, evidence).at(-1);
  const fields = [{ name: `digest of ${container.image}`, before, after }];
  const summary = `${pod.name} got another image than the ready pods, under the same tag`;
  return changeOf('digest', pod, summary, { at: pod.startedAt, fields, source: cite(container, 'imageID') }, evidence);
}

/** The changes of an object that came just before a failure. */
export function changesAt(ref: Ref, onset: Onset | undefined, evidence: Evidence): Change[] {
  return editsOf(evidence.resolve(ref), evidence).filter(
    ({ type, secondsAgo }) =>
      isJustBefore(secondsAgo, onset) && (type !== 'creation' || /^(?:NetworkPolicy|ResourceQuota)$/.test(ref.kind)),
  );
}

export function changesBehind(failure: Failure, evidence: Evidence): Changes {
  const { pod, recovered, latent, since } = failure;
  if (recovered ?? (latent && since === undefined)) return { edits: [], ofNode: [] };
  const onset = onsetOf(failure, evidence);
  const rollout = rolloutBehind(failure, onset, evidence);
  if (!pod?.node) return { onset, rollout, edits: [], ofNode: [] };
  const replicas = replicasOf(evidence.workloadOf(pod), evidence);
  const ofNode = onset ? changesAt({ kind: 'Node', name: pod.node }, onset, evidence) : [];
  // A new node is news only to a workload that is well on others.
  const isNews = ({ type }: Change): boolean => type !== 'join' || replicas.well.length > 0;
  return {
    onset,
    rollout,
    edits: editsBehind(failure, pod, replicas, onset, evidence),
    digest: digestBehind(failure, pod, replicas, onset, evidence),
    ofNode: ofNode.length > 0 && !replicas.well.some(({ node }) => node === pod.node) ? ofNode.filter(isNews) : [],
  };
}
