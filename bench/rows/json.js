import { closeSync, openSync, rmSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, expectFindings, inTurn, NODE } from '../measure.js';
import { FAILING, mostlyHealthyPod } from '../objects.js';

/** As `kubectl get pods -A -o json` prints it. */
export function writePodList(file, count) {
  const descriptor = openSync(file, 'w');
  writeSync(descriptor, '{\n    "apiVersion": "v1",\n    "items": [\n');
  for (let index = 0; index < count; index++) {
    const item = JSON.stringify(mostlyHealthyPod(index), null, 4).replace(/^/gm, '        ');
    writeSync(descriptor, `${item}${index + 1 < count ? ',' : ''}\n`);
  }
  writeSync(descriptor, '    ],\n    "kind": "List",\n    "metadata": {\n        "resourceVersion": ""\n    }\n}\n');
  closeSync(descriptor);
  return `${count.toLocaleString('en')} pods in a JSON file of ${Math.round(statSync(file).size / 1e6)} MB`;
}

export async function* json(scratch) {
  const [large, largest] = [join(scratch, 'large.json'), join(scratch, 'largest.json')];
  const names = [writePodList(large, 50_000), writePodList(largest, 150_000)];
  const parse = [process.execPath, '-e', 'JSON.parse(fs.readFileSync(process.argv[1], "utf8"))', large];
  const diagnose = (file) => [...NODE, CLI, file, '-o', 'json'];
  const [parsed, first, second] = await inTurn([parse, diagnose(large), diagnose(largest)], 5);
  for (const file of [large, largest]) rmSync(file);
  for (const result of [first, second]) expectFindings(result, FAILING, FAILING);
  yield { name: names[0], work: first, beside: parsed, besideName: '`JSON.parse`', ratio: 1, megabytes: 250 };
  yield { name: names[1], work: second, beside: first, besideName: '50,000 pods', ratio: 3.5, megabytes: 1024 };
}
