import { once } from '../evidence/once.ts';
import { matches } from '../text/matches.ts';
import { endpointIn, type Endpoint } from './endpoint.ts';
import type { Entry } from './entry.ts';
import { productNamedIn, productOnPort, type Product } from './products.ts';
import { SIGNATURES, type FailureKind, type Signature } from './signatures.ts';

/** One failed attempt to use a dependency. */
export interface ClientFailure extends Endpoint {
  kind: FailureKind;
  product?: Product;
  entry: Entry;
}

const signatureCache = new WeakMap<Entry, Signature | undefined>();

export function failureKindOf(entry: Entry): FailureKind | undefined {
  return signatureOf(entry)?.[0];
}

function signatureOf(entry: Entry): Signature | undefined {
  if (entry.isFrame) return undefined;
  return once(signatureCache, entry, () => SIGNATURES.find(([, pattern]) => matches(pattern, entry.text)));
}

/** One error spreads over several lines: a wrapper names the product, the root the reason, a hint the host. */
const NEARBY = 6;
const HINT = /Is the server running on host|accepting TCP\/IP connections/;

/** Reads the failure on one line, with what the lines around it add. */
export function clientFailureAt(entries: readonly Entry[], entry: Entry): ClientFailure | undefined {
  const signature = signatureOf(entry);
  if (!signature) return undefined;
  const statements = entries.filter(({ isFrame }) => !isFrame);
  const at = statements.indexOf(entry);
  const around = [...statements.slice(Math.max(0, at - NEARBY), at).reverse(), ...statements.slice(at + 1, at + 3)];
  const related = [entry, ...around.filter((other) => signatureOf(other) !== null || HINT.test(other.text))];
  const endpoints = related.map(({ text }) => endpointIn(text));
  const host = endpoints.find((endpoint) => endpoint.host)?.host;
  const port = endpoints.find((endpoint) => endpoint.host === host && endpoint.port)?.port;
  const product =
    signature[2] ??
    productOnPort(port) ??
    related.map((other) => signatureOf(other)?.[2] ?? productNamedIn(other.text)).find(Boolean);
  return { kind: signature[0], product, host, port, entry };
}
