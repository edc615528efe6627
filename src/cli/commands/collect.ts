import type { Command } from 'commander';
import { formatSize } from '../../core/bundle/limits.ts';
import { UserError } from '../../core/errors.ts';
import { sh } from '../../core/text/shell.ts';
import type { CollectOptions } from '../../sources/collect.ts';
import { addClusterOptions, addExamples, addMetricsOption, addNodeOptions, addTestOption } from '../options.ts';
import { print, warn, withProgress } from '../terminal.ts';

async function save(file: string, targets: string[], options: CollectOptions): Promise<void> {
  const { collect } = await import('../../sources/collect.ts');
  const { report, bytes } = await withProgress((progress) =>
    collect(file, targets, options, { progress, notice: warn }),
  );
  const { length } = report.findings;
  const hidden = options.redact
    ? 'Settings are withheld, secrets in logs masked, and names and addresses replaced'
    : 'Settings are withheld and secrets in logs masked; names and addresses are not (--redact)';
  for (const { what, why } of report.gaps) warn(`Not read: ${what}: ${why}`);
  print(`Saved ${file} (${formatSize(bytes)}), which shows ${length || 'no'} finding${length === 1 ? '' : 's'}.\n`);
  print(`${hidden}.\nTo diagnose it, run: ${sh`podcause ${file}`}\n`);
}

export function addCollect(program: Command): void {
  const command = program
    .command('collect')
    .description('save the evidence for later or for someone else')
    .argument('[file]', 'the archive to write, ending in .tar.gz')
    .argument('[target...]', 'KIND/NAME (default: the namespace)')
    .option('--redact', 'replace names, addresses and registries with stand-ins')
    .option('--script', 'print the POSIX sh node collector instead');
  addTestOption(addNodeOptions(addMetricsOption(addClusterOptions(command))));
  addExamples(command, [
    ['podcause collect incident.tar.gz -A', 'Save what explains every failure in the cluster'],
    ['podcause collect web.tar.gz deployment/web -n shop --redact', 'One workload, fit to send to a vendor'],
    [
      'podcause collect --script | ssh NODE sudo sh > node.txt',
      "A node's firewall, sockets and journals, with nothing installed there",
    ],
  ]);
  command.action(
    async (file: string | undefined, targets: string[], options: CollectOptions & { script?: boolean }) => {
      if (options.script && file === undefined)
        return print((await import('../../sources/node/script.ts')).collectorScript());
      if (options.script) throw new UserError('--script prints to stdout and takes no file.');
      if (file === undefined) throw new UserError('Name the file to write, as in: podcause collect incident.tar.gz');
      await save(file, targets, options);
    },
  );
}
