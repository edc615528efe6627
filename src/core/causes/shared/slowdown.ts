// Where a slowdown of many workloads starts. Each suspect implies who must be slow, and the best fit is taken.
import type { Evidence } from '../../evidence/evidence.ts';
import { groupBy, uniqueBy } from '../../evidence/group-by.ts';
import { refKey, type Ref } from '../../evidence/resource.ts';
import type { Series } from '../../evidence/series.ts';
import { callGraph, type Call } from '../../series/calls.ts';
import { isTimed, quantileOf, slowNow, type Slow } from '../../series/latency.ts';
import { badLink, outlierIn, saturationOf, type Outlier } from '../../series/links.ts';
import { between, endOf, median } from '../../series/statistics.ts';
import { measuredWith, seriesOf } from '../../series/subjects.ts';
import { throttledNow, type Throttled } from '../../series/throttling.ts';
import { failingWorkloads } from '../../symptoms/measured.ts';
import type { Failure } from '../../symptoms/symptom.ts';

export type Root =
  | { at: 'failing'; failure: Failure }
  | { at: 'throttled'; throttled: Throttled }
  | { at: 'busy-node'; node: string }
  /** `rival` is the other end of the same calls, which the evidence cannot tell from it. */
  | { at: 'link'; node: string; rival?: string; resent?: Outlier }
  | { at: 'workload'; slow: Slow; isCalledByRest: boolean };

/** Workloads that slowed down together. */
export interface Slowdown {
  members: Slow[];
  root: Root;
}

const TOGETHER_MS = 120_000;
/** Fewer can share a node by chance. */
const FEWEST_FOR_A_NODE = 3;
/** Each suspect costs a walk of the call graph. */
const MOST_SUSPECTS = 50;
/** Rises that differ by less are one delay, passed up a chain of calls. */
const ALIKE = 1.5;
const LATEST_MS = 30_000;
/** A delay may stay under the threshold, but a workload whose calls are known is not slow for no reason. */
const UNEXPLAINED_COST = 3;

const keyOf = ({ workload }: { workload: Ref }): string => refKey(workload);

function nodesOf(workload: Ref, evidence: Evidence): string[] {
  return [...new Set(evidence.podsOf(workload).flatMap(({ node }) => node ?? []))];
}

function callsByCallee(evidence: Evidence): Map<string, Call[]> {
  return groupBy(callGraph(evidence), ({ to }) => refKey(to));
}

/** How badly a suspect fits: it delays the calls in `hit`, and the workloads in `own` whoever calls them. */
function misfit(own: Ref[], hit: Call[], members: Slow[], evidence: Evidence): { unexplained: number; cost: number } {
  const callsTo = (ref: Ref): Call[] => evidence.memo(callsByCallee).get(refKey(ref)) ?? [];
  const rateOf = (calls: Call[]): number => calls.reduce((sum, { rate }) => sum + rate, 0);
  // For each workload, how surely it would be slow: a server by its share of delayed calls, and a caller in part.
  const expected = new Map(own.map((ref) => [refKey(ref), { ref, share: 1 }]));
  const waiting = new Map([...own, ...hit.map(({ from }) => from)].map((ref) => [refKey(ref), ref]));
  for (const [key, ref] of waiting) {
    if (!expected.has(key)) expected.set(key, { ref, share: 0.5 });
    for (const { from } of callsTo(ref)) waiting.set(refKey(from), from);
  }
  for (const [key, calls] of groupBy(hit, ({ to }) => refKey(to))) {
    const ref = calls[0]?.to;
    if (ref && !expected.has(key)) expected.set(key, { ref, share: rateOf(calls) / rateOf(callsTo(ref)) });
  }
  const rest = members.filter((member) => !expected.delete(keyOf(member)));
  const penalty = rest.reduce((sum, { workload }) => sum + (callsTo(workload).length > 0 ? UNEXPLAINED_COST : 1), 0);
  const well = [...expected.values()].filter(({ ref }) => isTimed(ref, evidence));
  return { unexplained: rest.length, cost: well.reduce((sum, { share }) => sum + share, penalty) };
}

/** A delay is the same number of seconds all the way up, so it multiplies the quickest, deepest workload's time most. */
function riseAt(onset: number, { workload, shifts }: Slow, evidence: Evidence): number {
  const factorOf = (series: Series): number => {
    const { points } = series;
    const shift = shifts.find((each) => each.series === series);
    // The median follows the tail late, so it counts even before it has lasted.
    const level = shift?.level ?? median(between(points, Math.max(onset, endOf(points) - LATEST_MS)));
    return level / (median(between(points, 0, onset - 1)) || (shift?.before ?? NaN)) || 1;
  };
  // Several pods, or several sources, may each measure one quantile.
  const quantiles = [...groupBy(seriesOf(workload, 'latency_seconds', evidence), quantileOf).values()];
  return quantiles.reduce((product, alike) => product * Math.max(1, ...alike.map(factorOf)), 1);
}

const servedShare = ({ traffic }: Slow): number => (traffic?.before ? traffic.level / traffic.before : 1);

function deepestOf(members: Slow[], evidence: Evidence): { root: Root; cost: number } | undefined {
  // All are compared at one moment, so that what one of them had suffered before does not count.
  const onset = members[members.length >> 1]?.since ?? 0;
  const rises = new Map(members.map((slow) => [slow, riseAt(onset, slow, evidence)]));
  const riseOf = (slow: Slow): number => rises.get(slow) ?? 1;
  const suspects = members
    .toSorted((a, b) => riseOf(b) - riseOf(a))
    .slice(0, MOST_SUSPECTS)
    .map((slow) => {
      const hit = callGraph(evidence).filter(({ from }) => refKey(from) === keyOf(slow));
      return { slow, ...misfit([slow.workload], hit, members, evidence) };
    });
  const least = Math.min(...suspects.map(({ cost }) => cost));
  const fitting = suspects.filter(({ cost }) => cost === least);
  const alike = fitting.filter(({ slow }) => ALIKE * riseOf(slow) >= riseOf(fitting[0]?.slow ?? slow));
  // Along one chain, the fewest requests get through at the place of the delay.
  const [best] = alike.sort((a, b) => servedShare(a.slow) - servedShare(b.slow));
  return best && { root: { at: 'workload', slow: best.slow, isCalledByRest: best.unexplained === 0 }, cost: least };
}

function sharedLink(members: Slow[], evidence: Evidence): { root: Root; cost: number } | undefined {
  const timed = measuredWith(evidence, 'latency_seconds').map(({ subject }) => subject);
  const placed = new Map(timed.map((ref) => [refKey(ref), nodesOf(ref, evidence)]));
  const nodesAt = (ref: Ref): string[] => placed.get(refKey(ref)) ?? nodesOf(ref, evidence);
  if (members.length < FEWEST_FOR_A_NODE || new Set([...placed.values()].flat()).size < 2) return undefined;
  const nodes = new Set(members.flatMap(({ workload }) => nodesAt(workload)));
  const [best, next] = [...nodes]
    .slice(0, MOST_SUSPECTS)
    .map((node) => {
      const isOn = (ref: Ref): boolean => nodesAt(ref).includes(node);
      const isOff = (ref: Ref): boolean => nodesAt(ref).some((other) => other !== node);
      const hit = callGraph(evidence).filter(({ from, to }) => (isOn(from) && isOff(to)) || (isOff(from) && isOn(to)));
      const uncalled = timed.filter((ref) => isOn(ref) && !evidence.memo(callsByCallee).has(refKey(ref)));
      const hosted = members.filter(({ workload, isTypical }) => isTypical && isOn(workload)).length;
      return { node, hosted, ...misfit(uncalled, hit, members, evidence) };
    })
    .filter(({ unexplained }) => unexplained === 0)
    .sort((a, b) => a.cost - b.cost || b.hosted - a.hosted);
  if (!best) return undefined;
  const rival = next?.cost === best.cost ? next.node : undefined;
  return { root: { at: 'link', node: best.node, rival }, cost: best.cost };
}

/** A fault that is measured by itself, in a member or in something that a member calls. */
function knownRoot(members: Slow[], evidence: Evidence): Root | undefined {
  const keys = new Set(members.map(keyOf));
  const callees = callGraph(evidence).flatMap(({ from, to }) => (keys.has(refKey(from)) ? to : []));
  const involved = uniqueBy([...callees, ...members.map(({ workload }) => workload)], refKey);
  const [failure] = involved.flatMap((ref) => failingWorkloads(evidence).get(refKey(ref)) ?? []);
  if (failure) return { at: 'failing', failure };
  const throttled = throttledNow(evidence).find(({ workload, shift }) => {
    const isTogether = members.some(({ since }) => Math.abs(since - (shift?.since ?? NaN)) <= TOGETHER_MS);
    const isNear = members.some((member) => member.workload.namespace === workload.namespace);
    return involved.some((ref) => refKey(ref) === refKey(workload)) || (isTogether && isNear);
  });
  if (throttled) return { at: 'throttled', throttled };
  const nodes = involved.flatMap((ref) => nodesOf(ref, evidence));
  const link = badLink(evidence);
  if (link && nodes.includes(link.node)) return { at: 'link', node: link.node };
  // A count of segments grows with the traffic too, so it speaks only beside a slowdown that began with it.
  const resent = outlierIn('node_tcp_retransmits_per_second', evidence, nodes);
  const isWithIt = (slow: Slow): boolean =>
    Math.abs(slow.since - (resent?.shift.since ?? NaN)) <= TOGETHER_MS && servedShare(slow) < ALIKE;
  return resent && members.some(isWithIt) ? { at: 'link', node: resent.node, resent } : undefined;
}

function rootOf(members: Slow[], evidence: Evidence): Root | undefined {
  const known = knownRoot(members, evidence);
  if (known) return known;
  const [deepest, link] = [deepestOf(members, evidence), sharedLink(members, evidence)];
  const root = link && link.cost < (deepest?.cost ?? Infinity) ? link.root : deepest?.root;
  const nodes =
    root?.at === 'workload' ? nodesOf(root.slow.workload, evidence) : root?.at === 'link' ? [root.node] : [];
  const node = nodes.find((each) => saturationOf(each, evidence));
  return node === undefined ? root : { at: 'busy-node', node };
}

function findSlowdowns(evidence: Evidence): Map<string, Slowdown> {
  const groups: Slow[][] = [];
  for (const slow of slowNow(evidence).toSorted((a, b) => a.since - b.since)) {
    const group = groups.at(-1);
    if (group && slow.since - (group.at(-1)?.since ?? 0) <= TOGETHER_MS) group.push(slow);
    else groups.push([slow]);
  }
  return new Map(
    groups.flatMap((members) => {
      const root = rootOf(members, evidence);
      return root ? members.map((member) => [keyOf(member), { members, root }] as const) : [];
    }),
  );
}

/** The slowdown that a pod or workload is part of. */
export function slowdownOf(subject: Ref, evidence: Evidence): Slowdown | undefined {
  return evidence.memo(findSlowdowns).get(refKey(evidence.workloadOf(subject)));
}

/** The slowdown that a throttled workload brings about. */
export function slowdownFrom({ workload }: Throttled, evidence: Evidence): Slowdown | undefined {
  return [...evidence.memo(findSlowdowns).values()].find(
    ({ root }) => root.at === 'throttled' && refKey(root.throttled.workload) === refKey(workload),
  );
}
