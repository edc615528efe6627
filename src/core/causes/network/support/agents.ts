import type { Evidence } from '../../../evidence/evidence.ts';
import type { Pod } from '../../../evidence/pod.ts';

const AGENT =
  /^(?:kube-flannel|flannel|calico-node|canal|cilium(?!-(?:operator|envoy))|weave-net|kindnet|aws-node|kube-router|antrea-agent|ovnkube-node|kube-multus)/;

/** The network plugin's own pods that are not ready. */
export function failingAgents(evidence: Evidence): Pod[] {
  return evidence.list('Pod').filter(({ name, ready }) => ready === false && AGENT.test(name ?? ''));
}

export const failingAgentOn = (node: string | undefined, evidence: Evidence): Pod | undefined =>
  evidence.memo(failingAgents).find((pod) => pod.node === node);
