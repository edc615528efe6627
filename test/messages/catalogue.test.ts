import { describe, expect, test } from 'vitest';
import { PAGES } from '../../src/core/causes/pages.ts';
import { plainText } from '../../src/core/logs/entry.ts';
import { EMITTERS, ROWS } from '../../src/core/messages/catalogue/index.ts';
import { Catalogue } from '../../src/core/messages/classify.ts';
import { matchesOf, textOf } from '../../src/core/messages/phrase.ts';
import { fill } from '../../src/core/messages/template.ts';

const catalogue = new Catalogue(ROWS);
const SUPPLIED = { who: 'api', name: 'api', node: 'n', refused: 'pods', target: 't' };

describe.for(EMITTERS)('$name', ({ rows }) => {
  test.for(rows)('$means: $example', (row) => {
    const message = catalogue.classify(plainText(row.example));
    expect(message?.row.example).toBe(row.example);
    // A row that names a cause says what is wrong and what to do, with no hole left open.
    if (!(row.means in PAGES)) return;
    expect(row.fix?.length).toBeGreaterThan(0);
    expect(fill(row.says, { ...message.values, ...SUPPLIED })).not.toMatch(/\{\w+\}/);
  });
});

test.for([
  ['Connection to node 1 (kafka/10.43.0.9:9092) could not be established. Node may not be available.', 'Kafka'],
  ['Connection refused because there are too many open connections', 'MongoDB'],
  ['FATAL: SASL authentication failed', 'PostgreSQL'],
  ['FATAL: LDAP authentication failed for user "clerk"', 'PostgreSQL'],
])('%s is about %s', ([text, product]) => {
  expect(catalogue.classify(text)?.values.product).toBe(product);
});

test.for([
  ['Failed to pull image "a:1": failed to authorize: token: 503 Service Unavailable', 'image-registry-unreachable'],
  ['Failed to pull image "a:1": code = NotFound desc = content digest sha256:06f3: not found', 'data-corrupted'],
  ['MountVolume.SetUp failed for volume "data" : mkdir /x: permission denied', 'mount-failed'],
  ['runc create failed: open /proc/sys/net/core/somaxconn: permission denied', 'security-context-conflict'],
  ['failed to load config file: open /etc/app.yaml: permission denied', 'access-denied'],
])('the innermost error says why, within what was being tried: %s', ([text, means]) => {
  expect(catalogue.classify(text)?.means).toBe(means);
});

test.for([
  ['unknown (short |)flag: {flag}', 'Error: Unknown flag: "--x".', [{ flag: '--x' }]],
  ["didn't * ports", 'node(s) didn’t have free ports', [{}]],
  ['ENOTFOUND', 'ModuleNotFoundError', []],
  ['status 401', 'status 4011', []],
  ['invalid ~config^', 'invalid configmap, invalid app config', [{}]],
  ['invalid ~config^', 'invalid configmap', []],
  ['bad ~end', `bad ${'x'.repeat(61)}end`, []],
  ['{file}: not found', 'İİ sh: Run.sh: not found', [{ file: 'Run.sh' }]],
])('the phrase %s in %s', ([phrase, text, values]) => {
  expect(matchesOf(phrase, textOf(text)).map((match) => match.values)).toEqual(values);
});
