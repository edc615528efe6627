import { Collector } from '../evidence/collector.ts';
import { firewallReaders } from './firewall/index.ts';
import { expandTabs } from './input/lines.ts';
import { kubectlReaders, logReaders } from './kubectl/index.ts';
import { journalReader } from './kubectl/journal.ts';
import { prefixedLogReader } from './kubectl/prefixed-logs.ts';
import { nodeReaders } from './node/index.ts';
import { objectReaders } from './objects/index.ts';
import type { Block, Reader } from './reader.ts';
import { seriesReader } from './series/reader.ts';

// A log may hold anything, so a command or name that announces one is heeded first.
const READERS: readonly Reader[] = [
  ...logReaders,
  ...firewallReaders,
  seriesReader,
  ...objectReaders,
  ...kubectlReaders,
  ...nodeReaders,
  journalReader,
];
/** Any lines at all can be a pod's log. */
const BY_CONTENT = READERS.filter((reader) => reader !== prefixedLogReader);
const GLANCE = 4;

/** Offers line `at` to each reader in turn, and returns the index after what the first to accept it has read. */
export function readAt(block: Block, at: number, out: Collector, readers = READERS): number | undefined {
  for (const reader of readers) {
    try {
      const end = reader.read(block, at, out);
      if (end !== undefined) return Math.max(end, at + 1);
    } catch (error) {
      out.addGap(`${reader.name} in ${block.file}`, `its parser failed: ${String(error)}`);
    }
  }
  return undefined;
}

/** Whether some reader would know this line by its content alone. Nothing is recorded. */
export function isReadable(lines: readonly string[], at: number): boolean {
  const few = lines.slice(at, at + GLANCE).map((line) => expandTabs(line).trimEnd());
  return few[0] !== '' && readAt({ file: '', lines: few, numbers: [] }, 0, new Collector(), BY_CONTENT) !== undefined;
}
