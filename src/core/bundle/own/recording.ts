import type { Collector } from '../../evidence/collector.ts';
import { groupBy } from '../../evidence/group-by.ts';
import { compareText } from '../../evidence/merge.ts';
import { fields } from '../../parse/objects/values.ts';
import { hasWrites, ownedParts } from '../../parse/objects/writes.ts';
import type { Document } from '../../parse/reader.ts';
import { knownSecretMasker } from '../../redact/known-secrets.ts';
import { maskSecrets } from '../../redact/secrets.ts';
import { createStandIns } from '../../redact/stand-ins.ts';
import { ObjectReducer } from './kept-object.ts';
import { FORMAT_VERSION, type Manifest, type SavedFile } from './manifest.ts';
import { MANIFEST_NAME } from './name.ts';
import { objectEntry, withoutOutsiders, type Question } from './outsiders.ts';

/** A member of the archive. It comes in parts, since a large cluster's pods do not fit in one string. */
export interface BundleFile {
  path: string;
  parts: string[];
}

const step = (name: string | null | undefined): string => (name ?? 'unknown').replace(/[^\w.-]+|^\.+/g, '_');

function stemOf({ log, node, isSeries }: Document): string {
  if (isSeries) return 'metrics/series';
  if (!log) return `nodes/${step(node)}`;
  const { about, container, run } = log;
  return `logs/${step(about.namespace)}/${step(about.name)}/${step(container)}${run === 'previous' ? '.previous' : ''}`;
}

/** Replaces the names in Prometheus's JSON, and leaves its own words and numbers. */
function hideSeries(json: string, change: (text: string) => string): string {
  const isOwn = /^(?:\d+|status|resultType|__name__|quantile|probe_type|run)$/;
  return JSON.stringify(JSON.parse(json), (key, value: unknown) =>
    typeof value === 'string' && !isOwn.test(key) ? change(value) : value,
  );
}

/** Keeps what a live run reads, and lays out as a bundle the part of it that a diagnosis uses. */
export class Recording {
  /** As JSON, which takes less room. */
  readonly #objects: string[] = [];
  readonly #documents: Document[] = [];

  readonly object = (json: object): void => {
    const kept = hasWrites(fields(json).kind) ? ownedParts : (): undefined => undefined;
    this.#objects.push(JSON.stringify(json, (key, value: unknown) => (key === 'fieldsV1' ? kept(value) : value)));
  };

  readonly document = (document: Document): void => {
    this.#documents.push(document);
  };

  /** The manifest comes first, so that a reader knows each later member when it meets it. */
  files(found: Collector, question: Question, podcauseVersion: string, redact = false): BundleFile[] {
    // Only now are all the settings known whose values a log may repeat.
    const maskKnown = knownSecretMasker(found);
    const mask = (text: string): string => maskSecrets(maskKnown(text));
    const reducer = new ObjectReducer(maskKnown);
    const entries = withoutOutsiders(
      [
        ...this.#objects.map((json) => objectEntry(reducer.reduce(fields(JSON.parse(json))))),
        ...this.#documents.map((document) => ({ document: { ...document, text: mask(document.text) } })),
      ],
      found,
      question,
    );
    const documents = entries.flatMap((entry) => ('document' in entry ? entry.document : []));
    const objects = entries.filter((entry) => 'json' in entry);
    const texts = documents.filter(({ log, isSeries }) => !log && !isSeries).map((document) => document.text);
    const standIns = redact ? createStandIns(found, texts) : undefined;
    const hide = <T>(value: T): T => standIns?.object(value) ?? value;
    const members: (SavedFile & BundleFile)[] = [];
    for (const [kind, ofKind] of groupBy(objects, ({ ref }) => step(ref.kind))) {
      const lines = ofKind.map(({ json }) => (standIns ? JSON.stringify(hide(JSON.parse(json))) : json));
      const items = lines.map((line, index) => `${line}${index + 1 < lines.length ? ',' : ''}\n`);
      members.push({
        path: `objects/${kind}.json`,
        parts: ['{"apiVersion":"v1","kind":"List","items":[\n', ...items, ']}\n'],
      });
    }
    const copies = new Map<string, number>();
    for (const { text: content, node, netns, command, log, isSeries, isVerbatim } of documents) {
      const hints = { ...hide({ node, netns, command }), isVerbatim, log: log && { ...hide(log), run: log.run } };
      const stem = stemOf({ ...hints, isSeries, name: '', text: '' });
      const copy = (copies.get(stem) ?? 0) + 1;
      copies.set(stem, copy);
      const path = `${stem}${copy > 1 ? `.${copy}` : ''}.${log ? 'log' : isSeries ? 'json' : 'txt'}`;
      const hidden = isSeries && standIns ? hideSeries(content, standIns.text) : standIns?.text(content);
      members.push({ path, ...hints, parts: [hidden ?? content] });
    }
    members.sort((a, b) => compareText(a.path, b.path));
    const manifest: Manifest = {
      formatVersion: FORMAT_VERSION,
      podcauseVersion,
      capturedAt: found.capturedAt === undefined ? undefined : new Date(found.capturedAt).toISOString(),
      serverVersion: found.serverVersion,
      redacted: redact,
      scope: hide(question.scope),
      listings: found.listings.map(({ kind, namespace }) => hide({ kind, namespace })),
      gaps: hide(found.gaps.map(({ what, why }) => ({ what, why: mask(why) }))),
      files: members.map(({ path, node, netns, command, isVerbatim, log }) => ({
        path,
        node,
        netns,
        command,
        isVerbatim,
        log,
      })),
    };
    return [{ path: MANIFEST_NAME, parts: [`${JSON.stringify(manifest, null, 2)}\n`] }, ...members];
  }
}
