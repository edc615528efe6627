import { aimCommand, aimOfEvidence, hideAim } from './commands/aim.ts';
import { UserError } from './errors.ts';
import { isIpAddress, serviceAt } from './evidence/addresses.ts';
import type { Collector } from './evidence/collector.ts';
import { Evidence } from './evidence/evidence.ts';
import { uniqueBy } from './evidence/group-by.ts';
import { WORKLOAD_KINDS, type Service } from './evidence/kinds.ts';
import type { Pod } from './evidence/pod.ts';
import { refOf, type Ref } from './evidence/resource.ts';
import { checkFor } from './needs/needs.ts';
import { dataPlaneGaps } from './net/data-planes.ts';
import { endAt, endDestination, endOf, serviceDestination, type Destination } from './path/ends.ts';
import { LOOKUP, allSteps, connectionOutline, lookupOutline, verdictOn } from './path/outline.ts';
import { endsOfWay, nodesFor, testsFor, type Plan } from './path/plan.ts';
import { questionsOn } from './path/questions.ts';
import { isStopped, type Step } from './path/step.ts';
import { clientOf, faultsOn, wayOf, type Call, type Way } from './path/way.ts';
import type { ReachReport } from './promised.ts';
import { mapStrings, stripControls } from './redact/sanitise.ts';
import { maskSecrets } from './redact/secrets.ts';
import { createStandIns } from './redact/stand-ins.ts';
import { closestTo } from './text/closest.ts';
import { listOf, plural } from './text/phrases.ts';

/** An end as the user named it. With no kind, it is looked for. */
export interface Named {
  kind?: string;
  name: string;
}

export interface ReachQuestion {
  from: Named;
  to: Named;
  port?: number;
  namespace?: string;
}

/** A workload's pods on this many nodes are followed. */
const MOST_CLIENTS = 3;

function missing(what: string, { name }: Named, namespace: string | undefined, known: readonly Ref[]): UserError {
  const meant = closestTo(
    name,
    known.flatMap((each) => each.name ?? []),
  );
  return new UserError(
    `There is no ${what} named ${name}${namespace ? ` in the namespace ${namespace}` : ''}.${meant ? ` Did you mean ${meant}?` : ''}`,
  );
}

function podsFrom({ from, namespace }: ReachQuestion, evidence: Evidence): readonly Pod[] {
  const kinds = from.kind ? [from.kind] : ['Pod', ...WORKLOAD_KINDS];
  if (!kinds.every((kind) => kind === 'Pod' || WORKLOAD_KINDS.some((each) => each === kind)))
    throw new UserError(`A connection starts at a pod or a workload, and not at a ${from.kind}.`);
  for (const kind of kinds) {
    const ref = { kind, name: from.name, namespace };
    const object = evidence.resolve(ref);
    const pods = object?.kind === 'Pod' ? [object] : kind === 'Pod' ? [] : evidence.podsOf(ref);
    if (object || pods.length > 0) return pods;
  }
  const known = [...WORKLOAD_KINDS, 'Pod' as const].flatMap((kind) => evidence.list(kind, namespace));
  throw missing(from.kind ?? 'pod or workload', from, namespace, known);
}

function onlyPort(name: string, ports: readonly number[]): number {
  const [port, ...others] = new Set(ports);
  if (port !== undefined && others.length === 0) return port;
  const has = port === undefined ? 'declares no TCP port' : `has the ports ${listOf([port, ...others].map(String), 8)}`;
  throw new UserError(`${name} ${has}. Name one, as in ${name}:${port ?? 8080}.`);
}

const tcpPorts = (ports: readonly { port: number; protocol: string }[] = []): number[] =>
  ports.filter(({ protocol }) => protocol === 'TCP').map(({ port }) => port);

function destinationOf(
  { to, port, namespace }: ReachQuestion,
  evidence: Evidence,
): { destination: Destination; target: Pod | Service } {
  const { kind, name } = to;
  if (kind !== undefined && kind !== 'Pod' && kind !== 'Service')
    throw new UserError(`A connection ends at a Service or a pod, and not at a ${kind}.`);
  const service = kind === 'Pod' ? undefined : serviceAt(name, namespace, evidence);
  if (service) {
    const destination = serviceDestination(service, port ?? onlyPort(name, tcpPorts(service.ports)), 'tcp', evidence);
    return { destination, target: service };
  }
  const [first = '', home = namespace] = name.split('.');
  const pod =
    kind === 'Service'
      ? undefined
      : (evidence.get('Pod', name, namespace) ?? endAt(name, evidence)?.pod ?? evidence.get('Pod', first, home));
  if (!pod && isIpAddress(name))
    throw new UserError(`No Service or pod that was read has the address ${name}, and reach follows no other.`);
  if (!pod)
    throw missing(kind ?? 'Service or pod', { name: first }, home, [
      ...evidence.list('Service', home),
      ...evidence.list('Pod', home),
    ]);
  const end = endOf(pod);
  if (!end) throw new UserError(`${pod.name} has no address: it does not run.`);
  return {
    destination: endDestination(
      end,
      port ?? onlyPort(name, tcpPorts(pod.containers.flatMap(({ ports = [] }) => ports))),
    ),
    target: pod,
  };
}

/** One call from each of a few nodes, those of unready pods first. */
function callsOf(question: ReachQuestion, evidence: Evidence): { calls: Call[]; target: Ref; nodes: number } {
  const clients = podsFrom(question, evidence)
    .toSorted((a, b) => Number(a.ready ?? false) - Number(b.ready ?? false))
    .flatMap((pod) => (pod.deletedAt ? [] : (clientOf(pod) ?? [])));
  if (clients.length === 0) throw new UserError(`${question.from.name} has no pod with an address to start from.`);
  const { destination, target } = destinationOf(question, evidence);
  const isByName = target.kind === 'Service' && !isIpAddress(question.to.name);
  const distinct = uniqueBy(clients, ({ node }) => node);
  const calls = distinct.slice(0, MOST_CLIENTS).map((client) => ({ client, destination, isByName }));
  return { calls, target: refOf(target), nodes: distinct.length };
}

/** The nodes to read, and the tests to try, for a question. */
export function planReach(found: Collector, question: ReachQuestion): Plan {
  const evidence = new Evidence(found);
  const { calls } = callsOf(question, evidence);
  return {
    nodes: [
      ...new Set([
        ...calls.flatMap((call) => endsOfWay(call, evidence)),
        ...calls.flatMap((call) => nodesFor(call, evidence)),
      ]),
    ],
    tests: calls.flatMap((call) => testsFor(call, evidence)),
    requests: [],
  };
}

/** The step that says most about a way: where it stops, or else where it suffers. */
function tellingStep(way: Way): Step | undefined {
  const steps = allSteps(way);
  const faults = [...(way.resolver?.fault ? [way.resolver] : []), ...faultsOn(way.connection), ...faultsOn(way.lookup)];
  const stops = steps.filter(isStopped);
  return (
    faults.find(isStopped) ??
    stops.find(({ layer }) => layer !== 'test') ??
    stops[0] ??
    faults.find(({ trouble }) => trouble) ??
    steps.find(({ trouble }) => trouble)
  );
}

function summaryOf(way: Way, verdict: ReachReport['verdict'], step: Step | undefined, others: readonly Way[]): string {
  const { client, destination } = way;
  const to = `${destination?.name}:${destination?.port}`;
  const why = step && (step.fault?.summary ?? step.text);
  if (verdict === 'open' && !step && others.length > 0)
    return `The way to ${to} is open from the pods on ${listOf([way, ...others].map((each) => each.client.node).sort())}`;
  const subject = `The way from ${client.pod.name} on ${client.node} to ${to}`;
  if (verdict === 'stopped') return `${subject} is stopped. ${why}`;
  if (verdict === 'open') return step ? `${subject} is open, but ${step.trouble}. ${why}` : `${subject} is open`;
  const unknown = allSteps(way).filter(({ state }) => state === 'unknown');
  return `${subject} is not known to be open: nothing is seen to stop it, and ${plural(unknown.length, 'step')} cannot be decided`;
}

function severity(way: Way): number {
  const steps = allSteps(way);
  const isFaulty = steps.some(({ fault, trouble }) => fault ?? trouble);
  const crosses = way.connection?.legs.some(({ client, server }) => client.node !== server.node) ?? false;
  return 4 * ['open', 'unknown', 'stopped'].indexOf(verdictOn(steps)) + 2 * Number(isFaulty) + Number(crosses);
}

/** Follows a connection through what was found, from the pod that fares worst. The report is fit to show. */
export function reachFound(found: Collector, question: ReachQuestion, redact = false): ReachReport {
  const evidence = new Evidence(found);
  const { calls, target, nodes } = callsOf(question, evidence);
  const [way, ...others] = calls.map((call) => wayOf(call, evidence)).sort((a, b) => severity(b) - severity(a));
  if (!way?.destination) throw new Error('a call without a destination');
  const verdict = verdictOn(allSteps(way));
  const step = tellingStep(way);
  const isSettled = verdict === 'open' || (verdict === 'stopped' && step?.layer !== 'test');
  const aim = aimOfEvidence(found);
  const name = way.isByName
    ? [
        {
          leg: LOOKUP,
          layer: 'name',
          state: 'passed',
          text: `${question.to.name} is the Service ${target.namespace}/${target.name}`,
        } as const,
      ]
    : [];
  const report: ReachReport = {
    schemaVersion: 1,
    verdict,
    summary: summaryOf(way, verdict, step, others),
    from: refOf(way.client.pod),
    to: target,
    port: way.destination.port,
    cause: step?.fault?.cause,
    node: step?.fault?.node ?? step?.node,
    steps: [...name, ...lookupOutline(way), ...connectionOutline(way)],
    nextChecks: isSettled ? [] : questionsOn(way, evidence).map(checkFor),
    fixes: (step?.fault?.fixes ?? []).map(({ text, command, risk }) => ({
      text,
      command: command && aimCommand(command, aim),
      risk,
    })),
    gaps: [
      ...evidence.gaps,
      ...(isSettled ? [] : endsOfWay(way, evidence).flatMap((node) => dataPlaneGaps(evidence, node))),
      ...(nodes > calls.length
        ? [
            {
              what: `the ways from ${plural(nodes - calls.length, 'more node')}`,
              why: 'name a pod there to follow one',
            },
          ]
        : []),
    ],
  };
  const hide = redact ? createStandIns(found).text : (text: string): string => text;
  return mapStrings(redact ? hideAim(report, found) : report, (text) => hide(maskSecrets(stripControls(text))));
}
