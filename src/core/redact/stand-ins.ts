import { hideAim } from '../commands/aim.ts';
import type { Report } from '../engine/report.ts';
import type { Collector } from '../evidence/collector.ts';
import { addressReplacer, hash } from './addresses.ts';
import { isDomain, PUBLIC_DOMAIN } from './domains.ts';
import { MadeUpNames } from './made-up.ts';
import { normalName, PrivateNames } from './private-names.ts';
import { PRIVATE_PLACE } from './private-places.ts';
import type { Change, ChangeList } from '../promised.ts';
import { mapStrings } from './sanitise.ts';

export interface StandIns {
  text: (text: string) => string;
  fileName: (name: string) => string;
  /** A copy of a Kubernetes object with its values replaced. */
  object: <T>(value: T) => T;
}

const WORD = /[A-Za-z0-9][\w.-]{0,600}/g;
const EMAIL_USER = /(?<![\w.+*:-])[\w.+-]{1,64}@(?=[a-z0-9-]{1,63}\.[a-z])/gi;
/** These end in a letter or digit that is no part of the word after them. */
const ESCAPE = /(\\u[\da-f]{4}|\\[nrt]|%[2-7][\dA-F]|\u001b\[[\d;]{0,20}m)/;
const MOST_PARTS = 14;
/** A shorter name is known only as it is written: "ID" is not the namespace "id". */
const SHORTEST_IN_ANY_CASE = 3;

/** Fields of an API object whose values are Kubernetes' own vocabulary. */
const ENUMS =
  /^(?:kind|apiVersion|type|reason|phase|status|operator|effect|protocol|scheme|qosClass|architecture)$|(?:Policy|Mode)$/;
/** Fields whose keys are the user's own words too. */
const MAPS =
  /^(?:labels|annotations|matchLabels|selector|nodeSelector|data|requests|limits|capacity|allocatable|hard|used)$/;

/** Other people's annotations are free text: owners, links, whole manifests. */
const isStockAnnotation = (key: string): boolean => PUBLIC_DOMAIN.test(key.split('/', 1)[0] ?? '');

function mapObject<T>(value: T, change: (text: string) => string, parent = ''): T {
  if (typeof value === 'string') return (ENUMS.test(parent) ? value : change(value)) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => mapObject(item, change)) as T;
  if (value === null || typeof value !== 'object') return value;
  const isMap = MAPS.test(parent);
  const entries = Object.entries(value)
    .filter(([key]) => parent !== 'annotations' || isStockAnnotation(key))
    .map(([key, item]: [string, unknown]) =>
      isMap && typeof item === 'string' ? [change(key), change(item)] : [key, mapObject(item, change, key)],
    );
  return Object.fromEntries(entries) as T;
}

/** Issues host1, host2 and so on, and the same one each time that it is asked. */
function numberer(): (real: string, prefix: string) => string {
  const issued = new Map<string, Map<string, number>>();
  return (real, prefix) => {
    const numbers = issued.get(prefix) ?? new Map<string, number>();
    issued.set(prefix, numbers.set(real, numbers.get(real) ?? numbers.size + 1));
    return `${prefix}${numbers.get(real)}`;
  };
}

function standInsByName({ classes }: PrivateNames, madeUp: MadeUpNames): Map<string, string> {
  const numbered = numberer();
  const standIns = new Map<string, string>();
  const names = [...classes.keys()].sort();
  for (const name of names.filter((each) => classes.get(each) === 'node')) {
    const [short = '', ...domain] = name.split('.');
    standIns.set(name, numbered(short, 'host') + (domain.length > 0 ? '.example' : ''));
    madeUp.reserve(short, numbered(short, 'host'));
  }
  for (const name of names) if (!standIns.has(name)) standIns.set(name, madeUp.for(name));
  return standIns;
}

/**
 * Replaces each run of a word's parts that is a known name, so kube-scheduler-NODE still shows what it is. With
 * `madeUp`, the other parts too.
 */
function replaceParts(word: string, standIns: Map<string, string>, madeUp?: MadeUpNames): string {
  const parts = word.split(/([._-])/);
  for (let from = 0; from < parts.length; from += 2) {
    for (let to = Math.min(parts.length, from + 2 * MOST_PARTS - 1); to > from; to -= 2) {
      const real = parts.slice(from, to).join('');
      const name = real.length < SHORTEST_IN_ANY_CASE ? real : normalName(real);
      const standIn = standIns.get(name) ?? standIns.get(name.replaceAll('-', ''));
      if (standIn === undefined && madeUp && to === from + 1) parts[from] = madeUp.forPart(real);
      if (standIn === undefined) continue;
      const joined = real.includes('_') ? standIn.replaceAll('-', '_') : standIn;
      parts.splice(from, to - from, /[a-z]/.test(real) ? joined : joined.toUpperCase());
      break;
    }
  }
  return parts.join('');
}

function standInsFor(names: PrivateNames): StandIns {
  const [madeUp, numbered] = [new MadeUpNames(names.keptWords), numberer()];
  const byName = standInsByName(names, madeUp);
  const replaceName = (word: string, isPrivate: boolean): string => {
    if (PUBLIC_DOMAIN.test(word)) return word;
    const replaced = replaceParts(word, byName);
    const isObject = byName.has(word) || /\bhost\d+\.example$/.test(replaced);
    const hostClass = names.hosts.get(word) ?? (isDomain(word, names.namespaces) ? 'domain' : undefined);
    if (hostClass && !isObject) return `${numbered(word, hostClass)}.example`;
    // A source cites a variable as env.NAME.
    const isIdentifier = names.identifiers.has(word) || names.identifiers.has(word.replace(/^.*env\./, ''));
    return isPrivate || isIdentifier ? replaceParts(word, byName, madeUp) : replaced;
  };
  const wordReplacer = (isPrivate: boolean): ((text: string) => string) => {
    const known = new Map<string, string>();
    return (input) =>
      input.replace(EMAIL_USER, 'user@').replace(WORD, (whole) => {
        const word = whole.replace(/[._-]{1,3}$/, '');
        const replaced = known.get(word) ?? replaceName(word, isPrivate);
        if (known.size < 100_000) known.set(word, replaced);
        return replaced + whole.slice(word.length);
      });
  };
  const [replaceNames, replaceAll] = [wordReplacer(false), wordReplacer(true)];
  // The names are the key: whoever gets the result does not have them, and the same input gives the same result.
  const replaceAddresses = addressReplacer(String(hash([...byName.keys()].join())));
  const replaceWords = (input: string): string =>
    input
      .split(PRIVATE_PLACE)
      .map((piece, index) => (index % 2 === 0 ? replaceNames(piece) : replaceAll(piece)))
      .join('');
  const text = (input: string): string =>
    input
      .split(ESCAPE)
      .map((piece, index) => (index % 2 === 0 ? replaceAddresses(replaceWords(piece)) : piece))
      .join('');
  return { text, fileName: (name) => replaceAddresses(replaceAll(name)), object: (value) => mapObject(value, text) };
}

/** Stable stand-ins for the names, addresses and registries in some evidence, and in the texts that it came from. */
export function createStandIns(found: Collector, texts: Iterable<string> = []): StandIns {
  const names = new PrivateNames();
  names.addEvidence(found);
  for (const text of texts) names.addText(text);
  return standInsFor(names);
}

export function redactReport(report: Report, found?: Collector): Report {
  const names = new PrivateNames();
  if (found) names.addEvidence(found);
  const findings = [...report.findings, ...report.risks, ...report.recovered];
  for (const { subject, affected, node, evidence } of findings) {
    for (const ref of [subject, ...affected]) names.addRef(ref);
    names.add(node, 'node');
    for (const { text } of evidence) names.addText(text);
  }
  return withStandIns(
    hideAim(report, found),
    names,
    findings.flatMap(({ changes = [] }) => changes),
    found,
  );
}

export function redactChanges(list: ChangeList, found: Collector): ChangeList {
  const names = new PrivateNames();
  names.addEvidence(found);
  return withStandIns(list, names, list.changes, found);
}

function withStandIns<T>(value: T, names: PrivateNames, changes: Change[], found?: Collector): T {
  for (const { subject, fields } of changes) {
    names.addRef(subject);
    for (const { before = '', after = '' } of fields) names.addText(`${before} ${after}`);
  }
  const { text, fileName } = standInsFor(names);
  const files = new Set(found?.gaps.map(({ what }) => what).filter((what) => /^\S*[./]\S*$|\.\w{1,4}$/.test(what)));
  return mapStrings(value, (each, key) => {
    // A file may have any name, with no ending and with spaces.
    const file = key === 'source' ? (/^.*?(?=:\d)/.exec(each)?.[0] ?? '') : files.has(each) ? each : '';
    return (/^(?:previous )?log of /.test(file) ? text(file) : fileName(file)) + text(each.slice(file.length));
  });
}
