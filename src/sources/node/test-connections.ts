import { messageOf } from '../../core/errors.ts';
import type { Collector } from '../../core/evidence/collector.ts';
import { groupBy, uniqueBy } from '../../core/evidence/group-by.ts';
import { LIVE_REQUEST, liveRequestCommand } from '../../core/needs/commands.ts';
import { testCommand, testKey, TEST_SECONDS, TRIES } from '../../core/needs/connection-tests.ts';
import { hostAndPort } from '../../core/net/address.ts';
import { readDocument } from '../../core/parse/read.ts';
import type { Plan, PlannedTest } from '../../core/path/plan.ts';
import { excerpt, listOf } from '../../core/text/phrases.ts';
import type { ClusterOptions, Feedback, NodeOptions } from '../options.ts';
import { openNode } from './open-node.ts';
import { localShell } from './shell.ts';

/** In one run, whatever is failing. */
const MOST_TESTS = 120;
const PATH = 'export PATH="$PATH:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"';

function inWords(tests: readonly PlannedTest[]): string {
  const of = (kind: PlannedTest['test'], lead: string, text: (test: PlannedTest) => string): string[] => {
    const aims = [...new Set(tests.filter(({ test }) => test === kind).map(text))];
    return aims.length > 0 ? [`${lead} ${listOf(aims, Infinity)}`] : [];
  };
  return [
    ...of('lookup', 'ask DNS at', ({ to }) => to),
    ...of('connect', 'connect to', (test) => hostAndPort(test.to, 'port' in test ? test.port : 0)),
    ...of('ping', 'ping', ({ to }) => to),
  ].join('; ');
}

function announce({ tests, requests }: Omit<Plan, 'nodes'>, { notice }: Feedback): void {
  const seconds = Math.max(LIVE_REQUEST.seconds, 2 * TEST_SECONDS.ping);
  const lines = [
    `Testing connections for at most ${seconds} s, with ${TRIES.connect} tries of each and ${TRIES.small} small and ${TRIES.full} full-size pings:`,
    ...[...groupBy(tests, ({ from }) => from)].map(
      ([from, own]) => `  from ${from} on ${own[0]?.node}: ${inWords(own)}`,
    ),
    ...requests.map(({ node, url }) => `  from ${node}: GET ${url}, as its probe does`),
  ];
  for (const line of lines) notice(line);
}

/** Runs the tests on the nodes that could be read, and adds their output to the evidence. */
export async function runTests(
  plan: Plan,
  nodes: { reachable: readonly string[]; local?: string },
  options: ClusterOptions & NodeOptions,
  out: Collector,
  feedback: Feedback,
): Promise<boolean> {
  const isReachable = ({ node }: { node: string }): boolean => nodes.reachable.includes(node);
  const tests = uniqueBy(plan.tests.filter(isReachable), testKey).slice(0, MOST_TESTS);
  const requests = plan.requests.filter(isReachable);
  if (tests.length === 0) return false;
  announce({ tests, requests }, feedback);
  feedback.progress('Testing connections');
  const run = async ([node, own]: [string, PlannedTest[]]): Promise<void> => {
    const timed = requests.filter((request) => request.node === node).map(({ url }) => `${liveRequestCommand(url)} &`);
    try {
      const shell = node === nodes.local ? localShell : await openNode(node, options, feedback);
      const script = [PATH, ...timed, testCommand(own), 'wait'].join('\n');
      const { stdout, stderr } = await shell.run(['sh', '-c', script]).finally(shell.close);
      if (stdout === '') throw new Error(excerpt(stderr) || 'they printed nothing');
      const document = { name: `tests on ${node}`, node, text: `${stdout.trimEnd().split('\n').sort().join('\n')}\n` };
      feedback.recorder?.document(document);
      readDocument(document, out);
    } catch (error) {
      out.addGap(`the connection tests on ${node}`, messageOf(error));
    }
  };
  const byNode = [...groupBy(tests, ({ node }) => node)];
  // ssh may ask for a password, which cannot be done for several hosts at once.
  if (options.nodeAccess === 'ssh' && process.stderr.isTTY) for (const each of byNode) await run(each);
  else await Promise.all(byNode.map(run));
  return true;
}
