import type { ChangeList } from '../promised.ts';
import { duration } from '../text/phrases.ts';
import { Page, writeChange, type TextOptions } from './text.ts';

export function renderChanges({ changes, gaps, sinceSeconds }: ChangeList, options: TextOptions): string {
  const page = new Page(options);
  const hasSeveralNamespaces = new Set(changes.flatMap(({ subject }) => subject.namespace ?? [])).size > 1;
  for (const change of changes) {
    const home = hasSeveralNamespaces && change.subject.namespace ? `[${change.subject.namespace}] ` : '';
    writeChange(page, { ...change, summary: home + change.summary, source: '' }, `${change.time ?? ''}  `.padStart(22));
  }
  if (changes.length === 0) page.paragraph('', `No change is recorded in the last ${duration(sinceSeconds)}.`);
  if (gaps.length > 0) page.heading('Not read');
  for (const { what, why } of gaps) page.paragraph('    ', `${what}: ${why}`);
  return `${page.lines.join('\n')}\n`;
}
