import type { ReachStep } from '../promised.ts';
import { hostAndPort } from '../net/address.ts';
import { stepsOf, type Course } from './course.ts';
import { nameOfEnd } from './ends.ts';
import type { Leg } from './leg.ts';
import { isStopped, type Step } from './step.ts';
import type { Way } from './way.ts';

const shown = (leg: string, steps: readonly Step[]): ReachStep[] =>
  steps.map(({ layer, node, isBack, state, trouble, text, source, fault }) => ({
    leg,
    layer,
    node,
    isBack,
    state,
    trouble,
    text,
    source,
    cause: fault?.cause,
  }));

const legName = ({ server }: Leg): string =>
  `To ${nameOfEnd(server)}${server.pod ? ` on ${server.node}` : ''}, ${hostAndPort(server.address, server.port)}, and back`;

const fateOf = ({ server, steps }: Leg): string =>
  `${server.node} ${steps.map(({ state, trouble }) => trouble ?? state).join()}`;

/** Servers on one node whose ways fare alike are shown as one. */
function courseOutline(title: string, { steps, legs }: Course, first: readonly Step[] = []): ReachStep[] {
  const distinct = legs.filter((leg, index) => legs.findIndex((other) => fateOf(other) === fateOf(leg)) === index);
  return [...shown(title, [...first, ...steps]), ...distinct.flatMap((leg) => shown(legName(leg), leg.steps))];
}

export const LOOKUP = 'Looking up the name';

export function lookupOutline({ resolver, lookup }: Way): ReachStep[] {
  const first = resolver ? [resolver] : [];
  return lookup ? courseOutline(LOOKUP, lookup, first) : shown(LOOKUP, first);
}

export function connectionOutline({ connection }: Way): ReachStep[] {
  return connection ? courseOutline(`Calling ${connection.destination.name}`, connection) : [];
}

/** The part of a way on which a step lies. */
export function outlineAround(step: Step, way: Way): ReachStep[] {
  return way.connection && stepsOf(way.connection).includes(step) ? connectionOutline(way) : lookupOutline(way);
}

export function allSteps({ resolver, lookup, connection }: Way): Step[] {
  return [
    ...(resolver ? [resolver] : []),
    ...[lookup, connection].flatMap((course) => (course ? stepsOf(course) : [])),
  ];
}

/** A size that could not be tried does not hold back a way that was seen to work, unless a setting speaks against it. */
export function verdictOn(steps: readonly Step[]): 'open' | 'stopped' | 'unknown' {
  if (steps.some(isStopped)) return 'stopped';
  return steps.every(({ state, layer, fault }) => state === 'passed' || (layer === 'mtu' && !fault))
    ? 'open'
    : 'unknown';
}
