import { request, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { version } from '../../../../package.json';
import { messageOf } from '../../../core/errors.ts';
import { ApiError } from './errors.ts';
import type { Route } from './route.ts';

/** What every request carries, and the way that it takes. */
export interface Access {
  route: Route;
  headers: OutgoingHttpHeaders;
}

export type Query = Record<string, string | number | boolean | undefined>;

export interface ApiRequest {
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  query?: Query;
  /** Sent as JSON, unless it is a form. */
  body?: unknown;
  contentType?: string;
  /** Replaces `--request-timeout`. */
  timeoutMs?: number;
  /** Do not try again after a passing failure. */
  once?: boolean;
  /** Gets the first bytes of a good reply, while the rest is on its way. */
  onStart?: (start: Buffer) => void;
  /** Follow no redirect: what answers is not the API server, and must not steer its credentials. */
  staysPut?: boolean;
  signal?: AbortSignal;
}

/** Far above a page of the largest objects, and below the longest string. */
const LARGEST_REPLY = 256 * 2 ** 20;
const MOST_REDIRECTS = 10;

function sendTo(url: URL, access: Access, call: ApiRequest, signal: AbortSignal): Promise<IncomingMessage> {
  const text = call.body instanceof URLSearchParams ? call.body.toString() : JSON.stringify(call.body);
  const body = call.body === undefined ? undefined : Buffer.from(text);
  const way = access.route.optionsFor(url, signal);
  const headers = {
    ...way.headers,
    Accept: 'application/json, */*',
    'Accept-Encoding': call.query?.watch ? 'identity' : 'gzip',
    'User-Agent': `podcause/${version}`,
    ...access.headers,
    ...(body && { 'Content-Type': call.contentType ?? 'application/json', 'Content-Length': body.length }),
  };
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(new ApiError('the request was cancelled', { code: 'ABORT_ERR' }));
    // A request that still waits for its connection does not report its abort.
    if (signal.aborted) return onAbort();
    signal.addEventListener('abort', onAbort, { once: true });
    request({ ...way, method: call.method, headers, signal }, resolve)
      .on('error', reject)
      .end(body);
  });
}

/** Where a reply sends the request on to, if it is one to follow. */
function redirectOf(
  { statusCode = 0, headers: { location } }: IncomingMessage,
  from: URL,
  { method = 'GET' }: ApiRequest,
): URL | undefined {
  // After a 301, 302 or 303 a write would become a GET, and seem to have succeeded.
  const followed = method === 'GET' ? [301, 302, 303, 307, 308] : [307, 308];
  return followed.includes(statusCode) && location && URL.canParse(location, from.href)
    ? new URL(location, from)
    : undefined;
}

/** Credentials go along, so only to the same host or to one that the cluster's own authority vouches for, and never in the clear. */
function mayFollow(from: URL, to: URL, { route, headers }: Access): boolean {
  if (to.protocol === 'https:') return to.hostname === from.hostname || route.settings.authority !== '';
  return (
    to.protocol === 'http:' && from.protocol === 'http:' && (to.hostname === from.hostname || !headers.Authorization)
  );
}

/** Sends a request and resolves when the headers arrive. `signal` ends it at any point, the body included. */
export async function send(
  server: string,
  access: Access,
  call: ApiRequest,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  let url = new URL(server + call.path);
  for (const [key, value] of Object.entries(call.query ?? {})) {
    if (value !== undefined) url.searchParams.set(key, String(value));
  }
  let response = await sendTo(url, access, call, signal);
  for (let count = 1; ; count++) {
    const next = call.staysPut ? undefined : redirectOf(response, url, call);
    if (!next) return response;
    response.destroy();
    const refusal = (why: string): ApiError =>
      new ApiError(`a redirect to ${next.protocol}//${next.host}, ${why}`, { code: 'ENOTAPI' });
    if (count === MOST_REDIRECTS) throw refusal(`the ${MOST_REDIRECTS}th in a row`);
    if (!mayFollow(url, next, access)) throw refusal('where credentials are not sent');
    url = next;
    response = await sendTo(url, access, call, signal).catch((error: unknown) =>
      Promise.reject(refusal(`which failed: ${messageOf(error)}`)),
    );
  }
}

export async function readBody(response: IncomingMessage, onStart?: ApiRequest['onStart']): Promise<Buffer> {
  const isZipped = response.headers['content-encoding'] === 'gzip';
  const stream: Readable = isZipped
    ? pipeline(response, createGunzip({ chunkSize: 2 ** 18 }), () => undefined)
    : response;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    if (size === 0) onStart?.(chunk);
    size += chunk.length;
    if (size > LARGEST_REPLY) throw new ApiError('the reply is larger than 256 MB', { code: 'ETOOBIG' });
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size);
}

export async function* readLines(response: IncomingMessage): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    if (rest.length > LARGEST_REPLY) throw new ApiError('a line is longer than 256 MB', { code: 'ETOOBIG' });
    yield* lines.filter(Boolean);
  }
}
