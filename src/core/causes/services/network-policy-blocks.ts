import { serviceAt, settingsOf } from '../../evidence/addresses.ts';
import type { Evidence } from '../../evidence/evidence.ts';
import { groupBy } from '../../evidence/group-by.ts';
import type { NetworkPolicy, Service } from '../../evidence/kinds.ts';
import type { Pod } from '../../evidence/pod.ts';
import { podsBehind } from '../../evidence/services.ts';
import type { FailedCall } from '../../messages/connection.ts';
import { inNamespace } from '../../needs/needs.ts';
import { callsOf, type ObservedCall } from '../../observations/calls.ts';
import { mentioning, observed } from '../../observations/observation.ts';
import type { Symptom } from '../../symptoms/symptom.ts';
import { listOf } from '../../text/phrases.ts';
import { sh } from '../../text/shell.ts';
import { idlePolicy, sparedReplicas } from '../path/support/hypotheses.ts';
import type { Cause, Hypothesis } from '../shared/cause.ts';
import { notes, proves, quoted, refutes, seen, supports, unknown, weakens, type Clue } from '../shared/clue.ts';
import { inItsWords } from '../shared/from-observation.ts';
import { nameOf, workloadOf } from '../shared/names.ts';
import { denyingPolicies, type Direction, type Peer } from './support/policy.ts';

const isDropped = ({ how }: FailedCall): boolean => how === 'timeout' || how === 'no-handshake';

function byAddress(evidence: Evidence): Map<string | null | undefined, (Service | Pod)[]> {
  const all = [...evidence.list('Service'), ...evidence.list('Pod').filter(({ hostNetwork }) => !hostNetwork)];
  return groupBy(all, (item) => (item.kind === 'Service' ? item.clusterIp : item.ip));
}

function peerOf({ host, port }: FailedCall, client: Pod, evidence: Evidence): (Peer & { name: string }) | undefined {
  if (host === undefined) return undefined;
  const target = evidence.memo(byAddress).get(host)?.[0] ?? serviceAt(host, client.namespace, evidence);
  if (!target)
    return /^\d/.test(host) && port !== undefined ? { name: `${host}:${port}`, port, protocol: 'TCP' } : undefined;
  if (target === client) return undefined;
  if (target.kind === 'Pod') return { name: target.name ?? host, pod: target, port, protocol: 'TCP' };
  const pod = podsBehind(target, evidence).find(({ ready }) => ready);
  const mapped = target.ports?.find((own) => own.port === port)?.targetPort;
  const declared = pod?.containers
    .flatMap(({ ports = [] }) => ports)
    .find((own) => own.name === mapped || own.port === mapped);
  // A Service with no ready pod fails with or without a policy.
  if (!pod && target.selector) return undefined;
  return {
    name: target.name ?? host,
    pod,
    port: typeof mapped === 'number' ? mapped : declared?.port,
    portName: declared?.name,
    protocol: 'TCP',
  };
}

interface Block {
  call: ObservedCall;
  direction: Direction;
  policies: NetworkPolicy[];
  to: string;
  port?: number;
  /** The error names no address, so the peer is one that the pod is known to call. */
  isInferred?: boolean;
}

/** Where a call that timed out may have gone: to a Service that its line mentions, or else to any in the settings. */
function aimsOf(call: ObservedCall, client: Pod, evidence: Evidence): ObservedCall[] {
  if (call.host !== undefined || !isDropped(call)) return [call];
  const settings = settingsOf(client, evidence).map(({ host, port }) => ({ ...call, host, port }));
  const own = evidence.workloadOf(client).name;
  const words = call.observation.line.text.slice(0, 500).split(/[^\w-]+/);
  const service = words.flatMap((word) => (word !== own && evidence.get('Service', word, client.namespace)) || [])[0];
  return service?.name ? [{ ...call, host: service.name, port: service.ports?.[0]?.port }] : settings;
}

function findBlock(symptom: Symptom, evidence: Evidence): Block | undefined {
  const client = symptom.pod;
  if (!client?.labels) return undefined;
  const calls = ownCalls(symptom);
  const lookup = calls.find(({ kind }) => kind === 'dns-silent');
  const noDns = lookup ? denyingPolicies(client, 'egress', { port: 53, protocol: 'UDP' }, evidence) : [];
  if (lookup && noDns.length > 0) return { call: lookup, direction: 'egress', policies: noDns, to: 'DNS', port: 53 };
  const failed = calls.filter(({ kind }) => kind === 'connect-failed' || kind === 'no-answer');
  for (const call of failed.flatMap((each) => aimsOf(each, client, evidence))) {
    const peer = peerOf(call, client, evidence);
    if (!peer) continue;
    const egress = denyingPolicies(client, 'egress', peer, evidence);
    const ingress = peer.pod?.labels ? denyingPolicies(peer.pod, 'ingress', { ...peer, pod: client }, evidence) : [];
    const [direction, policies] = egress.length > 0 ? (['egress', egress] as const) : (['ingress', ingress] as const);
    if (policies.length > 0)
      return { call, direction, policies, to: peer.name, port: peer.port, isInferred: !failed.includes(call) };
  }
  return undefined;
}

const ownCalls = (symptom: Symptom): ObservedCall[] =>
  callsOf(symptom).filter(({ observation }) => observation.from !== 'kubernetes' && observation.bearing !== 'probed');

function policiesCheck({ subject: { namespace } }: Symptom): Clue | undefined {
  return notes(
    unknown({
      need: 'list',
      kinds: 'networkpolicies,pods,services',
      namespace,
      show: 'yaml',
      decides: 'whether any policy allows the connection',
    }),
  );
}

/** A policy shown beside a failure, where there is too little to work out what it allows. */
function pastedPolicy({ subject, pod }: Symptom, evidence: Evidence): NetworkPolicy | undefined {
  const policies = evidence.list('NetworkPolicy', subject.namespace);
  const isWorkedOut =
    pod?.labels !== undefined && evidence.list('Service').length > 0 && policies.every(({ view }) => view !== 'row');
  if (isWorkedOut || evidence.list('Deployment').length > 2) return undefined;
  return policies.find(({ ingress, egress, view }) => ingress ?? egress ?? view === 'row');
}

/** A drop that the network plugin logged, or a timeout quoted beside a policy. */
function fromQuote(symptom: Symptom, evidence: Evidence): Hypothesis | undefined {
  const dropped = observed(symptom, 'policy-dropped')?.line;
  const policy = pastedPolicy(symptom, evidence);
  const mention = policy ? undefined : mentioning(symptom, 'mentions-policy')?.line;
  const line =
    dropped ??
    ((policy ?? mention) &&
      ownCalls(symptom).find((call) => isDropped(call) || call.kind === 'dns-silent')?.observation.line);
  if (!line) return undefined;
  return {
    summary: `${policy ? `NetworkPolicy ${policy.name}` : 'A network policy'} seems to drop the traffic of ${nameOf(symptom, evidence)}`,
    locus: policy ?? workloadOf(symptom, evidence),
    clues: [
      supports(quoted(line)),
      supports(mention && quoted(mention, 'The text mentions a policy')),
      supports(
        policy &&
          seen(
            `${policy.name} restricts ${policy.egress ? 'egress' : policy.ingress ? 'ingress' : 'the traffic of the pods that it selects'}`,
            policy,
          ),
      ),
      policiesCheck(symptom),
    ],
    fixes: [
      {
        text: 'Add a rule that allows this connection. An egress policy must also allow DNS, on port 53.',
        risk: 'safe',
      },
    ],
  };
}

export const networkPolicyBlocks: Cause = {
  id: 'network-policy-blocks',
  explains: ['crashing', 'not-ready', 'log-errors', 'fragment'],
  assess(symptom, evidence) {
    const block = evidence.list('NetworkPolicy').length > 0 ? findBlock(symptom, evidence) : undefined;
    const [policy] = block?.policies ?? [];
    if (!block || !policy) return fromQuote(symptom, evidence);
    const { call, direction, policies, to, port, isInferred } = block;
    const { line, bearing, from } = call.observation;
    const client = nameOf(symptom, evidence);
    const way = `from ${client} to ${to}${port === undefined || to.includes(':') ? '' : ` on port ${port}`}`;
    const spared = sparedReplicas(symptom, evidence);
    // A plugin may enforce no policy at all. One that does drops packets, so a refusal has other explanations.
    const isCertain =
      evidence.listing('NetworkPolicy', policy.namespace) &&
      (to === 'DNS' || isDropped(call)) &&
      !isInferred &&
      !spared &&
      from === 'log' &&
      bearing !== 'passing';
    return {
      summary: `NetworkPolicy ${policy.name} blocks the connection ${way}`,
      locus: policy,
      clues: [
        supports(inItsWords(call.observation, `${client} logs`)),
        weakens(
          bearing === 'passing' && !symptom.isKilledByProbe && seen('The process went on after that error', line),
        ),
        (isCertain ? proves : supports)(
          seen(
            `${listOf(policies.map(({ name }) => name ?? ''))} restricts the ${direction} of ${direction === 'egress' ? client : to}, and no rule allows this connection`,
            policy,
            direction,
          ),
        ),
        weakens(spared),
        refutes(idlePolicy(symptom, evidence)),
        policiesCheck(symptom),
      ],
      fixes: [
        {
          text: `Add an ${direction} rule that allows the connection ${way}.`,
          command: sh`kubectl edit networkpolicy ${policy.name ?? 'NAME'} ${inNamespace(policy)}`,
          risk: 'safe',
        },
      ],
    };
  },
};
