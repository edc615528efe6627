import type { RoutingRule } from '../../evidence/path-facts.ts';
import type { Origin } from '../../evidence/origin.ts';
import { originAt, reachesCut, type Reader } from '../reader.ts';
import { isFiltered, lineAt, placeOf, readRows, stepOf } from './context.ts';

const FORWARDING_ENTRY =
  /^((?:[\da-f]{2}:){5}[\da-f]{2}) (?:dev (\S+) )?(?:dst (\S+)|vlan \d|master \S|self\b|extern_learn)/;

export const tunnelPeerReader: Reader = {
  name: 'bridge fdb',
  read(block, at, out) {
    if (!FORWARDING_ENTRY.test(lineAt(block, at))) return undefined;
    const step = stepOf(block, /\bbridge (?:-\S+ )*fdb\b/);
    const asked = step && / (?:dev|brport) (\S+)/.exec(step)?.[1];
    const table = readRows(block, at, (text, origin) => {
      const [, mac, device = asked, address] = FORWARDING_ENTRY.exec(text) ?? [];
      return mac && (device && address ? { mac, device, address, origin } : null);
    });
    if (!table) return undefined;
    const complete = step !== undefined && !isFiltered(step) && !reachesCut(block, table.end);
    out.addFact(placeOf(block), 'tunnelPeers', {
      peers: table.rows.flatMap((row) => row || []),
      complete,
      origin: table.origin,
    });
    return table.end;
  },
};

const RULE = /^(\d{1,10}):\s+(not )?(from \S.{0,300})$/;
const ACTION = /^(?:lookup|goto|nop|blackhole|unreachable|prohibit)$/;
/** These words say where a rule came from or what it adds, and choose no packets. */
const NO_SELECTOR = /^(?:proto|realms|suppress_prefixlength)$/;

function ruleIn(text: string, origin: Origin, family: RoutingRule['family']): RoutingRule | undefined {
  const [, priority, negated, body] = RULE.exec(text) ?? [];
  if (body === undefined) return undefined;
  const words = body.split(/\s+/).filter((word) => word !== '[detached]');
  const values: Record<string, string> = {};
  let [action, target]: [string, string?] = ['nop'];
  for (let word; (word = words.shift()) !== undefined;) {
    if (ACTION.test(word)) [action, target] = [word, word === 'lookup' || word === 'goto' ? words.shift() : undefined];
    else values[word] = words.shift() ?? '';
  }
  return {
    family,
    priority: Number(priority),
    text: text.replace(/\s+/g, ' '),
    negated: negated !== undefined,
    selectors: Object.fromEntries(Object.entries(values).filter(([word]) => !NO_SELECTOR.test(word))),
    action,
    target,
    suppressPrefix: values.suppress_prefixlength === undefined ? undefined : Number(values.suppress_prefixlength),
    origin,
  };
}

export const routingRuleReader: Reader = {
  name: 'ip rule',
  read(block, at, out) {
    if (!RULE.test(lineAt(block, at))) return undefined;
    const family = /\bip -6 ru/.test(block.command ?? '') ? 'ipv6' : 'ipv4';
    const table = readRows(block, at, (text, origin) => ruleIn(text, origin, family));
    for (const rule of table?.rows ?? []) out.addFact(placeOf(block), 'routingRule', rule);
    return table?.end;
  },
};

export const offloadReader: Reader = {
  name: 'ethtool -k',
  read(block, at, out) {
    const device = /^Features for (\S+):$/.exec(lineAt(block, at))?.[1];
    if (device === undefined) return undefined;
    const features = readRows(block, at + 1, (text, origin) => {
      const [, name, state] = /^([\w-]+): (on|off)\b/.exec(text) ?? [];
      if (name === undefined) return undefined;
      return name === 'tx-checksum-ip-generic' ? { device, isOn: state === 'on', origin } : null;
    });
    for (const row of features?.rows ?? []) out.addFact(placeOf(block), 'checksumOffload', row);
    return features?.end ?? at + 1;
  },
};

/** The two `Udp:` lines of /proc/net/snmp: names, then values. */
export const udpCounterReader: Reader = {
  name: '/proc/net/snmp',
  read(block, at, out) {
    if (!lineAt(block, at).startsWith('Udp: InDatagrams')) return undefined;
    const column = lineAt(block, at).split(' ').indexOf('InCsumErrors');
    const count = Number(lineAt(block, at + 1).split(' ')[column]);
    if (!Number.isInteger(count)) return at + 1;
    out.addFact(placeOf(block), 'udpChecksumErrors', { count, origin: originAt(block, at + 1) });
    return at + 2;
  },
};

const RESOLVER = /^\/\S{1,200}\/([\da-f]{64})\/(?:userdata\/)?resolv\.conf:(nameserver|search)\s+(\S.{0,2000})$/;

/** As `grep` prints the files of all sandboxes. */
export const podResolverReader: Reader = {
  name: "pods' resolv.conf",
  read(block, at, out) {
    const [, sandbox, setting, value = ''] = RESOLVER.exec(lineAt(block, at)) ?? [];
    if (sandbox === undefined) return undefined;
    const read = setting === 'search' ? { search: value.split(/\s+/) } : { nameserver: value };
    out.addFact(placeOf(block), 'podResolver', { sandbox, ...read, origin: originAt(block, at) });
    return at + 1;
  },
};
