import type { CauseId } from '../pages.ts';
import type { Cause } from '../shared/cause.ts';
import { pathHypotheses } from './support/hypotheses.ts';

/** One model of the way from a pod to what it calls finds all of these. Most have other signs too, and a file for those. */
const ON_THE_WAY: readonly CauseId[] = [
  'firewall-blocks-traffic',
  'pod-route-missing',
  'mtu-mismatch',
  'overlay-checksum-offload',
  'node-wrong-interface',
  'node-kernel-setting',
  'node-network-degraded',
  'pod-network-stale',
  'kube-proxy-down',
  'dns-failure',
  'scaled-to-zero',
  'service-port-mismatch',
  'app-binds-loopback',
  'network-policy-blocks',
];

export const pathCauses: Cause[] = ON_THE_WAY.map((id) => ({
  id,
  explains: ['crashing', 'not-ready', 'log-errors'],
  assess: (symptom, evidence) => pathHypotheses(symptom, evidence).filter(({ cause }) => cause === id),
}));
