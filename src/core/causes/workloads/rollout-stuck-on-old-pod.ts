import type { Workload } from '../../evidence/kinds.ts';
import type { Container, Pod } from '../../evidence/pod.ts';
import { parseQuantity } from '../../evidence/quantity.ts';
import { refOf } from '../../evidence/resource.ts';
import { inNamespace } from '../../needs/needs.ts';
import { listOf } from '../../text/phrases.ts';
import { sh } from '../../text/shell.ts';
import type { Cause } from '../shared/cause.ts';
import { notes, proves, seen, shown, supports, unknown } from '../shared/clue.ts';

const revisionOf = ({ labels }: Pod): string | undefined => labels?.['controller-revision-hash'];

/** Admission adds settings and moves images to a mirror, so only what the template sets is compared. */
function differences(own: Container, wanted: Container): string[] {
  const settings: Record<string, (container: Container) => unknown> = {
    image: ({ image }) => image?.split('/').at(-1),
    command: ({ command = [], args = [] }) => [...command, ...args].join(' '),
    'memory limit': ({ limits }) => wanted.limits?.memory && parseQuantity(limits?.memory),
    'CPU request': ({ requests }) => wanted.requests?.cpu && parseQuantity(requests?.cpu),
    'memory request': ({ requests }) => wanted.requests?.memory && parseQuantity(requests?.memory),
  };
  const variables = (wanted.env ?? []).filter(
    ({ name, value }) => value && own.env && own.env.find((other) => other.name === name)?.value !== value,
  );
  return [
    ...Object.entries(settings).flatMap(([name, read]) => (read(own) === read(wanted) ? [] : name)),
    ...variables.map(({ name }) => `variable ${name}`),
  ];
}

function changedSince(pod: Pod, { template }: Workload): string[] {
  return (template?.containers ?? []).flatMap((wanted) => {
    const own = pod.containers.find(({ name }) => name === wanted.name);
    return own?.image ? differences(own, wanted) : [];
  });
}

export const rolloutStuckOnOldPod: Cause = {
  id: 'rollout-stuck-on-old-pod',
  explains: ['crashing', 'not-ready', 'not-starting', 'unscheduled'],
  assess(symptom, evidence) {
    const { pod, recovered, tentative } = symptom;
    const set = pod?.owner ? evidence.resolve(pod.owner) : undefined;
    const revision = pod && revisionOf(pod);
    if (!pod?.name || set?.kind !== 'StatefulSet' || !revision || recovered || tentative || pod.deletedAt)
      return undefined;
    const { updateRevision, currentRevision, partition = 0 } = set;
    if (revision === updateRevision) return undefined;
    const changed = changedSince(pod, set);
    const model = evidence
      .podsOf(set)
      .find(
        (other) =>
          other.ready &&
          other.owner?.name === set.name &&
          (updateRevision
            ? revisionOf(other) === updateRevision
            : revisionOf(other) !== revision && changedSince(other, set).length === 0),
      );
    // The rollout that made the pod was given up: its revision is neither the one before nor the one wanted.
    const isAbandoned = Boolean(updateRevision && currentRevision && revision !== currentRevision);
    const isUpdated = Number(pod.name.split('-').at(-1)) >= partition;
    if (!isAbandoned && (changed.length === 0 || !isUpdated)) return undefined;
    return {
      summary: `The template of ${set.name} has changed since ${pod.name} was made, but a StatefulSet does not replace a pod that is not ready`,
      locus: set,
      outdatesRivals: true,
      clues: [
        notes(shown(symptom)),
        (isAbandoned && model ? proves : supports)(
          updateRevision &&
            seen(`The pod is of revision ${revision}, and the template of ${updateRevision}`, set, 'updateRevision'),
        ),
        supports(changed.length > 0 && seen(`It differs from the template in its ${listOf(changed)}`, set, 'template')),
        notes(model && seen(`${model.name} is ready on the present template`, model)),
        notes(
          unknown({
            need: 'object',
            about: set,
            decides: 'the revision that it wants, and whether that is the corrected one',
          }),
        ),
      ],
      fixes: [
        {
          text: 'Delete the pod. It comes back from the present template, with the same claims.',
          command: sh`kubectl delete pod ${pod.name} ${inNamespace(pod)}`,
          risk: 'disruptive',
          action: { type: 'replace-pod', pod: refOf(pod), uid: pod.uid },
        },
      ],
    };
  },
};
