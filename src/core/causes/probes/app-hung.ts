import { parseQuantity } from '../../evidence/quantity.ts';
import { inNamespace } from '../../needs/needs.ts';
import { isDirect, observed } from '../../observations/observation.ts';
import { probeTrials } from '../../path/probe-tests.ts';
import { sh } from '../../text/shell.ts';
import type { Cause } from '../shared/cause.ts';
import { notes, proves, quoted, refutes, seen, supports, unknown, weakens } from '../shared/clue.ts';
import { unacceptedConnections } from '../shared/pod-sandbox.ts';
import { failureFact } from '../shared/probe-target.ts';
import { requestNeverConnected, timedRequests } from '../shared/timed-requests.ts';
import { probeDurations } from './support/durations.ts';
import { intermittence } from './support/history.ts';
import { PROBED, probingOf } from './support/probing.ts';

/** Seconds. */
const FAR_LONGER = 10;
/** Below a tenth of a core, throttling alone can stall a request for seconds. */
const STARVING = 0.1;

export const appHung: Cause = {
  id: 'app-hung',
  explains: PROBED,
  assess(symptom, evidence) {
    const probing = probingOf(symptom, evidence);
    if (probing?.failure.outcome !== 'timeout' || probing.nobodyListens) return undefined;
    const { failure, probe, name, budget } = probing;
    const { container, subject } = symptom;
    const blocked = observed(symptom, 'deadlock');
    const silent = timedRequests(symptom).find(
      ({ status, seconds }) => status === 0 && seconds >= FAR_LONGER,
    )?.observation;
    const cpu = container?.limits?.cpu;
    const queued = unacceptedConnections(symptom.pod, probing.port, evidence);
    const { connected, cutOff } = probeTrials(symptom, evidence);
    const isReached = failure.connected === true || connected !== undefined || budget?.fit === 'outlived';
    const passed = probeDurations(symptom, probing, evidence);
    const dump = sh`kubectl exec ${subject.name ?? 'POD'} ${inNamespace(subject)} -- kill -QUIT 1`;
    return {
      ...probing.base,
      summary: `${name} is running and reachable but has stopped answering`,
      clues: [
        (failure.connected && probe && probe.timeout >= 5 ? supports : notes)(
          failureFact(symptom, failure, failure.connected ? 'connects and gets no answer' : 'times out'),
        ),
        supports(budget?.fit === 'outlived' && budget.fact),
        supports(queued),
        supports(blocked && quoted(blocked.line, 'Its log says')),
        (isReached && silent && isDirect(silent) ? proves : supports)(
          silent && quoted(silent.line, 'Given far longer, it still does not answer'),
        ),
        (passed?.isClose ? weakens : notes)(passed?.fact),
        notes(connected),
        refutes(cutOff),
        notes(probing.kill),
        weakens(intermittence(symptom, failure.probe, probe)),
        weakens(
          failure.connected === false &&
            !queued &&
            seen('The probe never connects, and the kernel accepts connections even for a hung process', failure.line),
        ),
        weakens(
          container &&
            (parseQuantity(cpu) ?? 1) < STARVING &&
            seen(`Its CPU limit of ${cpu} is low enough to stall it`, container, 'limits'),
        ),
        weakens(!queued && requestNeverConnected(symptom)),
        ...probing.doubts,
        proves(unknown()),
      ],
      fixes: [
        {
          text: 'No setting cures this. While it hangs, take a thread dump to see what it waits for: Java and Go print one to the log on SIGQUIT, and Go then exits.',
          command: dump,
          risk: 'disruptive',
        },
      ],
    };
  },
};
