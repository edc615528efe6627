import { isLoopback } from '../../../evidence/addresses.ts';
import type { Evidence } from '../../../evidence/evidence.ts';
import { once } from '../../../evidence/once.ts';
import { clientFailureAt, failureKindOf, type ClientFailure } from '../../../logs/client-failures.ts';
import { endpointIn } from '../../../logs/endpoint.ts';
import type { Entry } from '../../../logs/entry.ts';
import type { FailureKind } from '../../../logs/signatures.ts';
import type { Symptom, SymptomKind } from '../../../symptoms/symptom.ts';
import { PULL } from '../../shared/image-pull.ts';
import { RAN, sight, type Sighting } from '../../shared/sighting.ts';

export interface SightedFailure extends ClientFailure {
  sighting: Sighting;
}

export const CONNECTING: readonly SymptomKind[] = [...RAN, 'not-starting'];
export const CANNOT_CONNECT: readonly FailureKind[] = ['refused', 'timeout', 'down'];

/** The kubelet's own errors, when quoted beside a pod's. */
const NOT_THE_APPLICATION =
  /sandbox|MountVolume|AttachVolume|mount\.nfs|calling webhook|\bkubelet(?:\[\d+\]:|,? {2})|dial unix|\.sock\b/i;
/** Failing to reach the API server, etcd or a kubelet has causes of its own. */
const CONTROL_PLANE =
  /:(?:6443|2379|2380|1025\d|10248)\b|\.0\.1\]?:443\b|kubernetes\.default|\/api\/v1\/(?:namespaces|nodes|pods|services|endpoints)|\/apis\/[\w.]+\/v\d|\/(?:version|api)\?timeout|reflector\.go|connection to the server \S+ was refused|apiserver/i;
/** A server's record of turning a client away, as against a client's of being turned away. */
export const SERVER_SIDE =
  /\[(?:Note|Warning)\] (?:\[MY-\d+\] \[Server\] )?Access denied|\[\d+\]:? (?:\S{1,80} )?FATAL: {2}/;

function isProbeEcho({ text }: Entry, { probes, pod }: Symptom): boolean {
  if (probes.length === 0) return false;
  const { host, port } = endpointIn(text);
  return probes.some(
    (probe) => probe.port === port && (host === probe.address || host === pod?.ip || isLoopback(host)),
  );
}

function isOwnFailure(entry: Entry, kind: FailureKind, symptom: Symptom): boolean {
  const { text } = entry;
  if (PULL.test(text) || NOT_THE_APPLICATION.test(text)) return false;
  if (kind === 'auth') return !CONTROL_PLANE.test(text) && !(symptom.kind === 'log-errors' && SERVER_SIDE.test(text));
  return !CANNOT_CONNECT.includes(kind) || !(CONTROL_PLANE.test(text) || isProbeEcho(entry, symptom));
}

/** The failure of one of these kinds that bears most on the symptom. */
export function failureOf(
  symptom: Symptom,
  evidence: Evidence,
  kinds: readonly FailureKind[],
): SightedFailure | undefined {
  const sighting = sight(symptom, evidence, (entry) => {
    const kind = failureKindOf(entry);
    return kind !== undefined && kinds.includes(kind) && isOwnFailure(entry, kind, symptom);
  });
  // Of a pod that has not started, only an init container can have tried to connect.
  if (symptom.kind === 'not-starting' && !(sighting?.isQuoted && symptom.pod?.status?.startsWith('Init:')))
    return undefined;
  const failure = sighting && clientFailureAt(sighting.among, sighting.entry);
  return failure && { ...failure, sighting };
}

/** What is read from a symptom is kept by its identity. */
const probesAsClients = new WeakMap<Symptom, Symptom>();

/** A server's own probe is one of its clients, and may print why it was turned away. */
export function probedFailureOf(symptom: Symptom, evidence: Evidence, kind: FailureKind): SightedFailure | undefined {
  if (symptom.probes.length === 0) return undefined;
  const asClient = once(probesAsClients, symptom, () => {
    const messages = symptom.probes.map(({ message, detail }) => ({ ...message, text: detail }));
    return { ...symptom, probes: [], messages, logs: [] };
  });
  return failureOf(asClient, evidence, [kind]);
}

/** `db:5432`, or the product's name, for a sentence. */
export function addressOf({ host, port, product }: ClientFailure): string {
  if (host === undefined) return product?.name ?? 'a server that it needs';
  const address = port === undefined ? host : `${host}:${port}`;
  return product ? `${product.name} at ${address}` : address;
}
