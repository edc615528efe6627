import ipaddr from 'ipaddr.js';
import type { IpFamily, Range } from '../evidence/firewall.ts';

export interface Network {
  family: IpFamily;
  range: Range;
}

const BITS = { ipv4: 32, ipv6: 128 } as const;
const DOTTED = /^(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})$/;

export function familyOf(address: string): IpFamily {
  return address.includes(':') ? 'ipv6' : 'ipv4';
}

/** Takes only the forms that tools print: `1` and `0x7f.1` are not addresses here. */
export function parseAddress(text: string): bigint | undefined {
  const octets = DOTTED.exec(text)?.slice(1).map(Number);
  if (octets) return octets.every((octet) => octet < 256) ? BigInt(octets.reduce((a, b) => a * 256 + b)) : undefined;
  if (text.length > 64 || text.indexOf(':') === text.lastIndexOf(':') || !ipaddr.IPv6.isValid(text)) return undefined;
  return ipaddr.IPv6.parse(text).parts.reduce((value, part) => (value << 16n) | BigInt(part), 0n);
}

function hostBits(mask: string, family: IpFamily): bigint | undefined {
  const all = (1n << BigInt(BITS[family])) - 1n;
  if (/^\d{1,3}$/.test(mask)) return Number(mask) <= BITS[family] ? all >> BigInt(mask) : undefined;
  const bits = parseAddress(mask);
  if (bits === undefined) return undefined;
  const rest = all ^ bits;
  return (rest & (rest + 1n)) === 0n ? rest : undefined;
}

/** An address, `ADDRESS/PREFIX`, `ADDRESS/MASK` or `FIRST-LAST`. */
export function parseNetwork(text: string): Network | undefined {
  const [first = '', second] = text.split(/[/-]/, 2);
  const family = familyOf(first);
  const low = parseAddress(first);
  if (low === undefined) return undefined;
  if (second === undefined) return { family, range: [low, low] };
  if (text[first.length] === '-') {
    const high = parseAddress(second);
    return high === undefined ? undefined : { family, range: [low, high] };
  }
  const rest = hostBits(second, family);
  return rest === undefined ? undefined : { family, range: [low & ~rest, low | rest] };
}

/** Whether an address, or all of a network, lies in a network. */
export function inNetwork(inner: string, outer: string): boolean {
  const [a, b] = [parseNetwork(inner), parseNetwork(outer)];
  return a !== undefined && a.family === b?.family && a.range[0] >= b.range[0] && a.range[1] <= b.range[1];
}

export function hostAndPort(address: string, port: number): string {
  return `${familyOf(address) === 'ipv6' ? `[${address}]` : address}:${port}`;
}

/** The bytes of an echo request that are not its payload. */
export const pingHeaders = (address: string): number => (familyOf(address) === 'ipv6' ? 48 : 28);

/** `10.0.0.0/24` for 10.0.0.7 and 24. */
export function networkOfAddress(address: string, prefix: number): string {
  const cidr = `${address}/${prefix}`;
  if (!ipaddr.isValidCIDR(cidr)) return cidr;
  const kind = familyOf(address) === 'ipv4' ? ipaddr.IPv4 : ipaddr.IPv6;
  return `${kind.networkAddressFromCIDR(cidr).toString()}/${prefix}`;
}
