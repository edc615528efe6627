import type { Evidence } from '../evidence/evidence.ts';
import { uniqueBy } from '../evidence/group-by.ts';
import type { Pod } from '../evidence/pod.ts';
import { testKey, type ConnectionTest } from '../needs/connection-tests.ts';
import { sameFamily } from '../net/subnets.ts';
import { serversFor } from './course.ts';
import { endOf, isInPod, nodeEnd, type Destination, type End, type Server } from './ends.ts';
import { fullSize } from './packet-size.ts';
import { policiesAgainst } from './pod-steps.ts';
import { clusterDomainOf } from './resolver.ts';
import { lookupDestination, type Call } from './way.ts';

// Which tests settle a call, and which nodes its way crosses. Every address comes from an object of the API.

/** A test, and the node that it runs on. */
export type PlannedTest = ConnectionTest & { node: string };

export interface Plan {
  /** The nodes to read, those that decide most first. */
  nodes: string[];
  tests: PlannedTest[];
  /** Probes to repeat, with more time than the kubelet gives them. */
  requests: { node: string; url: string }[];
}

const ETHERNET = 1500;
const LABEL = /^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$/;

const isUp = (node: string | null | undefined, evidence: Evidence): boolean =>
  evidence.get('Node', node)?.ready !== false;

/** A pod on a third node, to compare with: a replica of the client if there is one. With none, a third node itself. */
function witnessFor({ client }: Call, { protocol }: Destination, server: Server, evidence: Evidence): End | undefined {
  const isThird = (node: string | null | undefined): boolean =>
    node !== client.node && node !== server.node && isUp(node, evidence);
  const isFit = (pod: Pod): boolean => {
    const end = pod.phase === 'Running' && !pod.deletedAt && isThird(pod.node) ? endOf(pod) : undefined;
    const isDenied = (direction: 'egress' | 'ingress'): boolean =>
      end !== undefined && policiesAgainst(end, server, protocol, direction, evidence).length > 0;
    return end !== undefined && isInPod(end) && !isDenied('egress') && !isDenied('ingress');
  };
  const replicas = evidence.podsOf(client.pod);
  const pod =
    replicas.find((each) => each.ready && isFit(each)) ??
    replicas.find(isFit) ??
    evidence.list('Pod').find((each) => each.ready && isFit(each));
  return pod
    ? endOf(pod)
    : nodeEnd(evidence.list('Node').find(({ name }) => isThird(name))?.name ?? undefined, evidence);
}

/** A name that cluster DNS must know, so that the lookup goes no further. */
function nameToLookUp({ client, destination }: Call, evidence: Evidence): string {
  const { service, servers = [] } = destination ?? {};
  const labels = [service?.name ?? '', service?.namespace ?? ''];
  const isKnown = servers.length > 0 && !service?.externalName && labels.every((label) => LABEL.test(label));
  return `${isKnown ? labels.join('.') : 'kubernetes.default'}.svc.${clusterDomainOf(client.pod, evidence) ?? 'cluster.local'}`;
}

function testsOf(call: Call, destination: Destination, isCompared: boolean, evidence: Evidence): PlannedTest[] {
  const { client } = call;
  const name = nameToLookUp(call, evidence);
  const aimed = (from: End | undefined, to: string | undefined): Pick<PlannedTest, 'node' | 'from' | 'to'>[] =>
    from?.node && to && from.address !== to && sameFamily(from.address, to)
      ? [{ node: from.node, from: from.address, to }]
      : [];
  const ask = (from: End | undefined, to: string | undefined, port: number): PlannedTest[] =>
    aimed(from, to).map((ends) =>
      destination.protocol === 'udp' ? { ...ends, test: 'lookup', name, port } : { ...ends, test: 'connect', port },
    );
  const ping = (from: End | undefined, to: End | undefined): PlannedTest[] =>
    aimed(from, to?.address).map((ends) => ({ ...ends, test: 'ping' }));
  const bothSizes = (from: End | undefined, to: End | undefined, size: number): PlannedTest[] =>
    ping(from, to).flatMap((test) => [test, { ...test, size }]);
  // A Service may lead to a database outside, which is not ours to call.
  const isInside = destination.servers.length > 0 && destination.servers.every(({ node }) => node !== undefined);
  const servers = serversFor(client, destination).filter(({ node }) => node !== undefined);
  const service = isInside ? destination.address : undefined;
  const own = [
    ...ask(client, service, destination.port),
    ...servers.flatMap((server) => ask(client, server.address, server.port)),
  ];
  const [first] = servers;
  if (!isCompared)
    return [
      ...own,
      ...(first && destination.protocol === 'tcp'
        ? bothSizes(client, first, fullSize(client, first, evidence) ?? ETHERNET)
        : []),
    ];
  const compared = uniqueBy(servers, ({ node }) => node).flatMap((server, index) => {
    const size = fullSize(client, server, evidence) ?? ETHERNET;
    const [near, far] = [nodeEnd(client.node, evidence), nodeEnd(server.node, evidence)];
    const witness = index < 2 ? witnessFor(call, destination, server, evidence) : undefined;
    return [
      ...bothSizes(client, server, size),
      // An echo's reply may be cut into fragments where the server's own packets may not.
      ...(destination.protocol === 'tcp' ? bothSizes(server, client, size) : []),
      ...ping(client, near),
      ...ping(near, far),
      ...ping(far, server),
      ...ask(far, server.address, server.port),
      ...ask(witness, service, destination.port),
      ...ask(witness, server.address, server.port),
      ...bothSizes(witness, server, size),
      ...(witness?.pod ? bothSizes(client, witness, size) : bothSizes(witness, client, size)),
    ];
  });
  return [...own, ...compared];
}

const destinationsOf = (call: Call, evidence: Evidence): Destination[] =>
  [call.destination, lookupDestination(call, evidence)].filter((each) => each !== undefined);

/** The tests from the client alone, which one command on its node can run. */
export function ownTests(call: Call, evidence: Evidence): PlannedTest[] {
  return destinationsOf(call, evidence).flatMap((destination) => testsOf(call, destination, false, evidence));
}

/** Those, and the tests from other nodes to compare them with. */
export function testsFor(call: Call & { isLookupSound?: boolean }, evidence: Evidence): PlannedTest[] {
  const doubted = destinationsOf(call, evidence).filter(({ protocol }) => protocol === 'tcp' || !call.isLookupSound);
  const compared = doubted.flatMap((destination) => testsOf(call, destination, true, evidence));
  return uniqueBy([...ownTests(call, evidence), ...compared], testKey);
}

/** The nodes at the ends of a call and of its lookup. None if it has no server to go to. */
export function endsOfWay(call: Call, evidence: Evidence): string[] {
  const servers = destinationsOf(call, evidence).flatMap((each) => serversFor(call.client, each));
  return servers.length === 0 ? [] : [...new Set([call.client.node, ...servers.flatMap(({ node }) => node ?? [])])];
}

/** The nodes whose facts settle a call: both ends, then one to compare with. */
export function nodesFor(call: Call, evidence: Evidence): string[] {
  return [...new Set([...endsOfWay(call, evidence), ...testsFor(call, evidence).map(({ node }) => node)])];
}
