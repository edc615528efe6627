import ipaddr from 'ipaddr.js';
import { once } from '../evidence/once.ts';

/** Addresses that mean the same in every cluster. The path to each stays as it is, so their subnets hold too. */
const PINNED = [
  '0.0.0.0',
  '127.0.0.1',
  '169.254.169.254',
  '224.0.0.1',
  '255.255.255.255',
  '10.96.0.1',
  '10.43.0.1',
  '10.100.0.1',
  '10.233.0.1',
  '192.168.255.255',
  '172.31.255.255',
];
const UNCHANGED = /^(?:0|127|169\.254|22[4-9]|2[3-5]\d)\./;
/** The last byte stays, so that gateways and ranges within a subnet are still what they were. */
const NETWORK_BITS = 24;

const IPV4 = /(?<![A-Za-z\d]|\d\.)(\d{1,3}(?:\.\d{1,3}){3})(?:\/(\d{1,2})\b)?(?!\.?\d)/g;
/** As clouds and the cluster's DNS write an address in a host name. */
const DASHED_IPV4 = /(?<=\b(?:ip|ec2)-)\d{1,3}(?:-\d{1,3}){3}\b|(?<![\w-])\d{1,3}(?:-\d{1,3}){3}(?=\.[a-z])/g;
const IPV6 = /(?<![\w:])[23f][\da-f]{3}(?::[\da-f]{0,4}){2,7}(?![\w:])/gi;
const MAC = /(?<![\w:])(?!00:00:00|ff:ff:ff|ee:ee:ee)(?:[\da-f]{2}:){5}[\da-f]{2}(?![\w:])/gi;
const PROC_IPV4 = /\b([\dA-F]{8})(?=:[\dA-F]{4} )/g;

export function hash(text: string): number {
  let state = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) state = Math.imul(state ^ text.charCodeAt(index), 0x01000193);
  return Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 8;
}

const toBits = (bytes: number[]): string => bytes.map((byte) => byte.toString(2).padStart(8, '0')).join('');
const toBytes = (bits: string): number[] => (bits.match(/.{8}/g) ?? []).map((byte) => parseInt(byte, 2));

/** Flips each bit by a keyed hash of the bits before it, so addresses share as long a prefix as they did before. */
function scramble(bits: string, key: string, isPinned: (prefix: string) => boolean, length: number): string {
  let result = '';
  let isFirstFree = true;
  for (let index = 0; index < bits.length; index++) {
    const prefix = bits.slice(0, index);
    const isFree = index < length && !isPinned(prefix);
    const flips = isFree && (isFirstFree || hash(key + prefix) % 2 === 1);
    isFirstFree &&= !isFree;
    result += flips === (bits[index] === '1') ? '0' : '1';
  }
  return result;
}

/** Replaces addresses so that equal stays equal, loopback stays loopback and a subnet stays one subnet. */
export function addressReplacer(key: string): (text: string) => string {
  const pinned = PINNED.map((address) => toBits(address.split('.').map(Number)));
  const isPinned = (prefix: string): boolean => pinned.some((bits) => bits.startsWith(prefix));
  const known = new Map<string, string>();
  const ipv4 = (address: string, length = 32): string => {
    if (UNCHANGED.test(address) || !ipaddr.IPv4.isValidFourPartDecimal(address)) return address;
    const bits = toBits(address.split('.').map(Number));
    const scrambled = once(known, address, () => scramble(bits, key, isPinned, NETWORK_BITS));
    return toBytes(bits.includes('1', length) ? scrambled : scrambled.slice(0, length).padEnd(32, '0')).join('.');
  };
  const ipv6 = (address: string): string => {
    if (!ipaddr.IPv6.isValid(address) || /^ff/i.test(address)) return address;
    const bits = toBits(ipaddr.IPv6.parse(address).toByteArray());
    const kept = /^fe80/i.test(address) ? 64 : 8;
    // The host part stays, except on a link-local address, where it is made from the MAC.
    const isKept = (prefix: string): boolean => prefix.length < kept || (prefix.length >= 64 && kept < 64);
    return ipaddr.fromByteArray(toBytes(scramble(bits, key, isKept, 120))).toString();
  };
  const procIpv4 = (hex: string): string => {
    const bytes = (hex.match(/../g) ?? []).map((byte) => parseInt(byte, 16)).reverse();
    const replaced = ipv4(bytes.join('.')).split('.').reverse();
    return replaced.map((byte) => Number(byte).toString(16).padStart(2, '0').toUpperCase()).join('');
  };
  const mac = (address: string): string => {
    const bits = toBits(address.split(':').map((byte) => parseInt(byte, 16)));
    const bytes = toBytes(scramble(bits, key, (prefix) => prefix.length < 8, bits.length));
    return bytes.map((byte) => byte.toString(16).padStart(2, '0')).join(':');
  };
  return (text) =>
    text
      .replace(IPV4, (_, address: string, length?: string) =>
        length ? `${ipv4(address, Number(length))}/${length}` : ipv4(address),
      )
      .replace(DASHED_IPV4, (address) => ipv4(address.replaceAll('-', '.')).replaceAll('.', '-'))
      .replace(IPV6, ipv6)
      .replace(MAC, mac)
      .replace(PROC_IPV4, procIpv4);
}
