// Runs on the lab's node, so that entering it is no part of the times. Prints the results of two pairs as JSON.
import { CLI, inTurn, NODE } from './measure.js';
import { mostlyHealthyPod } from './objects.js';

const { namespace, labels } = mostlyHealthyPod(0).metadata;
const commands = [
  [...NODE, CLI, '-A', '-o', 'json'],
  ['kubectl', 'get', 'pods', '-A'],
  [...NODE, CLI, `deployment/${labels.app}`, '-n', namespace, '-o', 'json'],
  ['kubectl', 'describe', 'deployment,pods', '-l', `app=${labels.app}`, '-n', namespace],
];
console.log(JSON.stringify(await inTurn(commands, 9)));
