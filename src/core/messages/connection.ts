import { productNamedIn, productOnPort, PRODUCTS, type Product } from '../logs/products.ts';
import { CLUSTER_PORTS } from '../net/cluster-ports.ts';
import { addressesIn, endpointOf, type Endpoint } from '../text/addresses.ts';
import { partOf, type Message } from './classify.ts';
import { valuesIn, type Pattern } from './phrase.ts';
import type { Meaning } from './row.ts';

const FAILURES = [
  'connect-failed',
  'no-answer',
  'dns-silent',
  'unknown-host',
  'auth-refused',
  'writes-refused',
  'connections-exhausted',
] as const satisfies Meaning[];

export type FailureKind = (typeof FAILURES)[number];

/** What a client saw. `stalled` is a timeout after the handshake; a plain `timeout` may be either. */
export type Observed = 'refused' | 'no-route' | 'unreachable' | 'no-handshake' | 'timeout' | 'stalled' | 'reset';

/** One failed attempt to reach or use a server. */
export interface FailedCall extends Endpoint {
  kind: FailureKind;
  how?: Observed;
  product?: Product;
  /** For a lookup: the server that was asked, and the address that asked it. */
  resolver?: string;
  from?: string;
  /** What the cluster has there, if it is one of its own paths. */
  serves?: string;
}

/** How clients name the server, where they do not write HOST:PORT. */
const NAMINGS: Pattern[] = [
  'lookup {host}( on |: | : )',
  '(ENOTFOUND|EAI_AGAIN) {host}',
  'UnknownHostException:( Failed to resolve| Unable to resolve host|) {host}',
  /\bresolv(?:e|ing) '(?<host>[\w.-]{1,253})/,
  "(host name|server host|resolve hostname|resolve host|resolve address|bad address|unknown host|found in upstream|can't find|getaddrinfo for)(:|) {host}",
  'resolution failed for( target|)( service:|) {host}',
  'host={host}(,|) port={port}',
  'remote host ({host})',
  /(?:server (?:at|on)|on host|connect to(?: host)?) ["'`]?(?<host>[\w.-]{1,253})["'`]?(?: \([^)]{1,60}\))?,? port (?<port>\d{2,5})/i,
  /(?:server on|on host|available for(?! connection)(?: service:)?|host=) ?["'`]?(?<host>\w[\w.:-]{0,260})/,
  'to_address,*"{host}",{port}}',
  /\('(?<host>[\w.-]{1,253})', (?<port>\d{2,5})\)/,
  '(dial tcp|dial tcp4|dial tcp6|ECONNREFUSED|upstream:) {host}',
];
const LOOKUP = [
  /\budp \[?(?<from>[\da-f.:]{3,45}?)\]?:\d{1,5}->\[?(?<resolver>[\da-f.:]{3,45}?)\]?:53\b/,
  /(?: on |udp )\[?(?<resolver>[\da-f.:]{3,45}?)\]?:53\b/,
];

/** The server that an error names. */
export function serverIn(text: string): Endpoint {
  for (const naming of NAMINGS) {
    const { host = '', port } = valuesIn([naming], text);
    const named = endpointOf(host.replace(/^dns:\/*/, ''));
    if (named) return { host: named.host, port: named.port ?? (Number(port) || undefined) };
  }
  return addressesIn(text).find(({ host }) => host) ?? {};
}

/** The first address of a Service range is the API server's, and DNS usually has the tenth. */
export function isWellKnownService({ host, port }: Endpoint): boolean {
  return /^(?:10|172|100)\.[\d.]{1,7}\.(?:1:443|10:53)$|::(?:1:443|a:53)$/.test(`${host}:${port}`);
}

export const API_SERVER = 'the API server';
const OTHER_PORTS: Record<number, string> = {
  53: 'DNS',
  6444: API_SERVER,
  16443: API_SERVER,
  9345: "RKE2's supervisor",
  8132: 'Konnectivity',
};

function servedAt({ host = '', port = 443 }: Endpoint, message: Message): string | undefined {
  if (partOf(message, 'webhook-call-failed')) return 'an admission webhook';
  if (port === 443 && (host.startsWith('kubernetes.default') || isWellKnownService({ host, port }))) return API_SERVER;
  const known = OTHER_PORTS[port] ?? CLUSTER_PORTS.find((each) => each.port === port && each.clients.length > 0)?.name;
  return known ?? (partOf(message, 'api-request') && API_SERVER);
}

const isFailure = (means: Meaning | undefined): means is FailureKind => FAILURES.some((kind) => kind === means);

function productIn({ parts, text }: Message): Product | undefined {
  const named = parts.findLast(({ values }) => values.product)?.values.product;
  return PRODUCTS.find(({ name }) => name === named) ?? productNamedIn(text);
}

/**
 * The failed call that a message tells of. One error may spread over several lines, where a wrapper names the product
 * and a hint the host: those of `nearby` that tell of a failure too fill in what this line lacks.
 */
export function failedCallIn(message: Message, nearby: readonly Message[] = []): FailedCall | undefined {
  const { reason, text } = message;
  const kind = reason?.row.means;
  if (!reason || !isFailure(kind)) return undefined;
  const related = [message, ...nearby.filter((other) => isFailure(other.means) || other.means === 'server-hint')];
  const servers = related.map((each) => serverIn(each.text));
  const host = servers.find((server) => server.host)?.host;
  const port = servers.find((server) => server.host === host && server.port)?.port;
  const product =
    PRODUCTS.find(({ name }) => name === reason.values.product) ??
    productOnPort(port) ??
    related.map(productIn).find(Boolean);
  const how = (reason.values.how ?? partOf(message, 'connect-failed', 'no-answer')?.values.how) as Observed | undefined;
  if (kind !== 'dns-silent') return { kind, how, host, port, product, serves: servedAt({ host, port }, message) };
  return { kind, how, host, port, product, ...valuesIn(LOOKUP, text), serves: 'DNS' };
}
