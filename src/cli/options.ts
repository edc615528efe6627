import { Option, type Command } from 'commander';
import { FORMATS } from './output.ts';

export function addOutputOptions(command: Command): Command {
  return command
    .addOption(new Option('-o, --output <format>', 'how to print the report').choices(FORMATS).default('text'))
    .option('--redact', 'replace names, addresses and registries with stand-ins')
    .option('--verbose', 'also show what was ruled out, what recovered and every gap');
}

const addGroup = (group: string, earlier: string[] = []): string[] => [...earlier, group];

/** These match `ClusterOptions`. */
export function addClusterOptions(command: Command): Command {
  command
    .option('-n, --namespace <name>', "the namespace (default: the context's)")
    .option('-A, --all-namespaces', 'every namespace')
    .option('-l, --selector <labels>', 'only pods with these labels');
  return addConnectionOptions(command);
}

export function addConnectionOptions(command: Command): Command {
  return command
    .option('--context <name>', 'the kubeconfig context')
    .option('--kubeconfig <file>', 'the kubeconfig file')
    .option('--cluster <name>', "the kubeconfig cluster (default: the context's)")
    .option('--user <name>', "the kubeconfig user (default: the context's)")
    .option('--as <user>', 'the user to impersonate')
    .option('--as-group <group>', 'a group to impersonate; may be repeated', addGroup)
    .option('--request-timeout <duration>', 'the limit for one request, as in 10s or 1m');
}

export function addMetricsOption(command: Command): Command {
  return command.option('--prometheus <where>', 'where metrics come from: a URL, NAMESPACE/SERVICE:PORT, auto or off');
}

/** These match `NodeOptions`. */
export function addNodeOptions(command: Command): Command {
  return command
    .option('--local-node', 'also read this machine as a node; works with the API server down')
    .addOption(
      new Option('--node-access <how>', 'fetch facts from the nodes that an open question concerns').choices([
        'debug',
        'ssh',
      ]),
    )
    .option('--debug-image <image>', 'the image of the debug pod; it needs sh and chroot')
    .option('--debug-namespace <name>', "where debug pods are created (default: the context's namespace)");
}

export function addTestOption(command: Command): Command {
  return command.option(
    '--test-connections',
    "with node access, try lookups, connections and pings to the cluster's own addresses",
  );
}

export function addConfigOption(command: Command): Command {
  return command.option('--config <file>', 'silences and signatures (default: the nearest .podcause.yaml)');
}

export function addExamples(command: Command, examples: [command: string, purpose: string][]): Command {
  const lines = examples.map(([line, purpose]) => `  # ${purpose}\n  ${line}`);
  return command.addHelpText('after', `\nExamples:\n${lines.join('\n\n')}`);
}
