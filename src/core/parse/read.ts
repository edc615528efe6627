import type { Collector } from '../evidence/collector.ts';
import { TELLING_STATUS } from '../evidence/statuses.ts';
import { didNotRun, inColumns, looseLine } from './account.ts';
import { embeddedAt } from './embedded.ts';
import { cleanLines, cleanText, type CleanText } from './input/clean.ts';
import { richFormatOf } from './input/rich-text.ts';
import { commandOf } from './kubectl/command.ts';
import { readWholeLog } from './kubectl/logs.ts';
import { MAX_LINE_LENGTH, MAX_LOOSE_LENGTH, MAX_LOOSE_LINES, MAX_PIECES, TAIL_LINES } from './limits.ts';
import { nameTheNameless } from './nameless.ts';
import type { Block, Document } from './reader.ts';
import { readAt } from './readers.ts';
import { splitBlocks } from './split.ts';

/** Strings inside strings, as in a CI system's record of an Ansible run. */
const DEEPEST = 2;

const SHOWS_FAILURE = new RegExp(`${TELLING_STATUS}|Back-off|probe failed|\\b0/\\d+ +[A-Z]`);

/** One text's way through the readers. */
class Reading {
  readonly #out: Collector;
  #offers = 0;
  /** The line from which reading goes on once the limit on pieces is passed. */
  #tailFrom = 0;
  /** Ansible gives the same output as a string and as a list. */
  readonly #embedded = new Set<string>();

  constructor(out: Collector) {
    this.#out = out;
  }

  readText(document: Document, clean: CleanText, depth = 0): void {
    if (depth === 0) this.#tailFrom = (document.firstLine ?? 1) - 1 + (clean.numbers.at(-TAIL_LINES) ?? 0);
    for (const loss of clean.losses) this.#out.addGap(document.name, loss);
    for (const block of splitBlocks(document, clean, this.#out)) this.#readBlock(block, depth);
  }

  #readBlock(block: Block, depth: number): void {
    const out = this.#out;
    const command = commandOf(block);
    if (command) out.typedContexts.add(command.context);
    const isOutput = !didNotRun(block);
    let touchesOutput = command !== undefined && isOutput;
    // An empty output is offered too: an empty list can be the evidence.
    for (let at = 0; at === 0 || at < block.lines.length;) {
      const text = block.lines[at]?.slice(0, MAX_LINE_LENGTH).trim();
      if (text && this.#isLeftOut(block, at)) {
        at++;
        continue;
      }
      const end =
        isOutput && (text || at === 0) ? (readAt(block, at, out) ?? this.#readEmbedded(block, at, depth)) : undefined;
      const loose = end === undefined && text ? looseLine(block, at, text, touchesOutput) : undefined;
      if (loose) out.loose.push(loose);
      const goesOn = loose ? loose.standing === 'unread' : inColumns(block.lines[at + 1] ?? '');
      touchesOutput = end !== undefined || (touchesOutput && goesOn);
      at = end ?? at + 1;
    }
  }

  #isLeftOut({ file, numbers }: Block, at: number): boolean {
    if (++this.#offers <= MAX_PIECES || (numbers[at] ?? 0) >= this.#tailFrom) return false;
    if (this.#offers === MAX_PIECES + 1) {
      const lines = `lines ${numbers[at]} to ${this.#tailFrom - 1}`;
      this.#out.addGap(file, `${lines} were left out, since it passes the limit of ${MAX_PIECES} separate pieces`);
    }
    return true;
  }

  #readEmbedded(block: Block, at: number, depth: number): number | undefined {
    const found = depth < DEEPEST ? embeddedAt(block, at) : undefined;
    if (!found) return undefined;
    const { end, lines, numbers, node, command } = found;
    const text = `${lines.join('\n').trimEnd()}\n`;
    if (this.#embedded.has(`${node} ${text}`)) return end;
    this.#embedded.add(`${node} ${text}`);
    const document = { name: block.file, text, command, node: block.node, netns: block.netns };
    this.readText(
      document,
      cleanLines({ lines, numbers, labels: node ? lines.map(() => node) : undefined }),
      depth + 1,
    );
    return end;
  }
}

/** Finds every command's output in a text and adds its records to `out`. */
export function readDocument(document: Document, out: Collector): void {
  if (document.log) {
    readWholeLog(document, document.log, out);
    return;
  }
  const format = richFormatOf(document.text);
  if (format !== undefined) {
    out.addGap(document.name, `it is ${format}, not plain text: save it as plain text, or copy the output from it`);
    if (SHOWS_FAILURE.test(document.text)) out.refused.push(document.name);
    return;
  }
  const [resourcesBefore, eventsBefore, looseBefore] = [out.resources.length, out.events.length, out.loose.length];
  const logsBefore = out.logs.length;
  new Reading(out).readText(document, cleanText(document.text, document.isVerbatim));
  // Only a bundle's layout implies a command.
  if (document.command !== undefined) for (const log of out.logs.slice(logsBefore)) log.collected = true;
  const loose = out.loose.slice(looseBefore);
  const meanLength = loose.reduce((sum, { text }) => sum + text.length, 0) / loose.length;
  const half = Math.floor(Math.min(MAX_LOOSE_LINES, MAX_LOOSE_LENGTH / meanLength) / 2);
  const excess = loose.length - 2 * half;
  if (excess > 0) {
    out.loose.splice(looseBefore + half, excess);
    out.addGap(document.name, `${excess} lines from its middle were left out, being in no format that podcause knows`);
  }
  out.resources.push(...nameTheNameless(out.resources.slice(resourcesBefore), out.events.slice(eventsBefore)));
}
