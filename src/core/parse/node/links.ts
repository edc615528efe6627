import type { Address, Link } from '../../evidence/node-facts.ts';
import type { Origin } from '../../evidence/origin.ts';
import { reachesCut, originAt, type Reader } from '../reader.ts';
import { isFiltered, lineAt, placeOf, readRows, stepOf } from './context.ts';

const LINK = /^(\d+): ([\w.-]+)(?:@(\S+?))?: <([A-Z_,-]*)>(.*)$/;
const BRIDGE_PORT = /^\d+: ([\w.-]+)[^<]{0,40}<[A-Z_,-]*> mtu \d+ master (\S+) state ([a-z]+) priority/;
const ADDRESS = /^(?:\d+: ([\w.-]+)\s+)?inet6? ([\da-f.:]+)(?: peer [\da-f.:]+)?\/(\d+)([^\\]*)/;
/** What `-s` and `-d` add too: rows of counters, and a line for the link's type. */
const DETAIL =
  /^(?:link\/|valid_lft |altname |alias |vf \d|[RT]X(?: errors)?:|(?:veth|bridge|bridge_slave|vxlan|bond|bond_slave|vlan|ipip|tun|wireguard)\b|\d[\d.KMGT]*(?: +\d[\d.KMGT]*){3,8}$)|\bnumtxqueues \d/;
const BRIEF = /^([\w.-]+)(?:@\S+)?\s+(?:UP|DOWN|UNKNOWN)\s+([\da-f.:]+\/\d+.*)$/;

function linkIn(text: string, origin: Origin): Link | undefined {
  const [, index, name, peer = '', flagList = '', rest = ''] = LINK.exec(text) ?? [];
  if (name === undefined) return undefined;
  const flags = flagList.split(',');
  return {
    index: Number(index),
    name,
    up: flags.includes('UP'),
    carrier: flags.includes('LOWER_UP'),
    noArp: flags.includes('NOARP'),
    master: / master (\S+)/.exec(rest)?.[1] ?? null,
    mtu: Number(/mtu (\d+)/.exec(rest)?.[1]) || undefined,
    qdisc: / qdisc (\S+)/.exec(rest)?.[1],
    peerIndex: Number(/^if(\d+)$/.exec(peer)?.[1]) || undefined,
    addresses: [],
    origin,
  };
}

function vxlanIn(text: string): Link['vxlan'] {
  const id = /(?:^|\s)vxlan id (\d+) /.exec(text)?.[1];
  if (id === undefined) return undefined;
  const valueOf = (word: string): string | undefined => new RegExp(` ${word} (\\S+)`).exec(text)?.[1];
  return { id: Number(id), port: Number(valueOf('dstport')), local: valueOf('local'), device: valueOf('dev') };
}

function addressesIn(text: string, origin: Origin, link: Link | undefined): Address[] {
  const [, named, address, prefix, rest = ''] = ADDRESS.exec(text) ?? [];
  if (address !== undefined) {
    const device = named ?? link?.name ?? rest.trim().split(' ').at(-1) ?? '';
    return [{ device, address, prefix: Number(prefix), origin }];
  }
  const [, device = '', list = ''] = BRIEF.exec(text) ?? [];
  const cidrs = [...list.matchAll(/([\da-f.:]{2,45})\/(\d+)/g)];
  return cidrs.map(([, one = '', bits]) => ({ device, address: one, prefix: Number(bits), origin }));
}

/** `ip addr` and `ip link`, also with `-o` and `-br`. */
export const linkReader: Reader = {
  name: 'ip addr',
  read(block, at, out) {
    const first = lineAt(block, at);
    if (!LINK.test(first) && !ADDRESS.test(first) && !BRIEF.test(first)) return undefined;
    const links: Link[] = [];
    const table = readRows(block, at, (text, origin) => {
      if (BRIDGE_PORT.test(text)) return undefined;
      const started = linkIn(text, origin);
      // Indexes only rise, so this is the next command's output.
      if (started?.index === 1 && links.length > 0) return undefined;
      if (started) links.push(started);
      const link = links.at(-1);
      if (link) {
        link.mac ??= /link\/ether (\S+)/.exec(text)?.[1];
        link.vxlan ??= vxlanIn(text);
        link.peerNetns ??= /link-netns (\S+)/.exec(text)?.[1];
      }
      const addresses = addressesIn(text, origin, link);
      link?.addresses.push(...addresses);
      return started || addresses.length > 0 || DETAIL.test(text) ? addresses : undefined;
    });
    if (!table) return undefined;
    const place = placeOf(block);
    const addresses = table.rows.flat();
    for (const address of addresses) out.addFact(place, 'address', address);
    const complete = links[0]?.index === 1 && links.length > 1 && !isFiltered(stepOf(block, /\bip /));
    const isAlone = links.length === 1 && links[0]?.index === 1 && place.netns !== undefined;
    const fact = {
      links,
      complete: (complete || isAlone) && !reachesCut(block, table.end),
      showsAddresses: addresses.length > 0,
      origin: table.origin,
    };
    if (links.length > 0) out.addFact(place, 'links', fact);
    return table.end;
  },
};

export const bridgePortReader: Reader = {
  name: 'bridge link',
  read(block, at, out) {
    const [, device, bridge = '', state = ''] = BRIDGE_PORT.exec(lineAt(block, at)) ?? [];
    if (device === undefined) return undefined;
    out.addFact(placeOf(block), 'bridgePort', { device, bridge, state, origin: originAt(block, at) });
    return at + 1;
  },
};

export const ifconfigReader: Reader = {
  name: 'ifconfig',
  read(block, at, out) {
    const device = /^([\w.-]+): flags=\d+</.exec(lineAt(block, at))?.[1];
    const [, address, mask = ''] = (device && /^inet ([\d.]+)\s+netmask ([\d.]+)/.exec(lineAt(block, at + 1))) || [];
    if (!device || address === undefined) return undefined;
    const bits = mask.split('.').map((octet) => Number(octet).toString(2));
    const prefix = bits.join('').replaceAll('0', '').length;
    out.addFact(placeOf(block), 'address', { device, address, prefix, origin: originAt(block, at + 1) });
    return at + 2;
  },
};
