import { once } from 'node:events';
import { Agent, request, type IncomingMessage, type OutgoingHttpHeaders, type RequestOptions } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import {
  checkServerIdentity,
  connect as connectTls,
  createSecureContext,
  type PeerCertificate,
  type SecureContext,
} from 'node:tls';
import { messageOf } from '../../../core/errors.ts';
import { once as cached } from '../../../core/evidence/once.ts';
import { ApiError } from './errors.ts';
import { proxyFor } from './proxy.ts';
import { rootsFor } from './trust.ts';

/** Certificates and keys are PEM. */
export interface RouteSettings {
  /** Empty for the system's. */
  authority: string;
  cert?: string;
  key?: string;
  serverName?: string;
  isInsecure?: boolean;
  /** Wins over the environment's. */
  proxyUrl?: string;
}

/** An agent hands its request's options on to `createConnection`, all but `signal`. */
type Way = RequestOptions & { headers: OutgoingHttpHeaders; whileConnecting: AbortSignal };

const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443, 'socks5:': 1080, 'socks5h:': 1080 };

const hostOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, '');
const portOf = ({ port, protocol }: URL): number => Number(port || DEFAULT_PORTS[protocol]);
const isSocks = ({ protocol }: URL): boolean => protocol.startsWith('socks');

export const basicAuth = (name: string, password: string): string =>
  `Basic ${Buffer.from(`${name}:${password}`).toString('base64')}`;

/** The header for a login that stands in a URL. */
export function loginIn({ username, password }: URL): string | undefined {
  return username || password ? basicAuth(unescape(username), unescape(password)) : undefined;
}

function proxyHeaders(proxy: URL): OutgoingHttpHeaders {
  const login = loginIn(proxy);
  return login ? { 'Proxy-Authorization': login } : {};
}

async function tunnel(socket: Socket, proxy: URL, url: URL): Promise<void> {
  const path = `${url.hostname}:${portOf(url)}`;
  const headers = { Host: path, ...proxyHeaders(proxy) };
  const asked = request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();
  const [{ statusCode, statusMessage }] = (await once(asked, 'connect')) as [IncomingMessage];
  if (statusCode !== 200) throw new ApiError(`the proxy answered ${statusCode} ${statusMessage}`, { code: 'EPROXY' });
}

/** The proxy is given the server's name, which often only it can resolve. */
async function tunnelSocks(socket: Socket, proxy: URL, url: URL): Promise<void> {
  const login = { userId: unescape(proxy.username), password: unescape(proxy.password) };
  const { SocksClient } = (await import('socks')).default;
  await SocksClient.createConnection({
    command: 'connect',
    existing_socket: socket,
    proxy: { type: 5, host: hostOf(proxy), port: portOf(proxy), ...login },
    destination: { host: hostOf(url), port: portOf(url) },
  }).catch((error: unknown) => Promise.reject(new ApiError(messageOf(error), { code: 'EPROXY' })));
}

/** As in Go, only the alternative names count, never the common name. */
function checkName(name: string, certificate: PeerCertificate): Error | undefined {
  return checkServerIdentity(name, { ...certificate, subject: { ...certificate.subject, CN: '' } });
}

/** The way to servers, as Go's HTTP transport takes it: one set of TLS settings serves the proxy and the server. */
export class Route {
  readonly settings: RouteSettings;
  readonly #agents = new Map<string, Agent>();
  #context: SecureContext | undefined;

  constructor(settings: RouteSettings) {
    this.settings = settings;
    // A damaged certificate or key shows now, not as a server that cannot be reached.
    if (settings.authority || settings.cert) this.#secureContext();
  }

  proxyTo(url: URL): URL | undefined {
    const proxy = this.settings.proxyUrl || proxyFor(url.href, process.env);
    if (proxy && !URL.canParse(proxy)) throw new ApiError('HTTPS_PROXY or HTTP_PROXY is no URL', { code: 'EPROXY' });
    return proxy ? new URL(proxy) : undefined;
  }

  /** The options of `http.request` that lead to a URL. */
  optionsFor(url: URL, signal: AbortSignal): Way {
    const proxy = this.proxyTo(url);
    // Plain HTTP is handed to an HTTP proxy whole, not tunnelled.
    const isRelayed = proxy !== undefined && url.protocol === 'http:' && !isSocks(proxy);
    const agent = cached(this.#agents, url.origin, () =>
      Object.assign(new Agent({ keepAlive: true }), {
        createConnection: ({ whileConnecting }: Way, done: (error: unknown, socket?: Socket) => void): void =>
          void this.#open(url, proxy, isRelayed, whileConnecting).then((socket) => done(null, socket), done),
      }),
    );
    const headers = { Host: url.host, ...(isRelayed && proxyHeaders(proxy)) };
    return {
      agent,
      headers,
      whileConnecting: signal,
      path: `${isRelayed ? url.origin : ''}${url.pathname}${url.search}`,
    };
  }

  close(): void {
    for (const agent of this.#agents.values()) agent.destroy();
  }

  async #open(url: URL, proxy: URL | undefined, isRelayed: boolean, signal: AbortSignal): Promise<Socket> {
    const first = proxy ?? url;
    const raw = connect({ host: hostOf(first), port: portOf(first), noDelay: true }).on('error', () => undefined);
    const abort = (): void => void raw.destroy(new ApiError('the request was cancelled', { code: 'ABORT_ERR' }));
    signal.addEventListener('abort', abort);
    try {
      await once(raw, 'connect');
      let socket = await this.#secure(raw, first);
      if (proxy && !isRelayed) {
        await (isSocks(proxy) ? tunnelSocks : tunnel)(socket, proxy, url);
        socket = await this.#secure(socket, url);
      }
      return socket;
    } catch (error) {
      raw.destroy();
      throw error;
    } finally {
      signal.removeEventListener('abort', abort);
    }
  }

  async #secure(socket: Socket, url: URL): Promise<Socket> {
    if (url.protocol !== 'https:') return socket;
    const name = this.settings.serverName || hostOf(url);
    const secured = connectTls({
      socket,
      secureContext: this.#secureContext(),
      servername: isIP(name) ? undefined : name,
      rejectUnauthorized: !this.settings.isInsecure,
      checkServerIdentity: (_, certificate) => checkName(name, certificate),
    });
    await once(
      secured.on('error', () => undefined),
      'secureConnect',
    );
    return secured;
  }

  #secureContext(): SecureContext {
    const { authority, cert, key, isInsecure } = this.settings;
    // Go trusts whichever certificate it is given, be it an intermediate or the server's own.
    this.#context ??= createSecureContext({
      ca: isInsecure ? [] : rootsFor(authority),
      cert,
      key,
      allowPartialTrustChain: true,
    });
    return this.#context;
  }
}
