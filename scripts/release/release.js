// Fills release/ with all that a release needs, from the built dist/. It publishes nothing.
import { execSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { create } from 'tar';
import { writeArchive } from './archive.js';
import { krewManifest } from './krew.js';
import { PLATFORMS, sha256, Unavailable } from './node-builds.js';

const { values } = parseArgs({
  options: { url: { type: 'string' }, 'node-mirror': { type: 'string', default: 'https://nodejs.org/dist' } },
});
const trimmed = (url) => url.replace(/\/$/, '');
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));

rmSync('release', { recursive: true, force: true });
mkdirSync('release');
execSync('npm pack --silent --ignore-scripts --pack-destination release');

// A packaged chart is its folder under the chart's name, so this needs no helm.
const chart = { file: `release/podcause-chart-${version}.tgz`, cwd: 'deploy/chart', prefix: 'podcause' };
await create({ ...chart, gzip: true, portable: true }, readdirSync(chart.cwd));

const archives = [];
for (const platform of PLATFORMS) {
  const name = `${platform.os}-${platform.arch}`;
  try {
    const file = await writeArchive(`release/podcause-${version}-${name}`, platform, trimmed(values['node-mirror']));
    archives.push({ platform, file });
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    console.error(`Left out ${name}: ${error.message}`);
  }
}
if (archives.length === 0) throw new Error('No executable could be made.');

const sbom = JSON.parse(readFileSync('dist/sbom.cdx.json', 'utf8'));
const node = { type: 'platform', name: 'node', version: process.versions.node, description: 'In the executables only' };
sbom.components.push({ ...node, purl: `pkg:generic/node@${node.version}`, licenses: [{ expression: 'MIT' }] });
writeFileSync(`release/podcause-${version}.cdx.json`, `${JSON.stringify(sbom, null, 2)}\n`);

if (!values.url)
  console.error('The krew manifest has placeholder addresses. To set them: npm run release -- --url URL');
writeFileSync(
  'release/podcause.yaml',
  krewManifest(version, trimmed(values.url ?? 'https://example.invalid'), archives),
);

const sums = readdirSync('release').map((name) => `${sha256(readFileSync(`release/${name}`))}  ${name}\n`);
writeFileSync('release/SHA256SUMS', sums.join(''));
for (const name of readdirSync('release')) console.log(`release/${name}`);
