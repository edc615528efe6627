import type { Evidence } from '../evidence/evidence.ts';
import { groupBy, uniqueBy } from '../evidence/group-by.ts';
import type { Endpoints, Service, ServicePort } from '../evidence/kinds.ts';
import { once } from '../evidence/once.ts';
import type { Sourced } from '../evidence/origin.ts';
import type { Pod } from '../evidence/pod.ts';
import { refKey, sameNamespace } from '../evidence/resource.ts';
import { podsBehind } from '../evidence/services.ts';
import { networkOf } from '../net/firewall/network.ts';
import { isAddress } from '../net/subnets.ts';

/** One end of a connection: a pod, or a node itself. An address outside the cluster has neither. */
export interface End {
  address: string;
  node?: string;
  pod?: Pod;
}

export interface Server extends End {
  port: number;
  portName?: string;
}

/** What a client calls, as the API has it. */
export interface Destination {
  name: string;
  port: number;
  protocol: 'tcp' | 'udp';
  service?: Service;
  /** The Service's own address, unless it is headless. */
  address?: string;
  /** The ready ones. */
  servers: Server[];
  /** Every address behind the Service, ready or not, and the record that lists them. Missing if they are not shown. */
  listed?: { addresses: string[]; record: Sourced };
}

const isLive = ({ phase, ip }: Pod): boolean => phase === 'Running' && typeof ip === 'string' && isAddress(ip);
export const isOnHost = ({ hostNetwork, ip, nodeIp }: Pod): boolean => hostNetwork === true || ip === nodeIp;
/** It has a network of its own, behind its node. */
export const isInPod = ({ pod }: End): boolean => pod !== undefined && !isOnHost(pod);
export const nameOfEnd = ({ pod, node, address }: End): string => pod?.name ?? node ?? address;

export function endOf(pod: Pod): End | undefined {
  const { ip, node, phase } = pod;
  const hasEnded = phase === 'Succeeded' || phase === 'Failed';
  return ip && node && !hasEnded && isAddress(ip) ? { address: ip, node, pod } : undefined;
}

export function addressOfNode(node: string | undefined, evidence: Evidence): string | undefined {
  if (node === undefined) return undefined;
  const addresses = [evidence.get('Node', node)?.addresses?.[0], evidence.podsOn(node)[0]?.nodeIp];
  return addresses.find((address) => address !== undefined && isAddress(address));
}

export const isRead = (node: string | undefined, evidence: Evidence): boolean =>
  networkOf(evidence, node).rulesets.length > 0 && evidence.facts('routes', node).length > 0;

export function nodeEnd(node: string | undefined, evidence: Evidence): End | undefined {
  const address = addressOfNode(node, evidence);
  return address === undefined ? undefined : { address, node };
}

function endsByAddress(evidence: Evidence): Map<string, End> {
  const pods = evidence.list('Pod').filter((pod) => endOf(pod));
  // Later entries win: a node over a pod on its network, and a running pod over another that had its address.
  const ends: End[] = [
    ...[...pods.filter((pod) => !isLive(pod)), ...pods.filter(isLive)].flatMap((pod) => endOf(pod) ?? []),
    ...pods.flatMap(({ nodeIp, node }) => (nodeIp && node ? { address: nodeIp, node } : [])),
    ...evidence
      .list('Node')
      .flatMap(({ name, addresses = [] }) => addresses.map((address) => ({ address, node: name ?? undefined }))),
  ];
  return new Map(ends.map((end) => [end.address, end]));
}

/** The pod or node that the API lists with this address. */
export const endAt = (address: string, evidence: Evidence): End | undefined =>
  evidence.memo(endsByAddress).get(address);

const slicesByService = (evidence: Evidence): Map<string | undefined, Endpoints[]> =>
  groupBy([...evidence.list('EndpointSlice'), ...evidence.list('Endpoints')], ({ service }) => service);

function serverAt(end: End, mapping: ServicePort | undefined, port: number, slices: Endpoints[]): Server[] {
  const wanted = mapping?.targetPort ?? port;
  const declared = end.pod?.containers
    .flatMap(({ ports = [] }) => ports)
    .find((own) => own.name === wanted || own.port === wanted);
  const listed = [...new Set(slices.flatMap(({ ports = [] }) => ports))];
  // Without a selector, the endpoints' own port counts, whatever the Service says.
  const number = listed.length === 1 ? listed[0] : typeof wanted === 'number' ? wanted : declared?.port;
  return number ? [{ ...end, port: number, portName: declared?.name }] : [];
}

/** A headless Service maps no port: its clients call the pods. */
function findDestination(
  service: Service,
  port: number,
  protocol: Destination['protocol'],
  evidence: Evidence,
): Destination {
  const { name, namespace, clusterIp = '' } = service;
  const address = isAddress(clusterIp) ? clusterIp : undefined;
  const mapping = service.ports?.find((own) => own.port === port && own.protocol.toLowerCase() === protocol);
  const slices = (evidence.memo(slicesByService).get(name ?? '') ?? []).filter(
    (slice) => slice.ready && sameNamespace(slice.namespace, namespace),
  );
  const pods = podsBehind(service, evidence);
  const [record] = slices;
  const ready = record
    ? slices.flatMap((slice) => slice.ready ?? [])
    : pods.flatMap(({ ready: isReady, ip }) => (isReady && ip ? ip : []));
  const byAddress = new Map(pods.map((pod) => [pod.ip, endOf(pod)]));
  const servers = [...new Set(ready)]
    .filter((each) => isAddress(each) && (!address || each.includes(':') === address.includes(':')))
    .map((each) => byAddress.get(each) ?? endAt(each, evidence) ?? { address: each })
    .flatMap((end) => (address ? (mapping ? serverAt(end, mapping, port, slices) : []) : { ...end, port }));
  const addresses = slices.flatMap((slice) => [...(slice.ready ?? []), ...(slice.notReady ?? [])]);
  return { name: name ?? '', port, protocol, service, address, servers, listed: record && { addresses, record } };
}

const destinations = (): Map<string, Destination> => new Map();

export function serviceDestination(
  service: Service,
  port: number,
  protocol: Destination['protocol'],
  evidence: Evidence,
): Destination {
  return once(evidence.memo(destinations), `${refKey(service)} ${port} ${protocol}`, () =>
    findDestination(service, port, protocol, evidence),
  );
}

export function endDestination(end: End, port: number): Destination {
  const portName = end.pod?.containers.flatMap(({ ports = [] }) => ports).find((own) => own.port === port)?.name;
  return { name: nameOfEnd(end), port, protocol: 'tcp', servers: [{ ...end, port, portName }] };
}

const MOST_SERVERS = 4;

/** The servers whose ways are followed: as many nodes as can be, since a node's pods mostly fail together. */
export function sampleOf({ servers }: Destination): Server[] {
  return [...new Set([...uniqueBy(servers, ({ node }) => node), ...servers])].slice(0, MOST_SERVERS);
}
