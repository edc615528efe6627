import type { ChangedField, Ref } from '../promised.ts';
import { lookUp } from './look-up.ts';
import type { Sourced } from './origin.ts';

// In every record, `undefined` means that the evidence does not show the field. `null` or an empty list means that it
// shows the field to be unset. Times are epoch milliseconds; ages and durations are seconds.

export type { Ref };

export type Labels = Record<string, string>;

/** Quantities as Kubernetes writes them (`500m`, `32Mi`), by resource name. */
export type Quantities = Record<string, string>;

export interface Requirement {
  key: string;
  operator: string;
  values?: string[];
}

export interface Selector {
  matchLabels?: Labels;
  matchExpressions?: Requirement[];
}

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  since?: number;
}

/** A write to an object's settings. */
export interface Write {
  at: number;
  by?: string;
  /** From `managedFields`, those that the writer owns, any of which it may have changed. */
  owned?: string[];
  /** From a watcher, which saw the object before and after. */
  changed?: ChangedField[];
}

/** How much of an object a record shows. When views of one object disagree, the fuller one wins. */
export type View = 'mention' | 'row' | 'describe' | 'object';

export interface Resource extends Ref, Sourced {
  view: View;
  uid?: string;
  labels?: Labels;
  /** Without `last-applied-configuration` and other long values. */
  annotations?: Labels;
  owner?: Ref | null;
  /** The owner's `apiVersion`, if it is an operator's resource. */
  ownerApi?: string;
  createdAt?: number;
  age?: number;
  deletedAt?: number | null;
  finalizers?: string[];
  conditions?: Condition[];
  /** Oldest first. */
  writes?: Write[];
}

export function refOf({ kind, name, namespace }: Ref): Ref {
  return namespace === undefined ? { kind, name } : { kind, name, namespace };
}

export function refKey({ kind, name, namespace }: Ref): string {
  return `${kind}/${namespace ?? ''}/${name ?? ''}`;
}

/** A namespace that the evidence does not show may be any. */
export function sameNamespace(a: string | undefined, b: string | undefined): boolean {
  return a === undefined || b === undefined || a === b;
}

export function sameRef(a: Ref, b: Ref): boolean {
  return a.kind === b.kind && a.name === b.name && sameNamespace(a.namespace, b.namespace);
}

export function nodeRef(name: string | null | undefined): Ref {
  return { kind: 'Node', name: name ?? null };
}

export function labelsText(labels: Labels): string {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(',');
}

export function requirementText({ key, operator, values = [] }: Requirement): string {
  return values.length > 0 ? `${key} ${operator} (${values.join(', ')})` : `${key} ${operator}`;
}

export function matchesRequirement({ key, operator, values = [] }: Requirement, labels: Labels): boolean {
  const value = lookUp(labels, key);
  switch (operator) {
    case 'In':
      return value !== undefined && values.includes(value);
    case 'NotIn':
      return value === undefined || !values.includes(value);
    case 'Exists':
      return value !== undefined;
    case 'Gt':
      return Number(value) > Number(values[0]);
    case 'Lt':
      return Number(value) < Number(values[0]);
    default:
      return value === undefined;
  }
}

export function matchesSelector({ matchLabels = {}, matchExpressions = [] }: Selector, labels: Labels): boolean {
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every((requirement) => matchesRequirement(requirement, labels))
  );
}
