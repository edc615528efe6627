import type { Evidence } from '../evidence/evidence.ts';
import { groupBy } from '../evidence/group-by.ts';
import { refKey, sameRef, type Ref } from '../evidence/resource.ts';
import { inScope } from '../symptoms/scope.ts';
import type { Assessment } from './assess.ts';
import { isGuess, LEVEL } from './judge.ts';
import { standingOf } from './ranking.ts';

/** Symptoms that share one root. */
export interface Incident {
  key: string;
  /** The best-evidenced member, which speaks for all. */
  lead: Assessment;
  members: Assessment[];
}

function strengthOf({ standing: [leader] }: Assessment): number {
  return leader && !isGuess(leader) ? standingOf(leader) : 0;
}

function bestFirst(a: Assessment, b: Assessment): number {
  const weight = ({ standing: [leader] }: Assessment): number => leader?.weight ?? 0;
  const isDescribed = ({ symptom }: Assessment): number => Number(symptom.pod?.described ?? false);
  return strengthOf(b) - strengthOf(a) || isDescribed(b) - isDescribed(a) || weight(b) - weight(a);
}

function keyOf({ symptom, standing: [leader] }: Assessment, evidence: Evidence): string {
  if (!leader || isGuess(leader)) return `unknown ${refKey(evidence.workloadOf(symptom.subject))}`;
  return `${leader.cause} ${refKey(leader.locus)} ${leader.detail ?? ''}`.trimEnd();
}

/** Replicas fail alike, but logs are fetched for few: an unproven one joins its best-evidenced sibling. */
function speakerFor(assessments: Assessment[], evidence: Evidence): Map<Assessment, Assessment> {
  const speakers = new Map<Assessment, Assessment>();
  const workloads = groupBy(assessments, ({ symptom }) => refKey(evidence.workloadOf(symptom.subject)));
  for (const siblings of workloads.values()) {
    const best = siblings.reduce((a, b) => (bestFirst(a, b) <= 0 ? a : b));
    for (const sibling of siblings) {
      const isWeaker = strengthOf(sibling) < LEVEL.likely && strengthOf(sibling) < strengthOf(best);
      const isAlike = sibling.symptom.kind === best.symptom.kind && sibling.symptom.logs.length === 0;
      const isUnproven = strengthOf(sibling) < LEVEL.confirmed && strengthOf(sibling) < strengthOf(best);
      speakers.set(sibling, isWeaker || (isAlike && isUnproven) ? best : sibling);
    }
  }
  return speakers;
}

/** "kube-proxy is down" says more than "its pod fails, and why is not shown". */
function speakerOfFamily(root: Incident, family: Incident[]): Assessment {
  const namesComponent = ({ lead }: Incident): boolean =>
    ['kube-proxy-down', 'scheduler-down'].includes(lead.standing[0]?.cause ?? '');
  return (root.lead.standing.length === 0 && family.find(namesComponent)?.lead) || root.lead;
}

/** Moves each incident that blames a failing object under that object's incident, stopping at a cycle. */
function followBlame(incidents: Incident[], evidence: Evidence): Incident[] {
  const placeOf = (ref: Ref): string => refKey(evidence.workloadOf(ref));
  const byPlace = new Map<string, Incident>();
  const strongestFirst = [...incidents].sort((a, b) => bestFirst(a.lead, b.lead));
  for (const incident of strongestFirst) {
    const locus = incident.lead.standing[0]?.locus;
    for (const ref of [...(locus ? [locus] : []), ...incident.members.map(({ symptom }) => symptom.subject)]) {
      if (!byPlace.has(placeOf(ref))) byPlace.set(placeOf(ref), incident);
    }
  }
  const roots = new Map<Incident, Incident>();
  const rootOf = (incident: Incident): Incident => {
    const chain = [incident];
    for (let next = roots.get(incident); next; next = roots.get(next)) chain.push(next);
    const root = chain.pop() ?? incident;
    // A long chain of callers is walked once.
    for (const link of chain) roots.set(link, root);
    return root;
  };
  for (const incident of strongestFirst.toReversed()) {
    const [leader] = incident.lead.standing;
    const blamed = leader?.blames && LEVEL[leader.verdict] >= LEVEL.likely && byPlace.get(placeOf(leader.blames));
    if (blamed && rootOf(blamed) !== incident) roots.set(incident, blamed);
  }
  return [...groupBy(incidents, rootOf)].map(([root, family]) => ({
    ...root,
    lead: speakerOfFamily(root, family),
    members: [...root.members, ...family.filter((other) => other !== root).flatMap(({ members }) => members)],
  }));
}

/** An error quoted with no name is most likely the one that a named object shows too. */
function adoptNameless(incidents: Incident[]): Incident[] {
  const isNameless = ({ lead, members }: Incident): boolean =>
    lead.standing[0]?.locus.name === null && members.every(({ symptom }) => symptom.subject.name === null);
  const byCause = groupBy(incidents, ({ lead, key }) => lead.standing[0]?.cause ?? key);
  return [...byCause.values()].flatMap((alike) => {
    const [home, ...others] = alike.filter((incident) => !isNameless(incident));
    const strays = alike.filter(isNameless).flatMap(({ members }) => members);
    if (!home || others.length > 0 || strays.length === 0) return alike;
    const lead = strays.find((stray) => strengthOf(stray) > strengthOf(home.lead)) ?? home.lead;
    return { ...home, lead, members: [...home.members, ...strays] };
  });
}

/** Of members that are as sure, one that the user asked about speaks, so that changes and cures are its own. */
function leadOf(members: Assessment[], evidence: Evidence): Assessment {
  const concerns = inScope(evidence.scope, evidence);
  const asked = ({ symptom }: Assessment): number => Number(concerns(symptom));
  // Every slow caller makes the same case, but the changes that matter are those of the workload at its root.
  const isRoot = ({ symptom, standing: [leader] }: Assessment): number =>
    Number(symptom.kind === 'slow' && !!leader && sameRef(evidence.workloadOf(symptom.subject), leader.locus));
  return members.reduce((a, b) =>
    (strengthOf(b) - strengthOf(a) || asked(b) - asked(a) || bestFirst(a, b) || isRoot(b) - isRoot(a)) <= 0 ? a : b,
  );
}

export function groupIntoIncidents(assessments: Assessment[], evidence: Evidence): Incident[] {
  const speakers = speakerFor(assessments, evidence);
  const groups = groupBy(assessments, (assessment) => keyOf(speakers.get(assessment) ?? assessment, evidence));
  const incidents = [...groups].map(([key, members]) => ({
    key,
    lead: leadOf(members, evidence),
    members,
  }));
  return followBlame(adoptNameless(incidents), evidence);
}
