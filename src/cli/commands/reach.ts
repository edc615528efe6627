import { Option, type Command } from 'commander';
import type { ReachReport } from '../../core/promised.ts';
import type { ReachOptions } from '../../sources/reach.ts';
import { addConnectionOptions, addExamples, addNodeOptions, addTestOption } from '../options.ts';
import { print, textOptions, warn, withProgress } from '../terminal.ts';

interface Options extends ReachOptions {
  output: 'text' | 'json' | 'html';
  verbose?: boolean;
}

async function render(report: ReachReport, { output, verbose }: Options): Promise<string> {
  if (output === 'json') return `${JSON.stringify(report, null, 2)}\n`;
  if (output === 'html') return (await import('../../core/render/html/document.tsx')).renderReachHtml(report);
  return (await import('../../core/render/reach.ts')).renderReach(report, textOptions(verbose));
}

async function run(from: string, to: string, paths: string[], options: Options): Promise<void> {
  const { reach } = await import('../../sources/reach.ts');
  const report = await withProgress((progress) => reach(from, to, paths, options, { progress, notice: warn }));
  print(await render(report, options));
  process.exitCode = report.verdict === 'open' ? 0 : 1;
}

export function addReach(program: Command): void {
  const command = program
    .command('reach')
    .description('follow a connection from a pod to a Service or a pod, across nodes and back')
    .argument('<from>', 'a pod or a workload, as in web-0 or deployment/web')
    .argument('<to>', 'a Service or a pod, with a port if it has several, as in api:80, db.data or pod/db-0:5432')
    .argument('[evidence...]', 'files, folders, archives or "-" (default: the cluster)')
    .option('-n, --namespace <name>', "the namespace (default: the context's)");
  addTestOption(addNodeOptions(addConnectionOptions(command)))
    .addOption(new Option('-o, --output <format>', 'how to print it').choices(['text', 'json', 'html']).default('text'))
    .option('--redact', 'replace names and addresses with stand-ins')
    .option('--verbose', 'also show the source of each step that passed')
    .action(run);
  addExamples(command, [
    ['podcause reach deployment/web api -n shop', 'What the API shows: endpoints and policies'],
    ['podcause reach deployment/web api -n shop --node-access debug --test-connections', 'Read the nodes, and try it'],
    ['podcause reach web-0 db.data:5432 incident.tar.gz', 'In saved evidence'],
  ]);
}
