import { CORRECT_SETTING, END_DNS_LOOP, REJECTS } from '../advice.ts';
import type { Emitter } from '../row.ts';

export const corednsMessages: Emitter = {
  name: 'CoreDNS',
  source: 'coredns/coredns',
  rows: [
    {
      means: 'dns-loop',
      match: ['plugin/loop: (Loop|Seen|Forwarding loop)', 'Loop ({} -> {}) detected', 'Forwarding loop detected'],
      proves: true,
      heard: 'while-ready',
      says: 'CoreDNS forwards queries to itself, and exits when it notices the loop',
      fix: END_DNS_LOOP,
      example: '[FATAL] plugin/loop: Loop (127.0.0.1:4011 -> :53) detected for zone "."',
    },
    {
      means: 'dns-silent',
      values: { upstream: 'yes' },
      match: ['plugin/errors: *(read udp|write udp|dial udp|read tcp|dial tcp)', 'unreachable backend: '],
      example: '[ERROR] plugin/errors: 2 a.example. A: read udp 10.42.0.4:4011->10.0.0.2:53: i/o timeout',
    },
    {
      means: 'app-config-invalid',
      match: ['Corefile:{} - ', 'plugin/{}: (no nameservers|not an IP|unknown property)'],
      says: REJECTS,
      fix: CORRECT_SETTING,
      example: '/etc/coredns/Corefile:9 - Error during parsing: Unknown directive',
    },
  ],
};
