import type { Site } from './changes/driver.ts';
import type { Place } from './journal/entry.ts';
import type { Journal } from './journal/journal.ts';

/** How actions talk to the person. */
export interface Dialogue {
  /** Lines to print as they are. */
  show: (...lines: string[]) => void;
  /** A command of a finished report, which nothing may alter again. */
  command: (line: string) => void;
  /** Prose, to be wrapped at this indent. */
  say: (text: string, indent?: number) => void;
  /** Passing status. */
  progress: (text: string) => void;
  /** Missing when there is no terminal to ask on. */
  ask?: (question: string) => Promise<boolean>;
}

/** Everything outside the program that `fix` and `undo` touch. */
export interface Session extends Dialogue {
  journal: Journal;
  /** Seconds on a clock that never steps. */
  now: () => number;
  siteOf: (place: Place) => Site;
}

export function describePlace({ cluster, node }: Place): string {
  const how = { local: 'this machine', ssh: 'over ssh', debug: 'through a debug pod' };
  const parts = [
    cluster && `${cluster.cluster ? `cluster ${cluster.cluster}` : `context ${cluster.context}`} (${cluster.server})`,
    node && `node ${node.name} (${how[node.access]})`,
  ];
  return parts.filter(Boolean).join(', ');
}
