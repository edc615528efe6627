import type { Evidence } from '../../evidence/evidence.ts';
import { nodeRef, type Ref } from '../../evidence/resource.ts';
import type { Failure } from '../../symptoms/symptom.ts';

/** What a person would edit to change the failing pod. */
export function workloadOf({ subject }: Failure, evidence: Evidence): Ref {
  return evidence.workloadOf(subject);
}

/** The failing thing's name for a sentence: its workload's, or "the pod". */
export function nameOf(symptom: Failure, evidence: Evidence): string {
  return workloadOf(symptom, evidence).name ?? 'the pod';
}

/** The failing thing's name at the start of a sentence. A name keeps its case. */
export function whoFails(symptom: Failure, evidence: Evidence): string {
  const { name } = workloadOf(symptom, evidence);
  const { pod, container } = symptom;
  const isOneOfMany = container && pod && pod.containers.length > 1 && container.name !== name;
  if (isOneOfMany) return `Container ${container.name} of ${name ?? 'the pod'}`;
  return name ?? 'The container';
}

/** What the API server turned away: a controller's pods, or what an operator creates. */
export function refusedOf(symptom: Failure, evidence: Evidence): string {
  const { name } = workloadOf(symptom, evidence);
  const isLogged = symptom.kind === 'crashing' || symptom.kind === 'log-errors';
  return name === null ? 'the request' : isLogged ? `what ${name} creates` : `the pods of ${name}`;
}

export const nodeName = ({ node }: Pick<Failure, 'node'>): string => node ?? 'the node';

/** The node, if it is known. Otherwise the workload, which at least has a name to show. */
export function nodeLocus({ node, subject }: Failure, evidence: Evidence): Ref {
  return node === undefined && subject.name !== null ? evidence.workloadOf(subject) : nodeRef(node);
}

export const CONTROL_PLANE: Ref = { kind: 'ControlPlane', name: null };

/** A journal speaks for its node. Anything else that cannot reach a part of the control plane speaks for that. */
export function controlPlaneLocus({ kind, node }: Failure): Ref {
  return kind === 'node-trouble' ? nodeRef(node) : CONTROL_PLANE;
}
