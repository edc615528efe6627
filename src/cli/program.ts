import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { addChanges } from './commands/changes.ts';
import { addCollect } from './commands/collect.ts';
import { addDiagnose } from './commands/diagnose.ts';
import { addCompletion } from './commands/completion.ts';
import { addExplain } from './commands/explain.ts';
import { addFix } from './commands/fix.ts';
import { addMcp } from './commands/mcp.ts';
import { addPreflight } from './commands/preflight.ts';
import { addReach } from './commands/reach.ts';
import { addReservePorts } from './commands/reserve-ports.ts';
import { addTrace } from './commands/trace.ts';
import { addWatch } from './commands/watch.ts';
import { addWeb } from './commands/web.ts';
import { print } from './terminal.ts';

export function createProgram(): Command {
  const program = new Command('podcause')
    .description('Tells you why a Kubernetes pod is failing, proves it, and fixes it.')
    .version(version)
    .enablePositionalOptions()
    .exitOverride();
  for (const add of [
    addDiagnose,
    addExplain,
    addChanges,
    addCollect,
    addReach,
    addTrace,
    addPreflight,
    addReservePorts,
    addFix,
    addWatch,
    addWeb,
    addMcp,
    addCompletion,
  ])
    add(program);
  return program;
}

export async function runProgram(): Promise<void> {
  // The words of a half-typed line are not for the parser.
  const [first, ...words] = process.argv.slice(2);
  if (first === '__complete')
    return print((await import('./completion.ts')).completeForKubectl(words, createProgram()));
  try {
    await createProgram().parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }
}
