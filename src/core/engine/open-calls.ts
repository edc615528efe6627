import type { Evidence } from '../evidence/evidence.ts';
import { uniqueBy } from '../evidence/group-by.ts';
import { refKey } from '../evidence/resource.ts';
import { failingCallsOf, failingPart, isLookup, runningFailures } from '../path/calls.ts';
import { endsOfWay, nodesFor, testsFor, type Plan } from '../path/plan.ts';
import { probeTests, unansweredProbe } from '../path/probe-tests.ts';
import type { Finding } from './report.ts';

const MOST_CALLS = 4;
const MOST_PROBES = 3;

/** The API alone confirms a policy, though the plugin may not enforce it. */
const isOpen = ({ confidence, cause }: Finding): boolean =>
  confidence !== 'confirmed' || cause === 'network-policy-blocks';

/** The nodes to read and the tests to try, for the calls and probes of the pods whose findings are still open. */
export function planFor(findings: readonly Finding[], evidence: Evidence): Plan {
  const symptoms = new Map(
    evidence
      .memo(runningFailures)
      .toReversed()
      .map((symptom) => [refKey(symptom.subject), symptom]),
  );
  const groups = findings
    .filter(isOpen)
    .map(({ affected }) => affected.flatMap((ref) => symptoms.get(refKey(ref)) ?? []));
  // Every finding has its first pod looked at before any has a second.
  const ranked = groups
    .flatMap((group) =>
      uniqueBy(
        group.toSorted((a, b) => Number(b.logs.length > 0) - Number(a.logs.length > 0)),
        ({ node }) => node,
      ).map((symptom, rank) => ({ symptom, rank })),
    )
    .sort((a, b) => a.rank - b.rank)
    .map(({ symptom }) => symptom);
  const calls = ranked
    .flatMap((symptom) => failingCallsOf(symptom, evidence).map((call, rank) => ({ call, rank })))
    .filter(({ call }) => call.isCurrent && failingPart(call, evidence)?.servers.length)
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MOST_CALLS)
    .map(({ call }) => ({
      ...call,
      isLookupSound: call.told !== undefined && !isLookup(call.told) && call.told.how !== 'timeout',
    }));
  const probes = ranked.flatMap((symptom) => unansweredProbe(symptom, evidence) ?? []).slice(0, MOST_PROBES);
  const asked = findings.flatMap(({ nextChecks }) => nextChecks.flatMap(({ node }) => node ?? []));
  return {
    nodes: [
      ...new Set([
        ...asked.slice(0, 1),
        ...calls.flatMap((call) => endsOfWay(call, evidence)).slice(0, 3),
        ...asked,
        ...calls.flatMap((call) => nodesFor(call, evidence)),
      ]),
    ],
    tests: [...calls.flatMap((call) => testsFor(call, evidence)), ...probes.flatMap(probeTests)],
    requests: probes.flatMap(({ node, url }) => (url ? { node, url } : [])),
  };
}
