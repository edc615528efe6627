import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(?:licen[cs]e|notice|copying)/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
  const fallback = `Licensed under ${license}${author ? ` by ${author.name ?? author}` : ''}.`;
  return `== ${name} ${version} ==\n\n${texts.join('\n\n') || fallback}\n`;
}

/** The folders of the libraries that these bundled files belong to. */
export function librariesOf(inputs) {
  const folders = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  return [...new Set(folders)].sort();
}

/** The licences of podcause and of those libraries. */
export const noticesFor = (inputs) => ['.', ...librariesOf(inputs)].map(noticeOf).join('\n');
