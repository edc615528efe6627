import { expect } from 'vitest';
import type { CauseCases } from '../../support/cause-cases.ts';
import { matrix, requests, series, shop, steady, step, type Course } from '../../support/series.ts';
import { crosses, threeNodes } from '../../support/three-nodes.ts';

const ofNodes = (name: string, ...courses: Course[]) =>
  courses.map((course, index) => series(name, { instance: `n${index + 1}:9100` }, course));
const nodes = (...all: unknown[]) => ({ 'metrics.json': matrix(...all) });
const names = (node: string) => (finding) => expect(finding.subject).toEqual({ kind: 'Node', name: node });
const LOSS = nodes(ofNodes('node_tcp_retransmit_ratio', step(0.001, 0.03), steady(0.001), step(0.001, 0.2)));

/** Only the calls that cross n2 are slow. */
const crossing = (third: string, ...more: unknown[]) => ({
  'cluster.json': shop({
    web: ['n1', 'cart', 'ads', 'tax'],
    cart: ['n2', 'stock', 'mail'],
    ads: ['n2'],
    mail: ['n2'],
    tax: ['n1'],
    stock: [third],
  }),
  'metrics.json': matrix(
    ...['web', 'cart', 'ads', 'stock'].map((name) => requests(name, step(0.01, 0.8))),
    ...['tax', 'mail'].map((name) => requests(name, steady(0.01))),
    ...more,
  ),
});

export default {
  fires: {
    'tests lose packets to one node': {
      input: threeNodes({ nodes: {}, tests: (test) => (crosses(test, 2) ? { lost: 0.3 } : 'answered') }),
      confidence: 'confirmed',
      says: /The network of n2 loses 30%/,
    },
    'it sends many segments again': { input: LOSS, confidence: 'likely', says: /n3 loses packets/, check: names('n3') },
    'it is slow to scrape': {
      input: nodes(ofNodes('node_scrape_seconds', steady(0.004), step(0.004, 0.31), steady(0.004))),
      confidence: 'likely',
      says: /n2 delays packets/,
    },
    'all are slow to scrape from the node that Prometheus is on': {
      input: nodes(ofNodes('node_scrape_seconds', steady(0.004), step(0.004, 0.31), step(0.004, 0.32))),
      confidence: 'likely',
      check: names('n1'),
    },
    'the calls that cross it are slow': { input: crossing('n3'), confidence: 'likely', check: names('n2') },
    'between two nodes, either end may be at fault': {
      input: crossing('n1'),
      confidence: 'possible',
      says: /or that of/,
    },
    'the end that sends again': {
      input: crossing('n1', ofNodes('node_tcp_retransmits_per_second', step(0, 9), step(0, 1))),
      confidence: 'likely',
      check: names('n1'),
    },
    'one slow workload, on a node that began to send again with it': {
      input: {
        'cluster.json': shop({ web: ['n2', 'cart'], cart: ['n1'] }),
        'metrics.json': matrix(
          requests('web', step(0.01, 0.3)),
          ofNodes('node_tcp_retransmits_per_second', step(0, 1), step(0, 9)),
        ),
      },
      confidence: 'likely',
      check: names('n2'),
    },
  },
  lookalike: {
    'only large packets are lost': {
      input: threeNodes({ nodes: {}, tests: (test) => (crosses(test, 1) && 'size' in test ? 'timeout' : 'answered') }),
      is: 'mtu-mismatch',
    },
    'a busy Prometheus scrapes every node slowly': {
      input: nodes(ofNodes('node_scrape_seconds', step(0.004, 0.3), step(0.004, 0.4), step(0.004, 0.35))),
      is: 'none',
    },
    'a node with no CPU left answers late': {
      input: nodes(
        ofNodes('node_scrape_seconds', steady(0.004), step(0.004, 0.31)),
        ofNodes('node_cpu_ratio', steady(0.2), step(0.2, 0.96)),
      ),
      is: 'none',
    },
    'more traffic, and so more segments sent again': {
      input: nodes(ofNodes('node_tcp_retransmits_per_second', steady(1), step(1, 30))),
      is: 'none',
    },
  },
  undecided: {
    'series alone': { input: LOSS, asks: /ip -s link/ },
    'a delay that nodes in two regions may have': {
      input: threeNodes({ nodes: {}, tests: (test) => (crosses(test, 2) ? { ms: 90 } : 'answered') }),
      asks: /ip -s link/,
    },
  },
} satisfies CauseCases;
