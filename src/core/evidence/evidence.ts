import { estimateNow } from './clock.ts';
import type { Collector, Listing, PlacedFact, Scope } from './collector.ts';
import type { Event } from './event.ts';
import type { Gap } from './gap.ts';
import { groupBy, uniqueBy } from './group-by.ts';
import type { AnyResource, Kind, Kinds } from './kinds.ts';
import type { Journal, Log } from './log.ts';
import { compareOrigins, compareText, mergeViews } from './merge.ts';
import { namesakesIn } from './namesakes.ts';
import type { NodeFacts } from './node-facts.ts';
import { once } from './once.ts';
import type { Line } from './origin.ts';
import { impliedDeployment } from './owners.ts';
import type { Pod } from './pod.ts';
import { refKey, refOf, sameNamespace, type Ref, type Resource } from './resource.ts';
import type { Series } from './series.ts';

const nameKey = ({ kind, name }: Ref): string => `${kind}/${name ?? ''}`;
const compareRefs = (a: Ref, b: Ref): number => compareText(a.namespace, b.namespace) || compareText(a.name, b.name);
const ownNamespace = ({ namespace }: Ref): string | undefined => namespace;
const namespaceAbout = ({ about }: { about: Ref }): string | undefined => about.namespace;

/** Views with no namespace join the object of that name, if there is only one. */
function mergeNamesakes(views: AnyResource[]): AnyResource[] {
  const byNamespace = groupBy(views, ({ namespace }) => namespace);
  const isOneObject = byNamespace.size === 2 && byNamespace.has(undefined);
  return (isOneObject ? [views] : [...byNamespace.values()]).map(mergeViews);
}

/** The one view of the facts that symptoms and causes read, whatever their source. */
export class Evidence {
  /** The only clock. */
  readonly now: number | undefined;
  /** False when `now` is only the latest moment that the evidence mentions. */
  readonly isClockExact: boolean;
  readonly serverVersion: string | undefined;
  readonly events: readonly Event[];
  readonly logs: readonly Log[];
  readonly series: readonly Series[];
  readonly loose: readonly Line[];
  readonly gaps: readonly Gap[];
  /** False when there are only loose lines. */
  readonly hasRecords: boolean;
  /** What the user asked about. */
  readonly scope: Scope;

  /** By kind, then name. */
  readonly #byName = new Map<string, Map<string, AnyResource[]>>();
  readonly #byKind = new Map<string, AnyResource[]>();
  readonly #listings: Map<Kind, Listing[]>;
  readonly #eventsByName: Map<string, Event[]>;
  readonly #logsByName: Map<string, Log[]>;
  readonly #journals: Journal[];
  readonly #facts: Map<keyof NodeFacts, PlacedFact[]>;
  readonly #memos = new Map<unknown, unknown>();

  constructor(found: Collector, scope: Scope = {}) {
    this.scope = scope;
    for (const [kind, views] of groupBy(found.resources, (view) => view.kind)) {
      const byName = groupBy(views, ({ name }) => name ?? '');
      for (const [name, namesakes] of byName) if (namesakes.length > 1) byName.set(name, mergeNamesakes(namesakes));
      this.#byName.set(kind, byName);
      this.#byKind.set(kind, [...byName.values()].flat().sort(compareRefs));
    }
    this.#listings = groupBy([...found.listings].sort(compareOrigins), ({ kind }) => kind);
    this.now = estimateNow(found, this.list('Pod'), this.list('Node'));
    this.isClockExact = found.capturedAt !== undefined;
    this.serverVersion = found.serverVersion;
    this.hasRecords = found.hasRecords;
    this.events = this.#newestFirst(found.events);
    this.#eventsByName = groupBy(this.events, ({ about }) => nameKey(about));
    this.logs = [...found.logs].sort(compareOrigins);
    this.#logsByName = groupBy(this.logs, ({ about }) => nameKey(about));
    this.#journals = [...found.journals].sort(compareOrigins);
    const facts = [...found.facts].sort((a, b) => compareOrigins(a.fact, b.fact));
    this.#facts = groupBy(facts, ({ name }) => name);
    this.series = [...found.series].sort(compareOrigins);
    this.loose = [...found.loose].sort(compareOrigins);
    this.gaps = [...found.gaps].sort((a, b) => compareText(a.what, b.what));
  }

  /** Seconds from a moment to the time of capture. */
  ago(time: number | null | undefined): number | undefined {
    return time == null || this.now === undefined ? undefined : Math.max(0, (this.now - time) / 1000);
  }

  /** Builds an index or other derived value once. Pass a function declared at module level. */
  memo<T>(derive: (evidence: Evidence) => T): T {
    return once(this.#memos, derive, () => derive(this)) as T;
  }

  list<K extends Kind>(kind: K, namespace?: string): readonly Kinds[K][] {
    const all = (this.#byKind.get(kind) ?? []) as Kinds[K][];
    return namespace === undefined ? all : all.filter((resource) => sameNamespace(resource.namespace, namespace));
  }

  get<K extends Kind>(kind: K, name: string | null | undefined, namespace?: string): Kinds[K] | undefined {
    return name === undefined ? undefined : (this.resolve({ kind, name, namespace }) as Kinds[K] | undefined);
  }

  resolve(ref: Ref): AnyResource | undefined {
    const namesakes = namesakesIn(this.#byName.get(ref.kind)?.get(ref.name ?? ''), ref.namespace, ownNamespace);
    return namesakes.find(({ namespace }) => namespace === ref.namespace) ?? namesakes[0];
  }

  /** The complete list of this kind in this namespace, if the evidence holds one. Only it can prove an absence. */
  listing(kind: Kind, namespace?: string): Listing | undefined {
    return this.#listings.get(kind)?.find((listing) => listing.namespace === '*' || listing.namespace === namespace);
  }

  /** Whether the kind was listed in any namespace. */
  isListed(kind: Kind): boolean {
    return this.#listings.has(kind);
  }

  /** Newest first. */
  eventsAbout(ref: Ref): readonly Event[] {
    return namesakesIn(this.#eventsByName.get(nameKey(ref)), ref.namespace, namespaceAbout);
  }

  /** Logs filed under exactly this pod or workload. */
  logsOf(ref: Ref): readonly Log[] {
    return namesakesIn(this.#logsByName.get(nameKey(ref)), ref.namespace, namespaceAbout);
  }

  /** Journals of one node, with those that name no node; of every node if none is given. */
  journals(node?: string | null): Journal[] {
    return this.#journals.filter((journal) => node == null || journal.node === undefined || journal.node === node);
  }

  /** Facts from a node's own network namespace, or from the named one. Empty means not collected. */
  facts<K extends keyof NodeFacts>(name: K, node?: string | null, netns?: string): NodeFacts[K][] {
    const candidates = this.placedFacts(name).filter((placed) => placed.netns === netns);
    const own = candidates.filter((placed) => placed.node === undefined || this.#isNode(placed.node, node));
    return own.map(({ fact }) => fact);
  }

  placedFacts<K extends keyof NodeFacts>(name: K): readonly PlacedFact<K>[] {
    return (this.#facts.get(name) ?? []) as PlacedFact<K>[];
  }

  /** The top of an object's chain of owners: what a person would edit. A static or bare pod is its own. */
  workloadOf(ref: Ref & Pick<Resource, 'owner'>): Ref {
    let current = ref;
    for (let depth = 0; depth < 4; depth++) {
      const owner = current.owner ?? this.resolve(current)?.owner;
      const next = owner === undefined ? impliedDeployment(current) : owner;
      if (!next || next.kind === 'Node') break;
      current = { kind: next.kind, name: next.name, namespace: ref.namespace };
    }
    return refOf(current);
  }

  podsOf(workload: Ref): readonly Pod[] {
    const pods = this.memo(podsByWorkload).get(nameKey(this.workloadOf(workload)));
    return namesakesIn(pods, workload.namespace, ownNamespace);
  }

  podsOn(node: string): readonly Pod[] {
    return this.memo(podsByNode).get(node) ?? [];
  }

  /** A host name may be the node's name with or without its domain. One host's facts serve a pod with no known node. */
  #isNode(host: string, node: string | null | undefined): boolean {
    if (node == null) return this.memo(Evidence.#hosts).size === 1;
    return host === node || host.startsWith(`${node}.`) || node.startsWith(`${host}.`);
  }

  static #hosts = (evidence: Evidence): Set<string> =>
    new Set([...evidence.#facts.values()].flat().flatMap(({ node }) => node ?? []));

  /** One event may come from both `describe` and `get events`: the copy with the higher count stays. */
  #newestFirst(events: Event[]): Event[] {
    const aged = events.map((event) => {
      const lastAgo = event.lastAgo ?? this.ago(event.lastAt);
      const namespace = event.about.namespace ?? this.resolve(event.about)?.namespace;
      const firstAgo = event.firstAgo ?? this.ago(event.firstAt) ?? lastAgo;
      return { ...event, about: { ...event.about, namespace }, lastAgo, firstAgo };
    });
    aged.sort((a, b) => (a.lastAgo ?? 0) - (b.lastAgo ?? 0) || b.count - a.count || compareOrigins(b, a));
    const repeats = groupBy(aged, (event) => `${refKey(event.about)} ${event.reason} ${event.message}`);
    const kept = new Set<Event>();
    for (const copies of repeats.values()) {
      // Rows of one file are distinct series, as after a kubelet restart.
      const fullest = copies.reduce((best, copy) => (copy.count > best.count ? copy : best));
      const series = copies.filter(({ origin }) => origin.file === fullest.origin.file);
      for (const event of uniqueBy(series, (copy) => `${copy.container} ${copy.firstAgo}`)) kept.add(event);
    }
    return aged.filter((event) => kept.has(event));
  }
}

function podsByWorkload(evidence: Evidence): Map<string, Pod[]> {
  return groupBy(evidence.list('Pod'), (pod) => nameKey(evidence.workloadOf(pod)));
}

function podsByNode(evidence: Evidence): Map<string | null | undefined, Pod[]> {
  return groupBy(evidence.list('Pod'), ({ node }) => node);
}
