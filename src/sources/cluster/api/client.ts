import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { ClusterOptions } from '../../options.ts';
import { Credentials, type TimedAccess } from './credentials.ts';
import { Deadline } from './deadline.ts';
import { parseDuration } from './duration.ts';
import { ApiError, errorOfReply, errorOfTransport, hasStatus, type ApiStatus } from './errors.ts';
import { loadTarget } from './kubeconfig.ts';
import { createLimiter } from './limiter.ts';
import { betaPathOf, pathOf } from './paths.ts';
import { continueTokenIn, parseJson, parsePage, type Page } from './replies.ts';
import { readBody, readLines, send, type ApiRequest, type Query } from './transport.ts';

/** The little that all objects share. Callers name the rest that they use. */
export interface ApiObject {
  apiVersion?: string;
  kind?: string;
  metadata: { name: string; namespace?: string; uid?: string; resourceVersion?: string; managedFields?: unknown };
}

export interface WatchEvent<T> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: T;
}

export interface LogOptions extends Query {
  container?: string;
  previous?: boolean;
  tailLines?: number;
  limitBytes?: number;
  timestamps?: boolean;
}

const DEFAULT_TIMEOUT_MS = 20_000;
const MOST_IN_FLIGHT = 6;
const PAGE_SIZE = 500;
const MOST_TRIES = { throttled: 6, failed: 3 };
const LONGEST_WAIT_S = 10;
const PASSING_CODES = new Set(['ECONNRESET', 'EPIPE', 'Z_BUF_ERROR', 'ERR_STREAM_PREMATURE_CLOSE']);

/** How long to wait before another try, or nothing if another try is pointless or unsafe. */
function retryDelay(error: ApiError, call: ApiRequest, tries: number, retryAfter?: string): number | undefined {
  if (call.once) return undefined;
  const isRead = (call.method ?? 'GET') === 'GET';
  // An eviction that a budget forbids is a 429 too, and says so in its causes.
  if (error.status === 429 && (isRead || !error.body?.details?.causes)) {
    return tries < MOST_TRIES.throttled ? Math.min(Number(retryAfter ?? 1) || 0.1, LONGEST_WAIT_S) * 1000 : undefined;
  }
  const isPassing = error.status >= 500 || PASSING_CODES.has(error.code ?? '');
  return isRead && isPassing && tries < MOST_TRIES.failed ? 200 * tries : undefined;
}

/** A cluster's API. Every request has a deadline, few are in flight, and failures are thrown as `ApiError`. */
export class ApiClient {
  readonly context: string;
  readonly server: string;
  readonly user: string;
  /** From `--namespace`, else the context. */
  readonly namespace: string;
  readonly credentials: Credentials;
  readonly timeoutMs: number;
  readonly #limit = createLimiter(MOST_IN_FLIGHT);
  /** The paths that this server has only in a beta version. */
  readonly #betaPaths = new Map<string, string>();
  #clockOffset = 0;

  constructor(options: ClusterOptions) {
    const target = loadTarget(options);
    this.context = target.context;
    this.server = target.server;
    this.user = target.userName;
    this.namespace = options.namespace ?? target.namespace;
    this.credentials = new Credentials(target);
    this.timeoutMs = parseDuration(options.requestTimeout ?? '0', '--request-timeout') || DEFAULT_TIMEOUT_MS;
  }

  /** The time by the server's clock, against which its objects' times are to be read. */
  now(): number {
    return Date.now() + this.#clockOffset;
  }

  /** Any request; resolves to the reply's text. */
  async text(call: ApiRequest): Promise<string> {
    return String(await this.#body(call));
  }

  async json<T>(call: ApiRequest): Promise<T> {
    return parseJson<T>(await this.text(call));
  }

  get<T = ApiObject>(path: string, query?: Query): Promise<T> {
    return this.json({ path, query });
  }

  post<T = ApiObject>(path: string, body: unknown, query?: Query): Promise<T> {
    return this.json({ method: 'POST', path, body, query });
  }

  put<T = ApiObject>(path: string, body: unknown, query?: Query): Promise<T> {
    return this.json({ method: 'PUT', path, body, query });
  }

  patch<T = ApiObject>(
    path: string,
    type: 'json' | 'merge' | 'strategic-merge',
    body: unknown,
    query?: Query,
  ): Promise<T> {
    return this.json({ method: 'PATCH', path, body, query, contentType: `application/${type}-patch+json` });
  }

  /** `body` is a DeleteOptions, as in `{ preconditions: { uid } }`. */
  delete<T = ApiObject>(path: string, body?: unknown): Promise<T> {
    return this.json({ method: 'DELETE', path, body });
  }

  log(namespace: string, pod: string, query: LogOptions = {}): Promise<string> {
    return this.text({ path: pathOf('Pod', namespace, pod, 'log'), query, once: true });
  }

  /** A list, page by page. If it expires midway (410) it goes on from where the server says, or else starts again. */
  async *pages<T = ApiObject>(path: string, query: Query = {}, signal?: AbortSignal): AsyncGenerator<Page<T>> {
    const ask = (token?: string): { token?: string; start: Promise<Buffer>; body: Promise<Buffer> } => {
      let onStart: ApiRequest['onStart'];
      const first = new Promise<Buffer>((resolve) => (onStart = resolve));
      const body = this.#body({ path, query: { limit: PAGE_SIZE, ...query, continue: token }, signal, onStart });
      return { token, body, start: Promise.race([first, body.catch(() => Buffer.alloc(0))]) };
    };
    let ahead: ReturnType<typeof ask> | undefined;
    // The next page is asked for as this one begins, so that the server reads it while it still sends this one.
    const fetchPage = async (token?: string): Promise<Page<T>> => {
      const asked = ahead && ahead.token === token ? ahead : ask(token);
      const next = continueTokenIn(await asked.start);
      ahead = next && next !== token ? ask(next) : undefined;
      const body = await asked.body;
      if (ahead) await setImmediate();
      return parsePage(body);
    };
    let token: string | undefined;
    let expiries = 0;
    do {
      const page = await fetchPage(token).catch((error: unknown) => {
        if (!hasStatus(error, 410) || ++expiries > MOST_TRIES.failed) throw error;
        token = error.body?.metadata?.continue;
        return fetchPage(token);
      });
      const next = page.metadata?.continue;
      if (next && next === token) throw new ApiError('the reply is not a list', { code: 'ENOTAPI' });
      token = next;
      yield page;
    } while (token);
  }

  /** A whole list at once. For one that may be long, use `pages`. */
  async list<T = ApiObject>(path: string, query?: Query): Promise<T[]> {
    const items: T[] = [];
    for await (const page of this.pages<T>(path, query)) items.push(...page.items);
    return items;
  }

  /** One watch, until the server ends it. It fails with ETIMEDOUT once nothing has come for `silenceMs`. */
  async *watch<T = ApiObject>(
    path: string,
    query: Query,
    { signal, silenceMs, onOpen }: { signal: AbortSignal; silenceMs: number; onOpen: () => void },
  ): AsyncGenerator<WatchEvent<T>> {
    const access = await this.credentials.current();
    const deadline = new Deadline(silenceMs, signal);
    try {
      const call = {
        path: this.#betaPaths.get(path) ?? path,
        query: { ...query, watch: true, allowWatchBookmarks: true },
      };
      const response = await send(this.server, access, call, deadline.signal);
      if (response.statusCode === 401) this.credentials.reject(access);
      if (response.statusCode !== 200) {
        const error = errorOfReply(response.statusCode ?? 0, String(await readBody(response)));
        throw Object.assign(error, {
          retryAfter: Math.min(Number(response.headers['retry-after']) || 0, LONGEST_WAIT_S),
        });
      }
      this.#setClock(response.headers.date);
      onOpen();
      for await (const line of readLines(response)) {
        deadline.extend();
        const event = parseJson<WatchEvent<T> | { type: 'ERROR'; object: ApiStatus }>(line);
        if (event.type === 'ERROR') throw errorOfReply(event.object.code ?? 500, JSON.stringify(event.object));
        yield event;
      }
    } catch (error) {
      throw deadline.failure() ?? errorOfTransport(error);
    } finally {
      deadline.end();
    }
  }

  /** Drops open connections. Idle ones do not keep the process alive, so this is optional. */
  close(): void {
    this.credentials.close();
  }

  async #body(call: ApiRequest): Promise<Buffer> {
    try {
      return await this.#withRetries(call);
    } catch (error) {
      // The 404 of a missing object names it. That of a missing version does not.
      const path = hasStatus(error, 404) && !error.body?.details?.name && betaPathOf(call.path);
      if (!path) throw error;
      const body = await this.#withRetries({ ...call, path });
      this.#betaPaths.set(call.path, path);
      return body;
    }
  }

  async #withRetries(call: ApiRequest): Promise<Buffer> {
    for (let tries = 1; ; tries++) {
      const access = await this.credentials.current();
      const result = await this.#limit(() => this.#attempt(access, call));
      if ('body' in result) return result.body;
      const { error, retryAfter } = result;
      if (error.status === 401 && this.credentials.reject(access) && tries === 1) continue;
      const delay = retryDelay(error, call, tries, retryAfter);
      if (delay === undefined) throw error;
      await sleep(delay, undefined, { signal: call.signal }).catch(() => Promise.reject(error));
    }
  }

  async #attempt(
    access: TimedAccess,
    call: ApiRequest,
  ): Promise<{ body: Buffer } | { error: ApiError; retryAfter?: string }> {
    const deadline = new Deadline(call.timeoutMs ?? this.timeoutMs, call.signal);
    try {
      const response = await send(this.server, access, call, deadline.signal);
      const { statusCode = 0, headers } = response;
      this.#setClock(headers.date);
      if (statusCode < 300) return { body: await readBody(response, call.onStart) };
      return { error: errorOfReply(statusCode, String(await readBody(response))), retryAfter: headers['retry-after'] };
    } catch (error) {
      return { error: deadline.failure() ?? errorOfTransport(error) };
    } finally {
      deadline.end();
    }
  }

  /** The header counts whole seconds, so only a larger difference means that the clocks disagree. */
  #setClock(date: string | undefined): void {
    const offset = Date.parse(date ?? '') + 500 - Date.now();
    if (Math.abs(offset - this.#clockOffset) > 2000) this.#clockOffset = offset;
  }
}

/** Reads the kubeconfig; sends nothing yet. Throws a `UserError` if no cluster is configured. */
export function connect(options: ClusterOptions): ApiClient {
  return new ApiClient(options);
}
