import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { Run } from '../../core/bundle/run.ts';
import { Walk } from '../../core/bundle/walk.ts';
import type { Collector } from '../../core/evidence/collector.ts';
import type { Feedback } from '../options.ts';
import { fileChunks } from './file-chunks.ts';
import { isHeapFull } from './heap.ts';
import { listFolder } from './list-folder.ts';

/** Reads files, folders, archives and "-" into `out`. What cannot be read is a gap. */
export async function readPaths(paths: string[], out: Collector, feedback: Feedback): Promise<void> {
  const run = new Run(out, feedback.progress, isHeapFull);
  const distinct = [...new Set(paths)];
  const shortName = (path: string): string => (path === '-' ? 'stdin' : basename(resolve(path)));
  const areShortNamesDistinct = new Set(distinct.map(shortName)).size === distinct.length;
  for (const path of distinct) {
    const name = areShortNamesDistinct || path === '-' ? shortName(path) : path.replace(/\/{1,9}$/, '');
    feedback.progress(`Reading ${name}`);
    const walk = new Walk(run);
    if (path !== '-' && statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      await walk.readFolder(shortName(path), distinct.length > 1 ? name : '', listFolder(path));
    } else {
      await walk.readFile(name, fileChunks(path));
    }
  }
}
