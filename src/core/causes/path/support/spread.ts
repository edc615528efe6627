import { serviceAt } from '../../../evidence/addresses.ts';
import type { Evidence } from '../../../evidence/evidence.ts';
import { groupBy, uniqueBy } from '../../../evidence/group-by.ts';
import { once } from '../../../evidence/once.ts';
import type { Pod } from '../../../evidence/pod.ts';
import { refKey } from '../../../evidence/resource.ts';
import { complaintsIn } from '../../../observations/calls.ts';
import { failingCallsOf, failingPart, isOnTheWay, runningFailures, type FailingCall } from '../../../path/calls.ts';
import type { Destination } from '../../../path/ends.ts';
import { lookupDestination } from '../../../path/way.ts';
import { listOf } from '../../../text/phrases.ts';
import { seen, type Seen } from '../../shared/clue.ts';

// Who fails, and who does not, says where a fault lies before any node is entered.

/** The node that all the failing calls have in common, and that the working ones do without. */
export interface Spread {
  shape: 'callers-on-one-node' | 'one-node-cut-off' | 'calls-across-nodes' | 'callers-of-one-server';
  node: string;
  /** The node's pods do reach others across the network, so its tunnel as a whole works. */
  crossesOtherwise: boolean;
  fact: Seen;
}

/** A call from one node to another, or to itself. `to` is missing where the servers are on several. */
interface Pair {
  pod: Pod;
  from: string;
  to?: string;
}

function soleNode(destination: Destination | undefined): string | undefined {
  const [first, ...others] = destination?.servers ?? [];
  return others.every(({ node }) => node === first?.node) ? first?.node : undefined;
}

const ownerKey = (pod: Pod): string => refKey(pod.owner ? { ...pod.owner, namespace: pod.namespace } : pod);

/** Each failing pod's first call, by its owner. */
function callsByOwner(evidence: Evidence): Map<string, FailingCall[]> {
  const calls = evidence.memo(runningFailures).flatMap((symptom) => failingCallsOf(symptom, evidence).slice(0, 1));
  return groupBy(
    calls.filter(({ isCurrent }) => isCurrent),
    ({ client }) => ownerKey(client.pod),
  );
}

const podsByOwner = (evidence: Evidence): Map<string, Pod[]> => groupBy(evidence.list('Pod'), ownerKey);

/** Readiness shows that a replica's calls work only where the failing ones are unready for it. Otherwise its log must. */
function isWell(pod: Pod, failing: FailingCall, evidence: Evidence): boolean {
  const logs = evidence.logsOf(pod).filter(({ run }) => run === 'current');
  const host = failing.told?.host;
  const complains = logs.some(({ lines }) =>
    complaintsIn(lines.slice(-5), pod, evidence).some(
      (other) =>
        isOnTheWay(other) &&
        (other.host === host || serviceAt(other.host ?? '', pod.namespace, evidence) === failing.destination?.service),
    ),
  );
  return pod.ready === true && !pod.deletedAt && !complains && (failing.client.pod.ready === false || logs.length > 0);
}

const nodesOf = (pairs: readonly Pair[]): string[] => [...new Set(pairs.map(({ from }) => from))].sort();

function findSpread(call: FailingCall, evidence: Evidence): Spread | undefined {
  const { client, destination } = call;
  const groups = evidence.memo(callsByOwner);
  const own = groups.get(ownerKey(client.pod)) ?? [];
  const part = failingPart(call, evidence);
  const others = [...groups.values()].flat().filter((other) => other.told && failingPart(other, evidence) === part);
  const calls = uniqueBy([call, ...own, ...others], (each) => each.client.pod);
  const bad = calls.map((each): Pair => ({
    pod: each.client.pod,
    from: each.client.node,
    to: soleNode(failingPart(each, evidence)),
  }));
  const replicas = (evidence.memo(podsByOwner).get(ownerKey(client.pod)) ?? []).filter(
    ({ node, phase }) => node && phase === 'Running',
  );
  const unread = replicas.filter((pod) => pod.ready === false && !bad.some((pair) => pair.pod === pod));
  bad.push(...unread.map((pod) => ({ pod, from: pod.node ?? '', to: soleNode(part) })));
  const good = replicas
    .filter((pod) => !bad.some((pair) => pair.pod === pod) && isWell(pod, call, evidence))
    .map((pod): Pair => ({ pod, from: pod.node ?? '', to: soleNode(part) }));
  const [failing, working] = [nodesOf(bad), nodesOf(good)];
  // A caller that works beside one that fails clears the node.
  if (working.some((node) => failing.includes(node))) return undefined;
  const name = evidence.workloadOf(client.pod).name;
  const what = part?.protocol === 'udp' ? 'DNS' : (destination?.name ?? 'it');
  const server = soleNode(part);
  const crosses = ({ from, to }: Pair): boolean => from !== to;
  const common = [client.node, server].filter(
    (node) => node !== undefined && bad.every(({ from, to }) => from === node || to === node),
  );
  const dns = soleNode(lookupDestination(call, evidence));
  const spread = (shape: Spread['shape'], node: string, text: string, record: Pod): Spread => ({
    shape,
    node,
    crossesOtherwise:
      part === destination && call.isByName && failing.length === 1 && dns !== undefined && dns !== node,
    fact: seen(text, record, 'status'),
  });
  const [well] = good;
  if (well && failing.length === 1 && (good.some(crosses) || client.node === server))
    return spread(
      'callers-on-one-node',
      client.node,
      `Only the callers on ${client.node} fail: the pods of ${name} on ${listOf(working)} are well`,
      well.pod,
    );
  if (!bad.every(crosses)) {
    const isOfAll = server !== undefined && !well && failing.length > 1 && bad.every(({ to }) => to === server);
    return isOfAll
      ? spread(
          'callers-of-one-server',
          server,
          `The callers of ${what} fail on every node, its own too: ${listOf(failing)}`,
          client.pod,
        )
      : undefined;
  }
  const [shared, second] = common;
  if (shared !== undefined && second === undefined && new Set(bad.map(({ to }) => to)).size > 1)
    return spread(
      'one-node-cut-off',
      shared,
      `Every call that fails goes to or comes from ${shared}, and crosses to another node`,
      client.pod,
    );
  if (well && !good.some(crosses))
    return spread(
      'calls-across-nodes',
      failing.length > 1 ? well.from : client.node,
      `The calls to ${what} fail from ${listOf(failing)}, and work on its own node, ${well.from}`,
      well.pod,
    );
  return server !== undefined && !well && failing.length > 1
    ? spread(
        'callers-of-one-server',
        server,
        `The callers of ${what}, which is ready on ${server}, fail on ${listOf(failing)}`,
        client.pod,
      )
    : undefined;
}

const spreads = (): Map<string, Spread | undefined> => new Map();

export function spreadOf(call: FailingCall, evidence: Evidence): Spread | undefined {
  const part = failingPart(call, evidence);
  const key = `${ownerKey(call.client.pod)} ${call.client.node} ${part?.name} ${part?.port}`;
  return part?.servers.length ? once(evidence.memo(spreads), key, () => findSpread(call, evidence)) : undefined;
}
