import type { TestOutcome, TestResult } from '../../evidence/path-facts.ts';
import { pingHeaders } from '../../net/address.ts';
import { originAt, type Reader } from '../reader.ts';
import { lineAt } from './context.ts';

const TESTED = /^tested ([\da-f.:]{3,45}) to ([\da-f.:]{3,45}) (port|name|ping) (\S{1,260}): exit (\d{1,3})(.{0,600})$/;
/** The C library's words for each error, which bash, head and ping all print. */
const ERRORS: [RegExp, TestOutcome][] = [
  [/Connection refused/, 'refused'],
  [/No route to host/, 'no-route'],
  [/Network is unreachable/, 'unreachable'],
  [/Operation not permitted|Permission denied/, 'denied'],
];
/** GNU's timeout gives the first, and busybox's the second. */
const TIMED_OUT = ['124', '143'];

type Reading = DistributiveOmit<TestResult, 'from' | 'to' | 'origin'>;
type DistributiveOmit<T, K extends PropertyKey> = T extends unknown ? Omit<T, K> : never;

function pingIn(output: string, size: number): Reading | undefined {
  const [, sent, received] = /(\d+) packets transmitted, (\d+) (?:packets )?received/.exec(output) ?? [];
  const [, fastest, mean] = / = ([\d.]+)\/([\d.]+)\//.exec(output) ?? [];
  if (!Number(sent)) return undefined;
  const counts = { test: 'ping', size, sent: Number(sent), received: Number(received) } as const;
  return counts.received > 0
    ? { ...counts, outcome: 'answered', fastest: Number(fastest), mean: Number(mean) }
    : { ...counts, outcome: 'timeout' };
}

function readingOf(to: string, kind: string, value: string, status: string, output: string): Reading | undefined {
  if (kind === 'ping') return pingIn(output, Number(value) + pingHeaders(to));
  // The tools that enter a network may be refused with the same words as a connection.
  if (/^ (?:nsenter|timeout):/.test(output)) return undefined;
  const failure = TIMED_OUT.includes(status) ? 'timeout' : ERRORS.find(([words]) => words.test(output))?.[1];
  if (kind === 'port') {
    const outcome = status === '0' ? 'answered' : failure;
    const seconds = /([\d.]+)s$/.exec(output)?.[1];
    return outcome && { test: 'connect', port: Number(value), outcome, seconds: seconds ? Number(seconds) : undefined };
  }
  const [, rcode, answers] = /rcode (\d+), answers (\d+)/.exec(output) ?? [];
  const [name = '', port = '53'] = value.split(':');
  const asked = { test: 'lookup', name, port: Number(port) } as const;
  if (rcode === undefined) return failure && { ...asked, outcome: failure };
  return { ...asked, outcome: 'answered', rcode: Number(rcode), answers: Number(answers) };
}

/** Each line names both ends, so it means the same wherever it is pasted. A test that could not run is a gap. */
export const connectionTestReader: Reader = {
  name: 'connection test',
  read(block, at, out) {
    const [, from, to = '', kind = '', value = '', status = '', output = ''] = TESTED.exec(lineAt(block, at)) ?? [];
    if (from === undefined) return undefined;
    const reading = readingOf(to, kind, value, status, output);
    if (reading) out.addFact({}, 'test', { ...reading, from, to, origin: originAt(block, at) });
    else out.addGap(`the ${kind} tests from ${from}`, `they did not run: ${output.trim() || `status ${status}`}`);
    return at + 1;
  },
};
