import type { Collector } from '../evidence/collector.ts';
import type { AnyResource } from '../evidence/kinds.ts';
import { once } from '../evidence/once.ts';
import type { Container, Probe } from '../evidence/pod.ts';
import { sh } from '../text/shell.ts';
import { keptArguments, keptValue } from './kept-settings.ts';
import { isStockWord, keptPath } from './kept-values.ts';
import { isPasswordName, isSecretName, looksGenerated } from './secret-names.ts';
import { findInArguments, findSecrets } from './secrets.ts';
import { MASK, maskSpans, type Span } from './spans.ts';
import { StringSearch } from './string-search.ts';

const SHORTEST = 4;
/** A shorter secret, or one of letters alone, is masked only where it is a word of its own. */
const SHORTEST_INSIDE_WORDS = 8;
const LONGEST = 512;
const WORD = /[^\s"'`=:,;<>()[\]{}\\/]+/g;
/** Such as org.apache.log4j.Log4jLogger. */
const CLASS_NAME = /^(?:[a-z][a-z\d]*\.){2,}[A-Za-z]/;

/** A command in a sentence, in a shell's line, and in a patch within one. */
const WRITINGS: ((words: string[]) => string)[] = [
  (words) => words.join(' '),
  (words) => sh`${words}`,
  (words) => JSON.stringify(words).replaceAll("'", `'\\''`),
];

/** The ways in which a program may print a value. */
function spellingsOf(value: string): string[] {
  if (/^[\w.-]*$/.test(value)) return [value];
  const decoded = value.replace(/%([2-7][\dA-F])/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  const encoded = value.replace(/[ -,/:-@[-^`{-}]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  return [value, decoded, encoded, JSON.stringify(value).slice(1, -1)];
}

/** The secrets among the settings in some evidence. */
class Secrets {
  readonly values = new Set<string>();
  /** What is no secret though a password be the same: masking it would hide a host, and give the password away. */
  readonly names = new Set<string>();
  /** The ways in which a report quotes a probe that holds something withheld, and what to show in their place. */
  readonly quotes = new Map<string, string>();
  readonly #seen = new Map<string, Set<string>>();

  addResource(resource: AnyResource): void {
    for (const name of [resource.name, resource.namespace]) if (name) this.names.add(name);
    const data = resource.kind === 'ConfigMap' ? resource.data : undefined;
    for (const key in data) this.#addSetting(key, data[key]);
    for (const map of [resource.annotations, resource.labels]) {
      for (const key in map) if (isSecretName(key) && looksGenerated(map[key] ?? '')) this.#add(map[key] ?? '');
    }
    const spec = resource.kind === 'Pod' ? resource : 'template' in resource ? resource.template : undefined;
    for (const container of spec?.containers ?? []) this.#addContainer(container);
  }

  #addContainer({
    name,
    image = '',
    env = [],
    command = [],
    args = [],
    liveness,
    readiness,
    startup,
  }: Container): void {
    if (this.#isNew('image', `${name} ${image}`))
      for (const part of [name, ...image.split(/[/:@]/)]) this.names.add(part);
    for (const variable of env) {
      this.#addSetting(variable.name, variable.value);
      if (variable.from) this.names.add(variable.from.name);
    }
    this.#addCommand([...command, ...args]);
    for (const probe of [liveness, readiness, startup]) if (probe) this.#addProbe(probe);
  }

  #addProbe({ path, command }: Probe): void {
    if (path && this.#isNew('path', path)) {
      this.#addParts(path, keptPath(path), findSecrets(path));
      this.#addQuote(path, keptPath(path));
    }
    if (!command || !this.#isNew('probe', command.join('\0'))) return;
    this.#addCommand(command);
    const kept = keptArguments(command);
    for (const write of WRITINGS) this.#addQuote(write(command), write(kept));
  }

  #addQuote(real: string, kept: string): void {
    if (kept !== real && real.length >= SHORTEST) this.quotes.set(real, kept);
  }

  #addSetting(name: string, value = ''): void {
    if (value.length < SHORTEST || !this.#isNew(`$${name}`, value)) return;
    const kept = keptValue(name, value);
    const whole = value.trim();
    if (kept === value) return void this.names.add(whole);
    // AUTH=ldap and SECRET=db-login choose or name something.
    const isChoice = /^[a-z][a-z-]*$/.test(whole) && /auth$|authorization|cookie|signature/i.test(name);
    const isSecret = isSecretName(name) && !isChoice && (isPasswordName(name) || !/^\d{1,5}$/.test(whole));
    const isPasswordLike = /^(?=.*[A-Za-z])(?=.*\d)(?=.*[!#$%&*?@^])\S{8,64}$/.test(whole);
    if (kept === MASK && (isSecret || isPasswordLike)) this.#add(whole);
    this.#addParts(value, kept, findSecrets(value));
  }

  #addCommand(words: string[]): void {
    if (words.length === 0 || !this.#isNew('command', words.join('\0'))) return;
    const [kept, spans] = [keptArguments(words), findInArguments(words)];
    words.forEach((word, index) => this.#addParts(word, kept[index] ?? '', spans[index] ?? []));
  }

  /** What patterns find in a value, and the words withheld from it that look generated. */
  #addParts(value: string, kept: string, spans: Span[]): void {
    if (kept === value) return;
    for (const [start, end] of spans) this.#add(value.slice(start, end).replace(/^(["'])(.*)\1$/, '$2'));
    const keptWords = new Set(kept.match(WORD));
    for (const word of keptWords) this.names.add(word);
    const words = value.replace(/\/\/([^\s@/]{1,300})@|[?&]/g, ' $1 ').match(WORD) ?? [];
    for (const word of words)
      if (!keptWords.has(word) && looksGenerated(word) && !CLASS_NAME.test(word)) this.#add(word);
  }

  #add(value: string): void {
    if (value.length < SHORTEST || value.includes(MASK) || isStockWord(value)) return;
    for (const spelling of spellingsOf(value.slice(0, LONGEST))) this.values.add(spelling);
  }

  /** Replicas and revisions repeat their settings. */
  #isNew(name: string, value: string): boolean {
    const values = once(this.#seen, name, () => new Set<string>());
    return values.size < values.add(value).size;
  }
}

/** Whether a match is the secret, and not part of a longer word, a host, a path or a port. */
function standsAlone(text: string, [start, end]: Span): boolean {
  const value = text.slice(start, end);
  if (value.length >= SHORTEST_INSIDE_WORDS && !/^(?:[a-z]+|\d+)$/.test(value)) return true;
  const [before, after] = [text.slice(Math.max(0, start - 5), start), text.slice(end, end + 2)];
  if (/^\d+$/.test(value) && /(?:\S:|port[ =]|\.)$/i.test(before)) return false;
  return !/(?:[A-Za-z\d]|\w[.-])$/.test(before.replace(/\\[nt]$| -\w$/, ' ')) && !/^(?:[A-Za-z\d]|[./-]\w)/.test(after);
}

/** Masks the secrets among the settings wherever they turn up, as when a program logs one with no label. */
export function knownSecretMasker({ resources }: Collector): (text: string) => string {
  const secrets = new Secrets();
  for (const resource of resources) secrets.addResource(resource);
  const isName = (value: string): boolean => secrets.names.has(value) && /^[a-z\d._-]+$/.test(value);
  const search = new StringSearch([...secrets.values].filter((value) => !isName(value)));
  const quotes = new StringSearch(secrets.quotes.keys());
  return (given) => {
    const text = quotes.replaceIn(given, (quote) => secrets.quotes.get(quote) ?? MASK);
    const spans = search.findIn(text).filter((span) => standsAlone(text, span));
    return maskSpans(text, spans);
  };
}
