import { Option, type Command } from 'commander';
import type { FixOptions } from '../../actions/fix-finding.ts';
import { UserError } from '../../core/errors.ts';
import { aimOfCluster, aimOfFlags } from '../../sources/aim.ts';
import { parseDuration } from '../../sources/cluster/api/duration.ts';
import type { ClusterOptions } from '../../sources/options.ts';
import {
  addClusterOptions,
  addConfigOption,
  addExamples,
  addMetricsOption,
  addNodeOptions,
  addTestOption,
} from '../options.ts';

function addUndo(program: Command): void {
  const command = program
    .command('undo')
    .description('reverse the last change that podcause made, or a named one')
    .argument('[id]', 'an entry of the journal (default: the last that is in force)')
    .option('-y, --yes', 'do not ask')
    .addOption(new Option('--list', 'print the journal').conflicts('yes'))
    .option('--context <name>', 'the kubeconfig context (default: the one that the change was made with)')
    .option('--kubeconfig <file>', 'the kubeconfig file (default: likewise)');
  addExamples(command, [
    ['podcause undo', 'Show the last change and ask before reversing it'],
    ['podcause undo --list', 'Every change, newest first'],
  ]);
  command.action(async (id: string | undefined, options: ClusterOptions & { yes?: boolean; list?: boolean }) => {
    if (options.list && id) throw new UserError('--list takes no id.');
    const [{ withSession }, { listJournal, undo }] = await Promise.all([
      import('../acting.ts'),
      import('../../actions/undo.ts'),
    ]);
    await withSession(
      options,
      async (session) => {
        if (options.list) listJournal(session);
        else process.exitCode = (await undo(id, options.yes, session)) ? 0 : 1;
      },
      aimOfFlags(options),
    );
  });
}

export function addFix(program: Command): void {
  const command = program
    .command('fix')
    .description('cure what is failing, watch that the cure holds, and roll it back if not')
    .argument('[target...]', 'KIND/NAME (default: the namespace)')
    .option('-y, --yes', 'do not ask before fixing a confirmed cause')
    .addOption(new Option('--dry-run', 'print the plan and stop').conflicts('yes'))
    .option('--allow-likely', 'let --yes fix a cause that is likely but not confirmed')
    .option(
      '--timeout <duration>',
      'how long a pod may take to become ready (default: 7m and its start-up budget)',
      (text) => parseDuration(text, '--timeout') / 1000,
    );
  addExamples(addConfigOption(addTestOption(addNodeOptions(addMetricsOption(addClusterOptions(command))))), [
    ['podcause fix deployment/web -n shop', 'Show the plan, ask, apply and verify'],
    ['podcause fix -A --dry-run', 'Only the plans'],
    ['sudo podcause fix -n kube-system --local-node --yes', "Also this node's firewall, ports and leases"],
  ]);
  command.action(async (targets: string[], options: FixOptions & ClusterOptions) => {
    const [{ withSession }, { fixLive }] = await Promise.all([
      import('../acting.ts'),
      import('../../actions/fix-live.ts'),
    ]);
    const aim = await aimOfCluster(options);
    const isWell = await withSession(options, (session, feedback) => fixLive(targets, options, session, feedback), aim);
    process.exitCode = isWell ? 0 : 1;
  });
  addUndo(program);
}
