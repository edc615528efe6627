import type { Origin } from '../../evidence/origin.ts';
import { originAt, type Block, type Reader } from '../reader.ts';
import { addRuleset, soleCommand } from './dump.ts';
import { asList, isFields, printElement, printNft } from './nft-print.ts';
import { frameDropsIn, lowerNftTable, type NftChain, type NftTable } from './nft-table.ts';
import { nftTokens } from './nft-tokens.ts';

/** The index after the line that closes the JSON value starting at `start`. */
function endOfValue({ lines }: Block, start: number): number {
  let depth = 0;
  for (let at = start; at < lines.length; at++) {
    for (const [token] of (lines[at] ?? '').matchAll(/"(?:[^"\\]|\\.){0,1024}"|[{}]/g))
      depth += Number(token === '{') - Number(token === '}');
    if (depth <= 0) return at + 1;
  }
  return lines.length;
}

function tablesOf(objects: unknown[], origin: Origin): NftTable[] {
  const tables = new Map<string, NftTable>();
  const chains = new Map<string, NftChain>();
  for (const object of objects) {
    const [kind, fields] = isFields(object) ? (Object.entries(object)[0] ?? []) : [];
    if (!isFields(fields) || kind === 'metainfo') continue;
    const [family, name, tableName] = [
      printNft(fields.family),
      printNft(fields.name),
      printNft(fields.table ?? fields.name),
    ];
    const key = `${family} ${tableName}`;
    const table: NftTable = tables.get(key) ?? { family, name: tableName, flags: [], chains: [], sets: new Map() };
    tables.set(key, table);
    const flags = asList(fields.flags).map(printNft);
    if (kind === 'table') table.flags = flags;
    else if (kind === 'set' || kind === 'map') {
      const elements = asList(fields.elem).map((element) => nftTokens(printElement(element)));
      table.sets.set(name, flags.includes('dynamic') ? [...elements, ['?']] : elements);
    } else if (kind === 'chain') {
      const source = { ...origin, object: `chain ${name}` };
      const hook = {
        type: printNft(fields.type),
        name: printNft(fields.hook),
        priority: Number(fields.prio),
        devices: asList(fields.dev).map(printNft),
        origin: source,
      };
      const chain = {
        name,
        origin: source,
        hook: fields.hook ? hook : undefined,
        policy: printNft(fields.policy ?? 'accept'),
        rules: [],
      };
      table.chains.push(chain);
      chains.set(`${key} ${name}`, chain);
    } else if (kind === 'rule') {
      const text = asList(fields.expr).map(printNft).join(' ');
      chains.get(`${key} ${printNft(fields.chain)}`)?.rules.push({
        text,
        tokens: nftTokens(text),
        origin: { ...origin, object: `handle ${printNft(fields.handle)}` },
      });
    }
  }
  return [...tables.values()];
}

export const nftJsonReader: Reader = {
  name: 'nft -j list ruleset',
  read(block, at, out) {
    const line = block.lines[at]?.trimStart() ?? '';
    if (
      !line.startsWith('{') ||
      !/^\{\s*"nftables"\s*:/.test(line.slice(0, 40) + (block.lines[at + 1]?.slice(0, 40) ?? ''))
    )
      return undefined;
    const end = endOfValue(block, at);
    let parsed: unknown;
    try {
      parsed = JSON.parse(block.lines.slice(at, end).join(''));
    } catch {
      out.addGap(`the nftables rules in ${block.file}`, 'their JSON is cut off or damaged');
      return end;
    }
    const origin = originAt(block, at);
    const tables = tablesOf(asList(isFields(parsed) ? parsed.nftables : []), origin);
    addRuleset(block, out, {
      view: 'nft -j',
      family: 'both',
      tables: tables.flatMap(lowerNftTable),
      ...frameDropsIn(tables),
      isWhole: !/\blist (?:table|chain)/.test(soleCommand(block)),
      origin,
    });
    return end;
  },
};
