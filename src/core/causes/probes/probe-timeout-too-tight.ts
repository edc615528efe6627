import type { Evidence } from '../../evidence/evidence.ts';
import { partOf } from '../../messages/classify.ts';
import type { Question } from '../../needs/needs.ts';
import { isDirect } from '../../observations/observation.ts';
import { formatValue } from '../../series/units.ts';
import type { Symptom } from '../../symptoms/symptom.ts';
import type { ContainerPatch } from '../shared/action.ts';
import type { Cause, Remedy } from '../shared/cause.ts';
import { hints, notes, proves, quoted, seen, supports, unknown, weakens, type Seen } from '../shared/clue.ts';
import { patchRemedy } from '../shared/patch-remedy.ts';
import { failureFact, probeTarget } from '../shared/probe-target.ts';
import { requestNeverConnected, timedRequests } from '../shared/timed-requests.ts';
import { probeDurations, type Durations } from './support/durations.ts';
import {
  everyTimeoutEndedInKill,
  intermittence,
  signalExit,
  spamFilterNote,
  timeoutsBeforeReboot,
  timeoutsInSibling,
} from './support/history.ts';
import { PROBED, probingOf, type Probing } from './support/probing.ts';

function timingQuestion(symptom: Symptom, { failure, probe }: Probing): Question | undefined {
  const { address, port } = probeTarget(symptom, failure);
  if (port === undefined || (probe && probe.handler !== 'http')) return undefined;
  const host = symptom.pod?.ip && !probe?.host ? symptom.pod.ip : (address ?? 'POD_IP');
  const url = `${probe?.scheme ?? 'http'}://${host.includes(':') ? `[${host}]` : host}:${port}${probe?.path ?? failure.path ?? '/'}`;
  return {
    need: 'timing',
    node: symptom.node,
    url,
    decides: 'how long the endpoint really takes, or that it never answers',
  };
}

function answersAtTimes(symptom: Symptom, { failure, probe, budget }: Probing): Seen | undefined {
  // A server that hangs some time after each start is ready until then too, so here readiness tells nothing.
  if (budget?.fit === 'outlived')
    return everyTimeoutEndedInKill(symptom, failure.probe, probe) ? undefined : budget.fact;
  const { container } = symptom;
  if (!container?.ready || (failure.probe === 'liveness' && !container.readiness)) return undefined;
  return seen('It is ready now, so it does answer at times', container, 'ready');
}

function loosen(symptom: Symptom, evidence: Evidence, { probe }: Probing, answered = 0, passed?: Durations): Remedy {
  const { container } = symptom;
  // Probes that passed far within the timeout say nothing of how long the failed ones would have taken.
  const slowest = passed?.isClose ? Math.max(passed.slowest, answered) : undefined;
  const timeoutSeconds = slowest
    ? Math.ceil(3 * slowest)
    : Math.max(5, Math.ceil(Math.max(answered, probe?.timeout ?? 0) * 2));
  const initialDelaySeconds = Math.max(15, container?.liveness?.delay ?? 0);
  const lacksRequests = container?.requests !== undefined && !container.requests.cpu && !container.limits?.cpu;
  const requests = {
    cpu: '100m',
    ...(!container?.requests?.memory && !container?.limits?.memory && { memory: '128Mi' }),
  };
  const patch: ContainerPatch = {
    ...(container?.liveness && {
      livenessProbe: {
        timeoutSeconds,
        initialDelaySeconds,
        failureThreshold: Math.max(6, container.liveness.failureThreshold),
      },
    }),
    ...(container?.readiness && { readinessProbe: { timeoutSeconds } }),
    ...(container?.startup && { startupProbe: { timeoutSeconds } }),
    ...(lacksRequests && { resources: { requests } }),
  };
  const parts = [
    `a ${timeoutSeconds} s timeout${slowest ? `, three times the measured ${formatValue(slowest, 'seconds')}` : ''}`,
    container?.liveness && `a ${initialDelaySeconds} s delay and more failures before a kill`,
    lacksRequests && `requests of ${Object.values(requests).join(' and ')}, so that it gets its share of a busy node`,
  ];
  return patchRemedy(symptom, evidence, {
    text: `${slowest ? 'Give it' : 'Starting values, to tune once it is stable:'} ${parts.filter(Boolean).join('; ')}.`,
    patch,
    trial: true,
  });
}

export const probeTimeoutTooTight: Cause = {
  id: 'probe-timeout-too-tight',
  explains: PROBED,
  assess(symptom, evidence) {
    const probing = probingOf(symptom, evidence);
    // Many kubelets from 1.20 on give no reason at all for an exec probe that timed out.
    const isSilent = probing?.failure.detail === '' && (probing.probe?.handler ?? 'exec') === 'exec';
    if (!probing || (probing.failure.outcome !== 'timeout' && !isSilent) || probing.nobodyListens) return undefined;
    const { failure, probe, name, budget } = probing;
    const { container } = symptom;
    const [between, sibling] = [intermittence(symptom, failure.probe, probe), timeoutsInSibling(symptom, evidence)];
    const slow = timedRequests(symptom).find(
      ({ status, seconds }) => status >= 200 && status < 400 && seconds > (probe?.timeout ?? 1),
    );
    const timeout = probe?.timeout ?? Number(partOf(failure.message, 'probe-timeout')?.values.seconds);
    const unconnected = requestNeverConnected(symptom);
    const passed = probeDurations(symptom, probing, evidence);
    const isTight = timeout <= 2;
    const limit = timeout ? `${timeout} s timeout` : 'timeout';
    const isExec = probe?.handler === 'exec' || partOf(failure.message, 'probe-timeout')?.values.isExec !== undefined;
    return {
      ...probing.base,
      summary:
        symptom.kind === 'crashing' && probing.kills
          ? `The ${failure.probe} probe kills ${name} whenever it answers slower than the probe's ${limit}`
          : `The ${failure.probe} probe fails because ${name} answers slower than its ${limit}`,
      clues: [
        isSilent
          ? weakens(failureFact(symptom, failure, 'fails with no reason given, which a quiet command does too'))
          : notes(failureFact(symptom, failure, failure.connected ? 'connects, then times out' : 'times out')),
        (slow && isDirect(slow.observation) ? proves : supports)(
          slow && quoted(slow.observation.line, `It does answer, but slower than the ${limit}`),
        ),
        (passed?.isClose ? supports : notes)(passed?.fact),
        supports(between),
        supports(!between && answersAtTimes(symptom, probing)),
        supports(
          isExec &&
            isTight &&
            seen(
              `The command has only ${timeout} s to start and finish`,
              probe && container ? container : failure.line,
              failure.probe,
            ),
        ),
        notes(probing.kill),
        (between ? supports : notes)(budget?.fit === 'fits' && budget.fact),
        notes(symptom.kind === 'crashing' && signalExit(symptom)),
        notes(spamFilterNote(symptom, evidence)),
        notes(timeoutsBeforeReboot(symptom, evidence)),
        supports(sibling),
        hints(isSilent && seen('Many kubelets give no reason for a command that timed out', failure.line)),
        weakens(
          failure.connected === false &&
            seen('The probe never connects, which a slow answer would not cause', failure.line),
        ),
        weakens(
          probe &&
            probe.timeout >= 10 &&
            container &&
            seen(`The timeout is already ${probe.timeout} s`, container, failure.probe),
        ),
        ...probing.doubts,
        weakens(unconnected),
        proves(unknown(unconnected ? undefined : timingQuestion(symptom, probing))),
      ],
      fixes: [loosen(symptom, evidence, probing, slow?.seconds, passed)],
    };
  },
};
