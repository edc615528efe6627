import { messageOf } from '../../core/errors.ts';
import { decidingLine } from '../../core/evidence/boot-sysctls.ts';
import { Collector } from '../../core/evidence/collector.ts';
import { Evidence } from '../../core/evidence/evidence.ts';
import { DEFAULT_EPHEMERAL_RANGE, parsePortRange, PORT_RANGE_KEY, type PortRange } from '../../core/net/ports.ts';
import { readDocument } from '../../core/parse/read.ts';
import { pathOf } from '../../sources/cluster/api/paths.ts';
import type { ClusterOptions, Feedback } from '../../sources/options.ts';
import { localMachine } from '../machine/local.ts';
import { readSysctl, type Files } from '../machine/machine.ts';
import { linesOf, readSysctlFiles } from './sysctl-files.ts';

const MANIFESTS = '/etc/kubernetes/manifests';

/** Spans the range in force and the one that the next boot brings. */
export async function ephemeralRangeOf(files: Files, isRunning: boolean): Promise<PortRange> {
  const saved = decidingLine(linesOf(await readSysctlFiles(files)), PORT_RANGE_KEY)?.value ?? '';
  const atBoot = parsePortRange(saved) ?? DEFAULT_EPHEMERAL_RANGE;
  const now = (isRunning ? parsePortRange(await readSysctl(files, PORT_RANGE_KEY)) : undefined) ?? atBoot;
  return { from: Math.min(now.from, atBoot.from), to: Math.max(now.to, atBoot.to) };
}

/** The static pods in these files and, unless `cluster` is missing, the pods and Services of the cluster. */
export async function readSpecs(
  files: Files,
  cluster: ClusterOptions | undefined,
  feedback: Feedback,
): Promise<Evidence> {
  const found = new Collector();
  const orNotice = async (what: string, read: () => Promise<void>): Promise<void> =>
    read().catch((error: unknown) =>
      feedback.notice(`The ports of ${what} are not included. ${messageOf(error).split('\n')[0]}`),
    );
  await orNotice('static pods', async () => {
    for (const { path, text } of await files.readAll([MANIFESTS])) readDocument({ name: path, text }, found);
  });
  if (cluster) {
    const { connect } = await import('../../sources/cluster/api/client.ts');
    await orNotice("the cluster's pods", async () => {
      const api = connect(cluster);
      for (const kind of ['Pod', 'Service'] as const) {
        for await (const { items } of api.pages(pathOf(kind))) {
          const list = { apiVersion: 'v1', kind: `${kind}List`, items: [...items] };
          readDocument({ name: `${kind}.json`, text: JSON.stringify(list) }, found);
        }
      }
    });
  }
  return new Evidence(found);
}

const SOCKET_LISTS = [
  ['ss', '-tanp'],
  ['netstat', '-tanp'],
  ['cat', '/proc/net/tcp', '/proc/net/tcp6'],
];

/** This machine's TCP sockets, from the first program that can list them. */
export async function readSockets(): Promise<Evidence> {
  const found = new Collector();
  for (const argv of SOCKET_LISTS) {
    const { code, stdout } = await localMachine().run(argv);
    if (code !== 0) continue;
    readDocument({ name: 'sockets', text: `$ ${argv.join(' ')}\n${stdout}` }, found);
    break;
  }
  return new Evidence(found);
}
