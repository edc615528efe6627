import type { Evidence } from '../../evidence/evidence.ts';
import { serviceAt } from '../../evidence/addresses.ts';
import { nodeRef } from '../../evidence/resource.ts';
import { podsBehind } from '../../evidence/services.ts';
import { callsOf } from '../../observations/calls.ts';
import { badLink, type BadLink, type Outlier } from '../../series/links.ts';
import type { Symptom } from '../../symptoms/symptom.ts';
import { sh } from '../../text/shell.ts';
import type { Cause, Hypothesis } from '../shared/cause.ts';
import { notes, quoted, seen, supports, unknown, weakens, type Clue, type Seen } from '../shared/clue.ts';
import { amount, risen, slowedAll } from '../shared/measured.ts';
import { slowdownOf } from '../shared/slowdown.ts';

function standsOut(what: string, { shift, others }: Outlier, evidence: Evidence): Seen {
  return risen(what, shift, evidence, `; no other node is above ${amount(others, shift.series)}`);
}

function linkClues(node: string, link: BadLink | undefined, evidence: Evidence): (Clue | undefined)[] {
  const { loss, delay, isSeenFromIt } = link ?? {};
  return [
    supports(loss && standsOut(`The share of TCP segments that ${node} sends again`, loss, evidence)),
    supports(
      delay &&
        (isSeenFromIt
          ? risen(`Prometheus's time to scrape ${delay.node}`, delay.shift, evidence, `, as for every node but ${node}`)
          : standsOut(`Prometheus's time to scrape ${node}`, delay, evidence)),
    ),
  ];
}

function hypothesisFor(
  node: string,
  more: (Clue | undefined)[],
  evidence: Evidence,
  { rival, resent }: { rival?: string; resent?: Outlier } = {},
): Hypothesis {
  const link = badLink(evidence)?.node === node ? badLink(evidence) : undefined;
  const clues = linkClues(node, link, evidence);
  const how = link?.loss || resent ? 'loses packets' : link ? 'delays packets' : 'delays or loses packets';
  return {
    summary: `The network of the node ${node} ${how}${rival ? `, or that of ${rival} does` : ''}`,
    locus: nodeRef(node),
    node,
    clues: [
      ...clues,
      ...more,
      supports(
        unknown({
          need: 'node-fact',
          node,
          fact: 'link-health',
          decides: 'whether its link drops, queues or delays packets',
        }),
      ),
    ],
    fixes: [
      {
        text: `Move its pods elsewhere, and then have its interface, cable and switch port looked at, or replace the machine.`,
        command: sh`kubectl drain ${node} --ignore-daemonsets`,
        risk: 'disruptive',
      },
    ],
  };
}

/** A call that timed out on its way from or to the node. */
function lostCall(symptom: Symptom, node: string, evidence: Evidence): Seen | undefined {
  const call = callsOf(symptom).find(({ how, host, observation }) => {
    if (!['timeout', 'stalled', 'no-handshake'].includes(how ?? '') || observation.bearing === 'probed') return false;
    const service = host === undefined ? undefined : serviceAt(host, symptom.subject.namespace, evidence);
    return symptom.node === node || (service && podsBehind(service, evidence).some((pod) => pod.node === node));
  });
  return call && quoted(call.observation.line, 'A call that crosses it times out');
}

export const nodeNetworkBySeries: Cause = {
  id: 'node-network-degraded',
  explains: ['slow', 'log-errors', 'not-ready', 'crashing'],
  assess(symptom, evidence) {
    if (evidence.series.length === 0) return undefined;
    const link = badLink(evidence);
    if (symptom.subject.kind === 'Node') return link && hypothesisFor(link.node, [], evidence);
    if (symptom.kind !== 'slow') {
      const lost = link && lostCall(symptom, link.node, evidence);
      return lost && hypothesisFor(link.node, [supports(lost)], evidence);
    }
    const { root, members = [] } = slowdownOf(symptom.subject, evidence) ?? {};
    const record = members[0]?.shifts[0].series;
    if (root?.at !== 'link' || !record) return undefined;
    const { node, rival, resent } = root;
    const [first, ...rest] = slowedAll(members, evidence);
    const clues = [
      supports(first),
      ...rest.map(notes),
      supports(!link && !resent && seen(`Each of them runs on ${node}, or has calls that cross to or from it`, record)),
      supports(resent && risen(`The TCP segments that ${node} sends again`, resent.shift, evidence)),
      weakens(rival && seen(`The same calls end on ${rival}, so its link fits as well`, record)),
    ];
    return hypothesisFor(node, clues, evidence, root);
  },
};
