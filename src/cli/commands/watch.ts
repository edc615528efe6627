import { InvalidArgumentError, Option, type Command } from 'commander';
import { UserError } from '../../core/errors.ts';
import { DEFAULT_ADDRESS, type Address, type WatchOptions } from '../../watch/options.ts';
import { addClusterOptions, addConfigOption, addExamples, addMetricsOption, addNodeOptions } from '../options.ts';

const NEEDS_HEAL = ['dryRun', 'healPerWorkload', 'healPerCluster', 'healStopAt'];

function parseAddress(text: string): Address {
  const [, bracketed, host, port] = /^(?:(?:\[([\da-f:.]+)\]|(\*|[\w.-]*)):)?(\d{1,5})$/i.exec(text) ?? [];
  if (port === undefined || Number(port) > 65535) {
    throw new InvalidArgumentError('Write a port, or an address and a port as in 10.0.0.5:9753, [::1]:9753 or *:9753.');
  }
  return { host: bracketed ?? (host || DEFAULT_ADDRESS.host), port: Number(port) };
}

const wholeNumberUpTo =
  (most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Write a whole number from 1 to ${most}.`);
  };

export function addWatch(program: Command): void {
  const { host, port } = DEFAULT_ADDRESS;
  const command = program
    .command('watch')
    .description('explain failures as they start, and heal the safe ones')
    .addOption(
      new Option('-o, --output <format>', 'json is one line for each change').choices(['text', 'json']).default('text'),
    )
    .option('--events', 'put the cause on the pod as a Kubernetes Event')
    .option(
      '--listen <address>',
      `where to serve /metrics, /healthz and /readyz (default: ${host}:${port})`,
      parseAddress,
    )
    .option('--no-listen', 'serve nothing')
    .addOption(
      new Option('--webhook <url>', 'post each change here, in a form that Slack accepts').env('PODCAUSE_WEBHOOK_URL'),
    )
    .option('--heal', 'replace a pod when a confirmed cause is one that a new pod cures')
    .option('--dry-run', 'with --heal, only say what would be replaced')
    .option(
      '--heal-per-workload <count>',
      'the most replacements in an hour for one workload',
      wholeNumberUpTo(1000),
      2,
    )
    .option('--heal-per-cluster <count>', 'the most replacements in an hour in all', wholeNumberUpTo(1000), 10)
    .option(
      '--heal-stop-at <percent>',
      'heal nothing while a larger share of the pods or nodes is not ready',
      wholeNumberUpTo(100),
      30,
    )
    .option(
      '--lease <[namespace/]name>',
      'elect a leader through this Lease, and keep state in a ConfigMap of its name',
    );
  addExamples(addConfigOption(addNodeOptions(addMetricsOption(addClusterOptions(command)))), [
    ['podcause watch -A', 'Print each finding when it opens and when it resolves'],
    ['podcause watch -n shop,billing --events -o json', 'Two namespaces; kubectl describe pod shows the cause too'],
    ['podcause watch -A --heal --dry-run --node-access debug', 'See what healing would do'],
  ]);
  command.action(async (options: WatchOptions & { output: 'text' | 'json' }) => {
    const stray = command.options.find((option) => {
      const name = option.attributeName();
      return !options.heal && NEEDS_HEAL.includes(name) && command.getOptionValueSource(name) === 'cli';
    });
    if (stray) throw new UserError(`${stray.long} has no effect without --heal.`);
    await (await import('../watching.ts')).watchInTerminal(options, options.output);
  });
}
