import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { buildCli } from './build-cli.js';
import { buildLibrary } from './build-library.js';
import { buildPage } from './build-page.js';
import { noticesFor } from './notices.js';
import { sbomFor } from './sbom.js';

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
const [cli, library, page] = await Promise.all([buildCli(), buildLibrary(), buildPage()]);
const inputs = [...Object.keys({ ...cli.inputs, ...library.metafile.inputs }), ...page];
writeFileSync('dist/NOTICES.txt', noticesFor(inputs));
writeFileSync('dist/sbom.cdx.json', `${JSON.stringify(sbomFor(inputs), null, 2)}\n`);
