import type { Evidence } from '../../../evidence/evidence.ts';
import { isLookup, type FailingCall } from '../../../path/calls.ts';
import type { Step } from '../../../path/step.ts';
import { announcedAddress } from '../../../path/tunnel.ts';
import type { CauseId } from '../../pages.ts';
import { seen, type Seen } from '../../shared/clue.ts';
import type { Spread } from './spread.ts';
import { proxyPodOn } from '../../../path/service-rules.ts';

/** A layer at which a node may be at fault, before anything shows that it is. */
export interface Layer {
  cause: CauseId;
  /** The steps that would show it. Once they have all passed, it is out. */
  steps: Step['layer'][];
  /** Completes "..., most likely because". */
  because: string;
  fix: string;
  sign?: Seen;
}

const FIREWALL: Layer = {
  cause: 'firewall-blocks-traffic',
  steps: ['firewall', 'network'],
  because: "a firewall there drops the overlay's port or forwarded traffic",
  fix: "Open the overlay's port (UDP 8472 or 4789) between the nodes, and forwarding for the pod range, in any cloud security group too.",
};
const ROUTE: Layer = {
  cause: 'pod-route-missing',
  steps: ['route', 'tunnel'],
  because: 'a route between the two nodes is missing or wrong',
  fix: "Restart the network plugin's pod on that node, which writes its routes anew.",
};
const PROXY: Layer = {
  cause: 'kube-proxy-down',
  steps: ['proxy'],
  because: 'kube-proxy there has stopped, and its rules are stale',
  fix: 'Restart kube-proxy on that node.',
};
const MTU: Layer = {
  cause: 'mtu-mismatch',
  steps: ['mtu'],
  because: 'an MTU there is too small: connections are made, and then stall',
  fix: "Make the MTU of the node's interface at least that of the pods plus the tunnel's header, 50 bytes for VXLAN.",
};

const LINK: Layer = {
  cause: 'node-network-degraded',
  steps: ['network'],
  because: 'the link there delays or loses packets',
  fix: 'Check the switch port, the queues and the error counters of that node.',
};

/** Two nodes announce one address, or this one announces an address that the cluster does not know it by. */
function wrongAnnouncement(node: string, evidence: Evidence): Layer[] {
  const record = evidence.get('Node', node);
  const address = announcedAddress(node, evidence);
  if (!record?.addresses || address === undefined || record.addresses.includes(address)) return [];
  return [
    {
      cause: 'node-wrong-interface',
      steps: ['tunnel'],
      because: `its network plugin announces ${address}`,
      fix: 'Name the interface that the nodes share, with --iface for Flannel or IP_AUTODETECTION_METHOD for Calico.',
      sign: seen(
        `The network plugin announces ${address} for ${node}, which the cluster knows as ${record.addresses[0]}`,
        record,
        'annotations',
      ),
    },
  ];
}

/** Seconds within which a caller fails once its server has moved. */
const SOON = 120;

/** Stale rules do no harm until an endpoint changes. */
function signOfStaleRules({ client, destination }: FailingCall, node: string, evidence: Evidence): Seen | undefined {
  const proxy = proxyPodOn(node, evidence);
  if (proxy?.ready === false) return seen(`${proxy.name} is not ready`, proxy, 'status');
  const since = client.pod.conditions?.find(({ type, status }) => type === 'Ready' && status === 'False')?.since ?? NaN;
  const moved = destination?.servers.find(
    ({ pod }) =>
      pod?.createdAt &&
      pod.createdAt > (client.pod.createdAt ?? Infinity) &&
      Math.abs(since - pod.createdAt) <= SOON * 1000,
  )?.pod;
  return moved && !proxy?.ready ? seen(`The failure began as ${moved.name} replaced an earlier pod`, moved) : undefined;
}

/** The layers that fit who fails and how, the likeliest first. */
export function layersFor(call: FailingCall, spread: Spread | undefined, evidence: Evidence): Layer[] {
  const { told, destination, client } = call;
  const how = told?.how;
  const node = spread?.node ?? client.node;
  const isLocal = destination?.servers.every((server) => server.node === client.node) === true;
  const announced = wrongAnnouncement(node, evidence);
  const isOneNode =
    spread?.shape === 'callers-on-one-node' || (spread?.shape === 'calls-across-nodes' && node === client.node);
  if (told && isLookup(told)) return [...announced, FIREWALL, ROUTE, ...(isOneNode ? [PROXY] : [])];
  if (how === 'stalled') return [MTU, LINK];
  const sign = isOneNode && destination?.address ? signOfStaleRules(call, node, evidence) : undefined;
  const proxy = isOneNode && destination?.address ? [{ ...PROXY, sign }] : [];
  if (how === 'refused' || how === 'reset') return isOneNode ? [...proxy, FIREWALL] : [];
  if (isLocal) return [...proxy, FIREWALL];
  if (sign) return [...proxy, ROUTE, FIREWALL];
  return spread?.crossesOtherwise ? [ROUTE, FIREWALL, ...proxy, MTU] : [...announced, FIREWALL, ROUTE, ...proxy, MTU];
}
