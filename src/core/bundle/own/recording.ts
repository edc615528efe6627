import type { Collector, Scope } from '../../evidence/collector.ts';
import { compareText } from '../../evidence/merge.ts';
import { fields, text } from '../../parse/objects/values.ts';
import type { Document } from '../../parse/reader.ts';
import { maskObject, maskSecrets } from '../../redact/secrets.ts';
import { createStandIns } from '../../redact/stand-ins.ts';
import { FORMAT_VERSION, type Manifest, type SavedFile } from './manifest.ts';
import { MANIFEST_NAME } from './name.ts';

/** A member of the archive. It comes in parts, since a large cluster's pods do not fit in one string. */
export interface BundleFile {
  path: string;
  parts: string[];
}

const step = (name: string | null | undefined): string => (name ?? 'unknown').replace(/[^\w.-]+|^\.+/g, '_');

function stemOf({ log, node }: Document): string {
  if (!log) return `nodes/${step(node)}`;
  const { about, container, run } = log;
  return `logs/${step(about.namespace)}/${step(about.name)}/${step(container)}${run === 'previous' ? '.previous' : ''}`;
}

/** Keeps what a live run reads, with its secrets masked at once, and lays it out as a bundle. */
export class Recording {
  readonly #objectsByKind = new Map<string, string[]>();
  readonly #documents: Document[] = [];

  readonly object = (json: object): void => {
    const { kind, metadata, status } = fields(json);
    const slim = {
      ...json,
      metadata: { ...fields(metadata), managedFields: undefined },
      // A node lists every image that it holds, which explains nothing and names much.
      status: kind === 'Node' ? { ...fields(status), images: undefined } : status,
    };
    const objects = this.#objectsByKind.get(step(text(kind))) ?? [];
    objects.push(JSON.stringify(maskObject(slim)));
    this.#objectsByKind.set(step(text(kind)), objects);
  };

  readonly document = (document: Document): void => {
    this.#documents.push({ ...document, text: maskSecrets(document.text) });
  };

  /** The manifest comes first, so that a reader knows each later member when it meets it. */
  files(found: Collector, scope: Scope, podcauseVersion: string, redact = false): BundleFile[] {
    const texts = this.#documents.filter(({ log }) => !log).map((document) => document.text);
    const standIns = redact ? createStandIns(found, texts) : undefined;
    const hide = <T>(value: T): T => standIns?.object(value) ?? value;
    const members: (SavedFile & BundleFile)[] = [];
    for (const [kind, objects] of this.#objectsByKind) {
      const lines = standIns ? objects.map((json) => JSON.stringify(hide(JSON.parse(json)))) : objects;
      const items = lines.map((line, index) => `${line}${index + 1 < lines.length ? ',' : ''}\n`);
      members.push({
        path: `objects/${kind}.json`,
        parts: ['{"apiVersion":"v1","kind":"List","items":[\n', ...items, ']}\n'],
      });
    }
    const copies = new Map<string, number>();
    for (const { text: content, node, netns, command, log } of this.#documents) {
      const hints = { ...hide({ node, netns, command }), log: log && { ...hide(log), run: log.run } };
      const stem = stemOf({ ...hints, name: '', text: '' });
      const copy = (copies.get(stem) ?? 0) + 1;
      copies.set(stem, copy);
      const path = `${stem}${copy > 1 ? `.${copy}` : ''}.${log ? 'log' : 'txt'}`;
      members.push({ path, ...hints, parts: [standIns?.text(content) ?? content] });
    }
    members.sort((a, b) => compareText(a.path, b.path));
    const manifest: Manifest = {
      formatVersion: FORMAT_VERSION,
      podcauseVersion,
      capturedAt: found.capturedAt === undefined ? undefined : new Date(found.capturedAt).toISOString(),
      serverVersion: found.serverVersion,
      redacted: redact,
      scope: hide(scope),
      listings: found.listings.map(({ kind, namespace }) => hide({ kind, namespace })),
      gaps: hide(found.gaps.map(({ what, why }) => ({ what, why: maskSecrets(why) }))),
      files: members.map(({ path, node, netns, command, log }) => ({ path, node, netns, command, log })),
    };
    return [{ path: MANIFEST_NAME, parts: [`${JSON.stringify(manifest, null, 2)}\n`] }, ...members];
  }
}
