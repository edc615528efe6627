import type { BaseChain, Chain, Hook, Rule, Ruleset, Table } from '../../evidence/firewall.ts';
import { lookUp } from '../../evidence/look-up.ts';
import type { Origin } from '../../evidence/origin.ts';
import { match } from '../../net/firewall/matches.ts';
import { unseenRules } from './dump.ts';
import { isBuiltIn, isIptablesTable } from './iptables-table.ts';
import { lowerNftRule } from './nft-rule.ts';

// A table as the text and the JSON reader both give it, before its rules are lowered.

export interface NftChain {
  name: string;
  origin: Origin;
  hook?: { type: string; name: string; priority: number; devices: string[]; origin: Origin };
  policy?: string;
  rules: { text: string; tokens: string[]; origin: Origin }[];
  isCut?: boolean;
}

export interface NftTable {
  family: string;
  name: string;
  flags: string[];
  chains: NftChain[];
  sets: Map<string, string[][]>;
}

const FAMILIES = { ip: 'ipv4', ip6: 'ipv6', inet: 'both', netdev: 'both' } as const;
/** A device's hooks come before and after all the others. */
const DEVICE_HOOKS: Record<string, [Hook, number, 'in' | 'out']> = {
  ingress: ['prerouting', -1e10, 'in'],
  egress: ['postrouting', 1e10, 'out'],
};

function lowerChain(chain: NftChain, { sets }: NftTable, isTranslated: boolean): Chain {
  const { name, origin, hook, policy = 'accept' } = chain;
  const rules = chain.rules.map(({ text, tokens, origin: source }): Rule => {
    const packets = /\bcounter packets (\d+)/.exec(text)?.[1];
    const shown = text
      .replace(/ ?\bcounter packets \d+ bytes \d+| # handle \d+$/g, '')
      .replace(/\s+/g, ' ')
      .trim();
    return {
      text: shown,
      origin: source,
      statements: lowerNftRule(tokens, { sets, isTranslated }),
      packets: packets ? Number(packets) : undefined,
    };
  });
  if (chain.isCut) rules.push(unseenRules(origin, 'rules that are cut off'));
  if (!hook) return { name, origin, rules };
  const [at = hook.name as Hook, shift = 0, side] = lookUp(DEVICE_HOOKS, hook.name) ?? [];
  if (side)
    rules.unshift({
      text: '(another device)',
      origin,
      statements: [match(side, hook.devices, true), { type: 'accept' }],
    });
  const base: BaseChain = {
    hook: at,
    priority: hook.priority + shift,
    isNat: hook.type === 'nat',
    policy: policy === 'drop' ? 'drop' : 'accept',
    text: `policy ${policy}`,
    origin: hook.origin,
  };
  return { name, origin, base, rules };
}

export function frameDropsIn(tables: readonly NftTable[]): Pick<Ruleset, 'frameDrops'> {
  const frameDrops = tables
    .filter(({ family, flags }) => family === 'bridge' && !flags.includes('dormant'))
    .flatMap(({ chains }) => chains.flatMap(({ rules }) => rules))
    .filter(
      ({ text, tokens }) =>
        tokens.some((token) => token === 'drop' || token === 'reject') && !text.includes(' packets 0 '),
    )
    .map(({ text, origin }) => ({ text, origin }));
  return frameDrops.length > 0 ? { frameDrops } : {};
}

/** Gives nothing for a table that is switched off, or that filters frames and not IP. */
export function lowerNftTable(table: NftTable): Table[] {
  const family = lookUp(FAMILIES, table.family);
  if (!family || table.flags.includes('dormant')) return [];
  const isTranslated =
    family !== 'both' &&
    isIptablesTable(table.name) &&
    table.chains.every(({ name, hook }) => !hook || isBuiltIn(name));
  const chains = new Map(table.chains.map((chain) => [chain.name, lowerChain(chain, table, isTranslated)]));
  const isLocked = table.flags.includes('owner') || table.family === 'netdev';
  return [{ family, name: table.name, chains, tool: isTranslated ? 'iptables' : 'nft', backend: 'nft', isLocked }];
}
