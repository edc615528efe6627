// The layout of dist/ serves start-up time. docs/performance.md explains it.
import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { build, transform } from 'esbuild';
import { FOR_NODE } from './for-node.js';

const MAIN = resolve('src/cli/main.ts');
/** CommonJS starts sooner than a module does. */
const COMMON_JS = { format: 'cjs', platform: 'node', target: 'node20', supported: { 'dynamic-import': false } };

/** esbuild makes a part of the files that the same imports reach. If all reach the start-up code, that is one part. */
const oneFirstPart = {
  name: 'one-first-part',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import' ? { path: resolve(resolveDir, path), namespace: 'lazy' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `import ${JSON.stringify(MAIN)}; export * from ${JSON.stringify(path)};`,
      resolveDir: '.',
    }));
  },
};

/** One diagnosis of all the examples leaves the bytecode of a typical run in dist/. */
function fillCodeCache() {
  const [pasted, ...files] = readdirSync('examples').map((name) => `examples/${name}`);
  spawnSync(process.execPath, ['dist/cli.js', '-', ...files], { input: readFileSync(pasted) });
}

/** Builds dist/cli.js and the parts that it loads. Returns esbuild's metafile. */
export async function buildCli() {
  const { metafile, outputFiles } = await build({
    ...FOR_NODE,
    entryPoints: [MAIN],
    outdir: 'dist',
    chunkNames: 'part-[name]-[hash]',
    format: 'esm',
    splitting: true,
    plugins: [oneFirstPart],
    metafile: true,
    write: false,
  });
  const [firstPart] = Object.entries(metafile.outputs).find(([, { inputs }]) => 'src/cli/diagnosis.ts' in inputs);
  for (const { path, text } of outputFiles.filter((file) => basename(file.path) !== 'main.js')) {
    const { code } = await transform(text, { ...COMMON_JS, minify: true, lineLimit: 200 });
    // The launcher runs the first part as a script, not as a module.
    writeFileSync(path, path === resolve(firstPart) ? `(function(module,require,__dirname){${code}\n})` : code);
  }
  await build({
    ...FOR_NODE,
    ...COMMON_JS,
    entryPoints: ['src/cli/launch.ts'],
    outfile: 'dist/cli.js',
    define: { FIRST_PART: JSON.stringify(basename(firstPart, '.js')) },
  });
  await build({ ...COMMON_JS, entryPoints: ['src/cli/kubectl-complete.ts'], outdir: 'dist', logLevel: 'error' });
  writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
  for (const file of ['dist/cli.js', 'dist/kubectl-complete.js']) chmodSync(file, 0o755);
  fillCodeCache();
  return metafile;
}

/** The whole command as one file, for the single executable. */
export async function buildWholeCli(outfile) {
  await build({
    ...FOR_NODE,
    ...COMMON_JS,
    entryPoints: [MAIN],
    outfile,
    minifyWhitespace: true,
  });
}
