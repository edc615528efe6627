import { CLAIM } from '../../evidence/claims.ts';
import type { Evidence } from '../../evidence/evidence.ts';
import type { Mount, Volume } from '../../evidence/pod.ts';
import { pathIn } from '../../logs/paths.ts';
import { observed, type Observation } from '../../observations/observation.ts';
import type { Symptom } from '../../symptoms/symptom.ts';
import type { Cause } from '../shared/cause.ts';
import { notes, proves, seen, supports, unknown, weakens, type Seen } from '../shared/clue.ts';
import { inItsWords, weighed } from '../shared/from-observation.ts';
import { nameOf, workloadOf } from '../shared/names.ts';
import { enlarge } from './support/enlarge.ts';

/** The volume under the path in the line; failing that, the one claim that the container writes to. */
function volumeWritten(
  { pod, container }: Symptom,
  error: Observation | undefined,
): { mount: Mount; volume: Volume; named: boolean } | undefined {
  const path = error && pathIn(error.text, error.text.length);
  const mounts = (container ? [container] : (pod?.containers ?? []))
    .flatMap((own) => own.mounts ?? [])
    .flatMap((mount) => {
      const volume = pod?.volumes?.find(({ name }) => name === mount.volume);
      return volume && !mount.readOnly
        ? [{ mount, volume, named: `${path}/`.startsWith(`${mount.path.replace(/\/$/, '')}/`) }]
        : [];
    })
    .sort((a, b) => b.mount.path.length - a.mount.path.length);
  const claims = mounts.filter(({ volume }) => volume.claim);
  return mounts.find(({ named }) => named) ?? (claims.length === 1 ? claims[0] : undefined);
}

const NEARLY_FULL = 98;
/** The node's own file systems, and what the runtime mounts into every container. */
const OF_SYSTEM =
  /^\/(?:$|(?:boot|dev|etc|proc|run|sys|snap|usr)\b|var(?:\/(?:log|lib(?:\/(?:docker|container|kubelet|rancher|etcd).*)?))?$)/;

/** A row of `df` that shows a full file system where the pod mounts a volume, or may. */
function fullMount({ pod }: Symptom, evidence: Evidence): { fact: Seen; isOwn: boolean } | undefined {
  const paths = pod?.containers.flatMap(({ mounts = [] }) => mounts.map(({ path }) => path.replace(/\/$/, ''))) ?? [];
  const row = evidence
    .placedFacts('disk')
    .map(({ fact }) => fact)
    .find(
      ({ mount, usedPercent }) =>
        usedPercent >= NEARLY_FULL && !OF_SYSTEM.test(mount) && (paths.length === 0 || paths.includes(mount)),
    );
  return (
    row && {
      fact: seen(`df shows ${row.usedPercent}% of the ${row.of} of ${row.mount} in use`, row),
      isOwn: paths.length > 0,
    }
  );
}

export const volumeFull: Cause = {
  id: 'volume-full',
  explains: ['crashing', 'not-ready', 'log-errors', 'fragment'],
  assess(symptom, evidence) {
    const { subject, pod } = symptom;
    const name = nameOf(symptom, evidence);
    const locus = workloadOf(symptom, evidence);
    const error = observed(symptom, 'no-space');
    const line = error?.line;
    const full = fullMount(symptom, evidence);
    if (!line && !(full && (symptom.kind === 'crashing' || symptom.kind === 'not-ready'))) return undefined;
    const written = volumeWritten(symptom, error);
    const claim = evidence.get(CLAIM, written?.volume.claim, subject.namespace);
    const place = written
      ? `${written.volume.claim ? `The claim ${written.volume.claim}` : `The volume ${written.volume.name}`} of ${name}`
      : `The volume that ${name} writes to`;
    const hasNoVolume = pod?.volumes?.every(({ config, type }) => Boolean(config?.length) || type === 'projected');
    return {
      summary: `${place} has no space left`,
      locus,
      clues: [
        written?.named && written.volume.claim && error?.from === 'log' && error.bearing !== 'passing'
          ? proves(inItsWords(error))
          : weighed(error),
        (line ? proves : full?.isOwn ? supports : notes)(full?.fact),
        supports(
          written &&
            pod &&
            seen(
              `It is mounted at ${written.mount.path}${claim?.capacity ? ` and holds ${claim.capacity}` : ''}`,
              pod,
              'volumes',
            ),
        ),
        weakens(
          hasNoVolume &&
            pod &&
            !error?.values.sharedMemory &&
            seen("The pod has no volume to write to, so it writes to the node's disk", pod, 'volumes'),
        ),
        notes(
          unknown({
            need: 'exec',
            about: subject,
            argv: ['df', '-h'],
            decides: 'which file system is full',
          }),
        ),
      ],
      fixes: [enlarge(written?.volume.claim, subject)],
    };
  },
};
