import { CLAIM, claimsOf } from '../../../evidence/claims.ts';
import type { Evidence } from '../../../evidence/evidence.ts';
import type { Claim, PersistentVolume } from '../../../evidence/kinds.ts';
import { once } from '../../../evidence/once.ts';
import { refOf, type Ref } from '../../../evidence/resource.ts';
import { eventMessage } from '../../../symptoms/messages.ts';
import type { Message, Symptom, SymptomKind } from '../../../symptoms/symptom.ts';
import { sh } from '../../../text/shell.ts';
import { latestRefusal, withoutPreemption } from '../../scheduling/support/refusal.ts';
import { weigh } from '../../scheduling/support/weigh.ts';
import { inNamespace } from '../../shared/checks.ts';
import { notes, seen, type Check, type Clue } from '../../shared/clue.ts';
import { nearestVolume, type NearMiss } from './nearest-volume.ts';

export const UNBOUND: readonly SymptomKind[] = ['unscheduled', 'claim-pending', 'fragment'];

/** A claim that has no volume, with all that the evidence says of it. */
export interface Unbound {
  ref: Ref;
  /** "claim data", or "the claim". */
  name: string;
  claim?: Claim;
  messages: readonly Message[];
  /** Set if the claim's class makes its own volumes. */
  provisioner?: string;
  nearest?: NearMiss;
  /** The volumes that no claim holds. */
  free: readonly PersistentVolume[];
  /** That a pod waits for it. */
  waiting?: Clue;
}

const OF_CLAIM =
  /no persistent volumes available|Cannot bind to requested volume|already bound to a different claim|waiting for a volume to be created|failed to provision volume|storageclass\S{0,20} \S{1,260} not found|Volume's size is smaller|no volume plugin matched|ProvisioningFailed/i;

export function specCheck({ ref }: Unbound): Check {
  return {
    command: sh`kubectl get pvc,pv,storageclass,events ${inNamespace(ref)} -o yaml`,
    decides: 'the size, modes, class and selector that the claim asks for, and what each volume offers',
  };
}

const freeVolumes = (evidence: Evidence): PersistentVolume[] =>
  evidence.list('PersistentVolume').filter(({ phase }) => phase === 'Available');

function unboundOf(ref: Ref, symptom: Symptom, evidence: Evidence, waiting?: Clue): Unbound {
  const claim = evidence.get(CLAIM, ref.name, ref.namespace);
  const own = symptom.kind === 'claim-pending' ? [] : evidence.eventsAbout(ref).map(eventMessage);
  const provisioner = evidence.get('StorageClass', claim?.storageClass ?? undefined)?.provisioner;
  return {
    ref: refOf(claim ?? ref),
    name: ref.name === null ? 'the claim' : `claim ${ref.name}`,
    claim,
    messages: [...own, ...symptom.messages],
    provisioner: provisioner === 'kubernetes.io/no-provisioner' ? undefined : provisioner,
    nearest: claim && nearestVolume(claim, evidence),
    free: evidence.memo(freeVolumes),
    waiting,
  };
}

function findUnbound(symptom: Symptom, evidence: Evidence): Unbound[] {
  const { kind, subject, pod, messages } = symptom;
  if (kind === 'claim-pending') return [unboundOf(subject, symptom, evidence)];
  const weighed = weigh('claim', symptom, evidence);
  const isQuoted = messages.some(({ text }) => OF_CLAIM.test(text));
  const refusal = latestRefusal(symptom);
  if (/not found|being deleted/.test(weighed?.reason.words ?? '') || (refusal && !weighed?.leads && !isQuoted))
    return [];
  const waiting =
    refusal &&
    weighed &&
    notes(seen(`The scheduler says: ${withoutPreemption(refusal.message.text)}`, refusal.message));
  const mounted = pod ? claimsOf(pod, evidence) : [];
  // A manifest has no phase: beside a complaint about a claim, it is the claim complained of.
  const manifests = evidence
    .list(CLAIM, subject.namespace)
    .filter(({ phase, name }) => phase === undefined && (!pod?.volumes || mounted.some((ref) => ref.name === name)));
  if ((weighed ?? isQuoted) && manifests.length > 0)
    return manifests.map((claim) => unboundOf(claim, symptom, evidence, waiting));
  const phaseOf = (ref: Ref): string | undefined => evidence.get(CLAIM, ref.name, ref.namespace)?.phase;
  const pending = mounted.filter((ref) => phaseOf(ref) !== undefined && phaseOf(ref) !== 'Bound');
  if (pending.length > 0) return pending.map((ref) => unboundOf(ref, symptom, evidence, waiting));
  const unseen = mounted.filter((ref) => phaseOf(ref) === undefined);
  if ((!weighed && !isQuoted) || (mounted.length > 0 && unseen.length === 0)) return [];
  const only = unseen.length === 1 ? unseen[0] : undefined;
  return [unboundOf(only ?? { kind: CLAIM, name: null, namespace: subject.namespace }, symptom, evidence, waiting)];
}

const found = new WeakMap<Symptom, Unbound[]>();

/** The unbound claims behind a symptom. */
export function unboundBehind(symptom: Symptom, evidence: Evidence): Unbound[] {
  return once(found, symptom, () => findUnbound(symptom, evidence));
}
