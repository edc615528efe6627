import { isDeepStrictEqual } from 'node:util';
import type { Event } from '../../core/evidence/event.ts';
import type { AnyResource, Kind, Kinds } from '../../core/evidence/kinds.ts';
import { refKey, refOf, type Ref } from '../../core/evidence/resource.ts';

import { ConfigEdits } from './config-edits.ts';
import { seenWrites } from './seen-writes.ts';

/** Stands for the namespace of what has none. */
export const CLUSTER = '';

const MOST_EVENTS_EACH = 50;

/** Annotations change often, and no healthy object fails by them. */
function looksTheSame(before: AnyResource, after: AnyResource): boolean {
  return isDeepStrictEqual({ ...before, annotations: undefined }, { ...after, annotations: undefined });
}

/** The cluster as it is now, in slim records. It calls `onChange` for each change that could alter a diagnosis. */
export class Mirror {
  readonly configEdits = new ConfigEdits();
  readonly #byNamespace = new Map<string, Map<string, AnyResource>>();
  /** By the object that they are about, then by their own name. */
  readonly #events = new Map<string, Map<string, Event>>();
  #orphans = new Set<string>();
  readonly #onChange: (namespace: string) => void;

  constructor(onChange: (namespace: string) => void) {
    this.#onChange = onChange;
  }

  get namespaces(): string[] {
    return [...this.#byNamespace.keys()];
  }

  get eventCount(): number {
    return [...this.#events.values()].reduce((sum, { size }) => sum + size, 0);
  }

  resourcesIn(namespace: string): Iterable<AnyResource> {
    return this.#byNamespace.get(namespace)?.values() ?? [];
  }

  *all(): Generator<AnyResource> {
    for (const resources of this.#byNamespace.values()) yield* resources.values();
  }

  list<K extends Kind>(kind: K): Kinds[K][] {
    return [...this.all()].filter((resource): resource is Kinds[K] => resource.kind === kind);
  }

  get(ref: Ref): AnyResource | undefined {
    return this.#byNamespace.get(ref.namespace ?? CLUSTER)?.get(refKey(ref));
  }

  /** The top of an object's chain of owners. A static or bare pod is its own. */
  workloadOf(ref: Ref): Ref {
    let top = ref;
    for (let depth = 0; depth < 4; depth++) {
      const { owner } = this.get(top) ?? {};
      if (!owner || owner.kind === 'Node') break;
      top = owner;
    }
    return refOf(top);
  }

  eventsAbout(ref: Ref): Event[] {
    return [...(this.#events.get(refKey(ref))?.values() ?? [])];
  }

  put(resource: AnyResource): void {
    const namespace = resource.namespace ?? CLUSTER;
    const before = this.get(resource);
    const writes = seenWrites(before, resource, Date.now());
    if (writes) resource.writes = writes;
    const resources = this.#byNamespace.get(namespace) ?? new Map<string, AnyResource>();
    this.#byNamespace.set(namespace, resources.set(refKey(resource), resource));
    if (!before || !looksTheSame(before, resource)) this.#onChange(namespace);
  }

  remove(ref: Ref): void {
    const namespace = ref.namespace ?? CLUSTER;
    const resources = this.#byNamespace.get(namespace);
    if (!resources?.delete(refKey(ref))) return;
    if (resources.size === 0) this.#byNamespace.delete(namespace);
    this.#onChange(namespace);
  }

  putEvent(name: string, event: Event): void {
    const events = this.#events.get(refKey(event.about)) ?? new Map<string, Event>();
    if (isDeepStrictEqual(events.get(name), event)) return;
    this.#events.set(refKey(event.about), events.set(name, event));
    if (events.size > MOST_EVENTS_EACH) {
      const [oldest] = [...events].reduce((a, b) => ((a[1].lastAt ?? 0) <= (b[1].lastAt ?? 0) ? a : b));
      events.delete(oldest);
    }
    const about = this.get(event.about);
    const isRoutine = event.type === 'Normal' && about?.kind === 'Pod' && about.ready;
    if (about && !isRoutine) this.#onChange(about.namespace ?? CLUSTER);
  }

  /** An event that expires is no news. */
  removeEvent(name: string, about: Ref): void {
    const events = this.#events.get(refKey(about));
    if (events?.delete(name) && events.size === 0) this.#events.delete(refKey(about));
  }

  /** Drops the events that `isGone` names, after a fresh list. */
  pruneEvents(isGone: (name: string) => boolean): void {
    for (const events of this.#events.values()) {
      for (const [name, { about }] of events) if (isGone(name)) this.removeEvent(name, about);
    }
  }

  /** Drops the events of objects that two sweeps in a row did not find: an event may arrive before its object. */
  sweep(): void {
    const orphans = new Set<string>();
    for (const [key, events] of this.#events) {
      const [first] = events.values();
      if (first && this.get(first.about)) continue;
      if (this.#orphans.has(key)) this.#events.delete(key);
      else orphans.add(key);
    }
    this.#orphans = orphans;
  }
}
