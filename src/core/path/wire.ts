import { seen, type Seen } from '../causes/shared/clue.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { nodeRef } from '../evidence/resource.ts';
import { linksOn, type Tunnel } from '../net/tunnels.ts';
import { sh } from '../text/shell.ts';
import { addressOfNode, endAt, nameOfEnd, type End } from './ends.ts';
import { isFullSize, nodeAtFault, pingFact, pingsOf, pingText, type Ping, type Trial } from './results.ts';
import { factOf, passed, stopped, undecided, type Fault, type Place, type Step } from './step.ts';

// The network between two nodes shows on neither of them. Only tests tell anything about it.

const LOSSY = 0.05;
/** Milliseconds there and back, for the fastest packet: a busy node delays many, but not all. */
const SLOW = 50;
/** Nodes in different regions may be this far apart by design. */
const TOO_SLOW = 200;

const lossOf = ({ sent, received }: Ping): number => 1 - received / sent;

function troubleOf(ping: Ping | undefined): Step['trouble'] {
  if (!ping?.received) return undefined;
  return lossOf(ping) >= LOSSY ? 'lossy' : (ping.fastest ?? 0) >= SLOW ? 'slow' : undefined;
}

const PLACE: Place = { layer: 'network' };

function queueOn(node: string | undefined, evidence: Evidence): Seen | undefined {
  const link = linksOn(evidence, node).find(({ qdisc }) => qdisc === 'netem' || qdisc === 'tbf');
  return link && seen(`${link.name} on ${node} has a ${link.qdisc} queue, which delays or drops packets`, link);
}

function degradedStep(client: End, server: End, ping: Ping, suspects: readonly Step[], evidence: Evidence): Step {
  const trouble = troubleOf(ping);
  const step = { ...passed(PLACE, pingText(ping, evidence), ping), trouble };
  // What shows between a pod and its own node is the pod's trouble.
  const nearby = [
    pingsOf(client.address, addressOfNode(client.node, evidence) ?? '', evidence).small,
    pingsOf(addressOfNode(server.node, evidence) ?? '', server.address, evidence).small,
  ];
  const own = nearby.findIndex((each) => troubleOf(each) === trouble);
  const rule = trouble === 'lossy' ? suspects.find(({ layer }) => layer === 'firewall') : undefined;
  if (own >= 0 && !rule) return { ...step, layer: 'pod', node: [client, server][own]?.node };
  const isSound = (each: Ping): boolean | undefined =>
    isFullSize(each) || !each.received ? undefined : !troubleOf(each);
  const culprit = nodeAtFault([client.node, server.node], isSound, evidence);
  const node = culprit?.node ?? rule?.node;
  const harm =
    trouble === 'lossy'
      ? `loses ${Math.round(lossOf(ping) * 100)}% of the round trips`
      : `adds ${Math.round(ping.fastest ?? 0)} ms to each round trip`;
  const fault: Fault = {
    cause: 'node-network-degraded',
    summary: `The network ${node ? `of ${node}` : `between ${client.node} and ${server.node}`} ${harm}`,
    locus: nodeRef(node ?? server.node),
    node: node ?? server.node,
    spares: 'most',
    isInferred: !node || (trouble === 'slow' && (ping.fastest ?? 0) < TOO_SLOW),
    question: {
      need: 'node-fact',
      fact: 'link-health',
      node: node ?? server.node,
      decides: 'whether its interfaces count errors, or have a queue that holds packets back',
    },
    facts: [...(culprit?.facts ?? []), rule && factOf(rule), queueOn(node, evidence)],
    fixes: [
      {
        text: `Check the link of ${node ?? 'both nodes'}: its switch port, its queues (tc -s qdisc) and its error counters (ip -s link). Until then, drain it.`,
        risk: 'disruptive',
      },
    ],
  };
  return { ...step, node, fault };
}

/** The network between two nodes, if tests have measured it. `suspects` may say why it loses packets. */
export function wireStep(client: End, server: End, suspects: readonly Step[], evidence: Evidence): Step {
  const { small } = pingsOf(client.address, server.address, evidence);
  if (small && troubleOf(small)) return degradedStep(client, server, small, suspects, evidence);
  if (small?.received) return passed(PLACE, pingText(small, evidence), small);
  const text = `What lies between ${client.node} and ${server.node ?? server.address}, such as a cloud firewall, shows on neither`;
  return undecided(PLACE, text);
}

/** Nothing gets across, though both nodes are seen to send it and to let it in. */
export function cutWire(client: End, server: End, tunnel: Tunnel | undefined, trial: Trial, evidence: Evidence): Step {
  const { small } = pingsOf(client.address, server.address, evidence);
  const [near = '', far = ''] = [client, server].map(({ node }) => addressOfNode(node, evidence));
  const isSound = (ping: Ping): boolean | undefined => (isFullSize(ping) ? undefined : ping.received > 0);
  const culprit = small?.received ? undefined : nodeAtFault([client.node, server.node], isSound, evidence);
  const node = culprit?.node ?? client.node;
  const what =
    tunnel && !small?.received
      ? `the ${tunnel.kind} tunnel${tunnel.port ? `, UDP port ${tunnel.port}` : ''}`
      : "the pods' traffic";
  const text = `It is lost between ${client.node} and ${server.node}, where no rule or route is seen to stop it`;
  return stopped({ ...PLACE, node: culprit?.node }, text, small ?? trial, {
    cause: 'firewall-blocks-traffic',
    summary: `A firewall outside the nodes, such as a cloud security group, ${culprit ? `in front of ${node}` : `between ${client.node} and ${server.node}`} drops ${what}`,
    locus: nodeRef(node),
    node,
    isInferred: true,
    question: {
      need: 'node-fact',
      fact: 'tunnel-packets',
      node,
      decides: 'whether packets leave that node, and none arrive from the other',
    },
    facts: [
      pingFact(small, evidence),
      pingFact(pingsOf(near, far, evidence).small, evidence),
      ...(culprit?.facts ?? []),
    ],
    fixes: [
      {
        text: `Allow ${what} between all nodes, both ways, in the security group or on the network's firewall.`,
        risk: 'safe',
      },
    ],
  });
}

/** Pings cross the tunnel and the call does not, so one of the two nodes drops it where its rules do not show. */
export function unseenFilter(client: End, server: End, trial: Trial, evidence: Evidence): Step {
  const isFromThird = (from: string): boolean => ![client.node, server.node].includes(endAt(from, evidence)?.node);
  const others = evidence
    .placedFacts('test')
    .filter(({ fact }) => fact.test !== 'ping' && fact.to === server.address && isFromThird(fact.from));
  const isForAll = others.length > 0 && others.every(({ fact }) => fact.outcome !== 'answered');
  const node = isForAll ? server.node : client.node;
  const text = `Pings cross from ${client.node} to ${server.node} and the call does not, though no rule is seen to stop it`;
  return stopped({ layer: 'firewall', node }, text, trial, {
    cause: 'firewall-blocks-traffic',
    summary: `A filter that the rules of ${node} do not show, such as one of tc, eBPF or the pod's own, drops the calls to ${nameOfEnd(server)}`,
    locus: nodeRef(node),
    node,
    isInferred: true,
    question: {
      need: 'node-fact',
      fact: 'device-filters',
      node,
      decides: 'whether an interface has a filter of its own',
    },
    fixes: [{ text: 'Find the filter, and let the call through it.', risk: 'safe' }],
  });
}

/** Offload computes the checksums of TCP and UDP, and not of ICMP: a bad one lets only pings through. */
export function offloadStep(
  client: End,
  server: End,
  tunnel: Tunnel | undefined,
  evidence: Evidence,
): Step | undefined {
  const directions = [
    [client.node, server.node],
    [server.node, client.node],
    // A client whose lookups are lost sends nothing to the server, so only the node of DNS has counted errors.
    ...evidence
      .placedFacts('udpChecksumErrors')
      .flatMap(({ node }) => (node === client.node ? [] : [[client.node, node]])),
  ];
  const [found] = directions.flatMap(([sender, receiver]) => {
    const offload = evidence.facts('checksumOffload', sender).findLast(({ device }) => device === tunnel?.link.name);
    const errors = evidence.facts('udpChecksumErrors', receiver).at(-1);
    return offload?.isOn && errors?.count ? { sender, receiver, offload, errors } : [];
  });
  if (!found) return undefined;
  const { sender, receiver, offload, errors } = found;
  const text = `${receiver} has dropped ${errors.count} UDP packets for a bad checksum, and ${offload.device} on ${sender} offloads its checksums`;
  return stopped({ layer: 'tunnel', node: sender }, text, errors, {
    cause: 'overlay-checksum-offload',
    summary: `The tunnel packets of ${sender} arrive with bad checksums, which checksum offload on ${offload.device} is known to cause`,
    locus: nodeRef(sender),
    node: sender,
    isInferred: true,
    question: {
      need: 'node-fact',
      fact: 'tunnel-packets',
      node: receiver,
      decides: `whether the packets from ${sender} have a "bad udp cksum"`,
    },
    facts: [
      seen(`tx-checksum-ip-generic is on for ${offload.device}`, offload),
      pingFact(pingsOf(client.address, server.address, evidence).small, evidence),
    ],
    fixes: [
      {
        text: 'Turn it off on that node, and again at each boot.',
        command: sh`ethtool -K ${offload.device} tx-checksum-ip-generic off`,
        risk: 'safe',
      },
    ],
  });
}
