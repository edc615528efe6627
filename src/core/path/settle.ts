import type { Seen } from '../causes/shared/clue.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { cite } from '../evidence/origin.ts';
import { addressOfNode, isRead, nameOfEnd } from './ends.ts';
import type { Leg } from './leg.ts';
import { dnsServerFault } from './resolver.ts';
import { hasFailed, pingsOf, trialFact, trialOf, type Trial } from './results.ts';
import { factOf, isStopped, isSuspect, passed, stopped, undecided, type Place, type Step } from './step.ts';
import { cutWire, offloadStep, unseenFilter } from './wire.ts';

// What was tried outweighs what was worked out.

const TEST: Place = { layer: 'test' };

export function testStep(trial: Trial | undefined, isOfService = false): Step[] {
  const place = { ...TEST, isOfService };
  return trial ? [(hasFailed(trial) ? stopped : passed)(place, trial.text, trial)] : [];
}

/** A step that a test has got through. What spares some packets may have spared the test's. */
export function clearedBy(trial: Trial, step: Step): Step {
  const { state, fault, layer, text } = step;
  const isSpared =
    fault?.spares === 'small' || (fault?.spares === 'most' && (state !== 'unknown' || trial.troubled > 0));
  if (state === 'passed' || isSpared) return step;
  // A small packet says nothing of large ones.
  if (layer === 'mtu') return step;
  const isIdle = layer === 'policy' && fault !== undefined;
  const though = isIdle ? 'The network plugin does not enforce it: a test' : 'A test';
  return { ...step, state: 'passed', fault: undefined, isIdle, text: `${text}. ${though} got through` };
}

/** A suspect that a failed test has proved. */
export const convicted = (step: Step): Step => ({ ...step, state: 'stopped' });

const replaced = (steps: Step[], layer: Step['layer'], by: Step): Step[] => {
  const at = steps.findIndex((step) => step.layer === layer);
  return at < 0 ? [...steps, by] : steps.with(at, by);
};

const withDoubts = (step: Step, doubts: Seen[]): Step => ({ ...step, fault: step.fault && { ...step.fault, doubts } });

/** Where a test failed although no step is seen to stop it. */
function locate(leg: Leg, trial: Trial, evidence: Evidence): Step[] {
  const { client, server, destination, steps, tunnel } = leg;
  if (steps.some(({ trouble }) => trouble === 'lossy')) return steps;
  const suspects = steps.filter((step) => isSuspect(step) && !step.fault?.spares);
  const suspect = suspects.find(({ fault }) => !fault?.isInferred) ?? suspects[0];
  if (suspect) return steps.map((step) => (step === suspect ? convicted(step) : step));
  const { port } = server;
  const fromItsNode = trialOf(
    addressOfNode(server.node, evidence) ?? '',
    server.address,
    { ...destination, port },
    evidence,
  );
  const isPinged = Boolean(pingsOf(client.address, server.address, evidence).small?.received);
  if (trial.outcome === 'refused' || (hasFailed(fromItsNode) && isPinged)) {
    const told = hasFailed(fromItsNode) ? fromItsNode : trial;
    const fault =
      destination.protocol === 'udp' && hasFailed(fromItsNode)
        ? dnsServerFault(server, 'does not answer, though packets reach it', evidence)
        : undefined;
    const text = `${nameOfEnd(server)} does not take it. ${told.text}`;
    const isSeenOpen = fromItsNode?.outcome === 'answered';
    return isSeenOpen
      ? steps
      : replaced(steps, 'listener', stopped({ layer: 'listener', node: server.node }, text, told, fault));
  }
  // Only one server on each node is pinged, and its way tells more about the network between the nodes.
  const pinged = destination.servers.filter(
    ({ node, address }) => node === server.node && pingsOf(client.address, address, evidence).small,
  );
  if (pinged.length > 0 && !pinged.some(({ address }) => address === server.address)) return steps;
  if (client.node === server.node || ![client, server].every(({ node }) => isRead(node, evidence))) return steps;
  const unseen = steps.filter(({ state, layer }) => state !== 'passed' && layer !== 'network' && layer !== 'mtu');
  const doubts = unseen.slice(0, 2).map(({ text, source }) => factOf({ text, source }));
  const offload = isPinged ? offloadStep(client, server, tunnel, evidence) : undefined;
  if (offload) return replaced(steps, 'tunnel', offload);
  // A firewall outside sees only the tunnel, and would stop its pings too.
  if (isPinged && tunnel)
    return replaced(steps, 'network', withDoubts(unseenFilter(client, server, trial, evidence), doubts));
  return replaced(steps, 'network', withDoubts(cutWire(client, server, tunnel, trial, evidence), doubts));
}

/** A plugin may enforce no policy. Where the node's rules are seen to let the connection through, it is only a suspect. */
function withoutIdlePolicy(steps: Step[]): Step[] {
  const isLetThrough = ({ node }: Step): boolean =>
    steps.some((step) => step.layer === 'firewall' && step.node === node && step.isOfPods && step.state === 'passed');
  const isIdle = (step: Step): boolean => step.layer === 'policy' && isStopped(step) && isLetThrough(step);
  return steps.map((step) =>
    isIdle(step)
      ? {
          ...undecided(step, `${step.text}, but no rule on ${step.node} enforces that`, step.source, step.fault),
          isIdle: true,
        }
      : step,
  );
}

/** Large packets are lost, and a rule that goes by their size says why. */
function withSizeRule(steps: Step[]): Step[] {
  const rule = steps.find((step) => step.layer === 'firewall' && isSuspect(step) && step.fault?.spares === 'small');
  const lost = steps.find((step) => step.layer === 'mtu' && isStopped(step));
  if (!rule?.fault) return steps;
  const swap = (by: Step): Step[] =>
    steps.map((step) => (step === rule ? by : step === lost ? { ...step, fault: undefined } : step));
  if (lost) return swap(convicted({ ...rule, fault: { ...rule.fault, facts: [factOf(lost)] } }));
  const got = steps.find((step) => step.layer === 'mtu' && step.isTried);
  return got ? swap(passed(rule, `${rule.text}. Full-size packets got through`, rule.source)) : steps;
}

/** Weighs the tests of a leg: from the client to the server's own address, and to the Service. */
export function settle(leg: Leg, ofService: Trial | undefined, evidence: Evidence): Leg {
  const { client, server, destination } = leg;
  const trial = trialOf(client.address, server.address, { ...destination, port: server.port }, evidence);
  let steps = withSizeRule(withoutIdlePolicy(leg.steps));
  if (!trial) return { ...leg, steps };
  if (!hasFailed(trial)) {
    steps = steps.map((step) =>
      step.isOfService && ofService?.outcome !== 'answered' ? step : clearedBy(trial, step),
    );
  } else if (!steps.some((step) => isStopped(step) && !step.fault?.spares)) {
    // A policy that no rule enforces is the last suspect.
    const others = steps.some((step) => isSuspect(step) && step.layer !== 'policy' && !step.fault?.spares);
    const held = others
      ? steps.map((step) => (step.layer === 'policy' && isSuspect(step) ? { ...step, fault: undefined } : step))
      : steps;
    steps = locate({ ...leg, steps: held }, trial, evidence);
  }
  const told = (step: Step): Step =>
    step.fault && isStopped(step) && hasFailed(trial) && step.source !== cite(trial)
      ? { ...step, fault: { ...step.fault, facts: [...(step.fault.facts ?? []), trialFact(trial)] } }
      : step;
  return { ...leg, steps: [...steps.map(told), ...testStep(trial)] };
}
