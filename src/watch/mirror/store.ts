import { Collector } from '../../core/evidence/collector.ts';
import type { Event } from '../../core/evidence/event.ts';
import type { AnyResource } from '../../core/evidence/kinds.ts';
import { matchesSelector, refKey, sameNamespace } from '../../core/evidence/resource.ts';
import { readObject } from '../../core/parse/objects/object.ts';
import type { ApiObject } from '../../sources/cluster/api/client.ts';
import type { ListedKind } from '../../sources/cluster/kinds.ts';
import { OWN_COMPONENT } from '../../sources/cluster/live-events.ts';
import { DEBUG_LABELS } from '../../sources/node/debug-manifest.ts';
import type { Mirror } from './mirror.ts';

/** The part of the mirror that one list and its watch keep up to date. */
export interface Store {
  /** Returns the object's key. */
  put(object: ApiObject): string;
  remove(object: ApiObject): void;
  keepOnly(keys: ReadonlySet<string>): void;
}

function parse(object: ApiObject, kind: string): { resource?: AnyResource; event?: Event } {
  const out = new Collector();
  readObject(object, {}, out, kind);
  return { resource: out.resources[0], event: out.events[0] };
}

/** The pods with which podcause reads a node are not the cluster's trouble. */
function isDebugPod({ labels = {} }: AnyResource): boolean {
  return matchesSelector({ matchLabels: DEBUG_LABELS }, labels);
}

export function resourceStore(mirror: Mirror, kind: ListedKind, namespace: string | undefined): Store {
  return {
    put(object) {
      const { resource } = parse(object, kind);
      if (!resource || isDebugPod(resource)) return '';
      mirror.put(resource);
      return refKey(resource);
    },
    remove: ({ metadata }) => mirror.remove({ kind, name: metadata.name, namespace: metadata.namespace }),
    keepOnly(keys) {
      const resources = [...(namespace === undefined ? mirror.all() : mirror.resourcesIn(namespace))];
      for (const resource of resources) {
        if (resource.kind === kind && !keys.has(refKey(resource))) mirror.remove(resource);
      }
    },
  };
}

export function configStore({ configEdits }: Mirror, namespace: string | undefined): Store {
  return {
    put(object) {
      const { resource } = parse(object, 'ConfigMap');
      if (resource?.kind === 'ConfigMap') configEdits.put(resource);
      return resource ? refKey(resource) : '';
    },
    remove: ({ metadata }) =>
      configEdits.remove({ kind: 'ConfigMap', name: metadata.name, namespace: metadata.namespace }),
    keepOnly(keys) {
      for (const map of configEdits.all()) {
        if (sameNamespace(map.namespace, namespace) && !keys.has(refKey(map))) configEdits.remove(map);
      }
    },
  };
}

export function eventStore(mirror: Mirror, namespace: string | undefined): Store {
  const keyOf = ({ metadata }: ApiObject): string => `${metadata.namespace}/${metadata.name}`;
  return {
    put(object) {
      const { event } = parse(object, 'Event');
      if (event && event.component !== OWN_COMPONENT) mirror.putEvent(keyOf(object), event);
      return keyOf(object);
    },
    remove(object) {
      const { event } = parse(object, 'Event');
      if (event) mirror.removeEvent(keyOf(object), event.about);
    },
    keepOnly: (keys) =>
      mirror.pruneEvents((key) => (namespace === undefined || key.startsWith(`${namespace}/`)) && !keys.has(key)),
  };
}
