// How the changes before a failure bear on each hypothesis, and on its finding.
import type { CauseId } from '../causes/pages.ts';
import type { Hypothesis } from '../causes/shared/cause.ts';
import { hints } from '../causes/shared/clue.ts';
import { changesAt } from '../changes/behind.ts';
import { oldestFirst, type Change } from '../changes/change.ts';
import { divisionsOf } from '../changes/division.ts';
import { fieldText } from '../changes/fields.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { uniqueBy } from '../evidence/group-by.ts';
import { sameRef, type Ref } from '../evidence/resource.ts';
import type { ChangedField } from '../promised.ts';
import type { Symptom } from '../symptoms/symptom.ts';
import { duration } from '../text/phrases.ts';
import type { Judged } from './judge.ts';
import type { Finding } from './report.ts';
import { wayBack } from './way-back.ts';

const MOST_FIELDS = 8;

const BY_SETTINGS: CauseId[] = [
  'app-config-invalid',
  'dependency-wrong-address',
  'dependency-wrong-port',
  'dependency-auth-failed',
];

/** For a field of a template, the causes that a change of it brings about. */
const BRINGS_ABOUT: Record<string, CauseId[]> = {
  image: [
    'image-not-found',
    'image-pull-unauthorized',
    'wrong-architecture',
    'library-missing',
    'data-version-mismatch',
  ],
  command: ['command-not-found', 'exits-immediately', ...BY_SETTINGS],
  variable: BY_SETTINGS,
  envFrom: BY_SETTINGS,
  probe: [
    'probe-wrong-port',
    'probe-wrong-path',
    'probe-wrong-protocol',
    'probe-command-broken',
    'probe-timeout-too-tight',
    'probe-kills-slow-start',
  ],
  limits: ['oom-killed', 'cpu-starved'],
  requests: ['insufficient-cpu', 'insufficient-memory', 'insufficient-resource'],
  securityContext: ['permission-denied', 'read-only-filesystem', 'security-context-conflict'],
  account: ['rbac-forbidden', 'cloud-credentials-missing'],
};

const bringsAbout = ({ name }: ChangedField, cause: string): boolean =>
  Object.entries(BRINGS_ABOUT).some(
    ([field, causes]) => name.split(' ', 2).includes(field) && causes.some((id) => id === cause),
  );

/** A fault that lies elsewhere is not the rollout's doing, unless the rollout is what brought the two together. */
function pointsAt(fields: readonly ChangedField[], locus: Ref): boolean {
  const pointer = locus.kind === 'ResourceQuota' ? ['requests', 'limits'] : [locus.name ?? []].flat();
  return fields.some((field) =>
    fieldText(field)
      .split(/[\s,/:]+/)
      .some((word) => pointer.includes(word)),
  );
}

/** Those of a symptom's changes that may be to blame, if the fault lies at `locus`. */
function blamedAt(locus: Ref, symptom: Symptom, evidence: Evidence): Symptom['changes'] & { ofLocus: Change[] } {
  const { onset, rollout, edits, digest, ofNode } = symptom.changes;
  const isOwn = sameRef(evidence.workloadOf(locus), evidence.workloadOf(symptom.subject));
  const isUp = symptom.kind !== 'not-starting';
  return {
    rollout: rollout && (isOwn || pointsAt(rollout.settings, locus)) ? rollout : undefined,
    edits: edits.filter(({ subject }) => (isOwn && isUp) || sameRef(subject, locus)),
    digest: isOwn ? digest : undefined,
    ofNode: isOwn && !rollout?.isServing ? ofNode : [],
    ofLocus: symptom.recovered || symptom.latent ? [] : changesAt(locus, onset, evidence),
  };
}

/** A change of the very thing that a hypothesis faults counts for it among its rivals, and makes it no surer. */
export function withChange(cause: string, hypothesis: Hypothesis, symptom: Symptom, evidence: Evidence): Hypothesis {
  const { rollout, edits, ofLocus } = blamedAt(hypothesis.locus, symptom, evidence);
  const field = rollout?.settings.find((each) => bringsAbout(each, cause));
  const edit = BY_SETTINGS.some((id) => id === cause)
    ? edits[0]
    : ofLocus.find(({ subject }) => subject.kind !== 'Node');
  const change = field ? rollout?.change : edit;
  if (!change) return hypothesis;
  const what = field ? `its ${field.name}` : `the ${change.subject.kind} ${change.subject.name}`;
  const clue = hints({ state: 'present', text: `It began after a change of ${what}`, source: change.source });
  return { ...hypothesis, clues: [...hypothesis.clues, clue] };
}

function shortened(change: Change): Change {
  const rest = change.fields.length - MOST_FIELDS + 1;
  return rest > 1
    ? { ...change, fields: [...change.fields.slice(0, MOST_FIELDS - 1), { name: `${rest} more settings` }] }
    : change;
}

/** When the series left their course, set beside the last change before that. */
function beginningAfter(changes: readonly Change[], { began, evidence }: Finding): Finding['evidence'] {
  const delayOf = ({ time = '' }: Change): number => (Date.parse(began ?? '') - Date.parse(time)) / 1000;
  const last = changes.findLast((change) => delayOf(change) >= 0);
  const source = evidence.find(({ chart }) => chart?.since)?.source;
  if (!last || !source) return [];
  const { kind, name } = last.subject;
  return [{ text: `It began ${duration(delayOf(last))} after the change of the ${kind} ${name}`, source }];
}

/** Adds what changed, what divides the failing replicas from the well, and the way back. */
export function withChanges(
  finding: Finding,
  leader: Judged | undefined,
  symptom: Symptom,
  evidence: Evidence,
): Finding {
  if (leader?.outdatesRivals) return finding;
  const blamed = blamedAt(finding.subject, symptom, evidence);
  const { rollout, edits, digest, ofNode, ofLocus } = blamed;
  const changes = uniqueBy(
    [rollout?.change ?? [], edits, digest ?? [], ofNode, ofLocus].flat(),
    ({ summary, time }) => `${summary} ${time}`,
  )
    .map(shortened)
    .sort(oldestFirst);
  const isAtNode = finding.subject.kind === 'Node' && finding.confidence !== 'possible';
  const divisions = symptom.pod && !symptom.recovered ? divisionsOf(symptom.pod, blamed, isAtNode, evidence) : [];
  // A finding on the way of a connection has said already on which nodes its callers fail.
  const untold = divisions.filter(({ by }) => by !== 'node' || !finding.exhibits?.way);
  const moments = changes.flatMap(({ type, subject, secondsAgo: ago }) =>
    ago === undefined || type === 'reboot'
      ? []
      : { kind: 'change' as const, label: `${subject.kind} ${subject.name} changes`, ago },
  );
  return {
    ...finding,
    evidence: [
      ...finding.evidence,
      ...beginningAfter(changes, finding),
      ...untold.map(({ text, source }) => ({ text, source })),
    ],
    ...(changes.length > 0 && { changes }),
    ...(divisions.length > 0 && { dividedBy: [...new Set(divisions.map(({ by }) => by))] }),
    ...(rollout && {
      rollout: wayBack(
        { ...rollout, change: shortened({ ...rollout.change, fields: rollout.settings }) },
        finding,
        symptom,
        evidence,
      ),
    }),
    exhibits: { ...finding.exhibits, timeline: [...moments, ...(finding.exhibits?.timeline ?? [])] },
  };
}
