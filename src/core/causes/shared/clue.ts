import { cite, type Line, type Sourced } from '../../evidence/origin.ts';
import { withoutFraming } from '../../logs/entry.ts';
import type { Question } from '../../needs/needs.ts';
import type { Failure } from '../../symptoms/symptom.ts';
import { excerpt } from '../../text/phrases.ts';
import type { Chart } from './exhibits.ts';

/** What a clue that rests on a series adds. */
export interface Measurement {
  query?: string;
  chart?: Chart;
}

export type Seen =
  | ({
      state: 'present' | 'absent';
      text: string;
      source: string;
      /** The failure ended on it. */ isDirect?: boolean;
    } & Measurement)
  | { state: 'unknown'; question?: Question };

export type Clue = Seen & { role: 'requires' | 'proves' | 'supports' | 'hints' | 'weakens' | 'refutes' | 'notes' };

/** The evidence shows the thing. */
export function seen(text: string, record: Sourced, field?: string): Seen {
  return { state: 'present', text, source: cite(record, field) };
}

/** A line of evidence in its own words, after an optional lead such as "Its log ends with". */
export function quoted(line: Line, lead?: string): Seen {
  const words = excerpt(withoutFraming(line.text));
  return seen(lead ? `${lead}: ${words}` : words, line);
}

/** A view that would show the thing does not. The text says what it shows instead. */
export function absent(text: string, record: Sourced, field?: string): Seen {
  return { state: 'absent', text, source: cite(record, field) };
}

/** Not collected. The question says what would settle it. */
export function unknown(question?: Question): Seen {
  return { state: 'unknown', question };
}

/** The symptom itself. */
export function shown({ text, source }: Failure): Seen {
  return { state: 'present', text, source };
}

type Maybe = Seen | false | null | undefined | '' | 0;

function withRole(role: Clue['role']): (fact: Maybe) => Clue | undefined {
  return (fact) => (fact ? { ...fact, role } : undefined);
}

/** Absent, it rules the cause out. Unknown, it holds the cause at `possible`. */
export const requires = (fact: Seen): Clue => ({ ...fact, role: 'requires' });
/** Present, it confirms the cause. */
export const proves = withRole('proves');
/** Present, it makes the cause `likely`. */
export const supports = withRole('supports');
/** Present, it counts for the cause among rivals that are as sure, and makes it no surer. */
export const hints = withRole('hints');
/** Present, it holds an unproven cause at `possible`. */
export const weakens = withRole('weakens');
/** Present, it rules the cause out. Unknown, it stands in the way of `confirmed`. */
export const refutes = withRole('refutes');
/** Worth telling the reader, but no argument either way. */
export const notes = withRole('notes');
