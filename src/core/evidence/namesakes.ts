import { groupBy } from './group-by.ts';
import { once } from './once.ts';
import { sameNamespace } from './resource.ts';

const FEW = 16;
const indexes = new WeakMap<object, Map<string | undefined, unknown[]>>();

/** Those of one name's records that may be in a namespace. Thousands of namespaces may each hold a `web-0`. */
export function namesakesIn<T>(
  all: readonly T[] | undefined,
  namespace: string | undefined,
  namespaceOf: (record: T) => string | undefined,
): readonly T[] {
  if (!all || namespace === undefined) return all ?? [];
  if (all.length > FEW) {
    const index = once(indexes, all, () => groupBy(all, namespaceOf));
    if (!index.has(undefined)) return (index.get(namespace) ?? []) as T[];
  }
  return all.filter((record) => sameNamespace(namespaceOf(record), namespace));
}
