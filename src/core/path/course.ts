import { seen } from '../causes/shared/clue.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { refOf } from '../evidence/resource.ts';
import { workloadsBehind } from '../evidence/services.ts';
import { inNamespace, target } from '../needs/needs.ts';
import { hostAndPort } from '../net/address.ts';
import { listOf, plural } from '../text/phrases.ts';
import { sh } from '../text/shell.ts';
import { sampleOf, type Destination, type End, type Server } from './ends.ts';
import { legOf, type Leg } from './leg.ts';
import { clusterDomainOf, dnsServerFault } from './resolver.ts';
import { hasFailed, trialFact, trialOf, type Trial } from './results.ts';
import { proxyFault, serviceRulesStep } from './service-rules.ts';
import { clearedBy, convicted, settle, testStep } from './settle.ts';
import { factOf, isStopped, isSuspect, passed, stopped, undecided, type Fault, type Place, type Step } from './step.ts';
import { offloadStep } from './wire.ts';

/** The ways from a client to one destination: through the Service, to each of its servers. */
export interface Course {
  destination: Destination;
  /** Those that come before a server is chosen. */
  steps: Step[];
  legs: Leg[];
}

const SERVICE: Place = { layer: 'service', isOfService: true };

/** The servers that the client's node may send to. */
export function serversFor(client: End, destination: Destination): Server[] {
  const { service, servers } = destination;
  return sampleOf(
    service?.isNodeLocal
      ? { ...destination, servers: servers.filter(({ node }) => node === client.node) }
      : destination,
  );
}

/** Other Services without endpoints have causes of their own. The clients of DNS do not name it, so those miss it. */
function emptyDnsFault({ service, name }: Destination, evidence: Evidence): Fault | undefined {
  const workloads = service ? workloadsBehind(service, evidence) : [];
  const [workload] = workloads;
  if (!service) return undefined;
  if (workload && workloads.every(({ desired, kind }) => desired === 0 && kind !== 'DaemonSet')) {
    return {
      cause: 'scaled-to-zero',
      summary: `${workload.kind} ${workload.name} is scaled to zero, so no name in the cluster resolves`,
      locus: workload,
      facts: [seen(`${workload.name} wants 0 replicas`, workload, 'desired')],
      fixes: [
        {
          text: 'Scale it up.',
          command: sh`kubectl scale ${target(workload)} ${inNamespace(workload)} --replicas=2`,
          risk: 'safe',
        },
      ],
    };
  }
  return {
    cause: 'dns-failure',
    summary: `Cluster DNS has no ready pod behind its Service ${name}, so no name resolves`,
    locus: refOf(service),
    blames: workload ?? refOf(service),
    fixes: [
      { text: 'Find why it has none.', command: sh`podcause ${target(service)} ${inNamespace(service)}`, risk: 'safe' },
    ],
  };
}

function serviceStep(client: End, destination: Destination, evidence: Evidence): Step[] {
  const { service, name, port, protocol, address, servers, listed } = destination;
  if (!service) return [];
  if (service.externalName)
    return [undecided(SERVICE, `${name} stands for ${service.externalName}, which is not followed`, service)];
  const ports = service.ports?.filter((own) => own.protocol.toLowerCase() === protocol).map((own) => own.port);
  if (address && ports && !ports.includes(port))
    return [
      stopped(
        SERVICE,
        `The Service ${name} has no ${protocol.toUpperCase()} port ${port}${ports.length > 0 ? `, only ${listOf(ports.map(String))}` : ''}`,
        service,
      ),
    ];
  const record = listed?.record ?? service;
  if (servers.length === 0) {
    if (!listed && !evidence.listing('Pod', service.namespace))
      return [undecided(SERVICE, `Not read: the endpoints of ${name}`)];
    return [
      stopped(
        SERVICE,
        `The Service ${name} has no ready endpoint`,
        record,
        protocol === 'udp' ? emptyDnsFault(destination, evidence) : undefined,
      ),
    ];
  }
  const followed = serversFor(client, destination);
  if (followed.length === 0)
    return [stopped(SERVICE, `${name} has internalTrafficPolicy: Local, and no endpoint on ${client.node}`, service)];
  const shown = listOf(
    followed.map((server) => `${hostAndPort(server.address, server.port)}${server.node ? ` on ${server.node}` : ''}`),
  );
  const some = followed.length < servers.length ? `, of which these are followed` : '';
  return [
    passed(SERVICE, `The Service ${name} has ${plural(servers.length, 'ready endpoint')}${some}: ${shown}`, record),
  ];
}

/** A server that answers a lookup, and does not know a name that exists. */
function withReply(leg: Leg, evidence: Evidence): Leg {
  const { client, server, destination, steps } = leg;
  const trial = trialOf(client.address, server.address, destination, evidence);
  if (!trial?.reply || trial.reply.isFound) return leg;
  const place: Place = { layer: 'listener', node: server.node };
  const fault = dnsServerFault(server, `answers, but does not resolve ${trial.reply.name}, which exists`, evidence);
  const step =
    client.pod && clusterDomainOf(client.pod, evidence)
      ? stopped(place, trial.text, trial, fault)
      : undecided(place, `${trial.text}, as it would if the cluster had another domain`, trial, fault);
  return { ...leg, steps: [...steps.filter(({ layer }) => layer !== 'listener' && layer !== 'test'), step] };
}

/** The Service's address fails, at times or always, where its servers' own addresses work. */
function blameService(course: Course, client: End, trial: Trial, evidence: Evidence): Course {
  const all = [...course.steps, ...course.legs.flatMap(({ steps }) => steps)].filter(({ isOfService }) => isOfService);
  const sound = course.legs
    .flatMap(({ steps }) => steps)
    .find(({ layer, state }) => layer === 'test' && state === 'passed');
  const culprit =
    all.find(isStopped) ??
    all.find(isSuspect) ??
    (hasFailed(trial) ? all.find(({ layer, state }) => layer === 'proxy' && state === 'unknown') : undefined);
  // The mark that kube-proxy sets for masquerading is what brings the fault of checksum offload out.
  const [offload] = course.legs.flatMap(({ server, tunnel }) => offloadStep(client, server, tunnel, evidence) ?? []);
  if (!culprit) return offload && hasFailed(trial) ? { ...course, steps: [...course.steps, offload] } : course;
  const fault = culprit.fault ?? {
    ...proxyFault(client.node, `the Service ${course.destination.name} leads nowhere from there`, evidence),
    isInferred: true,
  };
  const facts = [...(fault.facts ?? []), trialFact(trial), sound && factOf(sound)];
  const swap = (steps: Step[]): Step[] =>
    steps.map((step) => (step === culprit ? convicted({ ...step, fault: { ...fault, facts } }) : step));
  return { ...course, steps: swap(course.steps), legs: course.legs.map((leg) => ({ ...leg, steps: swap(leg.steps) })) };
}

export function courseOf(client: End, destination: Destination, evidence: Evidence): Course {
  const { address, protocol } = destination;
  const listing = serviceStep(client, destination, evidence);
  if (listing.some(({ state }) => state !== 'passed')) return { destination, steps: listing, legs: [] };
  const trial = address === undefined ? undefined : trialOf(client.address, address, destination, evidence);
  const legs = serversFor(client, destination)
    .map((server) => settle(legOf(client, server, destination, evidence), trial, evidence))
    .map((leg) => (protocol === 'udp' ? withReply(leg, evidence) : leg));
  if (address === undefined) return { destination, steps: listing, legs };
  const rules = serviceRulesStep(client, destination, address, evidence);
  const steps = [...listing, trial && !hasFailed(trial) ? clearedBy(trial, rules) : rules];
  const isDirectOpen = legs.every(
    (leg) =>
      leg.steps.some(({ layer, state }) => layer === 'test' && state === 'passed') &&
      !leg.steps.some(({ trouble }) => trouble),
  );
  const course = { destination, steps, legs };
  const settled = trial?.troubled && isDirectOpen ? blameService(course, client, trial, evidence) : course;
  return { ...settled, steps: [...settled.steps, ...testStep(trial, true)] };
}

export const stepsOf = ({ steps, legs }: Course): Step[] => [...steps, ...legs.flatMap((leg) => leg.steps)];
