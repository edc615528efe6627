import type { Evidence } from '../evidence/evidence.ts';
import type { Container, PodSpec } from '../evidence/pod.ts';
import { entriesOf } from '../logs/entry.ts';
import { partOf } from '../messages/classify.ts';
import { messagesAmong } from '../messages/read.ts';
import { excerpt } from '../text/phrases.ts';
import { revisionsOf } from './revisions.ts';
import type { Comparison } from './rollout.ts';

const MIGRATES = /migrat|flyway|liquibase|alembic|db[ :_-](?:upgrade|prepare|sync)/i;

const migrates = ({ name, image, command = [], args = [] }: Container): boolean =>
  MIGRATES.test([name, image, ...command, ...args].join(' '));

/** The runtime reports a program that it could not start as a run. */
const hasRun = ({ state, lastState }: Container): boolean =>
  [state, lastState].some(
    (run) => run && run.phase !== 'waiting' && !/^(?:StartError|ContainerCannotRun)$/.test(run.reason ?? ''),
  );

function writesToClaim({ containers, volumes = [] }: PodSpec): boolean {
  const isClaim = (name: string): boolean =>
    /^(?:persistentVolumeClaim|hostPath|nfs)$/.test(volumes.find((volume) => volume.name === name)?.type ?? '');
  return containers.some(({ mounts = [] }) => mounts.some(({ volume, readOnly }) => !readOnly && isClaim(volume)));
}

/** Why the data may no longer suit the earlier revision. Nothing if no other version of the program can have touched it. */
export function migrationRisk(
  { workload, earlier, settings, pods, change }: Comparison,
  evidence: Evidence,
): string | undefined {
  const logged = (settings.some(({ name }) => /^(?:image|containers)/.test(name)) ? [...pods] : [])
    .flatMap((pod) => evidence.logsOf(pod))
    .flatMap(({ lines }) => messagesAmong(entriesOf(lines), evidence))
    .find(({ message }) => partOf(message, 'migrating'));
  if (logged) return `the new revision has run a migration ("${excerpt(logged.message.text, 120)}")`;

  const known = new Set(earlier?.template.containers.map(({ image }) => image));
  const isNew = ({ image }: Container): boolean =>
    earlier ? !known.has(image) : settings.some(({ name }) => name.startsWith('image'));
  const [current, ...older] = revisionsOf(workload, evidence);
  const isOfCurrent = ({ image }: Container): boolean =>
    current?.template.containers.some((own) => own.image === image) ?? true;
  // A revision in between has no pods left to show that it never ran.
  const between = older
    .filter(({ number }) => number > (earlier?.number ?? Infinity))
    .flatMap(({ template, pods: own }) =>
      own.length > 0 ? own.flatMap((pod) => pod.containers.filter(hasRun)) : template.containers,
    );
  const ran = [
    ...[...pods].flatMap(({ containers }) => containers.filter(isOfCurrent).filter(hasRun)),
    ...between,
  ].filter(isNew);
  const migrator = ran.find(migrates);
  if (migrator) return `its container ${migrator.name} runs migrations, and has run with ${migrator.image}`;

  const images = new Set(current?.template.containers.filter(isNew).map(({ image }) => image));
  const job = evidence.list('Job', workload.namespace).find(({ name, template, createdAt }) => {
    const containers = template?.containers ?? [];
    const isWithIt = Math.abs((evidence.ago(createdAt) ?? NaN) - (change.secondsAgo ?? NaN)) < 600 && images.size > 0;
    return (
      (MIGRATES.test(name ?? '') || containers.some(migrates)) &&
      (isWithIt || containers.some(({ image }) => images.has(image)))
    );
  });
  if (job) return `the Job ${job.name} ran a migration for this version`;
  return ran[0] && [...pods].some(writesToClaim)
    ? `${ran[0].image} has run on its volume, and may have converted what is stored there`
    : undefined;
}
