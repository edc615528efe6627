import type { Aim } from './aim.ts';
import type { Event } from './event.ts';
import type { Gap } from './gap.ts';
import type { AnyResource, Kind } from './kinds.ts';
import type { Journal, Log } from './log.ts';
import type { NodeFacts, Place } from './node-facts.ts';
import type { Line, Sourced } from './origin.ts';
import type { Ref } from './resource.ts';
import type { Series } from './series.ts';

/** What the user asked about. The root of a symptom in scope may lie anywhere. */
export interface Scope {
  named?: readonly Ref[];
  namespace?: string;
  /** Narrows the question to several namespaces. What has none stays in it. */
  namespaces?: ReadonlySet<string>;
  /** The user named those namespaces. Otherwise they are only the part of a cluster that is due. */
  areNamespacesNamed?: boolean;
  selector?: string;
  /** Also what has changed in workloads that are well. */
  withHistory?: boolean;
  /** The user named a Prometheus, so the metrics of Ready pods are read in every namespace. */
  isMeasured?: boolean;
  /** The namespaces in which Prometheus sees something rise or run short, so that their Ready pods are measured. */
  suspected?: readonly string[];
}

/** Whether the user asked about less than the whole cluster, so that Ready pods are looked at too. */
export function isNarrow({ named = [], namespace, areNamespacesNamed, selector }: Scope): boolean {
  return named.length > 0 || areNamespacesNamed === true || (namespace ?? selector) !== undefined;
}

/** A whole, unfiltered list of one kind: what it lacks does not exist. */
export interface Listing extends Sourced {
  kind: Kind;
  /** `*` for all namespaces and for kinds that have none. Missing when the text does not say which one. */
  namespace?: string;
}

export interface PlacedFact<K extends keyof NodeFacts = keyof NodeFacts> extends Place {
  name: K;
  fact: NodeFacts[K];
}

/** Everything that sources and parsers have found, in no particular order. `Evidence` indexes it. */
export class Collector {
  readonly resources: AnyResource[] = [];
  readonly listings: Listing[] = [];
  readonly events: Event[] = [];
  readonly logs: Log[] = [];
  readonly journals: Journal[] = [];
  readonly facts: PlacedFact[] = [];
  readonly series: Series[] = [];
  /** Lines that no parser claimed: prose, and errors quoted without their command. */
  readonly loose: Line[] = [];
  /** Files that are not read for their format, and may hold a failure. */
  readonly refused: string[] = [];
  readonly gaps: Gap[] = [];
  /** The time of capture, when a source knows it or a `date` shows it. */
  capturedAt?: number;
  /** The server's version, as in `v1.34.3`. */
  serverVersion?: string;
  /** The question that a saved run was about. It holds unless the user asks another. */
  savedScope?: Scope;
  /** Where the commands of a report must aim. */
  aim?: Aim;
  /** The `--context` of each kubectl command in the input, undefined for one without. */
  readonly typedContexts = new Set<string | undefined>();

  addFact<K extends keyof NodeFacts>({ node, netns }: Place, name: K, fact: NodeFacts[K]): void {
    this.facts.push({ node, netns, name, fact });
  }

  addGap(what: string, why: string): void {
    if (!this.gaps.some((gap) => gap.what === what && gap.why === why)) this.gaps.push({ what, why });
  }

  /** Whether anything but loose lines was found. */
  get hasRecords(): boolean {
    const { resources, listings, events, logs, journals, facts, series } = this;
    return [resources, listings, events, logs, journals, facts, series].some((records) => records.length > 0);
  }
}
