import { expect } from 'vitest';
import type { ReachReport } from '../../../src/core/promised.ts';
import type { PathFault } from '../workloads/path-faults.ts';
import { until, type Lab } from './lab.ts';
import { DEBUG } from './node.ts';

export const TESTED = [...DEBUG, '--test-connections'];

/** The nodes whose frontend is not ready, as in "node1 node2". */
export async function unreadyNodes(lab: Lab) {
  const { items } = await lab.get('pods', '-n', 'shop', '-l', 'app=frontend');
  const isReady = (pod) => pod.status.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');
  return items
    .filter((pod) => !isReady(pod))
    .map((pod) => pod.spec.nodeName)
    .sort()
    .join(' ');
}

export const awaitUnready = (lab: Lab, nodes: string, seconds?: number) =>
  until(`the frontends of [${nodes}] alone to be unready`, async () => (await unreadyNodes(lab)) === nodes, seconds);

export async function reach(lab: Lab, from = 'frontend') {
  const { code, stdout, stderr } = await lab.podcause(['reach', from, 'api', '-n', 'shop', '-o', 'json', ...TESTED]);
  expect(code, stderr).toBeLessThan(2);
  return { code, report: JSON.parse(stdout) as ReachReport };
}

/** Waits for a fault to show. With tests it must lead the report, and from the API alone nothing else may be confirmed. */
export async function expectFound(lab: Lab, fault: Omit<PathFault, 'inject' | 'cure'>) {
  const { fails, cause, node, confidence = 'confirmed' } = fault;
  await awaitUnready(lab, fails);
  // A new pod is unready at once, and counts as starting for a while.
  const failing = async () => (await lab.report('-A')).findings;
  await until('a finding', async () => (await failing()).length > 0, 120, 5000);
  const fromApi = await failing();
  const wrong = fromApi.filter((finding) => finding.confidence === 'confirmed' && finding.cause !== cause);
  expect(wrong).toEqual([]);
  const started = Date.now();
  const { findings } = await lab.report('-A', ...TESTED);
  const seconds = (Date.now() - started) / 1000;
  expect(findings[0], JSON.stringify(findings, null, 1)).toMatchObject({ cause, confidence, ...(node && { node }) });
  return { findings, seconds };
}
