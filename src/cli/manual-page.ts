import { paintsFor } from '../core/render/paint.ts';
import type { TextOptions } from '../core/render/text.ts';
import { wrap } from '../core/render/wrap.ts';

/** Lays out one of the project's own Markdown pages for a terminal. */
export function formatPage(page: string, { width, colour }: TextOptions): string {
  const paint = paintsFor(colour);
  const blocks = page.trimEnd().split(/^```.*\n?/m);
  const lines = blocks.flatMap((block, index) => {
    if (index % 2 === 1)
      return block
        .trimEnd()
        .split('\n')
        .map((line) => `    ${paint.cyan(line)}`);
    return block
      .replace(/\n$/, '')
      .split('\n')
      .flatMap((line) => {
        if (line.startsWith('#')) return paint.bold(line.replace(/^#+ /, ''));
        if (line.startsWith('|')) return `  ${line}`;
        const hang = line.startsWith('- ') ? '    ' : '  ';
        return wrap(line, width - hang.length).map((row, number) => (number === 0 ? `  ${row}` : hang + row).trimEnd());
      });
  });
  return `${lines.join('\n').trimEnd()}\n`;
}
