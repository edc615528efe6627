import type { Collector } from '../evidence/collector.ts';
import { readDocument } from '../parse/read.ts';
import type { Document } from '../parse/reader.ts';
import { countLines, textOf, type Chunks } from './bytes.ts';
import { isMinikubeLogs, splitMinikubeLogs } from './formats/minikube.ts';
import type { Plan } from './layouts/layout.ts';
import { BUNDLE_LIMITS, formatSize } from './limits.ts';
import { Tail } from './tail.ts';

/** One reading of any number of inputs: where records go, and how much of each shared limit is used. */
export class Run {
  readonly out: Collector;
  readonly progress: (text: string) => void;
  /** Only the host can tell. A browser cannot. */
  readonly isMemoryFull: () => boolean;
  objects = 0;
  heldBytes = 0;
  #tailBytes = 0;
  #textBytes = 0;
  readonly #others = { files: 0, bytes: 0 };

  constructor(out: Collector, progress: (text: string) => void = () => undefined, isMemoryFull = (): boolean => false) {
    this.out = out;
    this.progress = progress;
    this.isMemoryFull = isMemoryFull;
  }

  readText({ name, text, firstLine, node, netns, command, isVerbatim, log, split }: Document & Plan): void {
    const document = { name, text, firstLine, node, netns, command, isVerbatim, log };
    const cut = split ?? (!log && isMinikubeLogs(text) ? splitMinikubeLogs : undefined);
    for (const section of cut?.(document) ?? [document]) readDocument(section, this.out);
  }

  /** Counts a text against the limits on all of them, and says whether it may be read. */
  admits(bytes: number, plan: Plan): boolean {
    const { text, otherFiles, allTexts } = BUNDLE_LIMITS;
    if (Object.keys(plan).length > 0) {
      if ((this.#textBytes += bytes) <= allTexts) return true;
      this.out.addGap('the rest of the bundle', `its text passes ${formatSize(allTexts)}: unpack it and pass a part`);
      return false;
    }
    const others = this.#others;
    if (others.files < otherFiles && others.bytes + bytes <= text) {
      others.files++;
      others.bytes += bytes;
      return true;
    }
    const limit = `${otherFiles} files and ${formatSize(text)} of text`;
    this.out.addGap('some files', `outside a known bundle, podcause reads ${limit}: name those that matter`);
    return false;
  }

  refuseText(name: string): void {
    const why = `it is over ${formatSize(BUNDLE_LIMITS.text)}, the limit for anything but a JSON list`;
    this.out.addGap(name, `${why}: pass its end, as in tail -n 100000`);
  }

  /** Takes the end of a log or journal, which is where a failure shows. */
  async readTail(
    chunks: Chunks,
    { name, firstLine = 1, node, command, log }: Omit<Document, 'text'>,
  ): Promise<{ document: Document; lineCount: number }> {
    const { logTail, journalTail, allTails } = BUNDLE_LIMITS;
    const tail = new Tail((log ? logTail : journalTail) / (this.#tailBytes > allTails ? 16 : 1));
    for await (const chunk of chunks) tail.add(chunk);
    const { bytes, droppedLines, wasCut } = tail.finish();
    this.#tailBytes += bytes.length;
    if (wasCut)
      this.out.addGap(`the start of long ${log ? 'container logs' : 'journals'}`, 'only their ends were read');
    const document = { name, text: textOf(bytes), firstLine: firstLine + droppedLines, node, command, log };
    return { document, lineCount: droppedLines + countLines(bytes) };
  }
}
