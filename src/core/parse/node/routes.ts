import type { Route } from '../../evidence/node-facts.ts';
import type { Origin } from '../../evidence/origin.ts';
import { reachesCut, originAt, type Reader } from '../reader.ts';
import { lineAt, placeOf, readRows, stepOf } from './context.ts';

const NEIGHBOUR =
  /^([\da-f.:]{3,45}) dev (\S+)(?: lladdr (\S+))?(?: [a-z_]+){0,2}\s+(REACHABLE|STALE|DELAY|PROBE|FAILED|INCOMPLETE|PERMANENT|NOARP)\b/;
const ROUTE =
  /^(?:(blackhole|unreachable|prohibit|throw|local|broadcast|multicast|anycast) )?(default|[\da-f]{0,4}[.:][\da-f.:]{1,44}(?:\/\d{1,3})?)( .*)?$/;
const WHOLE_TABLE = /\bip (?:-\S+ |-n \S+ ){0,3}r(?:o|oute)?(?: (?:show|list|s|l))?(?: table (?:all|main))?['"]?\s*$/;

function routeIn(text: string, origin: Origin): Route | undefined {
  const [, type, target, rest = ''] = ROUTE.exec(text) ?? [];
  if (target === undefined || NEIGHBOUR.test(text)) return undefined;
  if (
    !/^(?:blackhole|unreachable|prohibit|throw)$/.test(type ?? '') &&
    !/^(?: nhid \d+)? (?:via [\da-f.:]+ )?dev \S/.test(rest)
  )
    return undefined;
  const via = / via (\S+)/.exec(rest)?.[1];
  const isV6 = (target + (via ?? '')).includes(':') || rest.includes(' pref ');
  const host = target.includes('/') ? target : `${target}/${isV6 ? 128 : 32}`;
  const everywhere = isV6 ? '::/0' : '0.0.0.0/0';
  return {
    to: target === 'default' ? everywhere : host,
    type: type ?? 'unicast',
    via,
    device: / dev (\S+)/.exec(rest)?.[1],
    metric: Number(/ metric (\d+)/.exec(rest)?.[1] ?? 0),
    table: / table (?!main\b)(\S+)/.exec(rest)?.[1],
    linkDown: rest.includes(' linkdown'),
    origin,
  };
}

export const routeReader: Reader = {
  name: 'ip route',
  read(block, at, out) {
    const table = readRows(block, at, routeIn);
    if (!table) return undefined;
    const step = stepOf(block, /\bip (?:\S+ ){0,3}r(?:o|oute)?\b/);
    // With no command, a table that stands amid prose may be an excerpt.
    const isExcerpt = at > 0 && !/^(?:valid_lft|link\/)|\bdev \S|priority \d/.test(lineAt(block, at - 1));
    const complete = (step === undefined ? !isExcerpt : WHOLE_TABLE.test(step)) && !reachesCut(block, table.end);
    // A table that is asked for by name is not named again in its rows.
    const asked = step && /\bt(?:able)? (?!all\b|main\b)(\w+)/.exec(step)?.[1];
    const rows = asked ? table.rows.map((route) => ({ ...route, table: asked })) : table.rows;
    const [main, others] = [rows.filter((route) => !route.table), rows.filter((route) => route.table)];
    const { origin } = table;
    if (main.length > 0) out.addFact(placeOf(block), 'routes', { routes: main, complete, origin });
    if (others.length > 0) out.addFact(placeOf(block), 'otherRoutes', { routes: others, complete, origin });
    return table.end;
  },
};

export const neighbourReader: Reader = {
  name: 'ip neigh',
  read(block, at, out) {
    const [, address, device = '', mac, state = ''] = NEIGHBOUR.exec(lineAt(block, at)) ?? [];
    if (address === undefined) return undefined;
    out.addFact(placeOf(block), 'neighbour', { address, device, mac, state, origin: originAt(block, at) });
    return at + 1;
  },
};
