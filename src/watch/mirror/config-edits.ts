import { createHash } from 'node:crypto';
import { isAuthority } from '../../core/evidence/config-maps.ts';
import type { ConfigMap } from '../../core/evidence/kinds.ts';
import { refKey, type Ref, type Write } from '../../core/evidence/resource.ts';
import { MASK } from '../../core/redact/spans.ts';
import { seenWrites } from './seen-writes.ts';

/** Characters of a ConfigMap that are remembered. Of the values beyond, only a hash is. */
const MOST_REMEMBERED = 8192;

function slim({ kind, name, namespace, uid, origin, view, writes, data = {} }: ConfigMap): ConfigMap {
  let room = MOST_REMEMBERED;
  const kept = Object.entries(data).map(([key, value]): [string, string] => {
    const fits = value.length <= room;
    if (fits) room -= value.length;
    return [key, fits ? value : MASK + createHash('sha256').update(value).digest('hex')];
  });
  return { kind, name, namespace, uid, origin, view, writes, data: Object.fromEntries(kept) };
}

/** Remembers enough of each ConfigMap to say what an edit changed. A diagnosis fetches those that it reads whole. */
export class ConfigEdits {
  readonly #maps = new Map<string, ConfigMap>();

  put(map: ConfigMap): void {
    if (isAuthority(map.name ?? '')) return;
    const kept = slim(map);
    this.#maps.set(refKey(map), { ...kept, writes: seenWrites(this.#maps.get(refKey(map)), kept, Date.now()) });
  }

  remove(ref: Ref): void {
    this.#maps.delete(refKey(ref));
  }

  all(): ConfigMap[] {
    return [...this.#maps.values()];
  }

  writesOf(ref: Ref): Write[] | undefined {
    return this.#maps.get(refKey(ref))?.writes;
  }
}
