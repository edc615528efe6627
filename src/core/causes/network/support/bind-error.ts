import { once } from '../../../evidence/once.ts';
import type { Line } from '../../../evidence/origin.ts';
import { isAddress } from '../../../net/subnets.ts';
import type { Symptom, SymptomKind } from '../../../symptoms/symptom.ts';
import { matches } from '../../../text/matches.ts';

export const BINDING: readonly SymptomKind[] = [
  'crashing',
  'not-ready',
  'not-starting',
  'log-errors',
  'node-trouble',
  'fragment',
];

export interface BindError {
  line: Line;
  port?: number;
  /** `*` for a wildcard, and when the error does not say. */
  address: string;
  udp: boolean;
  /** The server sets SO_REUSEADDR, as Go, Node and nginx do, so what its last run accepted is not in its way. */
  reuses: boolean;
}

const IN_USE =
  /address (?:already |is already )?in use|EADDRINUSE|\bAddrInUse\b|\bport (?:\S{1,12} )?(?:is |was )?(?:already )?(?:in use|allocated)|Connection in use/i;
const NOT_A_PORT = /\bunix\b|\.sock(?:et)?\b|\bdial (?:tcp|udp)|veth|failed to (?:set|add) (?!.{0,600}bind: )/i;
const REUSES = /\blisten (?:tcp|EADDRINUSE)|\[emerg\]/;
const ABOUT_BINDING = /bind|listen|\bport\b|in use/i;
const TIMES_AND_SOURCES = /(?<![\d.:])\d\d?:\d\d:\d\d\b|T\d\d:\d\d:\d\d\S*|[\w-]{1,60}\.[a-z]{1,5}:\d+(?::\d+)?/g;
const ENDPOINTS = [
  /\(['"]([\w.:]{0,45})['"], (\d{2,5})\b/,
  /()\bports?['"]?[ :=-]{1,3}(\d{2,5})\b/i,
  /(?:^|[\s'"/=([])(\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:]{2,45}\]|localhost|::|[*+]?):(\d{2,5})\b(?!\.\d)/,
];
/** A stack trace may stand between the error and the end of the log, or the line that names the port. */
const LONGEST_TRACE = 200;

function endpointIn({ text }: Line): Pick<BindError, 'port' | 'address'> | undefined {
  const plain = text.slice(-2000).replace(TIMES_AND_SOURCES, '');
  const [, host = '', port] = ENDPOINTS.map((pattern) => pattern.exec(plain)).findLast(Boolean) ?? [];
  if (port === undefined || Number(port) > 65535) return undefined;
  const address = host.replace(/[[\]]/g, '').replace('localhost', '127.0.0.1');
  return { port: Number(port), address: isAddress(address) && !/^[0.:]+$/.test(address) ? address : '*' };
}

function findBindError({ logs, messages, container, pod, kind }: Symptom): BindError | undefined {
  if (kind === 'log-errors' && pod?.ready) return undefined;
  const isBindError = ({ text }: Line): boolean => matches(IN_USE, text) && !NOT_A_PORT.test(text);
  const tail = kind === 'node-trouble' ? logs : logs.slice(-LONGEST_TRACE);
  const errors = [...tail.filter(isBindError).reverse(), ...messages.filter(isBindError)];
  const line = errors.find(endpointIn) ?? errors[0];
  if (!line) return undefined;
  const nearby =
    kind === 'node-trouble' ? undefined : tail.findLast((one) => ABOUT_BINDING.test(one.text) && endpointIn(one));
  const declared = container?.ports?.length === 1 ? container.ports[0]?.port : undefined;
  const endpoint = endpointIn(line) ?? (nearby && endpointIn(nearby)) ?? { port: declared, address: '*' };
  return { line, ...endpoint, udp: /\budp[46]?\b/i.test(line.text), reuses: REUSES.test(line.text) };
}

const cache = new WeakMap<Symptom, BindError | undefined>();

/** The "address already in use" that a symptom ends with, in any language's wording. */
export function bindErrorOf(symptom: Symptom): BindError | undefined {
  return once(cache, symptom, () => findBindError(symptom));
}
