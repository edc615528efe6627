// The Node.js builds that executables are made of. They are of this Node.js's version, since it makes their payload.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { list } from 'tar';

/** `os` and `arch` are as Go and krew name them, and `node` as Node.js names its archives. */
export const PLATFORMS = [
  { os: 'linux', arch: 'amd64', node: 'linux-x64' },
  { os: 'linux', arch: 'arm64', node: 'linux-arm64' },
  { os: 'darwin', arch: 'amd64', node: 'darwin-x64' },
  { os: 'darwin', arch: 'arm64', node: 'darwin-arm64' },
  { os: 'windows', arch: 'amd64', node: 'win-x64' },
  { os: 'windows', arch: 'arm64', node: 'win-arm64' },
];

/** A platform that the release has to do without. */
export class Unavailable extends Error {}

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
export const isThisMachine = ({ node }) => node === `${process.platform.replace('win32', 'win')}-${process.arch}`;

async function download(url) {
  const response = await fetch(url).catch(({ cause, message }) => {
    throw new Unavailable(`${url}: ${cause?.code ?? message}`);
  });
  if (!response.ok) throw new Unavailable(`${url}: HTTP ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

function untar(archive, paths) {
  const files = {};
  const onReadEntry = (entry) => {
    const chunks = [];
    entry.on('data', (chunk) => chunks.push(chunk)).on('end', () => (files[entry.path] = Buffer.concat(chunks)));
  };
  list({ sync: true, onReadEntry }, paths).end(archive);
  return files;
}

async function downloadBuild({ os, node }, mirror) {
  const folder = `node-${process.version}-${node}`;
  const [name, program] = os === 'windows' ? [`${folder}.zip`, 'node.exe'] : [`${folder}.tar.gz`, 'bin/node'];
  const archive = await download(`${mirror}/${process.version}/${name}`);
  const sums = String(await download(`${mirror}/${process.version}/SHASUMS256.txt`)).split('\n');
  if (!sums.includes(`${sha256(archive)}  ${name}`)) throw new Error(`${name} does not match SHASUMS256.txt.`);
  const paths = [`${folder}/${program}`, `${folder}/LICENSE`];
  const files =
    os === 'windows' ? unzipSync(archive, { filter: (file) => paths.includes(file.name) }) : untar(archive, paths);
  return { program: files[paths[0]], licence: files[paths[1]] };
}

/** The running Node.js, unless it needs libraries of this machine, as those of Debian, Homebrew and conda do. */
function runningBuild() {
  const isShared = Object.entries(process.config.variables).some(([name, on]) => /^node_shared/.test(name) && on);
  const places = ['LICENSE', '../LICENSE', '../share/doc/nodejs/LICENSE'];
  const licence = places.map((place) => join(dirname(process.execPath), place)).find(existsSync);
  if (isShared || !licence) return undefined;
  return { program: readFileSync(process.execPath), licence: readFileSync(licence) };
}

export async function nodeBuildFor(platform, mirror) {
  return (isThisMachine(platform) && runningBuild()) || downloadBuild(platform, mirror);
}
