// A run reads beyond its scope, in case the root lies there. This finds which of that the diagnosis turned on.
import { analyse } from '../../analyse.ts';
import { Collector, type Scope } from '../../evidence/collector.ts';
import { Evidence } from '../../evidence/evidence.ts';
import { groupBy } from '../../evidence/group-by.ts';
import { WORKLOAD_KINDS } from '../../evidence/kinds.ts';
import { matchesSelector, refKey, sameNamespace, type Ref } from '../../evidence/resource.ts';
import { parseSelector } from '../../evidence/selector.ts';
import { readEvent } from '../../parse/objects/event.ts';
import { readObject } from '../../parse/objects/object.ts';
import { fields, text, type Fields } from '../../parse/objects/values.ts';
import { readDocument } from '../../parse/read.ts';
import type { Document } from '../../parse/reader.ts';
import { outlineOf } from './outline.ts';

export type Question = NonNullable<Parameters<typeof analyse>[1]> & { scope: Scope };

/** An object, as a line of JSON, or a text. */
export type Entry = { ref: Ref; json: string } | { document: Document };

const RUNS_PODS = new Set<string>(['Pod', ...WORKLOAD_KINDS, 'ReplicaSet', 'Job', 'CronJob']);

export function objectEntry(object: Fields): Entry {
  const { name, namespace } = fields(object.metadata);
  const own = { kind: text(object.kind) ?? 'unknown', name: text(name) ?? null, namespace: text(namespace) };
  return { ref: own, json: JSON.stringify(object) };
}

function isOutside(ref: Ref, { namespace, named = [], selector }: Scope, evidence: Evidence): boolean {
  if (!RUNS_PODS.has(ref.kind)) return false;
  if (!sameNamespace(ref.namespace, namespace)) return true;
  const labels = selector ? evidence.resolve(ref)?.labels : undefined;
  if (selector && labels && !matchesSelector(parseSelector(selector), labels)) return true;
  const workloadOf = (each: Ref): string => refKey(evidence.workloadOf({ ...each, namespace: ref.namespace }));
  return named.length > 0 && named.every((each) => RUNS_PODS.has(each.kind) && workloadOf(each) !== workloadOf(ref));
}

/** The workload's specs, its events and its logs are each needed or not. Nothing for what is in scope. */
function groupOf(entry: Entry, scope: Scope, evidence: Evidence): string | undefined {
  const [ref, part] =
    'document' in entry
      ? [entry.document.log?.about, 'logs']
      : entry.ref.kind === 'Event'
        ? [readEvent(fields(JSON.parse(entry.json)), {}).about, 'events']
        : [entry.ref, 'specs'];
  return ref && isOutside(ref, scope, evidence) ? `${part} ${refKey(evidence.workloadOf(ref))}` : undefined;
}

const outlines = (entries: Entry[]): Entry[] =>
  entries.flatMap((entry) =>
    'document' in entry || entry.ref.kind === 'Event' ? [] : objectEntry(outlineOf(fields(JSON.parse(entry.json)))),
  );

function read(entries: Entry[]): Collector {
  const out = new Collector();
  for (const entry of entries) {
    if ('document' in entry) readDocument(entry.document, out);
    else readObject(JSON.parse(entry.json), {}, out);
  }
  return out;
}

function findingsIn(
  parts: Collector[],
  { listings, capturedAt, serverVersion }: Collector,
  question: Question,
): string {
  const all = Object.assign(new Collector(), { listings, capturedAt, serverVersion });
  for (const records of ['resources', 'events', 'logs', 'journals', 'facts', 'series', 'loose'] as const) {
    Object.assign(all, { [records]: parts.flatMap((part): unknown[] => part[records]) });
  }
  const { findings, risks, recovered } = analyse(all, question);
  return JSON.stringify([findings, risks, recovered]);
}

/** Leaves an outline of each workload outside the scope, but for the parts without which the findings would differ. */
export function withoutOutsiders(entries: Entry[], found: Collector, question: Question): Entry[] {
  const { namespace, named = [], selector } = question.scope;
  if (!namespace && !selector && named.length === 0) return entries;
  const evidence = new Evidence(found);
  const byGroup = groupBy(entries, (entry) => groupOf(entry, question.scope, evidence));
  const inside = byGroup.get(undefined) ?? [];
  byGroup.delete(undefined);
  if (byGroup.size === 0) return entries;
  const groups = [...byGroup.values()].map((whole) => {
    const outline = outlines(whole);
    return { whole, outline, readWhole: read(whole), readOutline: read(outline), isNeeded: true };
  });
  const readInside = read(inside);
  const findings = (): string =>
    findingsIn(
      [readInside, ...groups.map((each) => (each.isNeeded ? each.readWhole : each.readOutline))],
      found,
      question,
    );
  const wanted = findings();
  // Most often none is needed, which one trial shows.
  const dropNeedless = (tried: typeof groups): void => {
    for (const group of tried) group.isNeeded = false;
    if (findings() === wanted) return;
    for (const group of tried) group.isNeeded = true;
    if (tried.length === 1) return;
    dropNeedless(tried.slice(0, tried.length >> 1));
    dropNeedless(tried.slice(tried.length >> 1));
  };
  dropNeedless(groups);
  return [...inside, ...groups.flatMap(({ whole, outline, isNeeded }) => (isNeeded ? whole : outline))];
}
