import type { Evidence } from '../evidence/evidence.ts';
import type { Entry } from '../logs/entry.ts';
import { lastWords, type Fatal } from '../logs/fatal.ts';
import {
  endsOn,
  HAND_PICKED,
  isShruggedOff,
  reconnectsAfter,
  recursToEnd,
  STALE,
  workedBetween,
} from '../logs/progress.ts';
import { partOf } from '../messages/classify.ts';
import type { Repeated } from '../messages/read.ts';
import type { Failure } from '../symptoms/symptom.ts';
import { diedOfSignal } from './exit.ts';
import type { Bearing } from './observation.ts';

/** How far from the end an error may stand and still be part of it, not counting stack frames. */
export const CLOSING_LINES = 25;
/** A quotation this short was picked because it matters. */
const SHORT_QUOTE = 30;
const JOURNAL_END = 60;

/** Some lines of a failure, and what is known of how its process ended. */
export interface Excerpt {
  failure: Failure;
  entries: readonly Entry[];
  messages: readonly Repeated[];
  isQuoted: boolean;
  fatal?: Fatal;
  isKilledByProbe: boolean;
  evidence: Evidence;
}

function inJournal(
  { entries: hits, last }: Repeated,
  { failure, entries, messages, isQuoted }: Excerpt,
): Bearing | undefined {
  const at = entries.lastIndexOf(last);
  const recovery = messages.find(({ message }) => message.means === 'node-recovered')?.last;
  if (failure.tentative && !failure.recovered && recovery && entries.lastIndexOf(recovery) > at) return undefined;
  const distance = entries.length - at;
  if (distance > JOURNAL_END && (entries.at(-1)?.line.time ?? 0) - (last.line.time ?? Infinity) > STALE)
    return undefined;
  if (
    last.severity === 'fatal' ||
    (distance <= CLOSING_LINES && partOf(messages.find((each) => each.last === last)?.message, 'kubelet-exits'))
  )
    return 'fatal';
  return !failure.tentative || isQuoted || distance <= JOURNAL_END || hits.length >= 3 ? 'current' : undefined;
}

/** A program that only warns goes on, so a known error after the warning is what stopped it. */
function isOvertaken(warning: Entry, { entries, messages }: Excerpt): boolean {
  return (
    warning.severity === 'warning' &&
    messages.some(
      ({ last, message }) =>
        last.severity !== 'warning' &&
        last.severity !== 'info' &&
        !last.isFrame &&
        message.row.role === undefined &&
        message.means !== 'harmless' &&
        entries.lastIndexOf(last) > entries.lastIndexOf(warning),
    )
  );
}

function inLog({ entries: hits, last }: Repeated, lines: Excerpt): Bearing | undefined {
  const { failure, entries, fatal, isKilledByProbe, evidence } = lines;
  if (last.isFrame) return !isKilledByProbe && lastWords(entries).includes(last) ? 'current' : 'passing';
  const chosen = new Set(hits);
  const isChosen = (entry: Entry): boolean => chosen.has(entry);
  const recurs = recursToEnd(entries, isChosen, failure.kind === 'log-errors' ? evidence.now : undefined);
  if (failure.kind === 'log-errors')
    return recurs || (evidence.logs.length <= HAND_PICKED && endsOn(entries, isChosen)) ? 'current' : undefined;
  if (failure.kind === 'fragment' && reconnectsAfter(entries, last)) return undefined;
  if (isKilledByProbe) return recurs ? 'current' : 'passing';
  if (hits.length === 1 && isShruggedOff(entries, last)) return undefined;
  if (fatal && chosen.has(fatal.entry)) return 'fatal';
  if (hits.length === 1 && isOvertaken(last, lines)) return 'passing';
  // What a process lived with is not what it died of.
  if (failure.kind === 'crashing' && workedBetween(entries, hits) && (fatal ?? diedOfSignal(failure))) return 'passing';
  const closing = lastWords(entries).filter(({ isFrame }) => !isFrame);
  const distance = closing.includes(last) ? closing.length - closing.indexOf(last) : Infinity;
  const isMild = last.severity === 'info' || last.severity === 'warning';
  const reach = isMild ? (fatal ? 2 : 3) : fatal ? CLOSING_LINES : 8;
  if (recurs || distance <= reach) return 'current';
  const isPicked = lines.isQuoted && entries.length <= SHORT_QUOTE && last.severity !== 'info';
  return isPicked && distance < Infinity ? 'current' : 'passing';
}

/** How a message in a log or a quotation bears on the failure. Nothing if it is plainly over. */
export function bearingOf(repeated: Repeated, lines: Excerpt): Bearing | undefined {
  return lines.failure.kind === 'node-trouble' ? inJournal(repeated, lines) : inLog(repeated, lines);
}
