import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { dump } from 'js-yaml';
import { analyse } from '../../src/core/analyse.ts';
import { readInput } from '../../src/core/bundle/read-input.ts';
import { parseConfig } from '../../src/core/config/config.ts';
import { Collector } from '../../src/core/evidence/collector.ts';
import { renderText } from '../../src/core/render/text.ts';
import { tar, under, zip } from '../bundles/support.ts';
import { CASE_INPUTS } from '../support/all-cases.ts';
import { documentsOf } from '../support/cause-cases.ts';
import { recording, RECORDINGS, ROOT } from '../support/command.ts';
import { flatten, MANGLINGS } from '../support/manglings.ts';
import { crashLoop, logOf, pod } from '../support/objects.ts';
import { mutateBytes, mutateText, mutateValue, pick, type Random } from './mutate.ts';

export type Files = Record<string, string | Uint8Array>;

export interface Target {
  generate(random: Random): Files;
  /** Returns what the user would see. */
  run(files: Files): Promise<string>;
}

const RECORDED = RECORDINGS.map(recording);
const CRASHING = JSON.stringify(pod({ status: crashLoop() }));
const CASE_FILES = CASE_INPUTS.map((input) =>
  Object.fromEntries(documentsOf(input).map(({ name, text }) => [name, text])),
);

const samplesIn = (folder: string) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.txt'))
    .flatMap((name) => readFileSync(join(ROOT, folder, name), 'utf8').split(/^(?=\$ kubectl)/m))
    .map((text) => ({ 'sample.txt': text }));

async function diagnose(files: Files) {
  const found = new Collector();
  for (const [name, content] of Object.entries(files)) await readInput(name, Buffer.from(content), found);
  const bugs = found.gaps.map(({ what, why }) => `${what}: ${why}`).filter((gap) => BUG.test(gap));
  if (bugs.length > 0) return bugs.join('\n');
  return renderText(analyse(found), { width: 10_000, colour: false, verbose: true });
}

/** How a report words a parser or a cause that threw. */
export const BUG = /its parser failed|reading it failed|which is a bug|\[object Object\]|\bNaN\b|\[native code\]/;

/** Mutates one file of a set. Those that `beside` names stay with it, so that causes get to read the damage. */
function textTarget(sets: Record<string, string>[], mutated: RegExp, beside = /^$/): Target {
  const choices = sets.flatMap((files) =>
    Object.keys(files).flatMap((name) => (mutated.test(name) ? { files, name } : [])),
  );
  return {
    generate(random) {
      const [{ files, name }, donor] = [pick(random, choices), pick(random, choices)];
      const text = mutateText(files[name], random, donor.files[donor.name]);
      const mangle = random(4) ? String : pick(random, [flatten, ...Object.values(MANGLINGS)]);
      return {
        ...Object.fromEntries(Object.entries(files).filter(([other]) => beside.test(other))),
        [name]: mangle(text),
      };
    },
    run: diagnose,
  };
}

const OBJECTS = [...RECORDED, ...CASE_FILES].flatMap((files) =>
  Object.entries(files).flatMap(([name, text]) =>
    /^(?!nft).*\.json$/.test(name) && /^\{/.test(text) ? JSON.parse(text) : [],
  ),
);

function objects(random: Random): Files {
  const value = mutateValue(pick(random, OBJECTS), random);
  const yaml = () => dump(value, { seqNoIndent: true, sortKeys: true });
  const text = pick(random, [
    () => JSON.stringify(value, null, 2),
    () => JSON.stringify(value),
    yaml,
    () => flatten(yaml()),
  ])();
  return { objects: random(3) ? mutateText(text, random, CRASHING) : text };
}

const LOGS = CASE_FILES.flatMap(Object.values).filter((text) => /kubectl logs|journalctl/.test(text));

function bundle(random: Random): Files {
  const files = pick(random, RECORDED);
  const { items } = JSON.parse(files['cluster.json']);
  const listOf = (kind: string) =>
    JSON.stringify({ kind: `${kind}List`, items: items.filter((item) => item.kind === kind) }, null, 4);
  const logBlock = (edge: string) => `==== ${edge} logs for container api of pod shop/api ====\n`;
  const stream = `${listOf('Node')}\n${listOf('Pod')}\n${logBlock('START')}${files['logs.txt']}${logBlock('END')}`;
  if (random(3) === 0) return { dump: mutateText(stream, random, stream) };
  const members = {
    'nodes.json': listOf('Node'),
    'shop/pods.json': mutateText(listOf('Pod'), random, stream),
    'cluster-resources/events/shop.json': mutateText(listOf('Event'), random, stream),
    'shop/api/logs.txt': files['logs.txt'] ?? '',
    'sos_commands/networking/ip_-d_address': files['ip-addr.txt'],
  };
  const fixture = (name: string) => () => readFileSync(join(ROOT, 'test/bundles/fixtures', name));
  const packings = [
    () => tar(under('bundle/', members)),
    () => zip(members),
    () => gzipSync(tar(members)),
    () => gzipSync(mutateBytes(tar({ 'inner.zip': zip(members) }), random)),
    fixture('nested.tar.xz'),
    fixture('zip64.zip'),
  ];
  return { bundle: mutateBytes(pick(random, packings)(), random) };
}

const CONFIG = `version: 1
ignore:
  - &known
    cause: oom-killed
    namespace: batch
    labels: {team: data, tier: 2}
    reason: "Sized for next quarter"
    expires: 2027-03-31
  - *known
signatures:
  - id: ledger-locked
    match: could not lock the ledger
    summary: >
      Another writer holds the ledger
    runbook: https://wiki.example/ledger
`;

export const TARGETS: Record<string, Target> = {
  'kubectl text': textTarget([...RECORDED, ...samplesIn('test/parse/fixtures')], /^(?:describe|get|sample)/),
  'cases of every cause': textTarget(CASE_FILES, /./, /./),
  objects: { generate: objects, run: diagnose },
  'node facts': textTarget(
    RECORDED,
    /^(?:boot|bridge|cadvisor|cni|ctr|date|ip-|pod-netns|ss|sysctl)/,
    /^(?:describe|logs|ip-)/,
  ),
  firewall: textTarget(
    [
      ...RECORDED,
      ...samplesIn('test/firewall/samples').map((sample) => ({ ...recording('firewall-blocks-probe'), ...sample })),
    ],
    /^(?:ip6?tables|nft|sample)/,
    /^(?:describe|ip-addr)/,
  ),
  logs: textTarget(
    [...RECORDED, ...LOGS.map((text) => ({ 'pod.json': CRASHING, 'logs.txt': logOf(text) }))],
    /^(?:kubelet|logs)/,
    /^(?:describe|pod\.json)/,
  ),
  bundles: { generate: bundle, run: diagnose },
  settings: {
    generate: (random) => ({ settings: mutateText(CONFIG, random, CONFIG) }),
    run: async ({ settings }) => JSON.stringify(parseConfig(String(settings), '.podcause.yaml', '2027-01-01')),
  },
};
