import type { Evidence } from '../../evidence/evidence.ts';
import { once } from '../../evidence/once.ts';
import type { Line } from '../../evidence/origin.ts';
import type { ContainerState } from '../../evidence/pod.ts';
import { entriesOf, entryOf, messageOf, type Entry } from '../../logs/entry.ts';
import { fatalIn, lastWords, type Fatal } from '../../logs/fatal.ts';
import { endsOn, HAND_PICKED, isShruggedOff, reconnectsAfter, recursToEnd } from '../../logs/progress.ts';
import type { Symptom, SymptomKind } from '../../symptoms/symptom.ts';
import { matches } from '../../text/matches.ts';
import { describeCheck, logCheck } from './checks.ts';
import { notes, proves, quoted, supports, unknown, weakens, type Clue } from './clue.ts';

/** The symptoms of a process that has run, and so may have said what is wrong. */
export const RAN: readonly SymptomKind[] = ['crashing', 'not-ready', 'log-errors', 'fragment'];

/** How much an error has to do with a failure, strongest first. */
export type Bearing =
  /** Kubernetes reports it of this pod. */
  | 'reported'
  /** The process exited on it. */
  | 'fatal'
  /** It comes just before the end, or recurs up to it. */
  | 'current'
  /** It was logged, and the process went on or was killed from outside. */
  | 'passing';

export interface Sighting {
  entry: Entry;
  bearing: Bearing;
  /** The lines that it was found among. */
  among: readonly Entry[];
  /** It stands in the pasted text, with nothing to tie it to a run of this pod. */
  isQuoted: boolean;
  count: number;
}

interface Texts {
  reported: Entry[];
  log: Entry[];
  pasted: Entry[];
  /** Of the log if there is one, else of the pasted lines. */
  fatal?: Fatal;
}

const PROBE = /\bprobe (?:failed|errored)|"Probe failed"|\bprobe for \S+ failed/i;
const textCache = new WeakMap<Symptom, Texts>();

/** People set an error between backticks in mid-sentence. It is read again as a line of its own. */
function withSpans(line: Line): Line[] {
  const span = /^[A-Z][^`]{5,300}\s`([^`]{25,1600})`(?:[\s.,]|$)/.exec(line.text)?.[1];
  return span ? [line, { ...line, text: span }] : [line];
}

/** A symptom's lines, sorted by who wrote them. Probe failures are left to the probe causes. */
export function textsOf(symptom: Symptom): Texts {
  return once(textCache, symptom, () => {
    const [inLogs, inMessages] = [new Set<Line>(symptom.logs), new Set<Line>(symptom.messages)];
    const isNoProbe = ({ text }: Entry): boolean => !PROBE.test(text);
    const reported = symptom.messages
      .filter((line) => !inLogs.has(line))
      .map(entryOf)
      .filter(isNoProbe);
    const log = entriesOf(symptom.logs.filter((line) => !inMessages.has(line)));
    const pasted = entriesOf(symptom.logs.filter((line) => inMessages.has(line)).flatMap(withSpans)).filter(isNoProbe);
    const mayHaveEnded = symptom.kind === 'crashing' || symptom.kind === 'fragment';
    return { reported, log, pasted, fatal: mayHaveEnded ? fatalIn(log.length > 0 ? log : pasted) : undefined };
  });
}

/** How the container's last run ended. */
export function lastExit({ container }: Symptom): { exit: ContainerState; field: string } | undefined {
  if (container?.state?.phase === 'terminated') return { exit: container.state, field: 'state' };
  return container?.lastState ? { exit: container.lastState, field: 'lastState' } : undefined;
}

const STOPPING = /SIGTERM|graceful|Shutting down|received (?:\w+ ){0,2}signal/i;

/** Whether the kubelet ended the last run for failing a probe, so that its log's end is not a reason for exiting. */
export function wasKilledByProbe(symptom: Symptom): boolean {
  const isKillReported = symptom.messages.some(({ text }) =>
    /failed (?:liveness|startup) probe|is unhealthy, it will be killed/i.test(text),
  );
  if (!isKillReported && !symptom.probes.some(({ probe }) => probe !== 'readiness')) return false;
  const { exitCode, reason } = lastExit(symptom)?.exit ?? {};
  if (reason === 'OOMKilled') return false;
  if (exitCode === 137 || exitCode === 143 || exitCode === 0) return true;
  const { fatal, log } = textsOf(symptom);
  const hasDied = fatal?.what !== undefined || fatal?.entry.severity === 'fatal';
  // Some programs answer the kubelet's SIGTERM with an orderly shutdown, and then an error.
  const wasStopped = !fatal || log.slice(-CLOSING_LINES).some(({ text }) => STOPPING.test(text));
  return !hasDied && (exitCode === undefined || exitCode === 2 || (isKillReported && wasStopped));
}

/** How far from the end an error may stand and still be part of it, not counting stack frames. */
const CLOSING_LINES = 25;
/** A quotation this short was picked because it matters. */
const SHORT_QUOTE = 30;

function bearingIn(
  symptom: Symptom,
  among: readonly Entry[],
  hits: Entry[],
  evidence: Evidence,
): [Entry, Bearing] | undefined {
  const last = hits.at(-1);
  if (!last) return undefined;
  const chosen = new Set(hits);
  const recurs = recursToEnd(
    among,
    (entry) => chosen.has(entry),
    symptom.kind === 'log-errors' ? evidence.now : undefined,
  );
  const isLastWord = (): boolean => evidence.logs.length <= HAND_PICKED && endsOn(among, (entry) => chosen.has(entry));
  if (symptom.kind === 'log-errors') return recurs || isLastWord() ? [last, 'current'] : undefined;
  if (symptom.kind === 'fragment' && reconnectsAfter(among, last)) return undefined;
  if (wasKilledByProbe(symptom)) return [last, recurs ? 'current' : 'passing'];
  if (hits.length === 1 && isShruggedOff(among, last)) return undefined;
  const { fatal } = textsOf(symptom);
  if (fatal && chosen.has(fatal.entry)) return [fatal.entry, 'fatal'];
  const closing = lastWords(among).filter(({ isFrame }) => !isFrame);
  const distance = closing.includes(last) ? closing.length - closing.indexOf(last) : Infinity;
  const isMild = last.severity === 'info' || last.severity === 'warning';
  const reach = isMild ? (fatal ? 2 : 3) : fatal ? CLOSING_LINES : 8;
  return [last, recurs || distance <= reach ? 'current' : 'passing'];
}

/** Finds the telling line that bears most on a symptom: in what Kubernetes reports, its log, or the pasted text. */
export function sight(
  symptom: Symptom,
  evidence: Evidence,
  isTelling: (entry: Entry) => boolean,
): Sighting | undefined {
  const { reported, log, pasted } = textsOf(symptom);
  const event = reported.find(isTelling);
  if (event) return { entry: event, bearing: 'reported', among: [event], isQuoted: false, count: 1 };
  const sightings = [log, pasted].flatMap((among): Sighting[] => {
    const hits = among.filter((entry) => !entry.isFrame && isTelling(entry));
    const [entry, bearing] = bearingIn(symptom, among, hits, evidence) ?? [];
    if (!entry || !bearing) return [];
    const isQuoted = among === pasted;
    const isPicked = isQuoted && bearing === 'passing' && among.length <= SHORT_QUOTE && entry.severity !== 'info';
    const isOutlived = isPicked && !lastWords(among).includes(entry);
    const raised = isPicked && !isOutlived && !wasKilledByProbe(symptom) ? 'current' : bearing;
    return [{ entry, bearing: raised, among, isQuoted, count: hits.length }];
  });
  return (
    sightings.find(({ bearing }) => bearing !== 'passing') ?? sightings.find(({ entry }) => entry.severity !== 'info')
  );
}

export function sightText(
  symptom: Symptom,
  evidence: Evidence,
  pattern: RegExp,
  unless?: RegExp,
): Sighting | undefined {
  return sight(symptom, evidence, ({ text }) => matches(pattern, text) && !unless?.test(text));
}

function leadOf({ bearing, isQuoted, count }: Sighting): string | undefined {
  if (bearing === 'reported' || isQuoted) return undefined;
  if (bearing === 'fatal') return 'Its log ends with';
  return count > 2 ? `Its log says, ${count} times` : 'Its log says';
}

/**
 * What a sighting is worth. With `isProof`, the wording admits no other cause, so it confirms this one if Kubernetes
 * reports it or the process exited on it.
 */
export function sightingClues(symptom: Symptom, sighting: Sighting, isProof = false): (Clue | undefined)[] {
  const { entry, bearing, isQuoted } = sighting;
  const quote = quoted({ ...entry.line, text: messageOf(entry.line) }, leadOf(sighting));
  if (isProof && (bearing === 'reported' || (bearing === 'fatal' && !isQuoted))) return [proves(quote)];
  const check = symptom.pod
    ? symptom.logs.length === 0 || isQuoted
      ? logCheck(symptom, 'whether the process ends on this error')
      : undefined
    : describeCheck(symptom.subject, 'how the container is set up, and how it ended');
  const open = bearing === 'reported' ? undefined : check && supports(unknown(check));
  if (bearing !== 'passing') return [supports(quote), open];
  const killed = wasKilledByProbe(symptom) && symptom.probes[0]?.message;
  return [notes(quote), weakens(killed && quoted(killed, 'It did not exit on that error; it fails its probe')), open];
}

const PRIOR: Record<Bearing, number> = { reported: 1, fatal: 1, current: 0, passing: -1 };

/** Orders causes by how near to the failure their lines stand. A probe's kill leaves the probe causes ahead. */
export function priorOf(symptom: Symptom, { bearing }: Sighting): number {
  return PRIOR[bearing] - (bearing !== 'reported' && wasKilledByProbe(symptom) ? 0.5 : 0);
}
