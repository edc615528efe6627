import type { ApiClient } from '../api/client.ts';
import { ApiError, errorOfReply, errorOfTransport, gistOf } from '../api/errors.ts';
import { pathOf } from '../api/paths.ts';
import type { ServiceAddress } from './address.ts';

export interface Result {
  metric: Record<string, string>;
  values?: [number, string][];
}

type Parameters = Record<string, string>;

/** Sent with nothing of the cluster's. A user and password in the URL are its own, and no redirect takes them further. */
async function askUrl(address: URL, endpoint: string, parameters: Parameters, signal: AbortSignal): Promise<string> {
  const url = new URL(`${address.origin}${address.pathname.replace(/\/$/, '')}${endpoint}${address.search}`);
  for (const [key, value] of Object.entries(parameters)) url.searchParams.set(key, value);
  try {
    const login = decodeURIComponent(`${address.username}:${address.password}`);
    const headers = login === ':' ? undefined : { Authorization: `Basic ${Buffer.from(login).toString('base64')}` };
    const response = await fetch(url, { headers, signal, redirect: 'manual' });
    const text = await response.text();
    if (!response.ok) throw errorOfReply(response.status, text);
    return text;
  } catch (error) {
    throw errorOfTransport((error as Error).cause ?? error);
  }
}

/** One request to Prometheus's query API, directly or through the API server's proxy. Throws an `ApiError`. */
export async function askPrometheus(
  api: ApiClient,
  address: URL | ServiceAddress,
  endpoint: 'query' | 'query_range',
  query: Parameters,
  signal: AbortSignal,
): Promise<Result[]> {
  const path = `/api/v1/${endpoint}`;
  const text = await (address instanceof URL
    ? askUrl(address, path, query, signal)
    : api.text({
        path: `${pathOf('Service', address.namespace)}/${address.service}:${address.port}/proxy${address.prefix}${path}`,
        query,
        signal,
        once: true,
        staysPut: true,
      }));
  try {
    const { result } = (JSON.parse(text) as { data: { result: Result[] } }).data;
    return result.filter(({ metric }) => typeof metric === 'object' && metric !== null);
  } catch {
    throw new ApiError(`the reply is not from Prometheus: ${gistOf(text)}`, { code: 'ENOTAPI' });
  }
}
