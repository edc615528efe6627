import { UserError } from '../../core/errors.ts';
import type { Collector } from '../../core/evidence/collector.ts';
import type { ApiClient } from '../../sources/cluster/api/client.ts';
import { pluralOf } from '../../sources/cluster/api/paths.ts';
import { explainUnreachable } from '../../sources/cluster/api/unreachable.ts';
import { addFailure } from '../../sources/cluster/failures.ts';
import { CLUSTER_KINDS, NAMESPACED_KINDS } from '../../sources/cluster/kinds.ts';
import type { Context } from '../context.ts';
import { CLUSTER, type Mirror } from './mirror.ts';
import { Reflector, type Feed } from './reflector.ts';
import { configStore, eventStore, resourceStore } from './store.ts';

/** One watcher's part of the cluster. */
export interface Share {
  /** Missing for all. */
  namespaces?: readonly string[];
  selector?: string;
}

/** A break shorter than this is routine: a 410, or a load balancer that closes a connection. */
const OUTAGE_S = 3;
/** A kind that fails this long while pods can be read, as one with an undecodable object does, becomes a gap. */
const HOPELESS_S = 120;

function feedsOf(mirror: Mirror, { namespaces, selector }: Share): Feed[] {
  const feedsIn = (namespace: string | undefined): Feed[] => [
    ...NAMESPACED_KINDS.map((kind) => ({
      kind,
      namespace,
      filter: kind === 'Pod' && selector ? { labelSelector: selector } : undefined,
      store: resourceStore(mirror, kind, namespace),
    })),
    { kind: 'Event', namespace, store: eventStore(mirror, namespace) },
    { kind: 'ConfigMap', namespace, store: configStore(mirror, namespace) },
  ];
  // Events about nodes are filed in the namespace default.
  const nodeEvents: Feed = {
    kind: 'Event',
    namespace: 'default',
    filter: { fieldSelector: 'involvedObject.kind=Node' },
    store: eventStore(mirror, 'default'),
  };
  return [
    ...(namespaces ?? [undefined]).flatMap(feedsIn),
    ...CLUSTER_KINDS.map((kind) => ({ kind, store: resourceStore(mirror, kind, undefined) })),
    ...(namespaces && !namespaces.includes('default') ? [nodeEvents] : []),
  ];
}

/** Keeps the mirror up to date, and knows how far it can be trusted. */
export class Feeds {
  /** When the last outage ended. */
  recoveredAt = -Infinity;
  readonly #api: ApiClient;
  readonly #context: Context;
  readonly #reflectors: Reflector[];
  #hasSynced = false;
  #lostAt: number | undefined;
  #hasWarned = false;
  #podsFailedAt = -Infinity;

  constructor(api: ApiClient, mirror: Mirror, share: Share, context: Context) {
    this.#api = api;
    this.#context = context;
    this.#reflectors = feedsOf(mirror, share).map((feed) => new Reflector(api, feed, context));
  }

  /** Without its pods, a namespace would look cured. Any other kind that is denied is only a gap. */
  get isCurrent(): boolean {
    return this.#behind() === undefined;
  }

  get changes(): number {
    return this.#reflectors.reduce((sum, { changes }) => sum + changes, 0);
  }

  async run(): Promise<void> {
    await Promise.all(this.#reflectors.map((reflector) => reflector.run()));
  }

  /** Tells the user when the connection goes and returns. Throws if it has never worked and waiting cannot help. */
  check(): void {
    const { clock, notice } = this.#context;
    const behind = this.#behind();
    if (!behind) {
      if (this.#hasWarned) {
        notice('The API server answers again.');
        this.recoveredAt = clock.now();
      }
      [this.#hasSynced, this.#hasWarned, this.#lostAt] = [true, false, undefined];
      return;
    }
    this.#lostAt ??= clock.now();
    this.#giveUpOnBrokenKinds(this.#lostAt);
    const { failure, state } = behind;
    if (!failure) return;
    const isMistake = failure.status === 400 || failure.status === 401 || failure.code === 'ECREDENTIALS';
    const explained = (): Error =>
      failure.code === 'ECREDENTIALS'
        ? new UserError(failure.message)
        : (explainUnreachable(failure, this.#api) as Error);
    if (!this.#hasSynced && (isMistake || state === 'denied')) throw explained();
    if (this.#hasWarned || clock.now() - this.#lostAt < OUTAGE_S) return;
    this.#hasWarned = true;
    notice(`${explained().message}\nStill trying. Until it answers, no finding opens or resolves.`);
  }

  /** Records which lists of a namespace, or of all (`*`), are whole, and which could not be read. */
  addListings(namespace: string, out: Collector): void {
    for (const { feed, state, failure } of this.#reflectors) {
      const { kind, filter } = feed;
      // ConfigMaps are followed only for their edits.
      if (kind === 'ConfigMap') continue;
      const isClusterKind = CLUSTER_KINDS.some((one) => one === kind);
      if (isClusterKind !== (namespace === CLUSTER) || (feed.namespace ?? namespace) !== namespace) continue;
      if (state === 'denied' && failure && failure.status !== 404) addFailure(out, pluralOf(kind), failure);
      if (state === 'denied' || kind === 'Event' || filter) continue;
      out.listings.push({ kind, namespace: isClusterKind ? '*' : namespace, origin: { object: pluralOf(kind) } });
    }
  }

  #giveUpOnBrokenKinds(lostAt: number): void {
    const now = this.#context.clock.now();
    const failing = this.#reflectors.filter(({ failure }) => failure);
    if (this.#reflectors.some(({ feed, state }) => feed.kind === 'Pod' && state !== 'current'))
      this.#podsFailedAt = now;
    if (now - Math.max(lostAt, this.#podsFailedAt) > HOPELESS_S) for (const one of failing) one.isHopeless = true;
  }

  #behind(): Reflector | undefined {
    const behind = this.#reflectors.filter(
      ({ state, feed }) => state !== 'current' && (state !== 'denied' || feed.kind === 'Pod'),
    );
    return behind.find(({ failure }) => failure) ?? behind[0];
  }
}
