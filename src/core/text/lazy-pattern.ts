import { mayMatch, SCREENED_CALLS, type Screen } from './matches.ts';
import type { Needs } from './needs.ts';

/**
 * What the command's build puts in the place of a long pattern that has no state. V8 parses a literal as soon as it is
 * evaluated, and a paste has no use for most of them.
 */
export class LazyPattern {
  #regexp: RegExp | undefined;
  #screen: Screen | undefined;

  constructor(
    readonly source: string,
    readonly flags: string,
    /** `needsOf(source)`, in JSON. */
    readonly needs: string,
  ) {}

  get screen(): Screen {
    return (this.#screen ??= { needs: JSON.parse(this.needs) as Needs, callsLeft: SCREENED_CALLS });
  }

  #compiled(): RegExp {
    return (this.#regexp ??= new RegExp(this.source, this.flags));
  }

  #compiledFor(text: string): RegExp | undefined {
    return this.#regexp ?? (mayMatch(this, text) ? this.#compiled() : undefined);
  }

  test(text: string): boolean {
    return this.#compiledFor(text)?.test(text) ?? false;
  }

  exec(text: string): RegExpExecArray | null {
    return this.#compiledFor(text)?.exec(text) ?? null;
  }

  [Symbol.match](text: string): RegExpExecArray | null {
    return this.exec(text);
  }

  [Symbol.replace](text: string, replacement: string): string {
    return this.#compiledFor(text)?.[Symbol.replace](text, replacement) ?? text;
  }

  [Symbol.search](text: string): number {
    return this.exec(text)?.index ?? -1;
  }

  [Symbol.split](text: string, limit?: number): string[] {
    return text.split(this.#compiled(), limit);
  }

  toString(): string {
    return `/${this.source}/${this.flags}`;
  }
}
