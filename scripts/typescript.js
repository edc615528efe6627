import { createRequire } from 'node:module';

// Importing it would first scan its nine megabytes for exports.
export const ts = createRequire(import.meta.url)('typescript');
