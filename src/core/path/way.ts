import type { Evidence } from '../evidence/evidence.ts';
import { uniqueBy } from '../evidence/group-by.ts';
import { once } from '../evidence/once.ts';
import type { Pod } from '../evidence/pod.ts';
import { refKey } from '../evidence/resource.ts';
import { courseOf, type Course } from './course.ts';
import { endOf, serviceDestination, type Destination, type End } from './ends.ts';
import { resolverOf } from './resolver.ts';
import { isStopped, isSuspect, type Step } from './step.ts';

export type Client = End & { pod: Pod; node: string };

export function clientOf(pod: Pod): Client | undefined {
  const end = endOf(pod);
  return end?.node ? { ...end, pod, node: end.node } : undefined;
}

/** What a pod calls. A call to a name outside the cluster has a lookup, and no destination that can be followed. */
export interface Call {
  client: Client;
  destination?: Destination;
  isByName: boolean;
}

/** The whole way of a call. */
export interface Way extends Call {
  resolver?: Step;
  lookup?: Course;
  connection?: Course;
}

/** The DNS Service that a call's lookup goes to. */
export function lookupDestination({ client, isByName }: Call, evidence: Evidence): Destination | undefined {
  const service = isByName ? resolverOf(client.pod, evidence).service : undefined;
  return service && serviceDestination(service, 53, 'udp', evidence);
}

const courses = (): Map<string, Course> => new Map();

export function wayOf(call: Call, evidence: Evidence): Way {
  const { client, destination, isByName } = call;
  const follow = (to: Destination | undefined): Course | undefined =>
    to &&
    once(
      evidence.memo(courses),
      `${refKey(client.pod)} ${to.service?.namespace} ${to.name} ${to.port} ${to.protocol}`,
      () => courseOf(client, to, evidence),
    );
  const lookup = follow(lookupDestination(call, evidence));
  return {
    ...call,
    resolver: isByName ? resolverOf(client.pod, evidence).step : undefined,
    lookup,
    connection: follow(destination),
  };
}

/** Of the faults on one stretch, the one that says most: a policy before the rules that enforce it, a stop before a suspect. */
function worstOf(steps: readonly Step[]): Step[] {
  const faulty = steps.filter(({ fault }) => fault);
  const stops = faulty.filter(isStopped);
  const ordered = [
    ...stops.filter(({ layer }) => layer === 'policy'),
    ...stops.filter(({ fault }) => !fault?.spares),
    ...stops,
    ...faulty.filter(({ trouble }) => trouble),
  ];
  return ordered.length > 0 ? ordered.slice(0, 1) : faulty.filter(isSuspect);
}

/** The steps of a course at which something is wrong, or may be: one for each way that it takes. */
export function faultsOn(course: Course | undefined, counts: (step: Step) => boolean = () => true): Step[] {
  const found = course
    ? [course.steps, ...course.legs.map(({ steps }) => steps)].flatMap((steps) => worstOf(steps.filter(counts)))
    : [];
  return uniqueBy([...found.filter(isStopped), ...found], (step) => step);
}
