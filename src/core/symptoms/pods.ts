import type { Evidence } from '../evidence/evidence.ts';
import { uniqueBy } from '../evidence/group-by.ts';
import { cite, type Line } from '../evidence/origin.ts';
import type { Pod } from '../evidence/pod.ts';
import { refKey, refOf } from '../evidence/resource.ts';
import { plural } from '../text/phrases.ts';
import { mostWantedFirst } from './limit.ts';
import { podMessages } from './messages.ts';
import { troublesOf, type Trouble } from './pod-health.ts';
import { failedRun, logsOfPod } from './pod-logs.ts';
import { probeFailuresIn, type ProbeFailure } from './probe-failure.ts';
import type { Place } from './scope.ts';
import type { Symptom, SymptomKind } from './symptom.ts';

const WORDING: Partial<Record<SymptomKind, string>> = {
  crashing: 'keeps failing',
  'not-ready': 'runs but is not ready',
  'not-starting': 'cannot start',
  unscheduled: 'has no node',
  evicted: 'was put off its node',
  terminating: 'was deleted but does not go',
};

/** Pods that only their events show. Where pods were listed, one that is not in the list is gone. */
function mentionedPods(evidence: Evidence): Pod[] {
  // A list saved without its command proves no absence, but beside one a pod with only events has most likely gone.
  const hasList = evidence.list('Pod').filter(({ view, phase }) => view === 'object' && phase).length > 1;
  const orphans = evidence.events.filter(({ about }) => {
    if (about.kind !== 'Pod' || evidence.resolve(about)) return false;
    return about.name === null || !(hasList || evidence.listing('Pod', about.namespace));
  });
  return uniqueBy(orphans, ({ about }) => refKey(about)).map(({ about, origin, node }) => ({
    ...about,
    kind: 'Pod',
    view: 'mention',
    origin,
    node,
    containers: [],
  }));
}

function isPlainlyWell(pod: Pod): boolean {
  return pod.ready === true && !pod.restarts && !pod.deletedAt && pod.status !== 'Terminating';
}

function describeTrouble(pod: Pod, { kind, container, recovered }: Trouble): string {
  const who =
    container && pod.containers.length > 1
      ? `Container ${container.name} of ${pod.name ?? 'the pod'}`
      : (pod.name ?? 'The pod');
  const restarts = container?.restarts ?? pod.restarts;
  const status = container?.state?.reason ?? pod.reason ?? pod.status;
  const facts = [status !== 'Running' && status, restarts && plural(restarts, 'restart')].filter(Boolean).join(', ');
  return `${who} ${recovered ? 'failed earlier' : WORDING[kind]}${facts ? ` (${facts})` : ''}`;
}

/** Older events name no container: a failed probe goes to the one whose probe has that port. */
function isOwnProbe({ probe, port }: ProbeFailure, pod: Pod, { container }: Trouble): boolean {
  if (!container || pod.containers.length < 2) return true;
  if (container[probe] === null) return false;
  const aims = (candidate: typeof container): boolean => port !== undefined && candidate[probe]?.port === port;
  return aims(container) || !pod.containers.some(aims);
}

function symptomOf(pod: Pod, trouble: Trouble, evidence: Evidence): Symptom {
  // An excerpt or a manifest shows a container's settings without its state.
  const [only, second] = pod.containers;
  const { kind, recovered, tentative, container = second || only?.state ? undefined : only } = trouble;
  const messages = podMessages(pod, container, evidence);
  const hasRun = kind === 'crashing' || kind === 'not-ready';
  return {
    kind,
    recovered,
    tentative,
    container,
    subject: refOf(pod),
    text: describeTrouble(pod, trouble),
    source: container ? cite(container, 'state') : cite(pod, 'status'),
    pod,
    node: pod.node ?? messages.find(({ event }) => event?.node)?.event?.node,
    messages,
    logs: hasRun ? failedRun(logsOfPod(pod, container, evidence), container, kind === 'crashing') : [],
    probes: hasRun ? probeFailuresIn(messages).filter((failure) => isOwnProbe(failure, pod, trouble)) : [],
  };
}

/** Far more than are diagnosed, which leaves a choice of the ones that matter, and few enough to hold in memory. */
const MOST_SYMPTOMS = 50_000;

function findPodSymptoms(evidence: Evidence): Symptom[] {
  const symptoms: Symptom[] = [];
  const ailing = [...evidence.list('Pod'), ...mentionedPods(evidence)].filter((pod) => !isPlainlyWell(pod));
  const placeOf = (pod: Pod): Place => ({ subject: refOf(pod), pod, node: pod.node ?? undefined });
  for (const pod of mostWantedFirst(ailing, placeOf, evidence)) {
    for (const trouble of troublesOf(pod, podMessages(pod, undefined, evidence), evidence))
      symptoms.push(symptomOf(pod, trouble, evidence));
    if (symptoms.length >= MOST_SYMPTOMS) break;
  }
  return symptoms;
}

/** Computed once, so other detectors may ask which pods fail. */
export function podSymptoms(evidence: Evidence): Symptom[] {
  return evidence.memo(findPodSymptoms);
}

export function withQuotedLines(symptom: Symptom, lines: readonly Line[]): Symptom {
  const known = new Set(symptom.probes.map(({ detail }) => detail));
  return {
    ...symptom,
    messages: [...symptom.messages, ...lines],
    logs: [...lines, ...symptom.logs],
    probes: [...symptom.probes, ...probeFailuresIn(lines).filter(({ detail }) => !known.has(detail))],
  };
}
