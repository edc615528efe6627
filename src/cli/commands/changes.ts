import { Option, type Command } from 'commander';
import type { ChangesOptions } from '../../sources/changes.ts';
import { classifyTargets } from '../../sources/targets.ts';
import { addClusterOptions, addExamples } from '../options.ts';
import { print, textOptions, warn, withProgress } from '../terminal.ts';

async function changes(targets: string[], options: ChangesOptions & { output: 'text' | 'json' }): Promise<void> {
  const [{ readChanges }, { renderChanges }] = await Promise.all([
    import('../../sources/changes.ts'),
    import('../../core/render/changes.ts'),
  ]);
  const list = await withProgress((progress) =>
    readChanges(classifyTargets(targets), options, { progress, notice: warn }),
  );
  print(options.output === 'json' ? `${JSON.stringify(list, null, 2)}\n` : renderChanges(list, textOptions()));
}

export function addChanges(program: Command): void {
  const command = program
    .command('changes')
    .description('list what changed in a namespace or a workload, failing or not')
    .argument('[target...]', 'KIND/NAME, or a bundle, file or "-" (default: the namespace)')
    .option('--since <duration>', 'how far back to look', '2h')
    .addOption(new Option('-o, --output <format>', 'how to print it').choices(['text', 'json']).default('text'))
    .option('--redact', 'replace names, addresses and registries with stand-ins')
    .action(changes);
  addExamples(addClusterOptions(command), [
    ['podcause changes -n shop', 'The last two hours of a namespace'],
    ['podcause changes deployment/web -n shop --since 48h', 'One workload, and what it uses'],
    ['podcause changes incident.tar.gz', 'Up to the moment at which a bundle was made'],
  ]);
}
