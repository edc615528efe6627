// The layout of dist/ serves start-up time. docs/performance.md explains it.
import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { build, transform } from 'esbuild';
import { FOR_NODE } from './for-node.js';
import { lazyPatterns } from './lazy-patterns.js';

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

/** What libraries do as they load that podcause has no use for. Each loads Node's streams, which takes 5 ms. */
const UNUSED = [
  // For subcommands that are programs of their own.
  [/commander[/\\]lib[/\\]command\.js$/, "require('node:child_process')"],
  // For its own guess at whether to use colour.
  [/picocolors\.js$/, 'p.stdout'],
];

/** The core cannot await a lazy import, and most pastes hold neither YAML nor an IPv6 address. */
const ON_FIRST_USE = {
  'js-yaml': "export const load = (...args) => require('js-yaml').load(...args);",
  'ipaddr.js': "export default new Proxy({}, { get: (_, name) => require('ipaddr.js')[name] });",
};

const lighterLibraries = {
  name: 'lighter-libraries',
  setup(bundler) {
    for (const [filter, expression] of UNUSED) {
      bundler.onLoad({ filter }, ({ path }) => ({ contents: readFileSync(path, 'utf8').replace(expression, 'null') }));
    }
    bundler.onResolve({ filter: /^(?:js-yaml|ipaddr\.js)$/ }, ({ importer, path }) =>
      /core[/\\](?:parse|net|causes)[/\\]/.test(importer) ? { path, namespace: 'on-first-use' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'on-first-use' }, ({ path }) => ({
      contents: ON_FIRST_USE[path],
      resolveDir: '.',
    }));
  },
};

/** esbuild leaves other characters in regular expressions and tagged templates. ASCII loads without decoding. */
const toAscii = (code) =>
  code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** esbuild defines each export twice, one at a time, as the part loads. These wait until another part asks. */
function withPlainExports(code) {
  return code.replace(/^export \{([^}]*)\};$/m, (_, names) => {
    const getters = names.split(',').map((entry) => {
      const [local, name = local] = entry.trim().split(' as ');
      return `get ${name}() { return ${local}; }`;
    });
    return `Object.defineProperty(module, 'exports', { get: () => ({ ${getters.join(', ')} }) });`;
  });
}

const RECORDING = 'lab/recordings/firewall-blocks-probe';
const INCIDENT = {
  'kubectl get pods -A -o wide': 'get-pods.txt',
  'kubectl describe pod': 'describe-pod.txt',
  'kubectl logs': 'logs.txt',
  'iptables-save -c': 'iptables-save.txt',
  'ss -tanp': 'ss.txt',
};

const FRAGMENT = `It fails after the upgrade. Any ideas?
$ kubectl logs db-0 -n shop
2025/03/10 12:00:00 Error: dial tcp 10.0.0.7:5432: connect: connection refused
2025/03/10 12:00:01 listen tcp :40000: bind: address already in use
`;
const MANIFEST = `
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    args: ["--port", '80']
    livenessProbe:
      httpGet: { port: 80 }
`;

/** A few diagnoses leave the bytecode of typical runs in dist/. */
function fillCodeCache() {
  const outputs = Object.entries(INCIDENT).map(([line, name]) => `$ ${line}\n${readFileSync(`${RECORDING}/${name}`)}`);
  const examples = readdirSync('examples').map((name) => readFileSync(`examples/${name}`, 'utf8'));
  const flattened = (examples[0] + MANIFEST).replace(/^ +/gm, '');
  for (const input of [outputs.join(''), examples.join('\n'), FRAGMENT + MANIFEST, flattened])
    spawnSync(process.execPath, ['dist/cli.js', '-'], { input, env: { ...process.env, PODCAUSE_EXTEND_CACHE: '1' } });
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
    plugins: [oneFirstPart, lighterLibraries, lazyPatterns],
    metafile: true,
    write: false,
  });
  const [firstPart] = Object.entries(metafile.outputs).find(([, { inputs }]) => 'src/cli/diagnosis.ts' in inputs);
  for (const { path, text } of outputFiles.filter((file) => basename(file.path) !== 'main.js')) {
    const isFirst = path === resolve(firstPart);
    const { code } = await transform(isFirst ? withPlainExports(text) : text, {
      ...COMMON_JS,
      minify: true,
      lineLimit: 200,
    });
    // The launcher runs the first part as a script, not as a module.
    writeFileSync(path, toAscii(isFirst ? `(function(module,require,__dirname){${code}\n})` : code));
  }
  await build({
    ...FOR_NODE,
    ...COMMON_JS,
    entryPoints: ['src/cli/launch.ts'],
    outfile: 'dist/cli.js',
    define: { FIRST_PART: JSON.stringify(basename(firstPart, '.js')) },
  });
  writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
  chmodSync('dist/cli.js', 0o755);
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
    plugins: [lighterLibraries],
  });
}
