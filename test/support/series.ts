// Builders of what Prometheus answers to a range query. Times count back from NOW.
import { list, NOW, pod, POD_NAME } from './objects.ts';

export const MI = 2 ** 20;

/** A value for each number of seconds ago. Undefined leaves a gap. */
export type Course = (ago: number) => number | undefined;

/** A few per cent of noise, the same in every run. */
export const noisy = (value: number, ago: number) => value * (1 + 0.04 * Math.sin(ago * 12.9898));

export const steady =
  (value: number): Course =>
  (ago) =>
    noisy(value, ago);

export const step =
  (before: number, after: number, since = 300): Course =>
  (ago) =>
    noisy(ago > since ? before : after, ago);

/** A series of the last `seconds`. A name with no colon or underscore prefix of an exporter's is podcause's own. */
export function series(name: string, labels: object, course: Course, { seconds = 1800, every = 15, end = NOW } = {}) {
  const agos = Array.from({ length: seconds / every + 1 }, (_, index) => seconds - index * every);
  return {
    metric: {
      __name__: /^(?:container|kubelet|prober|node_netstat)_/.test(name) ? name : `podcause:${name}`,
      ...labels,
    },
    values: agos.flatMap((ago) => (course(ago) === undefined ? [] : [[end / 1000 - ago, String(course(ago))]])),
  };
}

export const matrix = (...result: unknown[]) => ({
  status: 'success',
  data: { resultType: 'matrix', result: result.flat() },
});

export const OF_API = { namespace: 'shop', pod: POD_NAME, container: 'api' };

/** A workload's requests: 20 a second, with this median and a 90th percentile of twice that. */
export function requests(workload: string, median: Course, rate = steady(20)) {
  const labels = { namespace: 'shop', workload };
  return [
    series('latency_seconds', { ...labels, quantile: '0.5' }, median),
    series('latency_seconds', { ...labels, quantile: '0.9' }, (ago) => median(ago) && 2 * median(ago)!),
    series('requests_per_second', labels, rate),
  ];
}

/** Ready workloads, each with its Service: its node, and the workloads that its variables name. */
export function shop(workloads: Record<string, [node: string, ...calls: string[]]>, containers = {}) {
  return list(
    ...Object.entries(workloads).flatMap(([name, [node, ...calls]]) => [
      pod({
        name: `${name}-6d5f7c9b8d-x2k4q`,
        node,
        container: {
          env: calls.map((server) => ({ name: `${server.toUpperCase()}_ADDR`, value: `${server}:8080` })),
          ports: [{ containerPort: 8080 }],
          ...containers[name],
        },
      }),
      {
        apiVersion: 'v1',
        kind: 'Service',
        metadata: { name, namespace: 'shop' },
        spec: { selector: { app: name }, ports: [{ port: 8080, targetPort: 8080 }] },
      },
    ]),
  );
}
