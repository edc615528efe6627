import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { load } from 'js-yaml';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { version } from '../../package.json';
import { nodeBuildFor } from '../../scripts/release/node-builds.js';
import { example, ROOT } from '../support/command.ts';

const home = mkdtempSync(join(tmpdir(), 'podcause-install-'));
const source = join(home, 'source');
// An enclosing "npm run" leaves settings of its own in the environment.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?:package|lifecycle|config_(?:local_)?prefix)/.test(name)),
);
const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

function expectDiagnosis(program: string, more = {}) {
  const options = { cwd: home, env: { ...env, ...more }, encoding: 'utf8' } as const;
  const { status, stdout } = spawnSync(program, [example('out-of-memory.txt')], options);
  expect([status, stdout]).toEqual([1, expect.stringContaining('confirmed · oom-killed')]);
  const page = execFileSync(program, ['web', '--no-open'], options).trim();
  expect(page).toContain(home);
  expect(readFileSync(page, 'utf8')).toContain('<title>podcause');
}

// A repository of the files as they are now, committed or not.
beforeAll(() => {
  for (const file of run(ROOT, 'git', 'ls-files', '-zco', '--exclude-standard').split('\0').filter(Boolean)) {
    cpSync(join(ROOT, file), join(source, file));
  }
  run(source, 'git', 'init', '-q');
  run(source, 'git', 'add', '.');
  run(source, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Test');
});
afterAll(() => rmSync(home, { recursive: true }));

test('from npm pack: the commands, the library, its types and the schema', () => {
  const tarball = join(source, run(source, 'npm', 'pack', '--silent').trim());
  run(home, 'npm', 'install', '--global', '--prefix', join(home, 'packed'), tarball);
  for (const name of ['podcause', 'kubectl-podcause']) expectDiagnosis(join(home, 'packed/bin', name));
  expect(run(home, join(home, 'packed/bin/kubectl_complete-podcause'), 'pref')).toBe('preflight\n:0\n');

  const project = join(home, 'packed/lib/project');
  mkdirSync(project);
  writeFileSync(
    join(project, 'use.mts'),
    `import { diagnose, type Finding } from 'podcause';
     import { createRequire } from 'node:module';
     const [finding]: Finding[] = (await diagnose('exec /app: exec format error')).findings;
     // @ts-expect-error
     void finding.exhibits;
     console.log(finding.cause, createRequire(import.meta.url)('podcause/report.schema.json').title);`,
  );
  const types = ['--types', 'node', '--typeRoots', join(ROOT, 'node_modules/@types')];
  run(project, join(ROOT, 'node_modules/.bin/tsc'), '--strict', '--module', 'nodenext', ...types, 'use.mts');
  expect(run(project, process.execPath, 'use.mjs')).toBe('wrong-architecture podcause report\n');
});

test('from a git URL', () => {
  run(home, 'npm', 'install', '--global', '--install-links', '--prefix', join(home, 'cloned'), `git+file://${source}`);
  expectDiagnosis(join(home, 'cloned/bin/podcause'));
});

test('as one executable, with no Node.js on the path', () => {
  run(source, 'npm', 'run', 'build:binary');
  cpSync(join(source, 'dist/podcause'), join(home, 'podcause'));
  rmSync(join(source, 'dist'), { recursive: true });
  expectDiagnosis(join(home, 'podcause'), { PATH: '/nonexistent', XDG_CACHE_HOME: join(home, 'cache') });
});

const sha256 = (file: string) => createHash('sha256').update(readFileSync(file)).digest('hex');

/** A mirror of Node.js that has one build: this machine's, under the name of another. */
async function startMirror({ isDamaged = false } = {}) {
  const folder = `node-${process.version}-linux-arm64`;
  const archive = join(home, `${folder}.tar.gz`);
  cpSync(isDamaged ? '/bin/sh' : process.execPath, join(home, folder, 'bin/node'), { dereference: true });
  writeFileSync(join(home, folder, 'LICENSE'), "The mirror's licence");
  run(home, 'tar', '-I', 'gzip -1', '-cf', archive, folder);
  const files = {
    [`/${process.version}/${folder}.tar.gz`]: readFileSync(archive),
    [`/${process.version}/SHASUMS256.txt`]: `${isDamaged ? '0'.repeat(64) : sha256(archive)}  ${folder}.tar.gz\n`,
  };
  const mirror = createServer(({ url }, response) => response.writeHead(files[url] ? 200 : 404).end(files[url]));
  await once(mirror.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void mirror.close());
  return `http://127.0.0.1:${mirror.address().port}`;
}

test('as a release, which names the platforms that it left out', async () => {
  const flags = ['--node-mirror', await startMirror(), '--url', 'https://example.com/v1/'];
  const { stderr } = await promisify(execFile)('npm', ['run', '-s', 'release', '--', ...flags], { cwd: source, env });
  expect(stderr.match(/(?<=^Left out )[\w-]+/gm)).toEqual([
    'darwin-amd64',
    'darwin-arm64',
    'windows-amd64',
    'windows-arm64',
  ]);
  const made = join(source, 'release');
  expect(run(made, 'sha256sum', '--check', 'SHA256SUMS').match(/: OK/g)).toHaveLength(readdirSync(made).length - 1);
  expect(run(source, 'git', 'status', '--porcelain')).toBe('');
  expect(run(made, 'tar', '-tf', `podcause-${version}.tgz`)).toContain('package/dist/cli.js');
  expect(run(made, 'helm', 'template', `podcause-chart-${version}.tgz`)).toContain(`image: "podcause:${version}"`);

  const { components } = JSON.parse(readFileSync(join(made, `podcause-${version}.cdx.json`), 'utf8'));
  const names = components.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['commander', 'preact', 'node']));
  expect(names).not.toContain('vitest');

  const { platforms } = load(readFileSync(join(made, 'podcause.yaml'), 'utf8')).spec;
  expect(platforms.map(({ selector }) => selector.matchLabels.arch)).toEqual(['amd64', 'arm64']);
  for (const { uri, bin, sha256: sum } of platforms) {
    const archive = uri.replace('https://example.com/v1', made);
    expect(sha256(archive)).toBe(sum);
    const unpacked = mkdtempSync(join(home, 'unpacked-'));
    run(unpacked, 'tar', '-xf', archive);
    expectDiagnosis(join(unpacked, bin), { PATH: '/nonexistent', XDG_CACHE_HOME: join(home, 'cache') });
    expect(readFileSync(join(unpacked, 'NOTICES.txt'), 'utf8')).toContain(`== Node.js ${process.version} ==`);
  }
});

test('a release refuses a Node.js build that does not match its checksum', async () => {
  const build = nodeBuildFor({ os: 'linux', node: 'linux-arm64' }, await startMirror({ isDamaged: true }));
  await expect(build).rejects.toThrow(/does not match/);
});
