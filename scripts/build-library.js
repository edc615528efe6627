import { readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { FOR_NODE } from './for-node.js';
import { ts } from './typescript.js';

function writeDeclarations(source, output) {
  const { outputText, diagnostics } = ts.transpileDeclaration(readFileSync(source, 'utf8'), { fileName: source });
  if (diagnostics.length > 0)
    throw new Error(`${source}: ${ts.flattenDiagnosticMessageText(diagnostics[0].messageText)}`);
  writeFileSync(output, outputText.replace('./core/promised.ts', './promised.mjs'));
}

export function buildLibrary() {
  writeDeclarations('src/index.ts', 'dist/index.d.mts');
  writeDeclarations('src/core/promised.ts', 'dist/promised.d.mts');
  return build({
    ...FOR_NODE,
    entryPoints: ['src/index.ts'],
    outfile: 'dist/index.mjs',
    format: 'esm',
    metafile: true,
    minifyWhitespace: true,
    lineLimit: 200,
    // Bundled CommonJS libraries call require for Node's own modules.
    banner: { js: "import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);" },
  });
}
