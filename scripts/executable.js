// A single executable is a Node.js with the built command and page inside it.
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inject } from 'postject';
import { buildWholeCli } from './build-cli.js';

/** What goes into a Node.js of this one's version. V8's bytecode is good only on this system and processor. */
export async function buildPayload({ useCodeCache }) {
  const folder = mkdtempSync(join(tmpdir(), 'podcause-sea-'));
  try {
    await buildWholeCli(join(folder, 'podcause.cjs'));
    const config = {
      main: 'podcause.cjs',
      output: 'payload',
      assets: { 'podcause.html': join(process.cwd(), 'dist/podcause.html') },
      useCodeCache,
      disableExperimentalSEAWarning: true,
    };
    writeFileSync(join(folder, 'sea.json'), JSON.stringify(config));
    execFileSync(process.execPath, ['--experimental-sea-config', 'sea.json'], { cwd: folder, stdio: 'pipe' });
    return readFileSync(join(folder, 'payload'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Writes `node` to `file`, with the payload in it. This drops a signature of macOS. */
export async function writeExecutable(file, node, payload) {
  writeFileSync(file, node);
  chmodSync(file, 0o755);
  await inject(file, 'NODE_SEA_BLOB', payload, {
    sentinelFuse: 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2',
    machoSegmentName: 'NODE_SEA',
  });
}

/** An ad-hoc signature, without which Apple's processors run nothing. */
export function signForMac(file) {
  if (process.platform === 'darwin') execFileSync('codesign', ['--force', '--sign', '-', file]);
  else execFileSync('rcodesign', ['sign', file], { stdio: 'pipe' });
}
