import { labelsText } from '../../../evidence/resource.ts';
import type { PersistentVolume } from '../../../evidence/kinds.ts';
import { closestTo } from '../../../text/closest.ts';
import { capitalise } from '../../../text/phrases.ts';
import type { Cause, Hypothesis, Remedy } from '../../shared/cause.ts';
import { hints, notes, proves, requires, seen, supports, unknown } from '../../shared/clue.ts';
import { weighed } from '../../shared/from-observation.ts';
import { specQuestion, toldOf, unboundBehind, type Unbound } from './binding.ts';
import type { Field } from './nearest-volume.ts';

export interface Mismatch {
  field: Field;
  /** Completes "The volume ...". */
  fault: string;

  /** For a field that `describe` hides on a waiting claim: whether this volume suits the guess that it differs. */
  suits?: (volume: PersistentVolume) => boolean;
  fixes: (unbound: Unbound) => Remedy[];
}

function offer({ name, capacity, accessModes = [], labels = {} }: PersistentVolume): string {
  return `Volume ${name} is free and of the right class, and offers ${[capacity, ...accessModes, labelsText(labels)].filter(Boolean).join(', ')}`;
}

/** A free volume of quite another class may be meant for another claim, unless it is the only one. */
function isOnlyCandidate({ storageClass }: PersistentVolume, { claim, free }: Unbound): boolean {
  return free.length <= 1 || closestTo(claim?.storageClass ?? '', [storageClass ?? '']) !== undefined;
}

export function mismatchOf({ field, fault, suits, fixes }: Mismatch, unbound: Unbound): Hypothesis | undefined {
  const { ref, name, nearest, provisioner, waiting, claim } = unbound;
  const common = { locus: ref, fixes: fixes(unbound) };
  const told = toldOf(unbound, (values) => values.field === field);
  // A class that makes its own volumes needs none that exists, unless the claim names one or once had one.
  const isMeant = !provisioner || Boolean(claim?.volume) || nearest?.volume.claim?.name === ref.name;
  const difference = nearest?.differences[field];
  if (nearest && difference && (told ?? (isMeant || nearest.volume.phase === 'Available'))) {
    const others = Object.entries(nearest.differences).filter(([other]) => other !== field);
    const isCertain =
      isMeant &&
      // The cluster gives a manifest its default class.
      claim?.phase !== undefined &&
      (field === 'class' ? isOnlyCandidate(nearest.volume, unbound) : nearest.exact) &&
      (field !== 'owner' || nearest.volume.phase !== 'Bound' || Boolean(claim?.volume));
    return {
      ...common,
      summary: `Volume ${nearest.volume.name} cannot serve ${name}: ${difference}`,
      clues: [
        waiting,
        weighed(told, true),
        (isCertain && others.length === 0 ? proves : isMeant ? supports : notes)(
          seen(`The nearest volume is ${nearest.volume.name}: ${difference}`, nearest.volume),
        ),
        ...others.map(([, text]) => notes(seen(`Besides, ${text}`, nearest.volume))),
        supports(!nearest.exact && unknown(specQuestion(unbound))),
      ],
    };
  }
  if (told) return { ...common, summary: `The volume for ${name} ${fault}`, clues: [waiting, weighed(told, true)] };
  if (!suits || !nearest || nearest.exact || provisioner || Object.keys(nearest.differences).length > 0)
    return undefined;
  return {
    ...common,
    summary: `${capitalise(name)} does not take the free volume ${nearest.volume.name}, perhaps because the volume ${fault}`,
    clues: [
      waiting,
      hints(seen(offer(nearest.volume), nearest.volume)),
      hints(
        suits(nearest.volume) &&
          seen(`Few claims suit such a volume in its ${field === 'modes' ? 'access mode' : 'labels'}`, nearest.volume),
      ),
      requires(unknown(specQuestion(unbound))),
    ],
  };
}

export function assessMismatch(mismatch: Mismatch): Cause['assess'] {
  return (symptom, evidence) =>
    unboundBehind(symptom, evidence).flatMap((unbound) => mismatchOf(mismatch, unbound) ?? []);
}

/** A claim's spec cannot be edited. */
export function remakeClaim({ name }: Unbound, change: string): Remedy {
  return { text: `Delete ${name}, which holds no data yet, and create it again ${change}.`, risk: 'disruptive' };
}
