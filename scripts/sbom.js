import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { librariesOf } from './notices.js';

function componentOf(folder, type) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const purl = `pkg:npm/${name.replace('@', '%40')}@${version}`;
  return { type, 'bom-ref': purl, name, version, purl, licenses: license && [{ expression: license }] };
}

/** A CycloneDX list of the libraries that these bundled files belong to. "npm sbom" would list the build's tools too. */
export function sbomFor(inputs) {
  const libraries = librariesOf(inputs).map((folder) => componentOf(folder, 'library'));
  return {
    bomFormat: 'CycloneDX',
    specVersion: '1.5',
    version: 1,
    metadata: { component: componentOf('.', 'application') },
    components: [...new Map(libraries.map((library) => [library.purl, library])).values()],
  };
}
