import { once } from '../evidence/once.ts';
import { matchesOf, textOf, valuesIn, type Match, type Values } from './phrase.ts';
import type { Meaning, Row } from './row.ts';

/** One stretch of a line that a row matches. */
export interface Part extends Match {
  row: Row;
}

/** What a line means. */
export interface Message {
  means: Meaning;
  row: Row;
  values: Values;
  /** The innermost error, whatever was being tried. */
  reason?: Part;
  /** All that the line holds, outermost first. */
  parts: readonly Part[];
  /** The line as it was matched. */
  text: string;
}

const RANKS = { context: 0, vague: 2, general: 3, attempt: 4, particular: 5 };

function rankOf({ row: { during, role, heard } }: Part): number {
  // A row that counts only as a last word must not hide one that always counts.
  return during ? 6 : RANKS[role ?? 'particular'] - Number(heard === 'last-words');
}

/** A text with these names struck out, so that an image called `unauthorized` is only a name. */
function withoutNames(text: string, names: Values): string {
  return Object.values(names).reduce<string>((rest, name = '') => {
    const written = /[/:]/.test(name) ? name : `"${name}"`;
    return rest.replaceAll(written, 'x'.repeat(written.length));
  }, text);
}

/** The part that speaks for the rest: one that none refines, of the highest rank, and of those the innermost. */
function speakerOf(parts: readonly Part[]): Part | undefined {
  const refined = (part: Part): boolean =>
    parts.some(({ row }) => row !== part.row && row.refines?.includes(part.row.means) && row.means !== part.row.means);
  return parts
    .filter((part) => !refined(part))
    .sort((a, b) => rankOf(b) - rankOf(a) || b.end - a.end || a.start - b.start)[0];
}

function partsOf(rows: readonly Row[], written: string): Part[] {
  const text = textOf(written);
  const parts: Part[] = [];
  for (const row of rows) {
    for (const pattern of row.match ?? []) {
      for (const match of matchesOf(pattern, text)) {
        parts.push({ ...match, row, values: { ...row.values, ...match.values } });
      }
    }
  }
  return parts;
}

/** A set of rows, which classifies each text once. */
export class Catalogue {
  readonly #free: readonly Row[];
  readonly #bound: readonly Row[];

  readonly #known = new Map<string, Message | undefined>();

  constructor(rows: readonly Row[]) {
    this.#free = rows.filter(({ during }) => !during);
    this.#bound = rows.filter(({ during }) => during);
  }

  classify(text: string): Message | undefined {
    return once(this.#known, text, () => this.#read(text.replace(/\s+/g, ' ')));
  }

  #read(text: string): Message | undefined {
    const free = partsOf(this.#free, text);
    if (free.length === 0) return undefined;
    const reason = speakerOf(free.filter(({ row }) => row.role !== 'attempt'));
    const contextsOf = ({ during }: Row): Part[] => free.filter(({ row }) => during?.includes(row.means));
    const fitting = this.#bound.filter((row) => contextsOf(row).length > 0);
    const derived = fitting.flatMap((row) =>
      reason && row.because?.includes(reason.row.means)
        ? { ...reason, row, values: { ...reason.values, ...row.values } }
        : [],
    );
    const naming = free.flatMap(({ row }) => (row.role === 'attempt' ? (row.detail ?? []) : []));
    const bound = fitting.length > 0 ? partsOf(fitting, withoutNames(text, valuesIn(naming, text))) : [];
    const parts = [...free, ...bound, ...derived];
    const speaker = speakerOf(parts);
    if (!speaker) return undefined;
    const { row } = speaker;
    const contexts = contextsOf(row);
    const details = valuesIn(
      [row, ...contexts.map((context) => context.row)].flatMap(({ detail = [] }) => detail),
      text,
    );
    const values = { ...contexts[0]?.values, ...row.values, ...details, ...speaker.values };
    return { means: row.means, row, values, reason, parts: parts.sort((a, b) => a.start - b.start), text };
  }
}

/** The first part of a message with one of these meanings, whether or not it speaks for the line. */
export function partOf(message: Pick<Message, 'parts'> | undefined, ...meanings: Meaning[]): Part | undefined {
  return message?.parts.find(({ row }) => meanings.includes(row.means));
}
