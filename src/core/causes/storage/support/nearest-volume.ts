import type { Evidence } from '../../../evidence/evidence.ts';
import type { Claim, PersistentVolume } from '../../../evidence/kinds.ts';
import { once } from '../../../evidence/once.ts';
import { parseQuantity } from '../../../evidence/quantity.ts';
import { labelsText, requirementText, matchesSelector, sameNamespace, type Ref } from '../../../evidence/resource.ts';
import { likeness } from '../../../text/closest.ts';

export type Field = 'class' | 'capacity' | 'modes' | 'selector' | 'volumeMode' | 'owner';

/** The volume that comes closest to suiting a claim. */
export interface NearMiss {
  volume: PersistentVolume;
  /** Each field that is seen to differ, with both sides in words. */
  differences: Partial<Record<Field, string>>;
  /** Whether every field of the claim is shown, so that nothing else can differ. */
  exact: boolean;
}

const classText = (name: string | null): string => (name ? `class ${name}` : 'no class');

function ownerOf({ claim: owner, phase }: PersistentVolume, claim: Claim): string | undefined {
  const isOurs = owner?.name === claim.name && sameNamespace(owner.namespace, claim.namespace);
  if (phase === 'Released' || phase === 'Failed')
    return `it is ${phase}, and still reserved for the deleted claim ${owner?.name ?? 'that it had'}`;
  return owner && !isOurs
    ? `it belongs to the claim ${[owner.namespace, owner.name].filter(Boolean).join('/')}`
    : undefined;
}

/** Whether a volume is bound to the claim of another replica of the same StatefulSet. */
export function isSiblings({ claim: owner, phase }: PersistentVolume, { name, namespace }: Ref): boolean {
  const stem = (claim: string | null | undefined): string | undefined => /^(.+)-\d+$/.exec(claim ?? '')?.[1];
  return (
    phase === 'Bound' &&
    owner?.name !== name &&
    sameNamespace(owner?.namespace, namespace) &&
    stem(name) !== undefined &&
    stem(name) === stem(owner?.name)
  );
}

function differencesOf(claim: Claim, volume: PersistentVolume): NearMiss['differences'] {
  const { storageClass, request, accessModes = [], selector, volumeMode } = claim;
  const lacking = accessModes.filter((mode) => volume.accessModes?.includes(mode) === false);
  const wanted = [labelsText(selector?.matchLabels ?? {}), ...(selector?.matchExpressions ?? []).map(requirementText)]
    .filter(Boolean)
    .join(', ');
  const all: Record<Field, string | false | null | undefined> = {
    class:
      storageClass !== undefined &&
      volume.storageClass !== undefined &&
      (storageClass ?? '') !== (volume.storageClass ?? '') &&
      `it has ${classText(volume.storageClass)}, and the claim asks for ${classText(storageClass)}`,
    capacity:
      (parseQuantity(request) ?? 0) > (parseQuantity(volume.capacity) ?? Infinity) &&
      `it holds ${volume.capacity}, and the claim asks for ${request}`,
    modes:
      lacking.length > 0 && `it offers ${volume.accessModes?.join(', ')}, and the claim asks for ${lacking.join(', ')}`,
    selector:
      selector &&
      volume.labels &&
      !matchesSelector(selector, volume.labels) &&
      `it has ${labelsText(volume.labels) || 'no labels'}, and the claim selects ${wanted}`,
    volumeMode:
      volumeMode &&
      volume.volumeMode &&
      volumeMode !== volume.volumeMode &&
      `its volumeMode is ${volume.volumeMode}, and the claim asks for ${volumeMode}`,
    owner: ownerOf(volume, claim),
  };
  return Object.fromEntries(Object.entries(all).filter(([, text]) => text));
}

/** A free volume with one wrong field is nearer than a right one that is taken, unless this claim had it before. */
function distance({ volume, differences: { owner, ...fields } }: NearMiss, claim: Claim): number {
  const taken = volume.claim?.name === claim.name ? 0.5 : volume.phase === 'Bound' ? 1.5 : 1.2;
  const akin = fields.class ? likeness(volume.storageClass ?? '', claim.storageClass ?? '') : 0;
  return Object.keys(fields).length - akin / 10 + (owner ? taken : 0);
}

/** A provisioner names a volume after its claim's uid, and makes it for that claim alone. */
const PROVISIONED = /^pvc-[0-9a-f]{8}-/;
const TOO_FAR = 2.1;

function handMade(evidence: Evidence): PersistentVolume[] {
  return evidence.list('PersistentVolume').filter(({ name, claim }) => !claim || !PROVISIONED.test(name ?? ''));
}

const missOf = (claim: Claim, volume: PersistentVolume): NearMiss => ({
  volume,
  exact: claim.request !== undefined,
  differences: differencesOf(claim, volume),
});

function search(claim: Claim, evidence: Evidence): NearMiss | undefined {
  const misses = evidence.memo(handMade).map((volume) => missOf(claim, volume));
  // A class that a volume also bears was no slip, so the volumes of other classes are meant for other claims.
  const ofItsClass = claim.storageClass
    ? misses.filter(({ volume }) => volume.storageClass === claim.storageClass)
    : [];
  return (ofItsClass.length > 0 ? ofItsClass : misses)
    .filter((miss) => distance(miss, claim) < TOO_FAR && !isSiblings(miss.volume, claim))
    .sort((a, b) => distance(a, claim) - distance(b, claim))[0];
}

const searches = (): Map<string, NearMiss | undefined> => new Map();
const reservedNames = (evidence: Evidence): Set<unknown> =>
  new Set(evidence.memo(handMade).map(({ claim }) => claim?.name));

export function nearestVolume(claim: Claim, evidence: Evidence): NearMiss | undefined {
  if (claim.volume) {
    const named = evidence.get('PersistentVolume', claim.volume);
    return named && missOf(claim, named);
  }
  // A StatefulSet's many claims all ask the same.
  const { storageClass, request, accessModes, selector, volumeMode, name, namespace } = claim;
  const identity = evidence.memo(reservedNames).has(name) && [name, namespace];
  const key = JSON.stringify({
    stem: name?.replace(/\d+$/, ''),
    storageClass,
    request,
    accessModes,
    selector,
    volumeMode,
    identity,
  });
  return once(evidence.memo(searches), key, () => search(claim, evidence));
}
