import { changesBehind } from '../changes/behind.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Line } from '../evidence/origin.ts';
import type { Statement } from '../evidence/statements.ts';
import { entriesOf } from '../logs/entry.ts';
import { fatalIn } from '../logs/fatal.ts';
import { partOf, type Message } from '../messages/classify.ts';
import { matchesOf, textOf } from '../messages/phrase.ts';
import { messageIn, messagesAmong } from '../messages/read.ts';
import type { Meaning, Row } from '../messages/row.ts';
import type { Failure, Symptom } from '../symptoms/symptom.ts';
import { bearingOf, CLOSING_LINES, type Excerpt } from './bearing.ts';
import { diedOfSignal, wasKilledByProbe } from './exit.ts';
import { BEARINGS, type Observation } from './observation.ts';
import { probeFailuresOf } from './probes.ts';
import { stillStanding } from './statements.ts';

const NEARBY = 6;
/** Kubernetes' own words hold wherever they stand in a quotation. */
const OF_KUBERNETES: Meaning[] = [
  'unschedulable',
  'node-excluded',
  'pull-failed',
  'mount-failed',
  'sandbox-failed',
  'create-refused',
  'claim-unbound',
  'config-not-found',
  'timed-request',
];

function statedIn(lines: readonly Statement[], evidence: Evidence): Observation[] {
  return lines.flatMap((line) => {
    // A reason may say what the words leave out.
    const isBare =
      line.reason !== undefined &&
      /^(?:OutOf|Sysctl|FailedPostStart|PostStart|NodeStatusUnknown|CIDRNot|ProvisioningF)/.test(line.reason);
    const message = messageIn(isBare ? { ...line, text: `${line.reason} ${line.text}` } : line, evidence);
    if (!message) return [];
    const bearing = partOf(message, 'probe-failed') ? 'probed' : 'reported';
    const ago = line.event?.lastAgo ?? evidence.ago(line.time);
    return { ...message, line, bearing, from: 'kubernetes', count: line.event?.count ?? 1, ago, nearby: () => [] };
  });
}

function loggedIn(lines: Excerpt): Observation[] {
  const { entries, messages, isQuoted, evidence } = lines;
  return messages.flatMap((repeated) => {
    const { last, message } = repeated;
    const isKubernetes = isQuoted && (message.row.heard === 'from-kubernetes' || partOf(message, ...OF_KUBERNETES));
    const bearing = partOf(message, 'probe-failed')
      ? 'probed'
      : isKubernetes && last !== lines.fatal?.entry
        ? 'current'
        : bearingOf(repeated, lines);
    const nearby = (): Message[] => {
      const statements = entries.filter(({ isFrame }) => !isFrame);
      const at = statements.lastIndexOf(last);
      const around = [...statements.slice(Math.max(0, at - NEARBY), at).reverse(), ...statements.slice(at + 1, at + 3)];
      return around.flatMap(({ line }) => messageIn(line, evidence) ?? []);
    };
    const { line, severity } = last;
    const count = repeated.entries.length;
    return bearing
      ? {
          ...message,
          line,
          bearing,
          from: isQuoted ? 'quote' : 'log',
          severity,
          count,
          ago: evidence.ago(line.time),
          nearby,
        }
      : [];
  });
}

/** A team's own signatures hold wherever they match. */
function signedIn({ statements, logs, quotes, kind }: Failure, signatures: readonly Row[]): Observation[] {
  return signatures.flatMap((row) => {
    const matches = ({ text }: Line): boolean =>
      row.match?.some((pattern) => matchesOf(pattern, textOf(text)).length > 0) ?? false;
    const line = [...statements, ...quotes, ...logs].findLast(matches);
    const bearing = kind === 'log-errors' ? 'current' : 'reported';
    return line
      ? {
          means: row.means,
          row,
          values: { ...row.values },
          parts: [],
          text: line.text,
          line,
          bearing,
          from: 'log',
          count: 1,
          nearby: () => [],
        }
      : [];
  });
}

/** Whether a row's words count when they come from this source, about this kind of failure. */
function isHeard({ row, from, bearing, severity }: Observation, { kind }: Failure): boolean {
  if (row.means === 'harmless') return false;
  if (row.heard === 'from-kubernetes') return from !== 'log' || kind === 'node-trouble';
  if (row.heard === 'last-words') return bearing === 'fatal';
  const isChatter = severity === 'info' && row.says !== undefined && (bearing === 'passing' || row.role === 'vague');
  return !isChatter;
}

/** Classifies the lines of a failure, and says how each bears on it. */
export function observe(failure: Failure, evidence: Evidence, signatures: readonly Row[] = []): Symptom {
  const { kind, statements, logs, quotes, answers = [] } = failure;
  const reported = stillStanding(statedIn(statements, evidence), failure, evidence);
  const read = (lines: readonly Line[], isQuoted: boolean): Pick<Excerpt, 'entries' | 'messages' | 'isQuoted'> => {
    const entries = entriesOf(lines);
    return { entries, messages: messagesAmong(entries, evidence), isQuoted };
  };
  const [log, quoted] = [read(logs, false), read(quotes, true)];
  const quotedProbes = quoted.messages.filter(({ message }) => partOf(message, 'probe-failed'));
  const probeLines = new Set(quotedProbes.flatMap(({ entries }) => entries));
  const own = log.entries.length > 0 ? log.entries : quoted.entries.filter((entry) => !probeLines.has(entry));
  const fatal = kind === 'crashing' || kind === 'fragment' ? fatalIn(own, diedOfSignal(failure)) : undefined;
  const mayBeProbed = kind === 'crashing' || kind === 'not-ready' || kind === 'fragment';
  const probes = mayBeProbed
    ? probeFailuresOf(
        failure,
        [...probeLines].map(({ line }) => line),
        evidence,
      )
    : [];
  const closing = new Set(log.entries.slice(-CLOSING_LINES));
  const isKilledByProbe = wasKilledByProbe(failure, {
    isKillReported: [...reported, ...quoted.messages.map(({ message }) => message)].some(
      ({ means }) => means === 'probe-kill',
    ),
    failsKillingProbe: probes.some(({ probe }) => probe !== 'readiness'),
    wasToldToStop: log.messages.some(({ last, message }) => closing.has(last) && partOf(message, 'told-to-stop')),
    fatal,
  });
  const ending = { failure, fatal, isKilledByProbe, evidence };
  const observations = [
    ...signedIn(failure, signatures),
    ...reported,
    ...statedIn(answers.toReversed(), evidence),
    ...loggedIn({ ...ending, ...log }),
    ...loggedIn({ ...ending, ...quoted }),
  ]
    // A pod that is probed has a node, whatever the scheduler said before.
    .filter(
      (observation) => isHeard(observation, failure) && !(probes.length > 0 && observation.means === 'node-excluded'),
    )
    .sort((a, b) => BEARINGS.indexOf(a.bearing) - BEARINGS.indexOf(b.bearing));
  return { ...failure, observations, probes, fatal, isKilledByProbe, changes: changesBehind(failure, evidence) };
}
