import type { Scope } from '../evidence/collector.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Gap } from '../evidence/gap.ts';
import { uniqueBy } from '../evidence/group-by.ts';
import { sameRef } from '../evidence/resource.ts';
import type { SeriesName } from '../evidence/series.ts';
import type { Row } from '../messages/row.ts';
import { failedChecks } from '../needs/pasted.ts';
import { dataPlaneGaps } from '../net/data-planes.ts';
import { observe } from '../observations/observe.ts';
import { placeLooseLines, unreadSymptom } from '../symptoms/fragments.ts';
import { DETECTORS } from '../symptoms/index.ts';
import { withinLimit } from '../symptoms/limit.ts';
import { placeNamelessEvents } from '../symptoms/nameless.ts';
import { inScope } from '../symptoms/scope.ts';
import type { Failure } from '../symptoms/symptom.ts';
import { unreadGaps } from '../symptoms/unread.ts';
import { assess, type Assessment, type OnFailure } from './assess.ts';
import { doubtsAboutHealth } from './doubts.ts';
import { findingOf } from './finding.ts';
import { groupIntoIncidents } from './group.ts';
import { mostUrgentFirst } from './order.ts';
import type { Finding, Report } from './report.ts';
import { silenceFor, type Silence } from './silence.ts';
import { withUnexplainedAsOne } from './unexplained.ts';

/** What a team's `.podcause.yaml` adds. */
export interface Settings {
  /** Rows to look for beside the catalogue's. */
  signatures?: readonly Row[];
  silences?: readonly Silence[];
  /** PromQL to ask in place of the standard queries. */
  queries?: Partial<Record<SeriesName, string>>;
}

export interface DiagnoseOptions extends Settings {
  scope?: Scope;
}

function findFailures(evidence: Evidence, onFailure: OnFailure): Failure[] {
  const symptoms = DETECTORS.flatMap((detector) => {
    try {
      return detector(evidence);
    } catch (error) {
      onFailure('a check for symptoms', error);
      return [];
    }
  });
  return placeLooseLines(placeNamelessEvents(symptoms, evidence), evidence);
}

/** Finds what is failing and why. The report quotes evidence as it is: pass it through `sanitise` before showing it. */
export function diagnoseEvidence(evidence: Evidence, { signatures = [], silences = [] }: Settings = {}): Report {
  const failures: Gap[] = [];
  const onFailure: OnFailure = (what, error) =>
    failures.push({ what, why: `it failed, which is a bug: ${String(error)}` });

  const { scope } = evidence;
  const concerns = inScope(scope, evidence);
  const { symptoms, leftOut } = withinLimit(findFailures(evidence, onFailure), evidence);
  const assessed = (some: readonly Failure[]): Assessment[] =>
    some
      .map((failure) => assess(observe(failure, evidence, signatures), evidence, onFailure))
      .filter(({ symptom, standing }) => standing.length > 0 || !symptom.tentative);
  const assessments = assessed(symptoms);
  if (assessments.every(({ symptom }) => symptom.recovered)) assessments.push(...assessed(unreadSymptom(evidence)));
  const findingsOf = (chosen: Assessment[]): Finding[] =>
    mostUrgentFirst(groupIntoIncidents(chosen, evidence), evidence)
      .filter(({ members }) => members.some(({ symptom }) => concerns(symptom)))
      .map((incident) => findingOf(incident, evidence));
  const standing = assessments.filter(({ symptom }) => !symptom.recovered);
  const failing = findingsOf(standing.filter(({ symptom }) => !symptom.latent)).map((finding) => ({
    finding,
    silence: silenceFor(finding, silences, evidence),
  }));
  const findings = failing.flatMap(({ finding, silence }) => (silence ? [] : finding));
  const isTold = ({ cause, subject }: Finding): boolean =>
    failing.some(({ finding }) => finding.cause === cause && sameRef(finding.subject, subject));
  const risks = findingsOf(standing.filter(({ symptom }) => symptom.latent)).filter(
    (risk) => !isTold(risk) && !silenceFor(risk, silences, evidence),
  );
  const silenced = failing.flatMap(({ finding: { cause, summary, subject }, silence }) =>
    silence ? { cause, summary, subject, reason: silence.reason } : [],
  );
  const open = failing.filter(({ finding }) => finding.confidence !== 'confirmed');
  const unseen = [...new Set(open.map(({ finding }) => finding.node))].flatMap((node) => dataPlaneGaps(evidence, node));
  return {
    schemaVersion: 1,
    // The watcher follows each workload by itself, in rounds that each cover other namespaces.
    findings: scope.namespaces ? findings : withUnexplainedAsOne(findings, evidence),
    ...(silenced.length > 0 && { silenced }),
    risks,
    recovered: findingsOf(assessments.filter(({ symptom }) => symptom.recovered)),
    gaps: uniqueBy(
      [
        ...evidence.gaps,
        ...failedChecks(evidence).map(({ what, why }) => ({ what, why })),
        ...unreadGaps(evidence),
        ...unseen,
        ...failures,
        ...leftOut,
        ...(failing.length === 0 ? doubtsAboutHealth(scope, evidence) : []),
      ],
      ({ what, why }) => what + why,
    ),
    // An all-clear names these, and others that were read beside them may well be failing.
    examined: {
      pods: evidence.list('Pod').filter((pod) => concerns({ subject: pod, pod, node: pod.node ?? undefined })).length,
      nodes: evidence.list('Node').filter((node) => concerns({ subject: node, node: node.name ?? undefined })).length,
    },
  };
}
