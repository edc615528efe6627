import { UserError } from '../../errors.ts';
import type { Collector, Listing, Scope } from '../../evidence/collector.ts';
import type { Gap } from '../../evidence/gap.ts';
import type { Ref } from '../../evidence/resource.ts';
import { isKnownKind } from '../../parse/objects/object.ts';
import { each, fields, isFields, text, time, type Fields } from '../../parse/objects/values.ts';
import type { Hints } from '../../parse/reader.ts';
import { ADDED_FILES } from '../layouts/common.ts';
import type { Rule } from '../layouts/layout.ts';

export const FORMAT_VERSION = 1;

export interface SavedFile extends Hints {
  path: string;
}

/** Stored for good: fields may be added, and any other change needs a new `formatVersion`. */
export interface Manifest {
  formatVersion: typeof FORMAT_VERSION;
  podcauseVersion: string;
  capturedAt?: string;
  serverVersion?: string;
  redacted: boolean;
  /** What the run was asked about. The evidence reaches beyond it. */
  scope: Scope;
  /** The lists that were read whole, and so prove that what they lack does not exist. */
  listings: Pick<Listing, 'kind' | 'namespace'>[];
  gaps: Gap[];
  files: SavedFile[];
}

function readRef({ kind, name, namespace }: Fields): Ref {
  return { kind: text(kind) ?? 'Pod', name: text(name) ?? null, namespace: text(namespace) };
}

function readHints({ node, netns, command, isVerbatim, log }: Fields): Hints {
  const hints = {
    node: text(node),
    netns: text(netns),
    command: text(command),
    ...(isVerbatim === true && { isVerbatim }),
  };
  if (!isFields(log)) return hints;
  const about = readRef(fields(log.about));
  return {
    ...hints,
    log: { about, container: text(log.container), run: log.run === 'previous' ? 'previous' : 'current' },
  };
}

function parse(json: string): Fields {
  try {
    return fields(JSON.parse(json));
  } catch {
    return {};
  }
}

/** Adds what the manifest knows to `out`, and returns how to read the other members. */
export function readManifest(name: string, json: string, out: Collector): Rule[] {
  const manifest = parse(json);
  const { formatVersion } = manifest;
  if (typeof formatVersion !== 'number') {
    out.addGap(name, 'it is damaged, so the logs in this bundle belong to no known pod');
    return [[/^/, {}]];
  }
  if (formatVersion > FORMAT_VERSION) {
    throw new UserError(
      `${name} has format version ${formatVersion}, and this podcause reads up to version ${FORMAT_VERSION}. ` +
        `Use podcause ${text(manifest.podcauseVersion) ?? 'of a later release'} or newer.`,
    );
  }
  out.capturedAt = time(manifest.capturedAt) ?? out.capturedAt;
  out.serverVersion ??= text(manifest.serverVersion);
  const { named, namespace, selector } = fields(manifest.scope);
  out.savedScope = { named: each(named, readRef), namespace: text(namespace), selector: text(selector) };
  for (const { what, why } of each(manifest.gaps, (gap) => gap)) out.addGap(text(what) ?? name, text(why) ?? '');
  for (const listing of each(manifest.listings, (item) => item)) {
    const kind = text(listing.kind);
    if (isKnownKind(kind)) out.listings.push({ kind, namespace: text(listing.namespace), origin: { file: name } });
  }
  const hints = new Map(each(manifest.files, (file) => [text(file.path), readHints(file)] as const));
  return [
    [/^objects\/\w+\.json$/, { isJson: true }],
    [/^([^/]+\/.+)$/, (path) => hints.get(path) ?? null],
    ADDED_FILES,
  ];
}
