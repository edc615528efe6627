import { examine, showsEverything, type Examination } from '../causes/firewall/support/examine.ts';
import { openingRemedies, pathExhibit, stopFacts, verbOf } from '../causes/firewall/support/verdict.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { nodeRef } from '../evidence/resource.ts';
import { hasHiddenPodPath } from '../net/data-planes.ts';
import { networkOf } from '../net/firewall/network.ts';
import { isOwn } from '../net/firewall/routing.ts';
import { isBlocked, type Connection } from '../net/firewall/trace.ts';
import { chainName, connectionText, openSteps, ruleText } from '../net/firewall/wording.ts';
import { excerpt } from '../text/phrases.ts';
import { notRead, passed, stopped, undecided, type Fault, type Place, type Step } from './step.ts';

/** One node's rules, and a connection that meets them. */
export interface Filtering {
  place: Place;
  connection: Connection;
  /** "the VXLAN tunnel", "DNS". */
  carries: string;
  /** What a fix should let through, if that is more than this connection. */
  opens?: Connection[];
  /** The client's address had to be supposed. */
  isSupposed?: boolean;
}

const BY_SIZE = /\blength\b/;

/** A rule that is no plain stop, so that no accepting rule before it is known to cure it. */
export function ruleFault(node: string | undefined, summary: string, rule: string): Fault {
  const fixes: Fault['fixes'] = [{ text: `Remove the rule, or narrow it: ${excerpt(rule)}`, risk: 'disruptive' }];
  return { cause: 'firewall-blocks-traffic', summary, locus: nodeRef(node), node, detail: rule, fixes };
}

function faultOf(
  examination: Extract<Examination, { outcome: object }>,
  { place: { node }, carries, opens = [] }: Filtering,
): Fault {
  const { network, connection, outcome } = examination;
  const wider = opens.map((each) => examine(network, each)).filter(({ result }) => result === examination.result);
  const blocked = wider.length > 0 ? wider : [examination];
  return {
    blocked,
    cause: 'firewall-blocks-traffic',
    summary: `The firewall on ${node} ${verbOf(outcome)} ${carries}, from ${connectionText(connection)}`,
    locus: nodeRef(node),
    node,
    detail: outcome.stop.step.rule,
    facts: stopFacts(outcome).slice(0, 1),
    fixes: openingRemedies(blocked, node),
    exhibits: pathExhibit(examination),
  };
}

/** NAT gives the packet a source that is not the node's, so no answer finds its way back. */
export function straySourceStep(place: Place, { network, trace }: Examination, carries: string): Step | undefined {
  const { delivered, steps } = trace;
  const source = delivered?.changed.source ? delivered.source.text : undefined;
  const rule = steps.findLast((step) => step.leg === 'open' && /\bsnat\b/i.test(step.rule));
  if (source === undefined || !rule || isOwn(network, source) !== false) return undefined;
  const problem = `gives ${carries} the source ${source}, which is no address of ${place.node}`;
  const fault = ruleFault(place.node, `A NAT rule ${problem}`, rule.rule);
  return undecided(place, `${excerpt(ruleText(rule))} ${problem}`, rule.source, fault);
}

export function filterStep(filtering: Filtering, evidence: Evidence): Step {
  const { place, connection, carries, isSupposed } = filtering;
  const network = networkOf(evidence, place.node);
  const [ruleset] = network.rulesets;
  if (!ruleset || network.addresses.length === 0) return notRead(place, 'the rules');
  const examination = examine(network, connection);
  const { result, outcome, trace } = examination;
  const what = `${carries}, from ${connectionText(connection)}`;
  if (outcome) {
    const { step } = outcome.stop;
    const rule = `${excerpt(ruleText(step))}${step.isPolicy ? ` of ${chainName(step)}` : ''}`;
    const fault = faultOf(examination, filtering);
    // The nft backend of iptables does not count the packets that meet a policy.
    const isUnused = step.packets === 0 && !step.isPolicy;
    if (result === 'blocks') {
      const verdict = isSupposed || isUnused ? undecided : stopped;
      return verdict(place, `${rule} ${verbOf(outcome)} ${what}`, step.source, fault);
    }
    const supposing = openSteps(trace)[0]?.supposing ?? 'rules that are not shown';
    return undecided(
      place,
      `${rule} may stop ${what}, depending on ${supposing}`,
      step.source,
      isUnused ? undefined : { ...fault, spares: BY_SIZE.test(step.rule) ? 'small' : undefined },
    );
  }
  // What is left of the rules that stop it is kube-proxy's or a policy engine's, and has a step of its own.
  const own = trace.outcomes.find(({ stop }) => stop)?.stop?.step;
  if (own)
    return undecided(place, `${excerpt(own.rule)} ${isBlocked(trace) ? 'stops' : 'may stop'} ${what}`, own.source);
  if (result === 'unseen' || trace.verdict !== 'accept')
    return undecided(place, `The rules do not show what becomes of ${what}`, ruleset);
  const [frames] = place.isOfPods ? network.rulesets.flatMap(({ frameDrops = [] }) => frameDrops) : [];
  if (frames) {
    const fault = ruleFault(place.node, `A rule on the bridge of ${place.node} drops ${what}`, frames.text);
    const text = `${excerpt(frames.text)} filters the bridge, where rules are not traced, and may stop ${what}`;
    return undecided(place, text, frames, { ...fault, isInferred: true });
  }
  if (hasHiddenPodPath(evidence, place.node))
    return undecided(place, `The rules let through ${what}, but the network plugin may drop it unseen`, ruleset);
  return showsEverything(examination)
    ? passed(place, `The rules let through ${what}`, ruleset)
    : undecided(place, `The rules that are shown let through ${what}, but not all are shown`, ruleset);
}
