import type { Clue } from '../causes/shared/clue.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { uniqueBy } from '../evidence/group-by.ts';
import { cite } from '../evidence/origin.ts';
import { refKey, refOf } from '../evidence/resource.ts';
import { entriesOf, isError } from '../logs/entry.ts';
import type { Symptom } from '../symptoms/symptom.ts';
import { excerpt } from '../text/phrases.ts';
import { withChanges } from './changes.ts';
import { exhibitsOf } from './exhibits.ts';
import type { Incident } from './group.ts';
import { isGuess, type Judged } from './judge.ts';
import { nextChecks } from './next-checks.ts';
import { withOperator } from './operator.ts';
import { isGeneral, ruleBetween } from './ranking.ts';
import type { Affected, Confidence, Finding } from './report.ts';

const MOST_RIVALS = 4;

function textOf(clues: Clue[], role: Clue['role'], state: Clue['state']): string | undefined {
  const clue = clues.findLast((candidate) => candidate.role === role && candidate.state === state);
  return clue && clue.state !== 'unknown' ? clue.text : undefined;
}

function affectedBy({ lead, members }: Incident, evidence: Evidence): Affected[] {
  const home = evidence.workloadOf(lead.symptom.subject).name;
  const harm = ({ subject, pod }: Symptom): number =>
    (evidence.workloadOf(subject).name === home ? 2e9 : 0) + (pod?.ready ? 0 : 1e9) + (pod?.restarts ?? 0);
  const symptoms = members.map(({ symptom }) => ({ symptom, harm: harm(symptom) })).sort((a, b) => b.harm - a.harm);
  return uniqueBy(symptoms, ({ symptom }) => refKey(symptom.subject))
    .filter(({ symptom }) => symptom.subject.name !== null)
    .map(({ symptom: { subject, pod } }) =>
      pod?.restarts ? { ...refOf(subject), restarts: pod.restarts } : refOf(subject),
    );
}

function evidenceFor({ clues }: Judged): Finding['evidence'] {
  const shown = clues.flatMap((clue) =>
    clue.state === 'present' || (clue.state === 'absent' && clue.role === 'refutes')
      ? [
          {
            text: clue.text,
            source: clue.source,
            ...(clue.role === 'weakens' && { against: true }),
            ...(clue.chart && { query: clue.query, chart: clue.chart }),
          },
        ]
      : [],
  );
  return uniqueBy(shown, ({ text }) => text);
}

/** When the series that speaks first for a cause left its usual course. */
function beginningOf({ clues }: Judged): string | undefined {
  const [since] = clues.flatMap((clue) => (clue.state === 'present' && clue.chart?.since) || []);
  return since === undefined ? undefined : new Date(since).toISOString();
}

/** With no cause to offer, show what there is: the state, the latest warnings and the log's end. */
function rawEvidence({ kind, text, source, statements, quotes, logs }: Symptom): Finding['evidence'] {
  // A process that runs on writes other things after its errors.
  const errors = kind === 'log-errors' ? entriesOf(logs).filter((entry) => isError(entry) && !entry.isFrame) : [];
  const lines = [
    ...statements.filter(({ reason }) => reason).slice(0, 3),
    ...(errors.length > 0 ? errors.map(({ line }) => line) : logs.length > 0 ? logs : quotes).slice(-2),
  ];
  return uniqueBy(
    [{ text, source }, ...lines.map((line) => ({ text: excerpt(line.text), source: cite(line) }))],
    (item) => item.text,
  );
}

/** A summary may begin with a name, which keeps its case, or with the words that stand in for one. */
const asSentence = (summary: string): string => summary.replace(/^the /, 'The ');

function rivalReason({ clues, ...rival }: Judged): string {
  const summary = asSentence(rival.summary);
  const against = textOf(clues, 'weakens', 'present');
  return against ? `${summary}. Against it: ${against}` : summary;
}

/** Two likely causes that the evidence cannot order are each only possible. */
function confidenceOf(leader: Judged, rival: Judged | undefined): Confidence {
  const isTied = leader.verdict === 'likely' && rival?.verdict === 'likely' && !ruleBetween(leader, rival);
  return isTied ? 'possible' : (leader.verdict as Confidence);
}

export function findingOf(incident: Incident, evidence: Evidence): Finding {
  const { symptom, standing, ruledOut } = incident.lead;
  const ranked = uniqueBy(standing, ({ cause }) => cause);
  // Guesses are named as rivals, and kept out of the headline.
  const [leader, ...others] = ranked.every(isGuess) ? [undefined, ...ranked] : ranked;
  const confidence = leader ? confidenceOf(leader, others[0]) : 'possible';
  const isProven = confidence === 'confirmed';
  const rivals = others.flatMap((rival) =>
    rival && (!isProven || (rival.verdict === 'confirmed' && !isGeneral(rival))) ? rival : [],
  );
  const subject = refOf(leader?.locus ?? evidence.workloadOf(symptom.subject));
  const nodes = new Set(incident.members.map((member) => member.symptom.node));
  const sharedNode = nodes.size === 1 ? symptom.node : undefined;
  const finding: Finding = {
    cause: leader?.cause ?? 'unknown',
    confidence,
    summary: (leader && asSentence(leader.summary)) ?? `${symptom.text}, and the evidence does not show why`,
    subject,
    node: leader?.node ?? (subject.kind === 'Node' ? (subject.name ?? undefined) : sharedNode),
    probe: leader?.probe,
    began: leader && beginningOf(leader),
    affected: affectedBy(incident, evidence),
    evidence: leader ? evidenceFor(leader) : rawEvidence(symptom),
    alternatives: rivals.slice(0, MOST_RIVALS).map((rival) => ({
      cause: rival.cause,
      confidence: isProven
        ? 'likely'
        : confidence === 'possible' || rival.verdict === 'possible'
          ? 'possible'
          : 'likely',
      reason: rivalReason(rival),
    })),
    ruledOut: uniqueBy(ruledOut, ({ cause }) => cause)
      .filter(({ cause }) => !standing.some((other) => other.cause === cause))
      .map(({ cause, clues }) => ({
        cause,
        reason: textOf(clues, 'refutes', 'present') ?? textOf(clues, 'requires', 'absent') ?? '',
      })),
    nextChecks: isProven ? [] : nextChecks(incident.lead),
    fixes: leader?.fixes ?? [],

    rankedBy: leader && rivals[0] && (ruleBetween(leader, rivals[0]) ?? 'nothing does: they are tied'),
    key: incident.key,
    ...(symptom.kind === 'slow' && { staysReady: true }),
    exhibits: { ...exhibitsOf(symptom, evidence), ...leader?.exhibits },
  };
  return withOperator(withChanges(finding, leader, symptom, evidence), symptom, evidence);
}
