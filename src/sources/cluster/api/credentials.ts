import { readFileSync } from 'node:fs';
import type { OutgoingHttpHeaders } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import { messageOf, UserError } from '../../../core/errors.ts';
import { whilePrompting } from '../../prompts.ts';
import { runExecPlugin } from './exec-plugin.ts';
import type { Target } from './kubeconfig.ts';
import type { User } from './kubeconfig-file.ts';
import { idTokenOf } from './oidc.ts';
import { proxyFor } from './proxy.ts';
import { basicAuth, loginIn, Route, type RouteSettings } from './route.ts';
import type { Access } from './transport.ts';
import { dataOrFile } from './trust.ts';

export interface TimedAccess extends Access {
  validUntil: number;
}

/** Who the user is. Certificates and keys are PEM. */
interface Identity {
  authorization?: string;
  cert?: string;
  key?: string;
  validUntil: number;
}

/** Token and certificate files are rotated under a running process. */
const REREAD_MS = 60_000;

function bearer(token: string): string {
  if (/[^\t -~]/.test(token)) throw new Error('the token holds a line break, or another character that no token has');
  return `Bearer ${token}`;
}

/** The file wins, and the token stands in when the file is missing or empty. */
function staticToken({ token, tokenFile }: User): string {
  try {
    const read = tokenFile ? readFileSync(tokenFile, 'utf8').trim() : token;
    if (tokenFile && !read) throw new Error(`${tokenFile} is empty`);
    return read;
  } catch (error) {
    if (token) return token;
    throw error;
  }
}

/** As in kubectl, a plugin runs only if there is nothing else, and an auth-provider only if there is no other header. */
async function identityOf({ cluster, user, userName, userFile }: Target, authority: string): Promise<Identity> {
  const cert = dataOrFile(user['client-certificate-data'], user['client-certificate']);
  const pair = cert ? { cert, key: dataOrFile(user['client-key-data'], user['client-key']) } : {};
  const token = staticToken(user);
  const authorization = token ? bearer(token) : user.username ? basicAuth(user.username, user.password) : undefined;
  const { exec } = user;
  if (exec && !authorization && !cert) {
    const issued = await whilePrompting(() => runExecPlugin(exec, cluster, authority));
    return {
      authorization: issued.token ? bearer(issued.token) : undefined,
      cert: issued.clientCertificateData || undefined,
      key: issued.clientKeyData || undefined,
      validUntil: Date.parse(issued.expirationTimestamp ?? '') || Infinity,
    };
  }
  const validUntil = Date.now() + REREAD_MS;
  if (!user['auth-provider'] || authorization || !userFile) return { ...pair, authorization, validUntil };
  const id = await idTokenOf(userName, userFile);
  return { ...pair, authorization: bearer(id.token), validUntil: Math.min(validUntil, id.validUntil) };
}

function impersonation(user: User): OutgoingHttpHeaders {
  // Node writes a header's letters as single bytes, and the server reads UTF-8.
  const bytes = (text: string): string => Buffer.from(text).toString('latin1');
  const escaped = (key: string): string =>
    bytes(key).replace(
      /[^\w!#$&'*+.^`|~-]/g,
      (byte) => `%${Buffer.from(byte, 'latin1').toString('hex').toUpperCase()}`,
    );
  const fields: [string, string[]][] = [
    ['User', user.as ? [user.as] : []],
    ['Uid', user['as-uid'] ? [user['as-uid']] : []],
    ['Group', user['as-groups']],
    ...Object.entries(user['as-user-extra']).map(([key, values]): [string, string[]] => [
      `Extra-${escaped(key)}`,
      values,
    ]),
  ];
  const given = fields.filter(([, values]) => values.length > 0);
  return Object.fromEntries(given.map(([name, values]) => [`Impersonate-${name}`, values.map(bytes)]));
}

/** Turns a kubeconfig's user into a route and headers, and renews them when they expire or are refused. */
export class Credentials {
  readonly proxy: string | undefined;
  readonly #target: Target;
  #access: TimedAccess | undefined;
  #renewal: Promise<TimedAccess> | undefined;

  constructor(target: Target) {
    this.#target = target;
    this.proxy = target.cluster['proxy-url'] || proxyFor(target.server, process.env);
  }

  /** The client certificate last used, as PEM. */
  get certificate(): string | undefined {
    return this.#access?.route.settings.cert;
  }

  async current(): Promise<TimedAccess> {
    if (this.#access && Date.now() < this.#access.validUntil) return this.#access;
    this.#renewal ??= this.#renew()
      .catch((error: unknown) => {
        if (error instanceof UserError) throw error;
        throw new UserError(`The credentials of ${this.#target.userName} cannot be loaded: ${messageOf(error)}`);
      })
      .finally(() => (this.#renewal = undefined));
    return this.#renewal;
  }

  /** Marks credentials that the server refused. Says whether fresh ones might differ. */
  reject(access: TimedAccess): boolean {
    access.validUntil = 0;
    const { user } = this.#target;
    return Boolean(user.exec || user.tokenFile || user['auth-provider'] || user['client-certificate']);
  }

  close(): void {
    this.#access?.route.close();
  }

  async #renew(): Promise<TimedAccess> {
    const { server, cluster, user } = this.#target;
    // Over plain HTTP kubectl uses neither the user's credentials nor the cluster's TLS settings.
    const isSecure = server.startsWith('https:');
    const authority = isSecure
      ? dataOrFile(cluster['certificate-authority-data'], cluster['certificate-authority'])
      : '';
    const identity: Identity = isSecure ? await identityOf(this.#target, authority) : { validUntil: Infinity };
    const settings: RouteSettings = {
      authority,
      cert: identity.cert,
      key: identity.key,
      proxyUrl: cluster['proxy-url'],
      ...(isSecure && { serverName: cluster['tls-server-name'], isInsecure: cluster['insecure-skip-tls-verify'] }),
    };
    const kept = this.#access?.route;
    const route = kept && isDeepStrictEqual(kept.settings, settings) ? kept : new Route(settings);
    const inServer = URL.canParse(cluster.server) ? loginIn(new URL(cluster.server)) : undefined;
    const authorization = inServer ?? identity.authorization;
    const headers = {
      ...(authorization && { Authorization: authorization }),
      ...impersonation(user),
      ...(cluster['disable-compression'] && { 'Accept-Encoding': 'identity' }),
    };
    this.#access = { route, headers, validUntil: identity.validUntil };
    return this.#access;
  }
}
