// Makes dist/podcause from this machine's Node.js.
import { readFileSync } from 'node:fs';
import { buildPayload, signForMac, writeExecutable } from './executable.js';

const file = `dist/podcause${process.platform === 'win32' ? '.exe' : ''}`;
await writeExecutable(file, readFileSync(process.execPath), await buildPayload({ useCodeCache: true }));
if (process.platform === 'darwin') signForMac(file);
console.log(file);
