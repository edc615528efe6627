import { replicasOf } from '../../changes/replicas.ts';
import type { Evidence } from '../../evidence/evidence.ts';
import type { ConfigRef, Container, Pod } from '../../evidence/pod.ts';
import { inNamespace } from '../../needs/needs.ts';
import { standing } from '../../observations/observation.ts';
import { plural } from '../../text/phrases.ts';
import { sh } from '../../text/shell.ts';
import type { Cause } from '../shared/cause.ts';
import { hints, notes, seen, supports, unknown } from '../shared/clue.ts';
import { fromObservation } from '../shared/from-observation.ts';
import { wordedBy } from '../shared/stated.ts';

interface Source {
  map: string;
  /** The file or variable that the error names. */
  setting: string;
}

const isMap = (ref: ConfigRef | undefined): ref is ConfigRef => ref?.kind === 'ConfigMap';

/** The ConfigMap behind the first of these words that is a mounted file or a variable. */
function sourceOf(words: string[], pod: Pod, container: Container, evidence: Evidence): Source | undefined {
  const { mounts = [], env = [], envFrom = [] } = container;
  const has = ({ name }: ConfigRef, key: string): boolean =>
    Object.hasOwn(evidence.get('ConfigMap', name, pod.namespace)?.data ?? {}, key);
  const mounted = mounts
    .map(({ path, volume }) => ({
      path: path.replace(/\/$/, ''),
      maps: pod.volumes?.find(({ name }) => name === volume)?.config?.filter(isMap) ?? [],
    }))
    .sort((a, b) => b.path.length - a.path.length);
  for (const word of words) {
    const file = word.split('/').at(-1) ?? '';
    const maps = mounted.find(({ path }) => `${word}/`.startsWith(`${path}/`))?.maps ?? [];
    const variable = env.find(({ name }) => name === word);
    const map =
      maps.find((ref) => maps.length === 1 || has(ref, file)) ??
      (variable ? variable.from : envFrom.findLast((ref) => isMap(ref) && has(ref, word))) ??
      (word[0] === '/'
        ? undefined
        : mounted.flatMap((mount) => mount.maps).find((ref) => file.includes('.') && has(ref, file)));
    if (isMap(map) && map.name !== 'kube-root-ca.crt') return { map: map.name, setting: word };
  }
  return undefined;
}

/** The catalogue states the cause. This adds where the rejected setting comes from. */
export const appConfigInvalid: Cause = {
  id: 'app-config-invalid',
  explains: ['crashing'],
  assess(symptom, evidence) {
    const { pod, container } = symptom;
    const told = standing(symptom, 'app-config-invalid');
    if (!told || !pod || !container) return undefined;
    const words = told.line.text.slice(0, 2000).match(/[\w/](?:[\w./-]*\w)?/g) ?? [];
    const source = sourceOf(words, pod, container, evidence);
    if (!source) return undefined;
    const { map, setting } = source;
    const { summary, fixes } = wordedBy(symptom, told, evidence);
    const about = { kind: 'ConfigMap', name: map, namespace: pod.namespace };
    const { well } = replicasOf(evidence.workloadOf(pod), evidence);
    const edit = symptom.changes.edits.find(({ subject }) => subject.name === map);
    const older = well.filter(
      ({ owner, createdAt = Infinity }) => owner?.name === pod.owner?.name && createdAt < (pod.createdAt ?? 0),
    );
    return fromObservation(symptom, evidence, told, {
      summary: `${summary}, from the ConfigMap ${map}`,
      // The same template, which differs only in having read the edit, works.
      isProof: told.row.proves === true || (edit !== undefined && older.length > 0),
      clues: [
        hints(seen(`${setting} comes from the ConfigMap ${map}`, container)),
        notes(
          !edit &&
            older[0] &&
            seen(
              `${plural(older.length, 'older pod')} of the same template started well, so the ConfigMap has probably changed since, and a restart would fail there too`,
              older[0],
            ),
        ),
        supports(
          !evidence.resolve(about) && unknown({ need: 'config-map', about, decides: 'the setting that it rejects' }),
        ),
      ],
      fixes: [
        {
          text: `Correct ${setting} in the ConfigMap ${map}. The container reads it at its next restart.`,
          command: sh`kubectl edit configmap ${map} ${inNamespace(about)}`,
          risk: 'safe',
        },
        ...fixes,
      ],
    });
  },
};
