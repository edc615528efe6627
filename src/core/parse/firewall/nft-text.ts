import { lookUp } from '../../evidence/look-up.ts';
import type { Origin } from '../../evidence/origin.ts';
import { originAt, type Block, type Reader } from '../reader.ts';
import { addRuleset, isFiltered, noteCut, soleCommand } from './dump.ts';
import { frameDropsIn, lowerNftTable, type NftChain, type NftTable } from './nft-table.ts';
import { Cursor, nftTokens, splitAt, unquote } from './nft-tokens.ts';

const TABLE = /^table (?:(ip6?|inet|arp|bridge|netdev) )?([\w./"-]{1,256}) ?\{/;
const PREAMBLE = /^(?:flush ruleset$|#!\/usr\/s?bin\/nft\b|# Warning: table ip6? |define \w+ ?= )/;
const BETWEEN_TABLES = /^(?:#|$|flush |include "|(?:delete |destroy )?table \S+ \S+$)/;
const PRIORITIES = { raw: -300, mangle: -150, dstnat: -100, filter: 0, security: 50, srcnat: 100 };
const OPENS_BLOCK = /^(?:table|chain|set|map|flowtable|counter|quota|limit|secmark|synproxy|ct)$/;

/** A statement, or the `{` or `}` of a block. */
interface Item {
  kind: 'open' | 'close' | 'statement';
  tokens: string[];
  text: string;
  origin: Origin;
}

/** Reads items from line `start` until every brace is closed, or the text turns to something else. */
function scan(
  block: Block,
  start: number,
  defines: Map<string, string[]>,
): { items: Item[]; end: number; isCut: boolean } {
  const items: Item[] = [];
  const blocks: string[] = [];
  let [tokens, first, braces, at] = [[] as string[], start, 0, start];
  const finish = (kind: Item['kind']): void => {
    const text = block.lines
      .slice(first, at + 1)
      .join(' ')
      .trim();
    if (tokens.length > 0 || kind !== 'statement')
      items.push({ kind, tokens, text, origin: originAt(block, first, at) });
    [tokens, first] = [[], at];
  };
  do {
    const line = block.lines[at]?.trim() ?? '';
    if (at > start && braces === 0 && (TABLE.test(line) || !/^(?:[a-z@}#]|XT |$)/.test(line))) break;
    if (tokens.length === 0) first = at;
    for (const token of line.startsWith('#') ? [] : nftTokens(line)) {
      const isBlock = braces === 0 && blocks.at(-1) !== 'chain' && OPENS_BLOCK.test(tokens[0] ?? '');
      if (token === '{' && isBlock) {
        blocks.push(tokens[0] ?? '');
        finish('open');
      } else if (braces === 0 && (token === '}' || token === ';')) {
        finish('statement');
        if (token === '}' && blocks.pop() !== undefined) finish('close');
      } else if (!token.startsWith('#') || (braces === 0 && tokens.length > 0)) {
        braces += Number(token === '{') - Number(token === '}');
        if (token !== '\\') for (const word of defines.get(token) ?? [token]) tokens.push(word);
      }
    }
    if (braces === 0 && !line.endsWith('\\')) finish('statement');
    at++;
  } while (at < block.lines.length && (blocks.length > 0 || braces > 0));
  return { items, end: at, isCut: blocks.length > 0 };
}

function hookOf({ tokens, origin }: Item): NftChain['hook'] {
  const after = (word: string): string[] => tokens.slice(tokens.indexOf(word) + 1);
  const [, named = '', offset = ''] = /^([a-z]*)([+-]?\d*)/.exec(after('priority').join('')) ?? [];
  const devices = tokens
    .slice(5, tokens.indexOf('priority'))
    .filter((token) => /^["\w]/.test(token))
    .map(unquote);
  return {
    type: tokens[1] ?? '',
    name: after('hook')[0] ?? '',
    priority: (lookUp(PRIORITIES, named) ?? 0) + Number(offset),
    devices,
    origin,
  };
}

function assemble(items: Item[], family: string, name: string, hidesElements: boolean): NftTable {
  const table: NftTable = { family, name, flags: [], chains: [], sets: new Map() };
  let chain: NftChain | undefined;
  let elements: string[][] | undefined;
  for (const item of items) {
    const [head, second = ''] = item.tokens;
    if (item.kind === 'close') {
      if (chain) chain.isCut = false;
      [chain, elements] = [undefined, undefined];
    } else if (item.kind === 'open') {
      if (head === 'chain')
        table.chains.push((chain = { name: unquote(second), origin: item.origin, rules: [], isCut: true }));
      else if (head !== 'table') table.sets.set(second, (elements = hidesElements ? [['?']] : []));
    } else if (elements) {
      // The rules themselves add to a dynamic set.
      if (head === 'flags' && item.tokens.includes('dynamic')) elements.push(['?']);
      if (head === 'elements')
        for (const element of splitAt(new Cursor(item.tokens.slice(2)).group() ?? [], ',')) elements.push(element);
    } else if (!chain) table.flags.push(...(head === 'flags' ? item.tokens : []));
    else if (head === 'type' && item.tokens.includes('hook')) chain.hook = hookOf(item);
    else if (head === 'policy') chain.policy = second;
    else if (head !== 'comment') chain.rules.push(item);
  }
  return table;
}

export const nftTextReader: Reader = {
  name: 'nft list ruleset',
  read(block, start, out) {
    const lineAt = (at: number): string => block.lines[at]?.trim() ?? '';
    const command = start === 0 || lineAt(start).startsWith('table') ? soleCommand(block) : '';
    const isEmpty =
      start === 0 &&
      /\bnft (?:-\w+ )*list ruleset/.test(command) &&
      block.lines.every((line) => /^\s*$|nft: (?:command )?not found/.test(line));
    if (!isEmpty && !TABLE.test(lineAt(start)) && !PREAMBLE.test(lineAt(start))) return undefined;
    const tables: NftTable[] = [];
    const named = new Set<string>();
    const defines = new Map<string, string[]>();
    let isWhole = !isFiltered(block) && !/\blist (?:table|chain|set|map)|ruleset (?:ip|inet)/.test(command);
    let at = start;
    while (at < block.lines.length) {
      const line = lineAt(at);
      const [isTable, family = 'ip', name = ''] = TABLE.exec(line) ?? [];
      if (/^# (?:Generated by|Warning: ip6?tables)/.test(line) || (isTable && named.has(`${family} ${name}`))) break;
      if (!isTable && !line.startsWith('define ')) {
        if (!isEmpty && !BETWEEN_TABLES.test(line)) break;
        isWhole &&= !line.startsWith('include');
        at++;
        continue;
      }
      named.add(`${family} ${unquote(name)}`);
      const { items, end, isCut } = scan(block, at, defines);
      const [, variable, , ...value] = items[0]?.tokens ?? [];
      if (isTable) tables.push(assemble(items, family, unquote(name), / (?:-t|--terse) /.test(command)));
      else if (value.length < 10_000)
        defines.set(
          `$${variable}`,
          value.filter((token) => !token.startsWith('#')),
        );
      if (isCut) noteCut(block, out, name);
      [at, isWhole] = [end, isWhole && !isCut];
    }
    addRuleset(block, out, {
      view: 'nft',
      family: 'both',
      tables: tables.flatMap(lowerNftTable),
      ...frameDropsIn(tables),
      isWhole,
      origin: originAt(block, start, Math.max(start, at - 1)),
    });
    return at;
  },
};
