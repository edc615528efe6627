import { concat, textOf } from '../bytes.ts';

const [NEWLINE, QUOTE, BACKSLASH] = [0x0a, 0x22, 0x5c];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const FOUR_SPACES = 0x20202020;
const ITEMS_KEY = /"items"\s{0,9}:\s{0,9}\[$/i;

/** Bytes gathered across chunks. */
class Gathered {
  #parts: Uint8Array[] = [];
  size = 0;

  add(bytes: Uint8Array): void {
    this.#parts.push(bytes);
    this.size += bytes.length;
  }

  take(): Uint8Array {
    const bytes = concat(this.#parts);
    this.#parts = [];
    this.size = 0;
    return bytes;
  }
}

/**
 * Cuts one JSON value into the objects of its `items`, or of itself if it is an array, without holding more than one
 * of them. It follows only brackets and strings: `JSON.parse` judges each piece.
 */
export class JsonSplitter {
  /** The line that the next byte is on. */
  line: number;
  /** The value's text so far, less its items. */
  envelope = '';
  isDone = false;

  readonly #onItem: (json: string, line: number) => void;
  readonly #piece = new Gathered();
  #depth = 0;
  /** The depth just inside the list's array, while the scan is there or in an item. */
  #listDepth = 0;
  #itemLine = 0;
  #inString = false;
  #isEscaped = false;

  constructor(line: number, onItem: (json: string, line: number) => void) {
    this.line = line;
    this.#onItem = onItem;
  }

  /** How much is held for an object that has not ended yet. */
  get heldBytes(): number {
    return this.#piece.size + this.envelope.length;
  }

  /** Returns how many bytes it used: all of them, unless the value has ended. */
  push(chunk: Uint8Array): number {
    let start = 0;
    let at = 0;
    const words = new DataView(chunk.buffer, chunk.byteOffset, chunk.length);
    while (!this.isDone && (at = this.#nextBracket(chunk, words, at)) >= 0) {
      const bracket = chunk[at++];
      const isBetweenItems = this.#listDepth > 0 && this.#depth === this.#listDepth;
      if (bracket === OPEN_OBJECT || bracket === OPEN_ARRAY) this.#depth++;
      else this.#depth--;
      if (isBetweenItems) {
        // An item begins, or the list ends. Either way the commas before this bracket go.
        start = at - 1;
        this.#itemLine = this.line;
        if (this.#depth < this.#listDepth) this.#listDepth = 0;
        else continue;
      }
      this.#piece.add(chunk.subarray(start, at));
      start = at;
      const text = textOf(this.#piece.take());
      if (this.#listDepth > 0) this.#onItem(text, this.#itemLine);
      else this.#addToEnvelope(text, bracket === OPEN_ARRAY);
    }
    if (this.isDone) return start;
    if (this.#listDepth === 0 || this.#depth > this.#listDepth) this.#piece.add(chunk.subarray(start));
    return chunk.length;
  }

  #addToEnvelope(text: string, opensArray: boolean): void {
    this.envelope += text;
    if (opensArray && (this.#depth === 1 || ITEMS_KEY.test(text.slice(-30)))) this.#listDepth = this.#depth;
    this.isDone = this.#depth <= 0;
  }

  /** The hot loop. Passes over strings and deeper brackets, to the next bracket that starts or ends a piece. */
  #nextBracket(chunk: Uint8Array, words: DataView, from: number): number {
    const shallow = this.#listDepth || 1;
    const { length } = chunk;
    let { line } = this;
    let depth = this.#depth;
    let inString = this.#inString;
    let found = -1;
    let at = this.#isEscaped ? from + 1 : from;
    for (; at < length; at++) {
      let byte = chunk[at];
      if (inString) {
        while (byte !== QUOTE && byte !== BACKSLASH && byte !== NEWLINE && ++at < length) byte = chunk[at];
        if (at === length) break;
        if (byte === BACKSLASH) at++;
        // No string spans lines, so a lost quote costs one item and not the rest of the file.
        else inString = false;
        if (byte === NEWLINE) line++;
        continue;
      }
      if (byte === QUOTE) inString = true;
      else if (byte === NEWLINE) {
        line++;
        // Indentation is half of what kubectl prints.
        while (at + 4 < length && words.getUint32(at + 1) === FOUR_SPACES) at += 4;
      } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
        if (depth <= shallow) found = at;
        else depth++;
      } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
        if (depth <= shallow + 1) found = at;
        else depth--;
      }
      if (found >= 0) break;
    }
    this.#isEscaped = at > length;
    this.#inString = inString;
    this.#depth = depth;
    this.line = line;
    return found;
  }
}
