import type { BaseChain, Chain, Hook, Table } from '../../evidence/firewall.ts';
import { groupBy } from '../../evidence/group-by.ts';
import { cite } from '../../evidence/origin.ts';
import { ChainWalker, wayKey, type Budget, type Way } from './chain.ts';
import { isMartian } from './changes.ts';
import type { NodeNetwork } from './network.ts';
import { isTracked, plainest, type Packet, type Step } from './packet.ts';

export interface Hooked {
  table: Table;
  chain: Chain;
  base: BaseChain;
}

/** A way through the node. One that is stopped says by which base chain. */
export interface Passage extends Way {
  stoppedIn?: Hooked;
}

export interface Netfilter {
  network: NodeNetwork;
  /** Runs a packet through all that is registered at one hook. */
  cross: (hook: Hook, packet: Packet) => Passage[];
}

interface Ground {
  network: NodeNetwork;
  chains: readonly Hooked[];
  budget: Budget;
}

type Stage = (packet: Packet) => Passage[];

const CONNTRACK_PRIORITY = -200;
// The kernel runs all of a hook's nat chains at one fixed priority. Their own only orders them.
const NAT = {
  prerouting: { side: 'destination', priority: -100 },
  output: { side: 'destination', priority: -100 },
  input: { side: 'source', priority: 100 },
  postrouting: { side: 'source', priority: 100 },
  forward: undefined,
} as const;

/** The base chains that can act on a packet. Most of a node's are empty and accept. */
function hookedChains(tables: readonly Table[]): Hooked[] {
  const hooked: Hooked[] = [];
  for (const table of tables) {
    for (const chain of table.chains.values()) {
      const { base } = chain;
      if (base && (chain.rules.length > 0 || base.policy !== 'accept')) hooked.push({ table, chain, base });
    }
  }
  return hooked;
}

const passing = (packet: Packet): Passage[] => [{ packet, steps: [] }];

function onward(way: Passage, stage: Stage): Passage[] {
  if (way.fate) return [way];
  const ways = stage(way.packet);
  return way.steps.length === 0 ? ways : ways.map((after) => ({ ...after, steps: way.steps.concat(after.steps) }));
}

function inTurn(stages: readonly Stage[]): Stage {
  if (stages.length < 2) return stages[0] ?? passing;
  return (packet) => {
    let ways = passing(packet);
    for (const stage of stages) {
      const only = ways.length === 1 && ways[0];
      const next = only ? onward(only, stage) : ways.flatMap((way) => onward(way, stage));
      ways = plainest(next, wayKey);
    }
    return ways;
  };
}

/** Chains of equal priority run in an order that no dump shows, so each is tried first and last. */
function byPriority(stages: { priority: number; stage: Stage }[]): Stage {
  const ties = groupBy(
    stages.toSorted((a, b) => a.priority - b.priority),
    ({ priority }) => priority,
  );
  return inTurn(
    [...ties.values()].map((tied) => {
      const all = tied.map(({ stage }) => stage);
      if (all.length === 1 && all[0]) return all[0];
      const rotations = all.slice(0, 8).map((_, index) => [...all.slice(index), ...all.slice(0, index)]);
      const orders = all.length > 2 ? [...rotations, ...rotations.map((order) => order.toReversed())] : rotations;
      return (packet) =>
        plainest(
          orders.flatMap((order) => inTurn(order)(packet)),
          wayKey,
        );
    }),
  );
}

function chainStage({ network, budget }: Ground, hooked: Hooked): Stage {
  const { table, chain, base } = hooked;
  const policy: Step = {
    hook: base.hook,
    table: table.name,
    chain: chain.name,
    rule: base.text,
    source: cite(base),
    packets: base.packets,
    isPolicy: true,
  };
  const isWorthShowing = base.policy === 'drop' || (chain.rules.length > 0 && base.priority >= 0 && !base.isNat);
  // Chains of equal priority are tried in several orders, which mostly hand each the same packet.
  let last: { packet: Packet; ways: Passage[] } | undefined;
  return (packet) => {
    if (last?.packet === packet) return last.ways;
    const ways = new ChainWalker(network, table, base.hook, budget).walk(chain, packet).map((way): Passage => {
      const fate = way.fate ?? { type: base.policy };
      const steps = !way.fate && isWorthShowing ? [...way.steps, policy] : way.steps;
      return fate.type === 'accept'
        ? { packet: way.packet, steps }
        : { packet: way.packet, steps, fate, stoppedIn: hooked };
    });
    last = { packet, ways };
    return ways;
  };
}

function natStage(ground: Ground, chains: Hooked[], side: 'source' | 'destination'): Stage {
  const consult = byPriority(
    chains.map((hooked) => {
      const stage = chainStage(ground, hooked);
      return {
        priority: hooked.base.priority,
        stage: (packet) => (packet.settled[side] ? passing(packet) : stage(packet)),
      };
    }),
  );
  const settle: Stage = (packet) => {
    const end = packet.settled[side] ?? packet[side];
    return passing({ ...packet, [side]: end, settled: { ...packet.settled, [side]: end } });
  };
  const translate = inTurn([consult, settle]);
  return (packet) => {
    if (!isTracked(packet)) return passing(packet);
    return packet.settled[side] ? settle(packet) : translate(packet);
  };
}

const track: Stage = (packet) => passing(packet.state === 'invalid' ? { ...packet, state: packet.tracksAs } : packet);

function hookStage(ground: Ground, hook: Hook): Stage {
  const chains = ground.chains.filter(({ base }) => base.hook === hook);
  const stages = chains
    .filter(({ base }) => !base.isNat)
    .map((hooked) => ({ priority: hooked.base.priority, stage: chainStage(ground, hooked) }));
  if (hook === 'prerouting' || hook === 'output') stages.push({ priority: CONNTRACK_PRIORITY, stage: track });
  const nat = NAT[hook];
  const natChains = chains.filter(({ base }) => base.isNat);
  if (nat) stages.push({ priority: nat.priority, stage: natStage(ground, natChains, nat.side) });
  return byPriority(stages);
}

/** For one trace, whose packets all share the budget. */
export function netfilterOf(network: NodeNetwork, tables: readonly Table[], budget: Budget): Netfilter {
  const ground = { network, chains: hookedChains(tables), budget };
  const stages: Partial<Record<Hook, Stage>> = {};
  return { network, cross: (hook, packet) => (stages[hook] ??= hookStage(ground, hook))(packet) };
}

/** Every way in which one packet may cross the node, from the hook where it appears to where it leaves or is delivered. */
export function send({ cross }: Netfilter, start: Packet): Passage[] {
  const isOurs = start.source.isLocal;
  const arrivesOn = start.source.device;
  const inward =
    (hook: Hook): Stage =>
    (packet) =>
      cross(hook, { ...packet, in: arrivesOn, out: '' });
  const outward =
    (hook: Hook): Stage =>
    (packet) =>
      cross(hook, { ...packet, in: isOurs ? '' : arrivesOn, out: packet.destination.device });
  const [prerouting, input] = [inward('prerouting'), inward('input')];
  const postrouting = outward('postrouting');
  const routed: Stage = (packet) => {
    if (isMartian(packet)) return [{ packet, steps: [], fate: { type: 'unknown' } }];
    const { isLocal } = packet.destination;
    if (isOurs) return inTurn(isLocal ? [postrouting, prerouting, input] : [postrouting])(packet);
    return inTurn(isLocal ? [input] : [outward('forward'), postrouting])(packet);
  };
  return inTurn([isOurs ? outward('output') : prerouting, routed])(start);
}
