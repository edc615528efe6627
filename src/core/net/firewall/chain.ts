import type { Chain, Hook, Rule, Statement, Table, Verdict } from '../../evidence/firewall.ts';
import { cite } from '../../evidence/origin.ts';
import { translated, withMark } from './changes.ts';
import { elementTest, holds, inIpset, openQuestion } from './match.ts';
import type { NodeNetwork } from './network.ts';
import { packetKey, plainest, type Fate, type Packet, type Step } from './packet.ts';

/** One way through a chain. With no fate, the packet goes on. */
export interface Way {
  packet: Packet;
  steps: readonly Step[];
  fate?: Fate | { type: 'return' };
}

/** Rules left to try in one trace, which bounds the time that any input can take. */
export interface Budget {
  rules: number;
}

const MOST_WAYS = 512;
const DEEPEST = 64;
const ANYTHING: Way['fate'][] = [
  undefined,
  { type: 'accept' },
  { type: 'drop' },
  { type: 'reject', with: 'port-unreachable' },
];

export function wayKey({ packet, fate }: Way): string {
  return `${fate?.type} ${fate?.type === 'reject' ? fate.with : ''} ${packetKey(packet)}`;
}

/**
 * Walks a packet through one table's chains at one hook. Where a condition cannot be evaluated it takes both ways, and
 * ways that end alike are merged, so a doubt survives only if it makes a difference.
 */
export class ChainWalker {
  readonly #walked = new Map<string, Way[]>();

  constructor(
    readonly network: NodeNetwork,
    readonly table: Table,
    readonly hook: Hook,
    readonly budget: Budget,
  ) {}

  /** A way that returns, or reaches the chain's end, comes back with no fate. */
  walk(chain: Chain, packet: Packet, depth = 0): Way[] {
    const key = `${chain.name} ${packetKey(packet)}`;
    const ways = this.#walked.get(key) ?? this.#walkRules(chain, packet, depth);
    this.#walked.set(key, ways);
    return ways;
  }

  #walkRules(chain: Chain, packet: Packet, depth: number): Way[] {
    const ended: Way[] = [];
    let open: Way[] = [{ packet, steps: [] }];
    for (const rule of chain.rules) {
      this.budget.rules -= open.length;
      if (depth > DEEPEST || open.length > MOST_WAYS || this.budget.rules < 0) {
        return [
          { packet, steps: [this.#step(chain, rule, 'more branches than can be followed')], fate: { type: 'unknown' } },
        ];
      }
      const next: Way[] = [];
      for (const way of open) {
        for (const after of this.#run(chain, rule, way.packet, depth)) {
          const steps = after.steps.length === 0 ? way.steps : [...way.steps, ...after.steps];
          if (!after.fate) next.push({ packet: after.packet, steps });
          else ended.push({ ...after, steps, fate: after.fate.type === 'return' ? undefined : after.fate });
        }
      }
      open = plainest(next, wayKey);
      if (open.length === 0) break;
    }
    return plainest([...ended, ...open], wayKey);
  }

  #step(chain: Chain, rule: Rule, supposing?: string): Step {
    const { hook, table } = this;
    return {
      hook,
      table: table.name,
      chain: chain.name,
      rule: rule.text,
      source: cite(rule),
      packets: rule.packets,
      supposing,
    };
  }

  #run(chain: Chain, rule: Rule, start: Packet, depth: number): Way[] {
    const ways: Way[] = [];
    let packet = start;
    let supposing: string | undefined;
    const passOn = (): Way => ({ packet, steps: packet === start ? [] : [this.#step(chain, rule, supposing)] });
    for (const statement of rule.statements) {
      if (statement.type === 'match' || statement.type === 'maybe') {
        const truth =
          statement.type === 'maybe' ? inIpset(this.network, statement.ipset, packet) : holds(statement, packet);
        if (truth === false) break;
        if (truth === true) continue;
        ways.push(passOn());
        supposing ??= statement.type === 'maybe' ? statement.what : openQuestion(statement.keys);
      } else if (statement.type === 'mark') packet = withMark(packet, statement);
      else if (statement.type === 'notrack')
        packet = packet.state === 'invalid' ? { ...packet, state: 'untracked' } : packet;
      else return [...ways, ...this.#act(statement, packet, this.#step(chain, rule, supposing), depth)];
    }
    ways.push(passOn());
    return ways;
  }

  #act(
    statement: Extract<Statement, Verdict | { type: 'opaque' | 'nat' | 'verdict-map' }>,
    packet: Packet,
    step: Step,
    depth: number,
  ): Way[] {
    const supposed = (what: string): Step => ({ ...step, supposing: step.supposing ?? what });
    switch (statement.type) {
      case 'continue':
        return [{ packet, steps: [] }];
      case 'opaque':
        return ANYTHING.map((fate) => ({ packet, steps: fate ? [supposed(statement.what)] : [], fate }));
      case 'nat': {
        const packets = statement.targets.flatMap((target) =>
          translated(this.network, packet, statement.side, target, this.hook),
        );
        if (packets.length === 0)
          return [{ packet, steps: [supposed('where NAT sends it')], fate: { type: 'unknown' } }];
        const steps = [packets.length > 1 ? supposed('where NAT sends it') : step];
        return packets.map((after) => ({ packet: after, steps, fate: { type: 'accept' } }));
      }
      case 'verdict-map': {
        const test = elementTest(statement.keys, packet) ?? ((): boolean => false);
        const fitting = statement.entries.filter(({ element }) => test(element));
        const sure = fitting.find(({ element }) => test(element) === true);
        if (sure) return this.#act(sure.verdict, packet, step, depth);
        const unsure = supposed(openQuestion(statement.keys));
        const taken = statement.isTotal && fitting.length === 1 ? step : unsure;
        const ways = fitting.flatMap(({ verdict }) => this.#act(verdict, packet, taken, depth));
        return statement.isTotal ? ways : [{ packet, steps: [] }, ...ways];
      }
      case 'jump':
      case 'goto': {
        const target = this.table.chains.get(statement.chain);
        const ways = target
          ? this.walk(target, packet, depth + 1)
          : this.#act(
              { type: 'opaque', what: `the chain ${statement.chain}, which is not shown` },
              packet,
              step,
              depth,
            );
        return ways.map((way) => {
          const fate = way.fate ?? (statement.type === 'goto' ? { type: 'return' as const } : undefined);
          const isIdle = !fate && (way.packet === packet || packetKey(way.packet) === packetKey(packet));
          return { packet: way.packet, fate, steps: isIdle ? [] : target ? [step, ...way.steps] : way.steps };
        });
      }
      default:
        return [{ packet, steps: [step], fate: statement as Way['fate'] }];
    }
  }
}
