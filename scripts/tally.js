// Prints the sum of several Vitest JSON reports on one line. Of a file that was run twice, the later run counts.
import { readFileSync } from 'node:fs';

const runs = process.argv
  .slice(2)
  .flatMap((file) => JSON.parse(readFileSync(file, 'utf8')).testResults)
  .sort((a, b) => a.startTime - b.startTime);
const tests = [...new Map(runs.map((run) => [run.name, run.assertionResults])).values()].flat();
const count = (wanted) => tests.filter(({ status }) => status === wanted).length;
const skipped = tests.filter(({ status }) => status !== 'passed' && status !== 'failed');
console.log(`${count('passed')} passed, ${count('failed')} failed, ${skipped.length} skipped`);

// A skipped test proves nothing, so it fails the run.
for (const { fullName } of skipped) console.log(`SKIPPED: ${fullName}`);
process.exitCode = skipped.length > 0 ? 1 : 0;
