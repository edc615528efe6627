import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { dump } from 'js-yaml';
import { programOf } from './archive.js';
import { sha256 } from './node-builds.js';

const DESCRIPTION = `Names the cause of a failing workload from its status, events and logs, and from its
node's firewall and sockets. It cites its evidence, and can apply and undo the fix.
`;
const CAVEATS = `For completion in kubectl, on Linux and macOS, put this script on your PATH:
  install "\${KREW_ROOT:-$HOME/.krew}"/store/podcause/*/kubectl_complete-podcause "\${KREW_ROOT:-$HOME/.krew}"/bin/
`;

/** The plugin's manifest, for archives that will lie under `url`. */
export function krewManifest(version, url, archives) {
  const platforms = archives.map(({ platform, file }) => ({
    selector: { matchLabels: { os: platform.os, arch: platform.arch } },
    uri: `${url}/${basename(file)}`,
    sha256: sha256(readFileSync(file)),
    bin: programOf(platform),
  }));
  const spec = {
    version: `v${version}`,
    shortDescription: 'Find, prove and fix why a pod is failing',
    description: DESCRIPTION,
    caveats: CAVEATS,
    platforms,
  };
  const plugin = { apiVersion: 'krew.googlecontainertools.github.com/v1alpha2', kind: 'Plugin' };
  return dump({ ...plugin, metadata: { name: 'podcause' }, spec }, { lineWidth: -1 });
}
