import type { Evidence } from '../evidence/evidence.ts';
import { cite } from '../evidence/origin.ts';
import { refOf, type Resource } from '../evidence/resource.ts';
import type * as Promised from '../promised.ts';
import { duration } from '../text/phrases.ts';
import { managerOf } from './managers.ts';

export type Change = Promised.Change;

interface Details extends Partial<Pick<Change, 'fields' | 'source'>> {
  at?: number;
  writer?: string;
}

/** The writer's name, or that of the tool whose marks the object bears if the writer is that tool. */
function authorOf(object: Resource, writer: string | undefined): string | undefined {
  const manager = managerOf(object);
  const isItsWrite = !writer || /^(?:helm|argocd|kustomize-controller|Go-http-client)/i.test(writer);
  return manager?.unit && isItsWrite ? `${manager.name}, for ${manager.unit}` : writer;
}

export function changeOf(
  type: Change['type'],
  object: Resource,
  summary: string,
  { at, writer, fields = [], source = cite(object) }: Details,
  evidence: Evidence,
): Change {
  const ago = evidence.ago(at);
  return {
    type,
    subject: refOf(object),
    summary,
    time: at === undefined ? undefined : new Date(at).toISOString().replace(/\.\d+/, ''),
    secondsAgo: ago && Math.round(ago),
    by: object.kind === 'Node' || object.kind === 'Pod' ? undefined : authorOf(object, writer),
    fields,
    source,
  };
}

/** As in "The ConfigMap app was edited, 4 minutes ago, by kubectl-edit". */
export function changeText({ summary, secondsAgo, by }: Change): string {
  return [summary, secondsAgo !== undefined && `${duration(secondsAgo)} ago`, by && `by ${by}`]
    .filter(Boolean)
    .join(', ');
}

export const oldestFirst = (a: Change, b: Change): number => (b.secondsAgo ?? 0) - (a.secondsAgo ?? 0);
