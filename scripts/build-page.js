// Builds dist/podcause.html: the page, its worker and its styles in one file.
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { build, transform } from 'esbuild';
import { noticesFor } from './notices.js';

async function script(entry, define) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    format: 'iife',
    target: 'es2022',
    loader: { '.md': 'text', '.txt': 'text' },
    legalComments: 'none',
    define,
    logLevel: 'warning',
  });
  return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
}

const hashOf = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** Returns the files that it bundled. */
export async function buildPage() {
  const worker = await script('src/web/worker.ts');
  const page = await script('src/web/main.tsx', { WORKER_SOURCE: JSON.stringify(worker.text) });
  // Inside a script element, "<!--" changes how the end of the element is found.
  const code = page.text.replaceAll('<!--', '\\x3c!--');
  const sheets = ['src/core/render/html/report.css', 'src/web/page.css'].map((file) => readFileSync(file, 'utf8'));
  const { code: styles } = await transform(sheets.join(''), { loader: 'css', minify: true });
  // The xz decoder is WebAssembly.
  const policy = `default-src 'none'; script-src ${hashOf(code)} 'wasm-unsafe-eval'; style-src ${hashOf(styles)}; worker-src blob:; img-src data:; base-uri 'none'; form-action 'none'`;
  const inputs = [...worker.inputs, ...page.inputs];
  const notices = noticesFor(inputs).replace(/-{2,}/g, '-');
  writeFileSync(
    'dist/podcause.html',
    `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>podcause: why is the pod failing?</title>
<link rel="icon" href="data:,">
<style>${styles}</style>
</head>
<body>
<noscript>podcause runs in this page, so it needs JavaScript.</noscript>
<script>${code}</script>
</body>
</html>
<!--
${notices}
-->
`,
  );
  return inputs;
}
