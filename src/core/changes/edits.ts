// What an object's own record says of its changes.
import type { Evidence } from '../evidence/evidence.ts';
import type { AnyResource, Node } from '../evidence/kinds.ts';
import { cite } from '../evidence/origin.ts';
import { listOf } from '../text/phrases.ts';
import { changeOf, oldestFirst, type Change } from './change.ts';

/** `managedFields` and `creationTimestamp` are stamped apart, in whole seconds. */
const SAME_WRITE_MS = 1000;

function nodeChanges(node: Node, evidence: Evidence): Change[] {
  const named = `The node ${node.name}`;
  const reboots = evidence.eventsAbout(node).filter(({ reason }) => reason === 'Rebooted');
  return [
    ...(node.createdAt ? [changeOf('join', node, `${named} joined`, { at: node.createdAt }, evidence)] : []),
    ...reboots.map((event) => {
      const change = changeOf(
        'reboot',
        node,
        `${named} rebooted`,
        { at: event.firstAt, source: cite(event) },
        evidence,
      );
      return { ...change, secondsAgo: change.secondsAgo ?? event.firstAgo };
    }),
    ...(node.writes ?? []).map(({ at, changed: fields = [] }) => {
      const summary = `${named} got another ${listOf(fields.map(({ name }) => name))}`;
      return changeOf('upgrade', node, summary, { at, fields }, evidence);
    }),
  ];
}

const isEditOf = ({ createdAt = 0 }: AnyResource, { at }: { at: number }): boolean => at > createdAt + SAME_WRITE_MS;

export function creationOf(object: AnyResource, evidence: Evidence): Change {
  const { kind, name, createdAt: at, writes } = object;
  const writer = writes?.find((write) => !isEditOf(object, write))?.by;
  return changeOf('creation', object, `The ${kind} ${name} was created`, { at, writer }, evidence);
}

function writtenChanges(object: AnyResource, evidence: Evidence): Change[] {
  const { kind, name, createdAt, writes = [] } = object;
  const named = `The ${kind} ${name}`;
  const edits = writes
    .filter((write) => write.changed ?? isEditOf(object, write))
    .map(({ at, by: writer, owned = [], changed }) => {
      // A manager owns all that it has ever set, so only a lone field is surely the one that it changed.
      const fields = changed ?? (owned.length === 1 ? owned.map((field) => ({ name: field })) : []);
      const among = fields.length === 0 && owned.length > 0 ? `, in one or more of ${listOf(owned, 6)}` : '';
      const source = cite(object, changed ? undefined : 'managedFields');
      return changeOf('edit', object, `${named} was edited${among}`, { at, writer, fields, source }, evidence);
    });
  return createdAt ? [creationOf(object, evidence), ...edits] : edits;
}

/** Oldest first. A workload's changes are its revisions. */
export function editsOf(object: AnyResource | undefined, evidence: Evidence): Change[] {
  switch (object?.kind) {
    case 'Node':
      return nodeChanges(object, evidence).sort(oldestFirst);
    case 'Pod':
      return (object.writes ?? []).flatMap(({ at, changed = [] }) => {
        // A digest that comes or goes is that of another tag.
        const fields = changed.filter(({ before, after }) => before && after);
        const summary = `${object.name} restarted with another image under the same tag`;
        return fields.length > 0 ? changeOf('digest', object, summary, { at, fields }, evidence) : [];
      });
    case 'ConfigMap':
    case 'Service':
    case 'NetworkPolicy':
    case 'ResourceQuota':
      return writtenChanges(object, evidence);
    default:
      return [];
  }
}
