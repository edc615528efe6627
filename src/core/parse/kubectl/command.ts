import type { Kind } from '../../evidence/kinds.ts';
import { once } from '../../evidence/once.ts';
import type { Block } from '../reader.ts';
import { kindNamed } from './kind-names.ts';

/** What a kubectl command line says about its output. */
export interface KubectlCommand {
  verb: string;
  /** The kinds as typed: `po`, `svc,ep`, `all`. */
  resource?: string;
  kind?: Kind;
  /** Undefined for a name that a shell variable or a placeholder stands for. */
  names: (string | undefined)[];
  namespace?: string;
  context?: string;
  allNamespaces: boolean;
  container?: string;
  previous: boolean;
  /** A selector chose the objects. */
  selected: boolean;
  /** What the output was piped through, or empty. */
  pipe: string;
}

const PROGRAM = /(?:^|[\s/.])(?:kubectl(?:\.exe)?|oc|kc|k) +(\S.*)$/;
const TAKES_VALUE =
  /^(?:-[nclosLf]|--(?:namespace|container|selector|field-selector|output|context|cluster|kubeconfig|server|user|as|as-group|token|tail|since|since-time|sort-by|for|types|limit-bytes|request-timeout))$/;
const NAME = /^[a-z0-9][a-z0-9.:-]*$/i;

function splitArguments(text: string): { words: string[]; flags: Map<string, string> } {
  const words: string[] = [];
  const flags = new Map<string, string>();
  const tokens = text
    .replace(/["'`]/g, '')
    .replace(/(^| )[–—]/g, '$1--')
    .split(/\s+/)
    .filter(Boolean);
  for (let token = tokens.shift(); token !== undefined; token = tokens.shift()) {
    const [, flag, value] = /^(--[\w-]{1,60}|-[a-zA-Z])=?(.*)/s.exec(token) ?? [];
    if (flag === undefined) words.push(token);
    else if (/^-[fp]{2}$/.test(token)) flags.set('-p', '');
    else if (value || !TAKES_VALUE.test(flag) || (flag === '-f' && words[0]?.startsWith('log')))
      flags.set(flag, value ?? '');
    else flags.set(flag, tokens.shift() ?? '');
  }
  return { words, flags };
}

const validName = (word: string | undefined): string | undefined => (word && NAME.test(word) ? word : undefined);

export function parseKubectl(line: string): KubectlCommand | undefined {
  const [invocation = '', ...pipe] = line.split('|');
  const typed = PROGRAM.exec(invocation)?.[1];
  if (typed === undefined) return undefined;
  const { words, flags } = splitArguments(typed.replace(/\$\([^)]*\)?/g, '$X').replace(/ (?:\d?>|#|&&|;).*/s, ''));
  const flag = (short: string, long: string): string | undefined => flags.get(short) ?? flags.get(long);
  const isOn = (short: string, long: string): boolean => (flag(short, long) ?? 'false') !== 'false';
  const [first = '', ...operands] = words;
  const verb = first === 'log' ? 'logs' : first;
  // Old clients take the container as a second operand.
  const container = flag('-c', '--container') ?? (verb === 'logs' ? operands.splice(1)[0] : undefined);
  const slashed = operands[0]?.includes('/') ? operands[0].split('/')[0] : undefined;
  const resource = slashed ?? (verb === 'logs' ? 'pod' : operands.shift());
  const isOneKind = slashed === undefined || operands.every((operand) => operand.startsWith(`${slashed}/`));
  return {
    verb,
    resource,
    kind: isOneKind ? kindNamed(resource ?? '') : undefined,
    names: operands.map((operand) => validName(operand.split('/').at(-1))),
    namespace: validName(flag('-n', '--namespace')),
    // A shell variable's value is not shown.
    context: /^\w[\w@:/.-]*$/.exec(flags.get('--context') ?? '')?.[0],
    allNamespaces: isOn('-A', '--all-namespaces'),
    container: validName(container),
    previous: isOn('-p', '--previous'),
    selected: ['-l', '--selector', '--field-selector', '-f'].some(
      (name) => flags.has(name) && (name !== '-f' || verb !== 'logs'),
    ),
    pipe: pipe.join('|').trim(),
  };
}

const parsed = new WeakMap<Block, KubectlCommand | undefined>();

/** The kubectl command that printed a block, if one did. */
export function commandOf(block: Block): KubectlCommand | undefined {
  const { command } = block;
  return command === undefined ? undefined : once(parsed, block, () => parseKubectl(command));
}

/** The namespace of everything that a block's command printed. */
export function namespaceOf(block: Block): string | undefined {
  const command = commandOf(block);
  return command?.allNamespaces ? undefined : command?.namespace;
}
