import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { create } from 'tar';
import { buildPayload, signForMac, writeExecutable } from '../executable.js';
import { isThisMachine, nodeBuildFor, Unavailable } from './node-builds.js';

const KUBECTL_COMPLETE = '#!/bin/sh\nexec kubectl podcause __complete "$@"\n';

export const programOf = ({ os }) => (os === 'windows' ? 'podcause.exe' : 'podcause');

function sign(file, { arch }) {
  try {
    signForMac(file);
  } catch (error) {
    if (error.code !== 'ENOENT') throw error;
    // An Intel Mac runs it unsigned.
    if (arch === 'arm64') throw new Unavailable('it has to be signed, which needs a Mac or rcodesign');
  }
}

/** Writes one platform's executable and licences as `STEM.tar.gz` or `STEM.zip`, and returns that path. */
export async function writeArchive(stem, platform, mirror) {
  const { program, licence } = await nodeBuildFor(platform, mirror);
  const folder = mkdtempSync(join(tmpdir(), 'podcause-release-'));
  try {
    const executable = join(folder, programOf(platform));
    await writeExecutable(executable, program, await buildPayload({ useCodeCache: isThisMachine(platform) }));
    if (platform.os === 'darwin') sign(executable, platform);
    copyFileSync('LICENSE', join(folder, 'LICENSE'));
    const notices = `${readFileSync('dist/NOTICES.txt')}\n== Node.js ${process.version} ==\n\n${Buffer.from(licence)}`;
    writeFileSync(join(folder, 'NOTICES.txt'), notices);
    if (platform.os === 'windows') {
      const files = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]);
      writeFileSync(`${stem}.zip`, zipSync(Object.fromEntries(files)));
      return `${stem}.zip`;
    }
    writeFileSync(join(folder, 'kubectl_complete-podcause'), KUBECTL_COMPLETE, { mode: 0o755 });
    await create({ file: `${stem}.tar.gz`, cwd: folder, gzip: true, portable: true }, readdirSync(folder));
    return `${stem}.tar.gz`;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
