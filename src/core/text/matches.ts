// Compiling all of podcause's patterns takes longer than the rest of a small diagnosis, and most of them cannot match:
// a word that they need is missing. So a pattern is run only once that is not so, or once it is clearly in heavy use.
import { areMet, needsOf, type Needs } from './needs.ts';

export const SCREENED_CALLS = 200;

export interface Screen {
  needs: Needs;
  callsLeft: number;
}

/** A pattern may bring its own screen, as a `LazyPattern` does. */
type Screened = Pick<RegExp, 'source' | 'flags'> & { screen?: Screen };

const screens = new Map<string, Screen>();

function screenOf(pattern: Screened): Screen {
  let screen = pattern.screen ?? screens.get(pattern.source);
  if (!screen) {
    screen = { needs: needsOf(pattern.source), callsLeft: /[uv]/.test(pattern.flags) ? 0 : SCREENED_CALLS };
    screens.set(pattern.source, screen);
  }
  return screen;
}

/** Most calls put the same pattern to the next line, or the next pattern to the same line. */
let lastPattern: Screened | undefined;
let lastScreen: Screen | undefined;
let lastText = '';
let lastLowered = '';

/** False only if the pattern cannot match. */
export function mayMatch(pattern: Screened, text: string): boolean {
  if (pattern !== lastPattern || !lastScreen) lastScreen = screenOf((lastPattern = pattern));
  if (lastScreen.callsLeft === 0) return true;
  lastScreen.callsLeft--;
  if (text !== lastText) lastLowered = (lastText = text).toLowerCase();
  if (!areMet(lastScreen.needs, lastLowered)) return false;
  // It is about to be compiled, after which running it costs less than screening it.
  lastScreen.callsLeft = 0;
  return true;
}

const joinedLines = new WeakMap<object, string>();

/** False only if the pattern can match none of the lines. One search of them all is faster than one of each. */
export function mayMatchAny(pattern: RegExp, lines: readonly { text: string }[]): boolean {
  if (lines.length < 3 || lines.length > SCREENED_CALLS) return true;
  const screen = screenOf(pattern);
  if (screen.callsLeft === 0) return true;
  screen.callsLeft--;
  let joined = joinedLines.get(lines);
  if (joined === undefined) {
    joined = lines.map(({ text }) => text).join('\n');
    joinedLines.set(lines, (joined = joined.toLowerCase()));
  }
  return areMet(screen.needs, joined);
}

/** `pattern.exec(text)`, for a long pattern that seldom matches. */
export function matchOf(pattern: RegExp, text: string): RegExpExecArray | null {
  return mayMatch(pattern, text) ? pattern.exec(text) : null;
}

/** `pattern.test(text)`, likewise. */
export function matches(pattern: RegExp, text: string): boolean {
  return mayMatch(pattern, text) && pattern.test(text);
}
