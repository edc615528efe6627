import type { Command } from 'commander';
import type { ServerOptions } from '../../mcp/server.ts';
import { addConfigOption, addExamples, addNodeOptions, addTestOption } from '../options.ts';

export function addMcp(program: Command): void {
  const command = program
    .command('mcp')
    .description('serve the Model Context Protocol on stdin and stdout, read-only')
    .option('--kubeconfig <file>', 'the kubeconfig file')
    .option('--redact', 'replace names, addresses and registries with stand-ins in every diagnosis')
    .action(async (options: ServerOptions) => (await import('../../mcp/server.ts')).serve(options));
  addExamples(addConfigOption(addTestOption(addNodeOptions(command))), [
    ['podcause mcp', 'The command to give an MCP client'],
    ['podcause mcp --kubeconfig ~/.kube/read-only --redact', 'With fewer rights, and no real names'],
    ['podcause mcp --node-access debug --test-connections', 'Let the reach tool enter nodes and try connections'],
  ]);
}
