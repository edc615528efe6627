import { beforeAll, expect, it } from 'vitest';
import type { Report } from '../../src/core/engine/report.ts';
import { until, useLab } from './support/lab.ts';

const about = (workload: string, findings: Report['findings']) =>
  findings.find(({ subject }) => subject.name?.startsWith(workload));

useLab('metrics', (lab) => {
  const awaited = (
    workload: string,
    part: 'findings' | 'risks',
    cause: string,
    confidence: string,
    scope = ['-n', 'load'],
  ) =>
    until(
      `${cause} of ${workload}`,
      async () => {
        const finding = about(workload, (await lab.report(...scope))[part]);
        expect(finding).toMatchObject({ cause, confidence });
        return finding!;
      },
      240,
      5000,
    );

  beforeAll(async () => {
    await Promise.all([lab.control('add', 'monitoring'), lab.multi('measured-faults', 'inject', { CALM: '45' })]);
  });

  it('warns of a leak before the first kill, across all namespaces', async () => {
    const { summary, evidence, affected } = await awaited('leaker', 'risks', 'memory-leak', 'likely', ['-A']);
    expect(summary).toMatch(/leaks \S+Mi a minute, and reaches its limit of 64Mi in about/);
    expect(evidence[0]).toMatchObject({ source: 'Prometheus', query: expect.stringContaining('container_memory_rss') });
    expect(affected[0].restarts ?? 0).toBe(0);
  });

  it('proves throttling from series, with a query that gives the same numbers', async () => {
    const [{ query }] = (await awaited('burner', 'findings', 'cpu-starved', 'confirmed')).evidence;
    const path = `/api/v1/namespaces/monitoring/services/prometheus:web/proxy/api/v1/query?query=`;
    const { result } = JSON.parse(await lab.kubectl('get', '--raw', path + encodeURIComponent(query!))).data;
    expect(result).toHaveLength(1);
    expect(Number(result[0].value[1])).toBeGreaterThan(0.5);
  });

  it('says how long the probes took before they failed', async () => {
    const { evidence } = await awaited('laggard', 'findings', 'probe-timeout-too-tight', 'likely');
    expect(evidence.map(({ text }) => text).join('\n')).toMatch(/probes that passed took [6-9]\d\d ms/);
  });

  it('gives the same findings from a bundle', async () => {
    const file = `${lab.dir}/metrics.tar.gz`;
    await lab.podcause(['collect', file, '-n', 'load']);
    expect(about('burner', (await lab.report(file)).findings)).toMatchObject({ confidence: 'confirmed' });
  });

  it("finds throttling in the kubelet's counters when there is no Prometheus", async () => {
    await lab.kubectl('delete', 'service', 'prometheus', '-n', 'monitoring');
    const { findings, gaps } = await lab.report('deployment/burner', '-n', 'load');
    expect(findings).toMatchObject([{ cause: 'cpu-starved', confidence: 'likely' }]);
    expect(gaps).toContainEqual({ what: 'past metrics', why: expect.stringContaining('no Prometheus was found') });
  });
});
