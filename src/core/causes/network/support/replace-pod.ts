import { inNamespace } from '../../../needs/needs.ts';
import type { Symptom } from '../../../symptoms/symptom.ts';
import { sh } from '../../../text/shell.ts';
import type { Remedy } from '../../shared/cause.ts';

/** A new pod gets a new sandbox. `gain` says what good that does. */
export function replacePod({ subject, pod }: Pick<Symptom, 'subject' | 'pod'>, gain: string): Remedy {
  if (pod?.static) {
    return { text: `Move its manifest out of the static pod directory and back: ${gain}.`, risk: 'disruptive' };
  }
  if (subject.name === null) return { text: `Delete the pod: ${gain}.`, risk: 'disruptive' };
  const isBare = pod?.owner === null;
  return {
    text: isBare
      ? `Delete the pod and create it again, since no controller will: ${gain}.`
      : `Delete the pod: ${gain}.`,
    command: sh`kubectl delete pod ${subject.name} ${inNamespace(subject)}`,
    risk: isBare ? 'destructive' : 'disruptive',
    action: { type: 'replace-pod', pod: subject, uid: pod?.uid },
  };
}
