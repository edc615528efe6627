import { addListings } from '../../parse/objects/lists.ts';
import { readObject } from '../../parse/objects/object.ts';
import { fields, text, type Fields } from '../../parse/objects/values.ts';
import type { ByteReader } from '../bytes.ts';
import type { Plan } from '../layouts/layout.ts';
import { BUNDLE_LIMITS, formatSize } from '../limits.ts';
import type { Run } from '../run.ts';
import { JsonSplitter } from './json-splitter.ts';
import { shareParts } from './share.ts';

/** Below this many objects, memory does not matter. */
const SHARED_FROM = 1000;

function parse(json: string): Fields | undefined {
  try {
    return fields(JSON.parse(json));
  } catch {
    return undefined;
  }
}

/** kubectl 1.13 dumped its internal types, which have no `metadata`, and capitals on their outer fields. */
function modernise(item: Fields): Fields {
  if (item.metadata !== undefined || item.name === undefined) return item;
  const lowerKeys = (value: unknown, depth: number): unknown => {
    if (typeof value !== 'object' || value === null || depth > 12) return value;
    if (Array.isArray(value)) return value.map((inner) => lowerKeys(inner, depth + 1));
    const lower = (key: string): string =>
      key.replace(/^[A-Z]+$|^[A-Z]+(?=[A-Z][a-z])|^[A-Z]/, (head) => head.toLowerCase());
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [lower(key), lowerKeys(inner, depth + 1)]));
  };
  return { ...fields(lowerKeys(item, 0)), metadata: item };
}

/**
 * Reads one JSON value of any size, an item at a time. Returns the line that it ends on, or nothing if the rest of the
 * input cannot be read.
 */
export async function readJsonValue(
  input: ByteReader,
  origin: { file: string; line: number },
  { list, command }: Plan,
  run: Run,
): Promise<number | undefined> {
  const { out } = run;
  const what = `the JSON at ${origin.file}:${origin.line}`;
  // One item of each kind and namespace is enough to say which lists are whole.
  const samples = new Map<string, Fields>();
  const damaged: number[] = [];
  let impliedKind: string | undefined;
  const splitter = new JsonSplitter(origin.line, (json, line) => {
    const item = parse(json);
    run.objects++;
    if (!item) return void damaged.push(line);
    if (samples.size === 0) impliedKind = /"kind"\s*:\s*"(\w+)List"/.exec(splitter.envelope)?.[1] ?? list?.kind;
    readObject(modernise(item), { file: origin.file, line }, out, impliedKind);
    if (out.resources.length > SHARED_FROM) shareParts(out.resources.at(-1), out.resources.at(-2));
    const { namespace } = fields(item.metadata);
    const place = `${text(item.kind)} ${text(namespace)}`;
    if (!samples.has(place)) samples.set(place, { kind: item.kind, metadata: { namespace } });
  });
  const stop = (why: string): undefined => void out.addGap(what, why);
  run.objects++;
  while (!splitter.isDone) {
    if (run.isMemoryFull()) {
      return stop(
        `memory ran short at line ${splitter.line}: give Node.js more, with --max-old-space-size in NODE_OPTIONS`,
      );
    }
    const chunk = await input.next();
    if (!chunk) return stop(`it is cut off at line ${splitter.line}, so only its whole items were read`);
    input.unread(chunk.subarray(splitter.push(chunk)));
    if (splitter.heldBytes > BUNDLE_LIMITS.object) {
      return stop(
        `it is damaged, or holds an object of over ${formatSize(BUNDLE_LIMITS.object)}, before line ${splitter.line}`,
      );
    }
    if (run.objects > BUNDLE_LIMITS.objects) {
      return stop(`it passes the limit of ${BUNDLE_LIMITS.objects} objects at line ${splitter.line}`);
    }
  }
  const envelope = parse(splitter.envelope);
  if (damaged.length > 0) stop(`${damaged.length} of its items could not be read, the first at line ${damaged[0]}`);
  else if (!envelope) stop('it is damaged, so only its whole items were read');
  else if (samples.size === 0) readObject(envelope, origin, out);
  else if (!list) addListings({ ...envelope, items: [...samples.values()] }, command, origin, out);
  return splitter.line;
}
