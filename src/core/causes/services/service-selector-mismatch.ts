import type { Evidence } from '../../evidence/evidence.ts';
import type { Service } from '../../evidence/kinds.ts';
import { lookUp } from '../../evidence/look-up.ts';
import { labelsText, type Ref } from '../../evidence/resource.ts';
import { endpointsOf, podsBehind, workloadsBehind } from '../../evidence/services.ts';
import { inNamespace, type Question } from '../../needs/needs.ts';
import { observed } from '../../observations/observation.ts';
import type { Symptom } from '../../symptoms/symptom.ts';
import { isAskedAbout } from '../../symptoms/traffic.ts';
import { sh } from '../../text/shell.ts';
import type { Cause, Hypothesis } from '../shared/cause.ts';
import { hints, notes, proves, quoted, requires, seen, supports, unknown } from '../shared/clue.ts';
import { callerFacts, complaintFact } from './support/callers.ts';
import { nearestPod, type NearPod } from './support/near-pod.ts';

function labelsQuestion(service: Ref): Question {
  return {
    need: 'list',
    kinds: 'services,pods',
    namespace: service.namespace,
    show: 'labels',
    decides: "the Service's selector beside each pod's labels",
  };
}

function withNearPod(service: Service, near: NearPod, evidence: Evidence): Hypothesis {
  const wanted = labelsText(service.selector ?? {});
  const has = near.unmet
    .map((key) => {
      const value = lookUp(near.labels, key);
      return value === undefined ? `no label ${key}` : `${key}=${value}`;
    })
    .join(' and ');
  const endpoints = endpointsOf(service, evidence);
  const isEmpty = endpoints !== undefined || evidence.listing('Pod', service.namespace) !== undefined;
  const isCertain = isEmpty && near.pod?.ready && near.isNamesake && near.servesPort;
  const patch = JSON.stringify([{ op: 'replace', path: '/spec/selector', value: near.selector }]);
  return {
    summary: `Service ${service.name} selects ${wanted}, which no pod has; ${near.workload.name} has ${has}`,
    locus: service,
    clues: [
      supports(seen(`The selector is ${wanted}`, service, 'selector')),
      notes(endpoints && seen('The Service has no endpoints', endpoints.record)),
      (isCertain ? proves : supports)(
        seen(
          `${near.workload.name} has ${has}${near.servesPort ? ", and serves the Service's port" : ''}`,
          near.record,
          'labels',
        ),
      ),
      ...callerFacts(service, evidence).map(supports),
      notes(unknown(labelsQuestion(service))),
    ],
    fixes: [
      {
        text: `Select ${labelsText(near.selector)}.`,
        command: sh`kubectl patch service ${service.name ?? 'NAME'} ${inNamespace(service)} --type=json -p ${patch}`,
        risk: 'safe',
      },
    ],
  };
}

/** The Service is empty, and no pod is seen that it nearly selects. */
function withoutNearPod(subject: Ref, service: Service | undefined, evidence: Evidence): Hypothesis | undefined {
  const endpoints = endpointsOf(subject, evidence);
  const pods = evidence.list('Pod', subject.namespace);
  const areLabelsShown = pods.length > 0 && pods.every(({ labels }) => labels);
  const namesakes = areLabelsShown
    ? []
    : pods.filter(({ name }) => name?.startsWith(`${subject.name?.replace(/-(?:svc|service)$/, '')}-`));
  const ready = namesakes.find((pod) => pod.ready);
  const complaint = complaintFact(subject, evidence);
  const isScaledDown = evidence.list('Deployment', subject.namespace).some(({ desired }) => desired === 0);
  if (
    !endpoints ||
    (namesakes.length > 0 && !ready) ||
    !(ready ?? complaint ?? (isAskedAbout(subject, evidence) && !isScaledDown))
  )
    return undefined;
  return {
    summary: `Service ${subject.name} has no endpoints: its selector${service?.selector ? ` ${labelsText(service.selector)}` : ''} may match no pod`,
    locus: subject,
    clues: [
      notes(seen('The Service has no endpoints', endpoints.record)),
      supports(ready && seen(`${ready.name} is ready, and is not among them`, ready)),
      notes(complaint),
      notes(unknown(labelsQuestion(subject))),
    ],
    fixes: [{ text: "Make the selector match the pods' labels, or start the pods that it selects.", risk: 'safe' }],
  };
}

function fromQuote(symptom: Symptom): Hypothesis | undefined {
  const told = observed(symptom, 'no-endpoints');
  if (!told) return undefined;
  const { home: namespace, service: name = null } = told.values;
  const locus = { kind: 'Service', name, namespace };
  return {
    summary: `Service ${name} has no ready endpoints: its selector may match no pod, or its pods are not ready`,
    locus,
    clues: [hints(quoted(told.line)), requires(unknown(labelsQuestion(locus)))],
    fixes: [],
  };
}

export const serviceSelectorMismatch: Cause = {
  id: 'service-selector-mismatch',
  explains: ['no-traffic', 'fragment'],
  assess(symptom, evidence) {
    const { kind, subject } = symptom;
    if (kind === 'fragment') return fromQuote(symptom);
    if (subject.kind !== 'Service' || endpointsOf(subject, evidence)?.count) return undefined;
    const service = evidence.get('Service', subject.name, subject.namespace);
    if (service && podsBehind(service, evidence).length + workloadsBehind(service, evidence).length > 0)
      return undefined;
    const near = service?.selector && nearestPod(service, evidence);
    return near ? withNearPod(service, near, evidence) : withoutNearPod(subject, service, evidence);
  },
};
