import type { Evidence } from '../evidence/evidence.ts';
import type { Question } from '../needs/needs.ts';
import { isRead } from './ends.ts';
import { endsOfWay, ownTests } from './plan.ts';
import type { Call } from './way.ts';

const testSources = (evidence: Evidence): Set<string> =>
  new Set(evidence.placedFacts('test').map(({ fact }) => fact.from));

export const wasTested = (address: string | null | undefined, evidence: Evidence): boolean =>
  evidence.memo(testSources).has(address ?? '');

/** What is still to be asked about a call: the facts of the first of its nodes that was not read, and the tests. */
export function questionsOn(call: Call, evidence: Evidence, suspect?: string): Question[] {
  const { client } = call;
  const node = [suspect ?? [], endsOfWay(call, evidence)].flat().find((each) => !isRead(each, evidence));
  const tests = wasTested(client.address, evidence) ? [] : ownTests(call, evidence);
  const questions: (Question | false)[] = [
    node !== undefined && {
      need: 'node-fact',
      fact: 'forwarding',
      node,
      decides: `which rule, route or setting of ${node} stops it, if any does`,
    },
    tests.length > 0 && {
      need: 'connection-tests',
      node: client.node,
      tests,
      decides: `how far lookups, connections and full-size packets get from ${client.pod.name}, as --test-connections would`,
    },
  ];
  return questions.filter((question) => question !== false);
}
