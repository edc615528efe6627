import type { Examination } from '../causes/firewall/support/examine.ts';
import type { CauseId } from '../causes/pages.ts';
import type { Hypothesis } from '../causes/shared/cause.ts';
import type { Seen } from '../causes/shared/clue.ts';
import { cite, type Sourced } from '../evidence/origin.ts';
import type { Question } from '../needs/needs.ts';
import type { ReachStep } from '../promised.ts';

/** What is wrong at a step, as the cause that it would be. */
export interface Fault extends Omit<Hypothesis, 'clues'> {
  cause: CauseId;
  /** For a firewall, the connections that a cure must let through. */
  blocked?: Examination[];
  /** Besides the step's own text. */
  facts?: (Seen | undefined)[];
  /** The step does stop the connection, but this cause of it is inferred. */
  isInferred?: boolean;
  /** The steps that could not be decided, and may be the stop instead. */
  doubts?: Seen[];
  /** What would settle an inferred cause once the nodes are read and the tests are tried. */
  question?: Question;
  /** It spares small packets, or most packets. Otherwise nothing gets through. */
  spares?: 'small' | 'most';
}

/** A step that is unknown and has a fault is a suspect: a failed test of the way turns it into the stop. */
export interface Step extends Omit<ReachStep, 'leg' | 'cause'> {
  fault?: Fault;
  /** It acts on calls to the Service's address, so a test of a pod's own address says nothing about it. */
  isOfService?: boolean;
  /** These rules see the pods' own packets, and not a tunnel's. */
  isOfPods?: boolean;
  /** A policy denies the connection, and is seen not to be enforced. */
  isIdle?: boolean;
  /** Full-size packets were seen to pass it. */
  isTried?: boolean;
}

export type Place = Pick<Step, 'layer' | 'node' | 'isBack' | 'isOfService' | 'isOfPods'>;
type Source = Sourced | string | undefined;

function stepAt(state: Step['state']) {
  return (place: Place, text: string, source?: Source, fault?: Fault): Step => ({
    ...place,
    state,
    text,
    source: typeof source === 'object' ? cite(source) : source,
    fault,
  });
}

export const passed = stepAt('passed');
export const stopped = stepAt('stopped');
export const undecided = stepAt('unknown');

export const notRead = (place: Place, what: string): Step =>
  undecided(place, `Not read: ${what} of ${place.node ?? 'the node'}`);

export const isStopped = ({ state }: Step): boolean => state === 'stopped';
export const isSuspect = ({ state, fault }: Step): boolean => state === 'unknown' && fault !== undefined;

export function factOf({ text, source = 'input' }: Pick<Step, 'text' | 'source'>): Seen {
  return { state: 'present', text, source };
}
