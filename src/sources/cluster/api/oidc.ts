import { accessSync, constants, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, UserError } from '../../../core/errors.ts';
import { Deadline } from './deadline.ts';
import { readKubeconfig, saveProviderConfig } from './kubeconfig-file.ts';
import { basicAuth, Route } from './route.ts';
import { readBody, send, type Access, type ApiRequest } from './transport.ts';
import { dataOrFile } from './trust.ts';

type Fields = Partial<Record<string, string>>;

/** A token counts as expired this long before its end. */
const MARGIN_MS = 10_000;
const TIMEOUT_MS = 30_000;

function expiryOf(token: string): number {
  try {
    const { exp = 0 } = JSON.parse(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString()) as { exp?: number };
    return Number(exp) * 1000 - MARGIN_MS;
  } catch {
    throw new Error('its id-token is no JWT');
  }
}

/** The fields of the issuer's answer. A refusal has `error` among them. */
async function ask(url: string, access: Access, call: Omit<ApiRequest, 'path'> = {}): Promise<Fields> {
  const deadline = new Deadline(TIMEOUT_MS);
  try {
    const response = await send(url, access, { ...call, path: '' }, deadline.signal);
    const text = String(await readBody(response));
    const fields = (/^\s*\{/.test(text) ? JSON.parse(text) : Object.fromEntries(new URLSearchParams(text))) as Fields;
    return response.statusCode === 200 ? fields : { error: fields.error ?? `HTTP ${response.statusCode}` };
  } catch (error) {
    // A JSON error quotes the text, which may hold tokens.
    const why = error instanceof SyntaxError ? 'damaged JSON' : messageOf(deadline.failure() ?? error);
    throw new Error(`the issuer at ${new URL(url).host} gave no usable answer (${why})`, { cause: error });
  } finally {
    deadline.end();
  }
}

async function refresh(config: Fields, refreshToken: string): Promise<{ 'id-token': string; 'refresh-token': string }> {
  const { 'idp-issuer-url': issuer = '', 'client-id': id = '', 'client-secret': secret = '' } = config;
  const route = new Route({
    authority: dataOrFile(config['idp-certificate-authority-data'], config['idp-certificate-authority']),
  });
  try {
    const discovery = await ask(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`, {
      route,
      headers: {},
    });
    const endpoint = discovery.token_endpoint;
    if (!endpoint) throw new Error(`the issuer names no token endpoint (${discovery.error ?? 'in its configuration'})`);
    const post = (headers: Access['headers'], more = {}): Promise<Fields> => {
      const body = new URLSearchParams({ grant_type: 'refresh_token', refresh_token: refreshToken, ...more });
      return ask(
        endpoint,
        { route, headers },
        { method: 'POST', body, contentType: 'application/x-www-form-urlencoded' },
      );
    };
    const encoded = (value: string): string => new URLSearchParams({ '': value }).toString().slice(1);
    // Issuers differ in where they want the client's secret, so both places are tried.
    let tokens = await post({ Authorization: basicAuth(encoded(id), encoded(secret)) });
    if (tokens.error) tokens = await post({}, { client_id: id, ...(secret && { client_secret: secret }) });
    if (!tokens.id_token) throw new Error(`the issuer gave no new id-token (${tokens.error ?? 'its answer has none'})`);
    return { 'id-token': tokens.id_token, 'refresh-token': tokens.refresh_token || refreshToken };
  } finally {
    route.close();
  }
}

/** The id-token of a user with the auth-provider `oidc`. One that has expired is refreshed, and saved in the kubeconfig. */
export async function idTokenOf(user: string, file: string): Promise<{ token: string; validUntil: number }> {
  // kubectl may have refreshed it since the start, which uses up the refresh token that was read then.
  const config = readKubeconfig(file).users.find(({ name }) => name === user)?.user['auth-provider']?.config ?? {};
  try {
    const { 'id-token': token, 'refresh-token': refreshToken } = config;
    if (token && Date.now() < expiryOf(token)) return { token, validUntil: expiryOf(token) };
    if (!refreshToken) throw new Error('its id-token has expired, and it has no refresh-token');
    // A refresh token that is used up and not replaced in the file would log the user out.
    for (const path of [file, dirname(realpathSync(file))]) accessSync(path, constants.W_OK);
    const fresh = await refresh(config, refreshToken);
    await saveProviderConfig(file, user, fresh);
    return { token: fresh['id-token'], validUntil: expiryOf(fresh['id-token']) };
  } catch (error) {
    throw new UserError(`The OIDC login of ${user} cannot be renewed: ${messageOf(error)}. Log in again.`);
  }
}
