import type { Endpoints, Ingress, NetworkPolicy, PolicyRule, Service } from '../../evidence/kinds.ts';
import type { Resource } from '../../evidence/resource.ts';
import { each, fields, isFields, number, port, selector, text, textMap, texts, type Fields } from './values.ts';

export function readService(base: Resource, spec: Fields): Service {
  const labels = textMap(spec.selector);
  return {
    ...base,
    kind: 'Service',
    type: text(spec.type) ?? 'ClusterIP',
    clusterIp: text(spec.clusterIP),
    externalName: text(spec.externalName),
    ...(spec.internalTrafficPolicy === 'Local' && { isNodeLocal: true }),
    selector: Object.keys(labels).length > 0 ? labels : null,
    ports: each(spec.ports, (item) => ({
      name: text(item.name),
      port: number(item.port) ?? 0,
      targetPort: port(item.targetPort ?? item.port),
      nodePort: number(item.nodePort),
      protocol: text(item.protocol) ?? 'TCP',
    })),
  };
}

const portsIn = (ports: unknown): number[] => each(ports, (item) => number(item.port) ?? 0);

export function readEndpoints(base: Resource, { subsets }: Fields): Endpoints {
  const addresses = (field: string): string[] =>
    each(subsets, (subset) => each(subset[field], ({ ip }) => text(ip) ?? '')).flat();
  return {
    ...base,
    kind: 'Endpoints',
    service: base.name ?? undefined,
    ready: addresses('addresses'),
    notReady: addresses('notReadyAddresses'),
    ports: each(subsets, ({ ports }) => portsIn(ports)).flat(),
  };
}

export function readEndpointSlice(base: Resource, { endpoints, ports }: Fields): Endpoints {
  const addresses = (ready: boolean): string[] =>
    each(endpoints, (item) =>
      (fields(item.conditions).ready !== false) === ready ? texts(item.addresses) : [],
    ).flat();
  return {
    ...base,
    kind: 'EndpointSlice',
    service: base.labels?.['kubernetes.io/service-name'],
    ready: addresses(true),
    notReady: addresses(false),
    ports: portsIn(ports),
  };
}

function readBackend(value: unknown, host?: string, path?: string): NonNullable<Ingress['backends']> {
  const { service, serviceName, servicePort } = fields(value);
  const name = text(fields(service).name ?? serviceName);
  const aim = fields(fields(service).port);
  return name === undefined ? [] : [{ host, path, service: name, port: port(aim.number ?? aim.name ?? servicePort) }];
}

export function readIngress(base: Resource, spec: Fields, { loadBalancer }: Fields): Ingress {
  const routed = each(spec.rules, ({ host, http }) =>
    each(fields(http).paths, ({ path, backend }) => readBackend(backend, text(host), text(path))),
  );
  return {
    ...base,
    kind: 'Ingress',
    ingressClass: text(spec.ingressClassName) ?? null,
    hasAddress: isFields(loadBalancer) ? Array.isArray(loadBalancer.ingress) : undefined,
    backends: [...readBackend(spec.defaultBackend ?? spec.backend), ...routed.flat(2)],
  };
}

function readPolicyRules(rules: unknown, direction: 'from' | 'to'): PolicyRule[] {
  return each(rules, (rule) => ({
    peers: each(rule[direction], ({ podSelector, namespaceSelector, ipBlock }) => ({
      pods: selector(podSelector),
      namespaces: selector(namespaceSelector),
      cidr: text(fields(ipBlock).cidr),
      except: isFields(ipBlock) ? texts(ipBlock.except) : undefined,
    })),
    ports: each(rule.ports, (item) => ({
      port: port(item.port),
      endPort: number(item.endPort),
      protocol: text(item.protocol) ?? 'TCP',
    })),
  }));
}

export function readNetworkPolicy(base: Resource, spec: Fields): NetworkPolicy {
  const types = texts(spec.policyTypes ?? (spec.egress ? ['Ingress', 'Egress'] : ['Ingress']));
  return {
    ...base,
    kind: 'NetworkPolicy',
    selector: selector(spec.podSelector) ?? {},
    ingress: types.includes('Ingress') ? readPolicyRules(spec.ingress, 'from') : null,
    egress: types.includes('Egress') ? readPolicyRules(spec.egress, 'to') : null,
  };
}
