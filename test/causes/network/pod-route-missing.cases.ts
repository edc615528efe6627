import { expect } from 'vitest';
import type { CauseCases } from '../../support/cause-cases.ts';
import { replace, threeNodes, tunnelRoute, withoutRouteTo, withRule } from '../../support/three-nodes.ts';

export default {
  fires: {
    "on the caller's node": {
      input: threeNodes({ nodes: { 1: withoutRouteTo(2) } }),
      confidence: 'confirmed',
      says: /n1 has no route to 10\.42\.2\.0\/24, the pods of n2/,
      check: ({ fixes }) => expect(fixes[0].command).toBe(`ip route replace ${tunnelRoute(2)}`),
    },
    'on the way back': {
      input: threeNodes({ nodes: { 2: withoutRouteTo(1) } }),
      confidence: 'confirmed',
      check: ({ node, affected }) => expect([node, affected.length]).toEqual(['n2', 1]),
    },
  },
  lookalike: {
    'a closed overlay port': {
      input: threeNodes({ nodes: { 1: withRule('-A INPUT -p udp -m udp --dport 8472 -j DROP') } }),
      is: 'firewall-blocks-traffic',
    },
    'a Service that leads to a pod that is gone': {
      input: threeNodes({ nodes: { 1: [replace('10.42.2.9:8080', '10.42.2.7:8080'), replace(/\n.*:10256.*/, '')] } }),
      is: 'kube-proxy-down',
    },
  },
  undecided: { 'from the API alone': { input: threeNodes(), asks: /ip route show table all/ } },
} satisfies CauseCases;
