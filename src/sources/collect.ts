import { accessSync, constants, existsSync, rmSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { version } from '../../package.json';
import { Recording } from '../core/bundle/own/recording.ts';
import type { Report } from '../core/engine/report.ts';
import { UserError } from '../core/errors.ts';
import { loadSettings } from './config-file.ts';
import { explainFileError } from './files/file-chunks.ts';
import { writeArchive } from './files/write-archive.ts';
import { investigate, type InvestigateOptions, type Investigation } from './investigate.ts';
import type { Feedback } from './options.ts';
import { classifyTargets } from './targets.ts';

export interface CollectOptions extends InvestigateOptions {
  redact?: boolean;
}

const SUFFIX = /(?<=[^./\\])\.(?:tar\.gz|tgz)$/;

/** Says what is wrong before the cluster is read, which may take a while. */
function checkArguments(file: string, targets: string[]): void {
  if (!SUFFIX.test(file)) {
    throw new UserError(
      `The file comes first and ends in .tar.gz, as in: podcause collect incident.tar.gz deployment/web`,
    );
  }
  if (existsSync(file))
    throw new UserError(`${file} exists already, and may be the only record of an outage. Choose another name.`);
  const [path] = classifyTargets(targets).paths;
  if (path)
    throw new UserError(`collect saves a live cluster, and ${path} is a file. To diagnose it, run: podcause ${path}`);
  try {
    accessSync(dirname(file), constants.W_OK);
  } catch (error) {
    throw new UserError(`Cannot write to the folder ${dirname(file)}: ${explainFileError(error)}.`);
  }
}

const causesOf = ({ findings }: Report): string =>
  [...new Set(findings.map(({ cause }) => cause))].sort().join(', ') || 'nothing';

/** A name can be a word that an error message needs, so the redacted file is diagnosed before it is sent anywhere. */
async function warnIfCausesDiffer(
  file: string,
  live: Report,
  { config }: CollectOptions,
  feedback: Feedback,
): Promise<void> {
  const saved = causesOf((await investigate([file], { config }, feedback)).report);
  if (saved !== causesOf(live)) {
    feedback.notice(`Redaction changed the diagnosis: the cluster shows ${causesOf(live)}, and the file ${saved}.`);
  }
}

/** Diagnoses a live cluster, and saves what the diagnosis used. */
export async function collect(
  file: string,
  targets: string[],
  options: CollectOptions,
  feedback: Feedback,
): Promise<Investigation & { bytes: number }> {
  checkArguments(file, targets);
  const recorder = new Recording();
  // The history of a whole cluster would take a request for each ConfigMap.
  const withHistory = !options.allNamespaces;
  const investigation = await investigate(
    targets,
    { ...options, ignoreStdin: true, withHistory },
    { ...feedback, recorder },
  );
  const { found, scope } = investigation;
  feedback.progress(`Writing ${file}`);
  const files = recorder.files(found, { ...(await loadSettings(options.config)), scope }, version, options.redact);
  try {
    await writeArchive(file, options.redact ? 'bundle' : basename(file).replace(SUFFIX, ''), files);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') rmSync(file, { force: true });
    throw new UserError(`Cannot write ${file}: ${explainFileError(error)}.`);
  }
  if (options.redact) await warnIfCausesDiffer(file, investigation.report, options, feedback);
  return { ...investigation, bytes: statSync(file).size };
}
