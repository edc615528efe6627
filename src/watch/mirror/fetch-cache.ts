import { Collector } from '../../core/evidence/collector.ts';
import { createLimiter } from '../../sources/cluster/api/limiter.ts';
import { clamp, type Clock } from '../context.ts';

interface Entry {
  found?: Collector;
  fetching?: Promise<void>;
  firstAt: number;
  fetchedAt: number;
  usedAt: number;
}

/** Fewer than the client allows, so that kubelets which do not answer cannot hold up a list. */
const MOST_IN_FLIGHT = 4;
const FRESH_S = { least: 4, most: 300 };
const UNUSED_S = 90;

/** Logs and other things that cannot be watched. Each is fetched again ever less often while it is still asked for. */
export class FetchCache {
  readonly #entries = new Map<string, Entry>();
  readonly #limit = createLimiter(MOST_IN_FLIGHT);
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Waits for `fetch` only until `deadline` resolves. A later answer is there for the next caller. */
  async get(
    key: string,
    fetch: (out: Collector) => Promise<void>,
    deadline: Promise<void>,
    freshFor = FRESH_S.most,
  ): Promise<Collector | undefined> {
    const now = this.#clock.now();
    const entry = this.#entries.get(key) ?? { firstAt: now, fetchedAt: -Infinity, usedAt: now };
    this.#entries.set(key, entry);
    entry.usedAt = now;
    if (now - entry.fetchedAt >= clamp((now - entry.firstAt) / 2, FRESH_S.least, freshFor)) {
      entry.fetching ??= this.#limit(() => this.#refresh(key, entry, fetch));
      await Promise.race([entry.fetching, deadline]);
    }
    return entry.found;
  }

  sweep(): void {
    for (const [key, { usedAt }] of this.#entries) if (this.#clock.now() - usedAt > UNUSED_S) this.#entries.delete(key);
  }

  async #refresh(key: string, entry: Entry, fetch: (out: Collector) => Promise<void>): Promise<void> {
    if (!this.#entries.has(key)) return;
    const found = new Collector();
    await fetch(found).catch((error: Error) => found.addGap('logs and settings', error.message));
    // A log that has since been lost, or cannot be read just now, is still the best there is.
    if (found.hasRecords || !entry.found?.logs.length) entry.found = found;
    entry.fetchedAt = this.#clock.now();
    entry.fetching = undefined;
  }
}
