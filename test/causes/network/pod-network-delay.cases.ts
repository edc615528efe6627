import { expect } from 'vitest';
import type { CauseCases } from '../../support/cause-cases.ts';
import { crashLoop, list, NOW, pod } from '../../support/objects.ts';
import { matrix, requests, series, shop, steady, step } from '../../support/series.ts';

const cluster = shop({
  web: ['n1', 'cart', 'ads'],
  cart: ['n1', 'stock', 'tax'],
  stock: ['n2'],
  tax: ['n1'],
  ads: ['n2'],
});
const USUAL = { web: 0.04, cart: 0.02, stock: 0.005, tax: 0.005, ads: 0.005 };
/** Each workload's requests, with these seconds added five minutes ago. */
const delayed = (added: object) =>
  Object.entries(USUAL).flatMap(([name, usual]) => requests(name, step(usual, usual + (added[name] ?? 0))));
const CHAIN = delayed({ web: 1, cart: 1, stock: 1 });
const blames = (name: string) => (finding) => expect(finding.subject.name).toBe(name);
const alone = (...all: unknown[]) => ({ 'metrics.json': matrix(...all) });
const withQueue = (qdisc: string) => ({
  'cluster.json': cluster,
  'metrics.json': matrix(CHAIN),
  'link.txt': `$ kubectl exec stock-6d5f7c9b8d-x2k4q -n shop -- ip link
1: lo: <LOOPBACK,UP,LOWER_UP> mtu 65536 qdisc noqueue state UNKNOWN mode DEFAULT group default qlen 1000
    link/loopback 00:00:00:00:00:00 brd 00:00:00:00:00:00
2: eth0@if9: <BROADCAST,MULTICAST,UP,LOWER_UP> mtu 1450 qdisc ${qdisc} state UP mode DEFAULT group default qlen 1000
    link/ether 5a:1c:0e:77:21:b4 brd ff:ff:ff:ff:ff:ff link-netnsid 0
`,
});

export default {
  fires: {
    'the deepest of a chain': {
      input: { 'cluster.json': cluster, 'metrics.json': matrix(CHAIN) },
      confidence: 'likely',
      says: /Calls to stock are delayed: they take \S+ m?s instead of \S+ ms, which slows 2 other workloads/,
      check: ({ affected, began, evidence }) => {
        expect(affected.map(({ name }) => name?.split('-')[0]).sort()).toEqual(['cart', 'stock', 'web']);
        expect(Date.parse(began!)).toBe(NOW - 300_000);
        expect(evidence[0].query).toBe('podcause:latency_seconds{namespace="shop",workload="stock",quantile="0.5"}');
      },
    },
    'its interface has a netem queue': { input: withQueue('netem'), confidence: 'confirmed', check: blames('stock') },
    'its interface has none': { input: withQueue('noqueue'), confidence: 'possible', says: /No queue on the/ },
    'with no call graph': { input: alone(CHAIN), confidence: 'likely', check: blames('stock') },
    'a caller, whose delay shows in all that it calls': {
      input: { 'cluster.json': cluster, 'metrics.json': matrix(delayed({ web: 2, cart: 2, stock: 1, tax: 1 })) },
      confidence: 'likely',
      check: blames('cart'),
    },
    "by a mesh's call graph, where the caller was the quicker": {
      input: alone(
        requests('cache', step(0.002, 0.6)),
        requests('reports', step(0.1, 0.7)),
        series('calls_per_second', { namespace: 'shop', workload: 'cache', to_workload: 'reports' }, steady(5)),
        series('calls_per_second', { namespace: 'shop', workload: 'cache', to_workload: 'users' }, steady(5)),
        requests('users', steady(0.01)),
      ),
      confidence: 'likely',
      check: blames('reports'),
    },
    'with three times the traffic, it may be load': {
      input: alone(requests('web', step(0.04, 1), step(20, 60))),
      confidence: 'possible',
      says: /Its requests rose too/,
    },
  },
  lookalike: {
    'its server is throttled': {
      input: {
        'cluster.json': cluster,
        'metrics.json': matrix(
          CHAIN,
          series('cpu_throttled_ratio', { namespace: 'shop', workload: 'stock' }, step(0, 0.9)),
        ),
      },
      is: 'cpu-starved',
    },
    'its server crashes': {
      input: {
        'cluster.json': list(
          ...cluster.items.filter((item) => !(item as { metadata }).metadata.name.startsWith('stock-')),
          pod({ name: 'stock-6d5f7c9b8d-x2k4q', status: crashLoop({ exitCode: 137, reason: 'OOMKilled' }) }),
        ),
        'metrics.json': matrix(delayed({ web: 1, cart: 1 })),
      },
      is: 'oom-killed',
    },
    'a slow start': { input: alone(requests('web', step(2, 0.04, 1600))), is: 'none' },
    'a slowdown that is over': {
      input: alone(requests('web', (ago) => (ago > 120 && ago < 600 ? 2 : 0.04))),
      is: 'none',
    },
    'a burst of half a minute': { input: alone(requests('web', step(0.04, 2, 30))), is: 'none' },
    'a few milliseconds more': { input: alone(requests('web', step(0.002, 0.02))), is: 'none' },
    'a job that slows it every five minutes': {
      input: alone(requests('web', (ago) => steady(ago % 300 < 90 ? 1 : 0.04)(ago))),
      is: 'none',
    },
    'an idle service with a few slow requests': {
      input: alone(requests('web', step(0.04, 2, 90), steady(0.02))),
      is: 'none',
    },
    'a gap in the scrapes': {
      input: alone(requests('web', (ago) => (ago > 60 && ago < 900 ? undefined : steady(0.04)(ago)))),
      is: 'none',
    },
    'a service that gets its first requests': {
      input: alone(requests('web', step(0, 0.5), step(0, 20))),
      is: 'none',
    },
  },
  undecided: {
    'response times alone': {
      input: { 'cluster.json': cluster, 'metrics.json': matrix(CHAIN) },
      asks: /exec stock\S+ -n shop -- ip link/,
    },
  },
} satisfies CauseCases;
