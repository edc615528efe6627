import { seen, type Seen } from '../causes/shared/clue.ts';
import { examine, showsEverything } from '../causes/firewall/support/examine.ts';
import { probeTarget } from '../causes/shared/probe-target.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { hostAndPort } from '../net/address.ts';
import { hasHiddenPodPath } from '../net/data-planes.ts';
import { networkOf } from '../net/firewall/network.ts';
import type { Symptom } from '../symptoms/symptom.ts';
import { addressOfNode, endOf, isInPod } from './ends.ts';
import type { PlannedTest } from './plan.ts';
import { trialOf } from './results.ts';

// A probe that times out says the same of a dead pod network, a hung application and a slow one.

interface Probed {
  node: string;
  /** The node's address, and the pod's. */
  from: string;
  to: string;
  port: number;
  url?: string;
}

const UNANSWERED = new Set(['timeout', 'no-route', 'unreachable']);

/** The pod's own address and port, if a probe gets no answer there. A probe that names another host is not repeated. */
export function unansweredProbe(symptom: Symptom, evidence: Evidence): Probed | undefined {
  const { pod, container, probes } = symptom;
  const failure = probes.find(({ outcome }) => UNANSWERED.has(outcome));
  const probe = failure && container?.[failure.probe];
  const end = pod && endOf(pod);
  const from = addressOfNode(end?.node, evidence);
  if (!failure || !probe || probe.host || probe.handler === 'exec' || !end?.node || !from) return undefined;
  const { port } = probeTarget(symptom, failure);
  if (port === undefined) return undefined;
  const path = (probe.path ?? '').replace(/^\/?/, '/');
  const url =
    probe.handler === 'http'
      ? `${probe.scheme === 'https' ? 'https' : 'http'}://${hostAndPort(end.address, port)}${path}`
      : undefined;
  return { node: end.node, from, to: end.address, port, url };
}

/** From the node, as the kubelet does, and from inside the pod, which crosses no network. */
export function probeTests({ node, from, to, port }: Probed): PlannedTest[] {
  return [...new Set([from, to])].map((source) => ({ node, from: source, to, test: 'connect', port }));
}

/** What those tests found. */
export function probeTrials(symptom: Symptom, evidence: Evidence): { connected?: Seen; reached?: Seen; cutOff?: Seen } {
  const probed = evidence.placedFacts('test').length > 0 ? unansweredProbe(symptom, evidence) : undefined;
  const end = symptom.pod && endOf(symptom.pod);
  if (!probed || !end) return {};
  const { node, from, to, port } = probed;
  const [outside, inside] = [from, to].map((source) => trialOf(source, to, { port, protocol: 'tcp' }, evidence));
  if (!outside) return {};
  const fact = seen(outside.text, outside);
  if (outside.outcome === 'answered') return { connected: fact, reached: fact };
  const rules = examine(networkOf(evidence, node), { to, port });
  const isUnfiltered = rules.result === 'passes' && showsEverything(rules) && !hasHiddenPodPath(evidence, node);
  if (!isUnfiltered || !isInPod(end)) return {};
  // A pod whose container is down refuses, which takes a live network.
  if (outside.outcome === 'refused') return { reached: fact };
  const isAliveInside = inside?.outcome === 'answered' || inside?.outcome === 'refused';
  return isAliveInside
    ? {
        cutOff: seen(
          `${outside.text}, while from inside the pod it ${inside.outcome === 'answered' ? 'is made' : 'is refused at once'}`,
          outside,
        ),
      }
    : {};
}
