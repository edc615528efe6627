import { sandboxOf } from '../causes/shared/pod-sandbox.ts';
import { serviceAt } from '../evidence/addresses.ts';
import type { Evidence } from '../evidence/evidence.ts';
import type { Service } from '../evidence/kinds.ts';
import type { PodResolver } from '../evidence/path-facts.ts';
import type { Pod } from '../evidence/pod.ts';
import { nodeRef } from '../evidence/resource.ts';
import { networkOf } from '../net/firewall/network.ts';
import { isOwn } from '../net/firewall/routing.ts';
import { isAddress } from '../net/subnets.ts';
import { isOnHost, nameOfEnd, type Server } from './ends.ts';
import { passed, stopped, undecided, type Fault, type Place, type Step } from './step.ts';

const DNS_SERVICES = ['kube-dns', 'coredns', 'rke2-coredns-rke2-coredns', 'dns-default'];

function findClusterDns(evidence: Evidence): Service | undefined {
  return evidence
    .list('Service')
    .filter(
      ({ namespace, clusterIp = '' }) =>
        /^(?:kube-system|openshift-dns)$/.test(namespace ?? '') && isAddress(clusterIp),
    )
    .find(({ name }) => DNS_SERVICES.includes(name ?? ''));
}

function resolvConfOf(pod: Pod, evidence: Evidence): PodResolver[] {
  const sandbox = sandboxOf(pod, evidence)?.result?.sandbox;
  return sandbox === undefined
    ? []
    : evidence.facts('podResolver', pod.node).filter((line) => line.sandbox === sandbox);
}

/** The cluster's domain, if the pod's search list shows it. */
export function clusterDomainOf(pod: Pod, evidence: Evidence): string | undefined {
  const search = resolvConfOf(pod, evidence).flatMap((line) => line.search ?? []);
  return search.find((domain) => /^svc\.[a-z0-9.-]+$/.test(domain))?.slice('svc.'.length);
}

export function dnsServerFault(server: Server, problem: string, evidence: Evidence): Fault {
  const workload = server.pod && evidence.workloadOf(server.pod);
  return {
    cause: 'dns-failure',
    summary: `Cluster DNS (${workload?.name ?? nameOfEnd(server)}) ${problem}`,
    locus: workload ?? nodeRef(server.node),
    node: server.node,
    fixes: [
      { text: 'The way to it is open. Read its log and its Corefile, and restart its pods.', risk: 'disruptive' },
    ],
  };
}

/** Which server a pod asks, and the Service behind that, if it is one. */
export function resolverOf(pod: Pod, evidence: Evidence): { step: Step; service?: Service } {
  const node = pod.node ?? undefined;
  const place: Place = { layer: 'resolver', node };
  const cluster = evidence.memo(findClusterDns);
  const policy = pod.dnsPolicy ?? 'ClusterFirst';
  const line = resolvConfOf(pod, evidence).find(({ nameserver }) => nameserver);
  const asked = line?.nameserver;
  const service = asked !== undefined && isAddress(asked) ? serviceAt(asked, undefined, evidence) : undefined;
  if (service) return { service, step: passed(place, `${pod.name} asks ${asked}, the Service ${service.name}`, line) };
  if (policy === 'Default' || (isOnHost(pod) && policy === 'ClusterFirst'))
    return {
      step: undecided(
        place,
        `With dnsPolicy: ${policy}, ${pod.name} asks its node's resolver, which seldom knows Services`,
        pod,
      ),
    };
  if (!cluster) return { step: undecided(place, 'Not seen: the Service of cluster DNS') };
  if (asked === undefined) {
    return policy === 'None'
      ? { step: undecided(place, `With dnsPolicy: None, ${pod.name} asks a server of its own choice`, pod) }
      : {
          service: cluster,
          step: passed(
            place,
            `With dnsPolicy: ${policy}, ${pod.name} asks ${cluster.name} at ${cluster.clusterIp}`,
            pod,
          ),
        };
  }
  if (isOwn(networkOf(evidence, node), asked) !== false)
    return {
      service: cluster,
      step: undecided(place, `${pod.name} asks ${asked}, a cache on its node, which is not followed`, line),
    };
  const text = `${pod.name} asks ${asked}, and cluster DNS is at ${cluster.clusterIp}`;
  if (policy === 'None') return { step: undecided(place, text, line) };
  const fault: Fault = {
    cause: 'dns-failure',
    summary: `The kubelet on ${node} gives its pods the DNS server ${asked}, and cluster DNS is at ${cluster.clusterIp}`,
    locus: nodeRef(node),
    node,
    // It may be a Service in a namespace that was not read, or a server outside that forwards to the cluster.
    isInferred: !evidence.listing('Service', '*'),
    fixes: [
      {
        text: `Set clusterDNS to ${cluster.clusterIp} in the kubelet's configuration, restart it, and replace its pods.`,
        risk: 'disruptive',
      },
    ],
  };
  return { step: stopped(place, text, line, fault) };
}
