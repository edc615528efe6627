import type { ApiClient } from '../../sources/cluster/api/client.ts';
import { ApiError, hasStatus } from '../../sources/cluster/api/errors.ts';
import { pathOf } from '../../sources/cluster/api/paths.ts';
import type { Query } from '../../sources/cluster/api/transport.ts';
import type { ListedKind } from '../../sources/cluster/kinds.ts';
import type { Context } from '../context.ts';
import type { Store } from './store.ts';

export interface Feed {
  kind: ListedKind | 'Event';
  /** Missing for all. */
  namespace?: string;
  filter?: Query;
  store: Store;
}

/** The server is asked to end each watch after about this long, so a longer silence means a dead connection. */
const WATCH_S = 40;
const SILENCE_S = 60;
const LONGEST_RETRY_S = 5;
/** A server that has just started refuses requests until it has loaded the RBAC rules. */
const REFUSALS_TO_BELIEVE = 3;
const DENIED_RETRY_S = 60;

/** Lists one kind once, then follows its changes through every failure. */
export class Reflector {
  readonly feed: Feed;
  /** `denied` is a kind to do without: forbidden, not served by this cluster, or broken. */
  state: 'starting' | 'current' | 'lost' | 'denied' = 'starting';
  failure: ApiError | undefined;
  changes = 0;
  /** Once set, a failure of any sort makes the kind `denied`, until it works again. */
  isHopeless = false;
  readonly #api: ApiClient;
  readonly #context: Context;
  readonly #path: string;
  #version: string | undefined;
  #failures = 0;
  #refusals = 0;
  #lastStatus = 0;

  constructor(api: ApiClient, feed: Feed, context: Context) {
    this.#api = api;
    this.feed = feed;
    this.#context = context;
    this.#path = pathOf(feed.kind, feed.namespace);
  }

  async run(): Promise<void> {
    const { wireClock: clock, signal } = this.#context;
    while (!signal.aborted) {
      const started = clock.now();
      try {
        this.#version ??= await this.#list();
        await this.#watch();
        await clock.sleep(Math.max(0, started + 1 - clock.now()), signal);
      } catch (error) {
        if (!signal.aborted) await clock.sleep(this.#fail(error), signal);
      }
    }
  }

  async #list(): Promise<string | undefined> {
    const { store, filter } = this.feed;
    const keys = new Set<string>();
    let version: string | undefined;
    for await (const { items, metadata } of this.#api.pages(this.#path, filter, this.#context.signal)) {
      for (const item of items) keys.add(store.put(item));
      // A list that expired midway goes on at a later version. Watching from the first one misses nothing.
      version ??= metadata?.resourceVersion;
    }
    store.keepOnly(keys);
    return version;
  }

  async #watch(): Promise<void> {
    const { wireClock: clock, signal } = this.#context;
    const timeoutSeconds = Math.floor(clock.toMilliseconds(WATCH_S + Math.random() * 10) / 1000);
    const query = { ...this.feed.filter, resourceVersion: this.#version, timeoutSeconds };
    const silenceMs = clock.toMilliseconds(SILENCE_S);
    const onOpen = (): void => {
      this.state = 'current';
      this.failure = undefined;
      this.#refusals = 0;
      this.isHopeless = false;
    };
    for await (const { type, object } of this.#api.watch(this.#path, query, { signal, silenceMs, onOpen })) {
      this.#version = object.metadata.resourceVersion;
      if (type === 'BOOKMARK') continue;
      this.changes++;
      if (type === 'DELETED') this.feed.store.remove(object);
      else this.feed.store.put(object);
    }
    this.#failures = 0;
  }

  /** Returns the seconds to wait. */
  #fail(error: unknown): number {
    // Anything else comes from the credentials, whose file or plugin may work the next time.
    this.failure = error instanceof ApiError ? error : new ApiError((error as Error).message, { code: 'ECREDENTIALS' });
    // 504 is the answer to a version that the server has not reached, as after etcd was restored.
    if (hasStatus(error, 410, 504)) this.#version = undefined;
    // A 410 shows that the server is back, so the new list need not wait out the outage's back-off.
    if (this.failure.status === 410 && this.#lastStatus !== 410) this.#failures = 0;
    this.#lastStatus = this.failure.status;
    this.#refusals = hasStatus(error, 403, 404) ? this.#refusals + 1 : 0;
    if (this.#refusals >= REFUSALS_TO_BELIEVE || this.isHopeless) {
      this.state = 'denied';
      this.#version = undefined;
      this.feed.store.keepOnly(new Set());
      return DENIED_RETRY_S;
    }
    if (this.state === 'current') this.state = 'lost';
    const wait = Math.min(0.25 * 2 ** this.#failures++, LONGEST_RETRY_S) * (0.75 + Math.random() / 2);
    return Math.max(wait, this.failure.retryAfter ?? 0);
  }
}
