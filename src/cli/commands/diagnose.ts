import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { UserError } from '../../core/errors.ts';
import { closestTo } from '../../core/text/closest.ts';
import type { InvestigateOptions } from '../../sources/investigate.ts';
import { runDiagnosis } from '../diagnosis.ts';
import {
  addClusterOptions,
  addConfigOption,
  addExamples,
  addMetricsOption,
  addNodeOptions,
  addOutputOptions,
  addTestOption,
} from '../options.ts';
import type { OutputOptions } from '../output.ts';

/** A word that names no file is most often a command, mistyped. */
function refuseMistypedCommand(word: string | undefined, program: Command): void {
  if (word === undefined || !/^[a-z-]{3,}$/.test(word) || existsSync(word)) return;
  const meant = closestTo(
    word,
    program.commands.map((command) => command.name()),
  );
  if (meant) throw new UserError(`There is no file or command "${word}". Did you mean "podcause ${meant}"?`);
}

export function addDiagnose(program: Command): void {
  program.argument('[target...]', 'a file, folder, archive, "-" or KIND/NAME (default: piped input, else the cluster)');
  addConfigOption(addOutputOptions(addTestOption(addNodeOptions(addMetricsOption(addClusterOptions(program))))));
  addExamples(program, [
    ['podcause -A', 'Everything that is failing in the cluster'],
    ['podcause deployment/web -n shop', 'One workload and what it depends on'],
    ['kubectl describe pod web-0 | podcause', 'Any pasted or piped output'],
    ['podcause support-bundle.tar.gz -o html > report.html', 'A bundle, as a page to share'],
    ['podcause -A --node-access debug', "Follow open questions into the nodes' firewalls and sockets"],
    ['podcause -A --node-access debug --test-connections', 'And try the connections that fail'],
  ]);
  program.action(async (targets: string[], options: InvestigateOptions & OutputOptions) => {
    refuseMistypedCommand(targets[0], program);
    await runDiagnosis(targets, options);
  });
}
