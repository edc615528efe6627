import type { Collector } from '../evidence/collector.ts';
import type { Place } from '../evidence/node-facts.ts';
import type { Origin } from '../evidence/origin.ts';
import type { Ref } from '../evidence/resource.ts';

/** What a source knows about a text from where it found it. */
export interface Hints extends Place {
  /** The command that printed the text, without its prompt. A bundle's layout can imply one. */
  command?: string;
  /** podcause's own commands printed it, so it has no frame or damage to undo. */
  isVerbatim?: boolean;
  /** Set when the whole text is one container's log. */
  log?: { about: Ref; container?: string; run: 'current' | 'previous' };
}

/** A named text: a file, a paste, a member of an archive. */
export interface Document extends Hints {
  name: string;
  text: string;
  /** It is Prometheus's JSON. */
  isSeries?: boolean;
  /** The number of the text's first line, when it is part of a file. */
  firstLine?: number;
}

/** The cleaned lines between one prompt or `==> name <==` heading and the next. */
export interface Block extends Hints {
  file: string;
  lines: readonly string[];
  /** Each line's number in the file. */
  numbers: readonly number[];
  /** The name in the `==> name <==` heading that `head` and `tail` print above a file. */
  heading?: string;
  /** The text ends here with no line break, as a cut-off file does, and many a paste. */
  mayBeCut?: boolean;
}

/** Recognises and reads one command's output. */
export interface Reader {
  name: string;
  /**
   * If such output starts at line `at`, reads it and returns the index after its last line. It is offered every line
   * that no other reader claimed, so it must say no cheaply.
   */
  read(block: Block, at: number, out: Collector): number | undefined;
}

/** Whether an output that was read up to `end` may have gone on. */
export function reachesCut({ mayBeCut, lines }: Block, end: number): boolean {
  return mayBeCut === true && end >= lines.length - 1;
}

export function originAt({ file, numbers }: Block, at: number, last?: number): Origin {
  const [line, above] = [numbers[at], numbers[at - 1]];
  if (last !== undefined) return { file, line, endLine: numbers[last] };
  return above === undefined || above + 1 === line ? { file, line } : { file, line, above };
}
