import type { Evidence } from '../../evidence/evidence.ts';
import { nodeRef } from '../../evidence/resource.ts';
import { isAddress } from '../../net/subnets.ts';
import { cutOffLine } from '../../observations/calls.ts';
import type { ProbeFailure } from '../../observations/probes.ts';
import { probeTrials } from '../../path/probe-tests.ts';
import type { Symptom } from '../../symptoms/symptom.ts';
import { isLoopback } from '../../text/addresses.ts';
import { sh } from '../../text/shell.ts';
import type { Cause, Hypothesis, Remedy } from '../shared/cause.ts';
import { hints, notes, proves, quoted, refutes, seen, supports, unknown, weakens, type Seen } from '../shared/clue.ts';
import { nameOf, nodeLocus, nodeName } from '../shared/names.ts';
import { pathTo, type PodPath } from '../shared/pod-path.ts';
import { unacceptedConnections } from '../shared/pod-sandbox.ts';
import { requestNeverConnected } from '../shared/timed-requests.ts';
import { stoppedBy } from './support/on-a-node.ts';
import { replacePod } from './support/replace-pod.ts';

const UNKNOWN_PATH: PodPath = { breaks: [], signs: [] };

const UNANSWERED = new Set(['timeout', 'no-route', 'unreachable']);

function isToPodAddress({ address = '' }: ProbeFailure, { pod }: Symptom): boolean {
  return isAddress(address) && !isLoopback(address) && address !== pod?.nodeIp;
}

function signOfReboot({ statements, node }: Symptom, evidence: Evidence): Seen | undefined {
  const rebooted = evidence.eventsAbout(nodeRef(node)).find(({ reason }) => reason === 'Rebooted');
  if (rebooted) return seen('The node was rebooted', rebooted);
  const changed = statements.find(({ reason }) => reason === 'SandboxChanged');
  return changed && seen("The pod's sandbox was rebuilt, as it is after a reboot", changed);
}

/** A dead network answers nothing, ever. */
function signOfLife({ pod, container }: Symptom, probes: readonly ProbeFailure[]): Seen | undefined {
  if (container?.ready && container.readiness && container.readiness.handler !== 'exec') {
    return seen('The pod passes its readiness probe just now', container, 'ready');
  }
  if (!container && pod?.ready) return seen('The pod is ready just now', pod);
  const ageOf = ({ line }: ProbeFailure): number => line.event?.lastAgo ?? 0;
  const since = Math.max(
    ...probes.filter(({ outcome }) => UNANSWERED.has(outcome)).map(({ line }) => line.event?.firstAgo ?? 0),
  );
  const answered = probes.find(
    (probe) =>
      (probe.connected ?? ['status', 'reset', 'refused', 'protocol'].includes(probe.outcome)) && ageOf(probe) <= since,
  );
  return answered && seen('Some probes do reach the pod', answered.line);
}

/** Until its queue is full, the kernel completes handshakes even for a hung process. */
function lostHandshake({ pod, node }: Symptom, evidence: Evidence): Seen | undefined {
  const sockets = evidence.facts('sockets', node).flatMap((table) => table.sockets);
  const toPod = sockets.filter(({ peerAddress }) => peerAddress !== undefined && peerAddress === pod?.ip);
  const waiting = toPod.find(({ state }) => state === 'SYN-SENT');
  return waiting && toPod.every(({ state }) => state === 'SYN-SENT')
    ? seen(`The node's connections to ${pod?.ip} stay in SYN-SENT`, waiting)
    : undefined;
}

/** Only the node's own routing, a policy rule included, refuses to send a packet. */
const refusesToSend = ({ message }: ProbeFailure): boolean => message.reason?.values.local !== undefined;

function verdictOn(symptom: Symptom, { shared }: PodPath, evidence: Evidence): Omit<Hypothesis, 'clues'> {
  const gain = shared ? 'the plugin restores the bridge for its successor' : 'its successor gets a new network';
  const replace = replacePod(symptom, gain);
  if (!shared) {
    const name = symptom.subject.name ?? nameOf(symptom, evidence);
    const summary = `The network of ${name} is dead, and restarting its container does not rebuild it`;
    return { summary, locus: symptom.subject, fixes: [replace] };
  }
  const { bridge, repair } = shared;
  const mend: Remedy = repair
    ? { text: `Restore ${bridge}, which cures all its pods at once.`, command: sh`ip ${repair}`, risk: 'safe' }
    : { text: `Restore the route to the pods' subnet through ${bridge}. A new pod does not.`, risk: 'safe' };
  return {
    summary: `Bridge ${bridge} on ${nodeName(symptom)} is broken, which cuts off every pod on it`,
    locus: nodeLocus(symptom, evidence),
    fixes: repair ? [mend, { ...replace, text: `Or: ${replace.text}` }] : [mend],
  };
}

export const podNetworkStale: Cause = {
  id: 'pod-network-stale',
  explains: ['crashing', 'not-ready', 'fragment', 'node-trouble'],
  assess(symptom, evidence) {
    const { pod } = symptom;
    if (pod?.hostNetwork || symptom.recovered) return undefined;
    const probes = symptom.probes.filter((probe) => isToPodAddress(probe, symptom));
    const unanswered = probes.find(({ outcome }) => UNANSWERED.has(outcome));
    const lost = stoppedBy(symptom, 'pod-has-no-interface')?.line;
    const complaint = (unanswered ?? probes[0])?.line ?? lost ?? cutOffLine(symptom);
    const path = pod ? pathTo(pod, evidence) : UNKNOWN_PATH;
    const { breaks, signs, sound } = path;
    const marks = breaks.length + signs.length;
    if (!unanswered && !lost && (complaint ? marks : breaks.length) === 0) return undefined;
    const reboot = signOfReboot(symptom, evidence);
    const queued = unacceptedConnections(pod, unanswered?.port, evidence);
    const stuck = queued ? undefined : (lostHandshake(symptom, evidence) ?? requestNeverConnected(symptom));
    const isUnroutable = unanswered ? unanswered.outcome !== 'timeout' : lost !== undefined;
    const { reached, cutOff } = probeTrials(symptom, evidence);
    const isLostUnseen = (stuck ?? cutOff) !== undefined || probes.some(refusesToSend);
    return {
      ...verdictOn(symptom, path, evidence),
      clues: [
        (isUnroutable ? supports : notes)(complaint && quoted(complaint)),
        // With no complaint about the network, the pod may well fail for another reason.
        ...breaks.map(complaint ? proves : supports),
        ...signs.map(supports),
        proves(cutOff),
        refutes(marks === 0 && reached),
        hints(stuck && stuck.state === 'present' && { ...stuck, isDirect: true }),
        (reboot && marks > 0 ? hints : notes)(reboot),
        weakens(marks === 0 && (queued ?? signOfLife(symptom, probes))),
        (isLostUnseen ? notes : refutes)(sound),
        proves(
          breaks.length === 0 &&
            unknown(
              sound
                ? undefined
                : {
                    need: 'pod-network',
                    node: symptom.node,
                    decides: 'whether the node can reach the pod, and what listens inside it',
                  },
            ),
        ),
      ],
    };
  },
};
