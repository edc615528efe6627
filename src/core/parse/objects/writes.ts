import type { Write } from '../../evidence/resource.ts';
import { each, fields, text, time, type Fields } from './values.ts';

/** The kinds whose settings people edit, and the parts of them that hold those. */
const EDITED = /^(?:ConfigMap|Service|NetworkPolicy|ResourceQuota|Deployment|StatefulSet|DaemonSet)$/;
const PARTS = ['f:spec', 'f:data', 'f:binaryData'];

const namesIn = (part: unknown): string[] => Object.keys(fields(part)).filter((key) => key.startsWith('f:'));

/** As much of `fieldsV1` as is read. */
export function ownedParts(fieldsV1: unknown): Fields {
  const parts = PARTS.map((part) => [part, namesIn(fields(fieldsV1)[part])] as const).filter(
    ([, { length }]) => length,
  );
  return Object.fromEntries(parts.map(([part, names]) => [part, Object.fromEntries(names.map((name) => [name, {}]))]));
}

export const hasWrites = (kind: unknown): boolean => typeof kind === 'string' && EDITED.test(kind);

/** Each manager's latest write to the settings. One that names no fields may have written any. */
export function readWrites(managedFields: unknown): Write[] {
  return each(managedFields, (entry) => entry)
    .flatMap(({ manager, time: stamp, subresource, fieldsV1 }) => {
      const owned = Object.values(ownedParts(fieldsV1)).flatMap(namesIn);
      const isOfSettings = fieldsV1 === undefined ? subresource !== 'status' : owned.length > 0;
      const at = time(stamp);
      return at && isOfSettings ? { at, by: text(manager), owned: owned.map((name) => name.slice(2)) } : [];
    })
    .sort((a, b) => a.at - b.at);
}
