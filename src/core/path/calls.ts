import { isIpAddress, serviceAt, settingsOf } from '../evidence/addresses.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { uniqueBy } from '../evidence/group-by.ts';
import { once } from '../evidence/once.ts';
import { partOf } from '../messages/classify.ts';
import type { FailedCall } from '../messages/connection.ts';
import { callsOf, type ObservedCall } from '../observations/calls.ts';
import { observe } from '../observations/observe.ts';
import { failingLogs } from '../symptoms/logs.ts';
import { podSymptoms } from '../symptoms/pods.ts';
import type { Symptom } from '../symptoms/symptom.ts';
import type { Endpoint } from '../text/addresses.ts';
import { endAt, endDestination, serviceDestination, type Destination } from './ends.ts';
import { clientOf, lookupDestination, type Call, type Client } from './way.ts';

/** A call that a failing pod makes. */
export interface FailingCall extends Call {
  /** The error that tells of it. Missing if the pod only says that it is not well. */
  told?: ObservedCall;
  /** The error still stands. */
  isCurrent: boolean;
  /** No error names the destination, and the pod's settings have several or the pod has logged none. */
  isGuess: boolean;
}

const MOST_CALLS = 3;
/** Seconds. A pod that has just turned unready has logged too few errors for them to count as recurring. */
const RECENT = 60;
const SCHEME_PORTS: Record<string, number> = { http: 80, https: 443 };

export const isLookup = ({ kind }: Pick<FailedCall, 'kind'>): boolean =>
  kind === 'dns-silent' || kind === 'unknown-host';
export const isOnTheWay = (call: FailedCall): boolean =>
  isLookup(call) || call.kind === 'connect-failed' || call.kind === 'no-answer';

/** What the API has under a name or an address. Anything else is not followed, and never contacted. */
export function destinationAt(
  { host, port, scheme = '' }: Endpoint,
  client: Client,
  evidence: Evidence,
): Destination | undefined {
  if (host === undefined) return undefined;
  const service = serviceAt(host, client.pod.namespace, evidence);
  const end = service ? undefined : endAt(host, evidence);
  if (end) return port === undefined || end.address === client.address ? undefined : endDestination(end, port);
  const ports = service?.ports?.filter(({ protocol }) => protocol === 'TCP').map((own) => own.port) ?? [];
  const set = (): Endpoint | undefined => settingsOf(client.pod, evidence).find((setting) => setting.host === host);
  const usual = (): number | undefined => ports.find((own) => own === SCHEME_PORTS[scheme || (set()?.scheme ?? '')]);
  const called = port ?? set()?.port ?? usual() ?? ports[0];
  if (!service || called === undefined) return undefined;
  const destination = serviceDestination(service, called, 'tcp', evidence);
  // A StatefulSet's pod goes by POD.SERVICE.
  const named = destination.servers.filter(({ pod }) => !destination.address && host.startsWith(`${pod?.name}.`));
  return named.length > 0 ? { ...destination, name: named[0]?.pod?.name ?? host, servers: named } : destination;
}

function configuredCalls(client: Client, evidence: Evidence): Call[] {
  const calls = settingsOf(client.pod, evidence).flatMap((setting) => {
    const destination = destinationAt(setting, client, evidence);
    const isOwn = destination?.servers.some(({ pod }) => pod?.owner?.name && pod.owner.name === client.pod.owner?.name);
    return destination && !isOwn ? { client, destination, isByName: !isIpAddress(setting.host) } : [];
  });
  return uniqueBy(calls, ({ destination }) => destination);
}

function isOwnError({ observation, host }: ObservedCall, client: Client, evidence: Evidence): boolean {
  if (observation.values.upstream !== undefined || partOf(observation, 'pull-failed', 'kubelet-line')) return false;
  // A probe's command may call a Service.
  if (observation.bearing === 'probed')
    return host !== undefined && serviceAt(host, client.pod.namespace, evidence) !== undefined;
  return observation.from !== 'kubernetes';
}

function findCalls(symptom: Symptom, evidence: Evidence): FailingCall[] {
  const { pod, kind, recovered, probes, isKilledByProbe } = symptom;
  const client = pod && !recovered ? clientOf(pod) : undefined;
  if (!client) return [];
  // An error may give only the address that a name in the pod's settings led to.
  const isNamed = (destination: Destination | undefined): boolean =>
    configuredCalls(client, evidence).some((call) => call.destination === destination && call.isByName);
  const errors = callsOf(symptom).filter((call) => isOnTheWay(call) && isOwnError(call, client, evidence));
  const calls = errors.slice(0, 2 * MOST_CALLS).flatMap((told): FailingCall[] => {
    const { host, observation } = told;
    const isRecent = (kind !== 'crashing' || isKilledByProbe) && (observation.ago ?? Infinity) <= RECENT;
    const base = { told, isCurrent: observation.bearing !== 'passing' || isRecent, isGuess: false };
    const destination = destinationAt(told, client, evidence);
    if (destination || isLookup(told))
      return [
        { ...base, client, destination, isByName: isLookup(told) || !isIpAddress(host ?? '') || isNamed(destination) },
      ];
    const configured = host === undefined ? configuredCalls(client, evidence) : [];
    return configured.map((call) => ({ ...base, ...call, isGuess: configured.length > 1 }));
  });
  const saysUnwell =
    kind === 'not-ready' &&
    probes.some(({ outcome, status = 500 }) => outcome === 'other' || (outcome === 'status' && status >= 500));
  const silent = errors.length === 0 && saysUnwell ? configuredCalls(client, evidence) : [];
  const all = [...calls, ...silent.map((call) => ({ ...call, isCurrent: true, isGuess: true }))];
  const keyOf = ({ destination, told }: FailingCall): string =>
    `${destination?.name} ${destination?.port} ${told && isLookup(told)}`;
  return uniqueBy(all, keyOf).slice(0, MOST_CALLS);
}

const known = new WeakMap<Symptom, FailingCall[]>();

/** What a failing pod calls, those calls first that bear most on the failure. */
export const failingCallsOf = (symptom: Symptom, evidence: Evidence): FailingCall[] =>
  once(known, symptom, () => findCalls(symptom, evidence));

/** The part of its way that a call fails on. */
export const failingPart = (call: FailingCall, evidence: Evidence): Destination | undefined =>
  call.told && isLookup(call.told) ? lookupDestination(call, evidence) : call.destination;

const MOST_SYMPTOMS = 200;

/** The pods that run and fail, those with a log first. */
export function runningFailures(evidence: Evidence): Symptom[] {
  const failures = [...podSymptoms(evidence), ...failingLogs(evidence)].filter(
    ({ kind, pod, recovered }) => pod?.ip && !recovered && ['crashing', 'not-ready', 'log-errors'].includes(kind),
  );
  return [...new Set([...failures.filter(({ logs }) => logs.length > 0), ...failures])]
    .slice(0, MOST_SYMPTOMS)
    .map((failure) => observe(failure, evidence));
}
