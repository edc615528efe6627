import type { Line } from '../evidence/origin.ts';
import type { Message } from './symptom.ts';

/** How an event, a log entry, a list item or the next field of a YAML condition begins. */
const FRESH_START =
  /^(?:Warning|Normal|Error from server|[IWEF]\d{4} |\d{4}[-/]\d\d|\d+[smhd]\w{0,4} |[{[]|- |(?:reason|status|type|message|last\w+|observedGeneration):)/;
const MOST_LINES = 8;

const follows = ({ origin: before }: Line, { origin, text, reason }: Message): boolean =>
  reason === undefined &&
  origin.file === before.file &&
  (origin.above ?? (origin.line ?? NaN) - 1) === (before.endLine ?? before.line) &&
  !FRESH_START.test(text);

/** Puts each message that matches `start` back on one line, where YAML or the person who pasted it has folded it. */
export function unwrapped(lines: readonly Message[], start: RegExp): Message[] {
  const whole: Message[] = [];
  let room = 0;
  for (const line of lines) {
    const last = whole.at(-1);
    const opens = start.test(line.text);
    if (last && room > 0 && follows(last, line) && !(opens && /[.'"]$/.test(last.text))) {
      const origin = { ...last.origin, endLine: line.origin.line };
      whole[whole.length - 1] = { ...last, text: `${last.text} ${line.text}`, origin };
      room--;
    } else {
      whole.push(line);
      room = opens ? MOST_LINES - 1 : 0;
    }
  }
  return whole;
}
