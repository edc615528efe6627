import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { extract } from 'tar';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { Report } from '../../src/core/engine/report.ts';
import { mapStrings } from '../../src/core/redact/sanitise.ts';
import { collect, type CollectOptions } from '../../src/sources/collect.ts';
import { investigate } from '../../src/sources/investigate.ts';
import { SILENT } from '../../src/sources/options.ts';
import { MockApi, refuse } from '../cluster/support/mock-api.ts';
import { crashLoop, event, pod, POD_NAME, waiting } from '../support/objects.ts';
import { folder, json, read, tar } from './support.ts';

const LONG_NAME = `reports-${'x'.repeat(150)}`;
const SECRETS = ['Zx81-env-secret', 'Qm72-log-secret', 'Lk55-applied-secret'];

async function save(targets: string[], options: CollectOptions = {}) {
  const api = await new MockApi().start();
  onTestFinished(() => api.stop());
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': `{"value":"${SECRETS[2]}"}` };
  api.put(
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } },
    pod({
      status: crashLoop(),
      metadata: { annotations },
      container: { env: [{ name: 'DB_PASSWORD', value: SECRETS[0] }] },
    }),
    event('BackOff', 'Back-off restarting failed container'),
    pod({
      name: LONG_NAME,
      metadata: { ownerReferences: [] },
      status: crashLoop({ exitCode: 137, reason: 'OOMKilled' }),
    }),
    pod({
      name: 'mailer-7c9d8b6f5d-p4w7z',
      status: waiting('CreateContainerConfigError', 'configmap "smtp" not found'),
    }),
  );
  api.logs.set(
    `${POD_NAME}/previous`,
    `using postgres://app:${SECRETS[1]}@db/app\nFATAL: password authentication failed for user "app"\n`,
  );
  api.logs.set(`${LONG_NAME}/previous`, 'loading\n');
  api.fault = ({ path }, response) => path.endsWith('/ingresses') && refuse(response, 403);
  const file = join(folder({}), 'saved.tar.gz');
  const { report } = await collect(file, targets, { ...options, kubeconfig: api.kubeconfig }, SILENT);
  // A bundle is read on another machine, where this kubeconfig means nothing.
  const live = mapStrings(report, (text) => text.replaceAll(` --kubeconfig ${api.kubeconfig}`, ''));
  return { file, live, content: gunzipSync(readFileSync(file)).toString() };
}

const diagnose = async (path: string) => (await investigate([path], {}, SILENT)).report;

/** Everything but where each piece of evidence was read. */
const withoutSources = ({ findings, risks, recovered, gaps }: Report) => [
  [...findings, ...risks, ...recovered].map((finding) => ({
    ...finding,
    evidence: finding.evidence.map(({ text }) => text),
  })),
  gaps,
];

const causes = ({ findings }: Report) => findings.map(({ cause, confidence }) => `${cause} ${confidence}`).sort();

describe('podcause collect', () => {
  it('saves a run that gives the same findings and gaps, packed or unpacked', async () => {
    const { file, live } = await save([]);
    expect([live.findings.length, live.gaps.length]).toEqual([3, 2]);
    expect(withoutSources(await diagnose(file))).toEqual(withoutSources(live));
    const unpacked = folder({});
    await extract({ file, cwd: unpacked, strict: true });
    expect(withoutSources(await diagnose(unpacked))).toEqual(withoutSources(live));
  });

  it('remembers what was asked about', async () => {
    const { file, live } = await save([`pod/${POD_NAME}`]);
    expect(live.findings).toHaveLength(1);
    expect(withoutSources(await diagnose(file))).toEqual(withoutSources(live));
  });

  it('holds no secret, and only its owner may read it', async () => {
    const { file, content } = await save([]);
    expect(content).toContain('DB_PASSWORD');
    for (const secret of SECRETS) expect(content).not.toContain(secret);
    expect(statSync(file).mode & 0o077).toBe(0);
  });

  it('holds no name or address when redacted, and gives the same causes', async () => {
    const { file, live, content } = await save([], { redact: true });
    for (const word of ['shop', 'mailer', 'worker-1', '10.42.1.17', 'registry.example/'])
      expect(content).not.toContain(word);
    expect(causes(await diagnose(file))).toEqual(causes(live));
  });

  it('refuses a bad destination before it reads the cluster', async () => {
    const root = folder({});
    writeFileSync(join(root, 'old.tar.gz'), 'kept');
    const attempt = (file: string) => collect(join(root, file), [], { kubeconfig: join(root, 'none') }, SILENT);
    await expect(attempt('old.tar.gz')).rejects.toThrow('exists already');
    await expect(attempt('web')).rejects.toThrow('ends in .tar.gz');
    await expect(attempt('missing/new.tar.gz')).rejects.toThrow('it does not exist');
  });
});

describe('the stored format', () => {
  it('still reads version 1', async () => {
    const { report, found } = await investigate([join(import.meta.dirname, 'fixtures/format-1.tar.gz')], {}, SILENT);
    const { findings } = report;
    expect(found).toMatchObject({
      resources: [
        { kind: 'Node', name: 'node1' },
        { kind: 'Pod', namespace: 'kube-system' },
      ],
      logs: [{ container: 'tiller-deploy', run: 'previous' }],
      facts: [{ node: 'node1', name: 'sockets' }],
      listings: [{ kind: 'Node', namespace: '*' }],
      gaps: [{ what: 'ingresses', why: 'forbidden' }],
      savedScope: { namespace: 'kube-system' },
      capturedAt: Date.parse('2026-12-25T04:35:01Z'),
      serverVersion: 'v1.34.3',
    });
    expect(found.events).toHaveLength(5);
    expect(findings[0]).toMatchObject({ cause: 'port-held-by-listener', confidence: 'confirmed' });
  });

  it('refuses a later version, and says which release reads it', async () => {
    const later = tar({ 'podcause-bundle.json': json({ formatVersion: 2, podcauseVersion: '3.1.0' }) });
    await expect(read(later)).rejects.toThrow(/format version 2.*up to version 1.*podcause 3\.1\.0 or newer/);
  });
});
