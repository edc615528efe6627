import { replacePod } from '../causes/network/support/replace-pod.ts';
import { denyingPolicies, type Direction } from '../causes/services/support/policy.ts';
import { pathTo } from '../causes/shared/pod-path.ts';
import { socketsOfPod, unacceptedConnections } from '../causes/shared/pod-sandbox.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { NetworkPolicy } from '../evidence/kinds.ts';
import { nodeRef, refOf } from '../evidence/resource.ts';
import { inNamespace, target } from '../needs/needs.ts';
import { isLoopback } from '../text/addresses.ts';
import { listOf } from '../text/phrases.ts';
import { sh } from '../text/shell.ts';
import { isInPod, nameOfEnd, type Destination, type End, type Server } from './ends.ts';
import { notRead, passed, stopped, undecided, type Fault, type Place, type Step } from './step.ts';

// The steps at the two pods: their own networks, their policies, and the server's socket.

export function podNetworkStep(end: End, evidence: Evidence): Step[] {
  const { pod, node } = end;
  if (!pod || !isInPod(end)) return [];
  const place: Place = { layer: 'pod', node };
  const { breaks, shared, sound } = pathTo(pod, evidence);
  const [broken] = breaks;
  if (broken?.state === 'present') {
    const subject = refOf(pod);
    return [
      stopped(place, broken.text, broken.source, {
        cause: 'pod-network-stale',
        summary: shared
          ? `Bridge ${shared.bridge} on ${node} is broken, which cuts off every pod on it`
          : `The network of ${pod.name} is dead, and restarting its container does not rebuild it`,
        locus: shared ? nodeRef(node) : subject,
        node,
        fixes: [replacePod({ subject, pod }, 'its successor gets a new network')],
      }),
    ];
  }
  if (sound?.state === 'present')
    return [passed(place, `${pod.name}: ${sound.text.replace(/^Its/, 'its')}`, sound.source)];
  return [undecided(place, `Not seen: the inside of the network of ${pod.name}`)];
}

export function policiesAgainst(
  client: End,
  server: Server,
  protocol: string,
  direction: Direction,
  evidence: Evidence,
): NetworkPolicy[] {
  const [own, other] = direction === 'egress' ? [client, server] : [server, client];
  // Policies say nothing certain about a node's own traffic.
  if (!own.pod?.labels || (direction === 'ingress' && !isInPod(client))) return [];
  const { port, portName } = server;
  const peer = { pod: other.pod, address: other.address, port, portName, protocol: protocol.toUpperCase() };
  return denyingPolicies(own.pod, direction, peer, evidence);
}

export function policyStep(
  client: End,
  server: Server,
  destination: Destination,
  direction: Direction,
  evidence: Evidence,
): Step[] {
  const own = direction === 'egress' ? client : server;
  if (!own.pod || !isInPod(own)) return [];
  const place: Place = { layer: 'policy', node: own.node };
  const whose = `the ${direction} of ${own.pod.name}`;
  const policies = policiesAgainst(client, server, destination.protocol, direction, evidence);
  const listing = evidence.listing('NetworkPolicy', own.pod.namespace);
  const [policy] = policies;
  if (!policy) {
    return [
      listing
        ? passed(place, `No NetworkPolicy denies it in ${whose}`, listing)
        : undecided(place, `Not read: the policies on ${whose}`),
    ];
  }
  const caller = client.pod ? evidence.workloadOf(client.pod).name : nameOfEnd(client);
  const way = `from ${caller} to ${destination.protocol === 'udp' ? 'DNS' : destination.name} on port ${server.port}`;
  const text = `${listOf(policies.map(({ name }) => name ?? ''))} restricts ${whose}, and no rule allows this connection`;
  return [
    stopped(place, text, policy, {
      cause: 'network-policy-blocks',
      summary: `NetworkPolicy ${policy.name} blocks the connection ${way}`,
      locus: policy,
      isInferred: !listing,
      fixes: [
        {
          text: `Add an ${direction} rule that allows the connection ${way}.`,
          command: sh`kubectl edit networkpolicy ${policy.name ?? 'NAME'} ${inNamespace(policy)}`,
          risk: 'safe',
        },
      ],
    }),
  ];
}

/** The Service sends to a port that its pod does not declare, while it declares others. */
function targetPortFault(
  { pod, port }: Server,
  { service, address, port: called }: Destination,
  evidence: Evidence,
): Fault | undefined {
  const declared = [...new Set(pod?.containers.flatMap(({ ports = [] }) => ports.map((own) => own.port)))];
  if (!pod || !service || !address || declared.length === 0 || declared.includes(port)) return undefined;
  const command = sh`kubectl edit ${target(service)} ${inNamespace(service)}`;
  return {
    cause: 'service-port-mismatch',
    summary: `Service ${service.name} sends port ${called} to port ${port}, but ${evidence.workloadOf(pod).name} serves ${listOf(declared.map(String))}`,
    locus: refOf(service),
    fixes: [{ text: 'Set its targetPort to the port that the pods serve.', command, risk: 'safe' }],
  };
}

function loopbackFault({ pod, node, port }: Server, evidence: Evidence): Fault | undefined {
  const workload = pod && evidence.workloadOf(pod);
  return (
    workload && {
      cause: 'app-binds-loopback',
      summary: `${workload.name} listens on port ${port} only at a loopback address, which its callers cannot reach`,
      locus: workload,
      node,
      fixes: [{ text: 'Have it listen on 0.0.0.0 or ::.', risk: 'disruptive' }],
    }
  );
}

export function listenerStep(server: Server, destination: Destination, evidence: Evidence): Step {
  const { protocol } = destination;
  const misaimed = targetPortFault(server, destination, evidence);
  const { pod, node, port } = server;
  const place: Place = { layer: 'listener', node };
  const name = nameOfEnd(server);
  if (protocol === 'udp' && misaimed) return undecided(place, `${name} does not declare port ${port}`, pod, misaimed);
  if (protocol === 'udp')
    return pod?.ready ? passed(place, `${name} is ready`, pod) : undecided(place, `Not seen: whether ${name} answers`);
  const tables = pod ? socketsOfPod(pod, evidence) : node === undefined ? [] : evidence.facts('sockets', node);
  const table = tables.findLast(({ shows }) => shows.listeners && (shows.onlyPort ?? port) === port);
  if (!table)
    return node === undefined ? undecided(place, `${name} is outside the cluster`) : notRead(place, 'the sockets');
  const listeners = table.sockets.filter((socket) => socket.state === 'LISTEN' && socket.port === port);
  const open = listeners.find(({ address }) => !isLoopback(address));
  const queue = unacceptedConnections(pod, port, evidence);
  if (queue?.state === 'present') return undecided(place, queue.text, queue.source);
  if (open) return passed(place, `${name} listens on port ${port}`, open);
  // A mesh's proxy takes connections on a port of its own, and a hostPort is a rule and no socket.
  const verdict = pod?.containers.length === 1 && isInPod(server) ? stopped : undecided;
  const [hidden] = listeners;
  return hidden
    ? verdict(
        place,
        `${name} listens on port ${port} only at ${hidden.address}`,
        hidden,
        loopbackFault(server, evidence),
      )
    : verdict(place, `Nothing in ${name} listens on port ${port}`, table, misaimed);
}
