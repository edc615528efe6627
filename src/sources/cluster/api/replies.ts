import { JsonSplitter } from '../../../core/bundle/formats/json-splitter.ts';
import { ApiError, gistOf } from './errors.ts';

export interface Page<T> {
  /** Each is parsed as it is reached, so the objects of a whole page never lie in memory together. */
  items: Iterable<T>;
  metadata?: { continue?: string; resourceVersion?: string };
}

export function parseJson<T>(text: string): T {
  try {
    const value: unknown = JSON.parse(text);
    if (typeof value === 'object' && value !== null) return value as T;
  } catch {
    // Described below.
  }
  const gist = text.startsWith('{') ? 'damaged JSON' : gistOf(text);
  throw new ApiError(`the reply is not from Kubernetes: ${gist}`, { code: 'ENOTAPI' });
}

function* parseEach<T>(texts: readonly string[]): Generator<T> {
  for (const text of texts) yield parseJson<T>(text);
}

const [MANAGED_FIELDS, AFTER_THEM] = [',"managedFields":[', ']},"spec":'];

/** A page in pieces, less its pods' managedFields. Nothing reads those, and they are nearly half of the page. */
function* wantedPieces(body: Buffer): Generator<Buffer> {
  const isOfPods = body.toString('latin1', 0, 20).startsWith('{"kind":"PodList"');
  let from = 0;
  for (let at = 0; isOfPods && (at = body.indexOf(MANAGED_FIELDS, at + 1)) >= 0;) {
    const end = body.indexOf(']', at);
    if (body.toString('latin1', end, end + AFTER_THEM.length) !== AFTER_THEM) continue;
    yield body.subarray(from, at);
    from = end + 1;
  }
  yield body.subarray(from);
}

export function parsePage<T>(body: Buffer): Page<T> {
  const texts: string[] = [];
  const splitter = new JsonSplitter(1, (text) => texts.push(text));
  for (const piece of wantedPieces(body)) splitter.push(piece);
  const { items, metadata } = parseJson<Partial<Page<T>>>(splitter.isDone ? splitter.envelope : body.toString());
  if (items !== null && !Array.isArray(items)) throw new ApiError('the reply is not a list', { code: 'ENOTAPI' });
  return { metadata, items: parseEach(texts) };
}

/** The token for the next page stands before the items. */
export function continueTokenIn(start: Buffer): string | undefined {
  return /^[^[]*"continue":"([\w=-]+)"/.exec(start.toString('utf8', 0, 4096))?.[1];
}
