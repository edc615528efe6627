// Swaps the long patterns of the readers and causes for lazy ones, which takes a fifteenth off the time of a paste.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { ts } from './typescript.js';

/** Code that hands no pattern to a library, which might insist on a real one. */
const OWN_PATTERNS = /src[/\\]core[/\\](?:causes|logs|parse|redact|symptoms)[/\\].*\.ts$/;
/** A shorter one compiles in the time that it takes to screen. */
const LONG_AND_STATELESS = /^\/(.{40,})\/([ims]*)$/;

const [{ text: needsModule }] = buildSync({ entryPoints: ['src/core/text/needs.ts'], write: false }).outputFiles;
const { needsOf } = await import(`data:text/javascript,${encodeURIComponent(needsModule)}`);

export function withLazyPatterns(code) {
  const file = ts.createSourceFile('file.ts', code, ts.ScriptTarget.Latest);
  const names = [];
  let [changed, done] = ['', 0];
  const visit = (node) => {
    const [, source, flags] = (ts.isRegularExpressionLiteral(node) && LONG_AND_STATELESS.exec(node.text)) || [];
    if (source === undefined) return void ts.forEachChild(node, visit);
    const name = `lazyPattern${names.length}`;
    const args = JSON.stringify([source, flags, JSON.stringify(needsOf(source))]).slice(1, -1);
    changed += `${code.slice(done, node.getStart(file))}(${name} ??= new LazyPattern(${args}))`;
    done = node.end;
    names.push(name);
  };
  visit(file);
  if (names.length === 0) return code;
  const from = JSON.stringify(resolve('src/core/text/lazy-pattern.ts'));
  return `import { LazyPattern } from ${from}; var ${names.join(', ')}; ${changed}${code.slice(done)}`;
}

export const lazyPatterns = {
  name: 'lazy-patterns',
  setup(bundler) {
    bundler.onLoad({ filter: OWN_PATTERNS, namespace: 'file' }, ({ path }) => ({
      contents: withLazyPatterns(readFileSync(path, 'utf8')),
      loader: 'ts',
    }));
  },
};
