import type { Finding, Report } from '../engine/report.ts';
import { UserError } from '../errors.ts';
import type { Aim } from '../evidence/aim.ts';
import type { Collector } from '../evidence/collector.ts';
import { mapStrings, stripControls } from '../redact/sanitise.ts';
import { quote } from '../text/shell.ts';

const SETTINGS = ['kubeconfig', 'context', 'cluster', 'user', 'as', 'asGroup'] as const;
type Setting = (typeof SETTINGS)[number];
type Flags = Partial<Record<Setting, string>>;

const KUBECONFIG: Flags = { kubeconfig: '--kubeconfig', context: '--context' };
const KUBECTL: Flags = { ...KUBECONFIG, cluster: '--cluster', user: '--user', as: '--as', asGroup: '--as-group' };
const HELM: Flags = {
  kubeconfig: '--kubeconfig',
  context: '--kube-context',
  as: '--kube-as-user',
  asGroup: '--kube-as-group',
};
const PLACEHOLDERS: Record<Setting, string> = {
  kubeconfig: 'FILE',
  context: 'CONTEXT',
  cluster: 'CLUSTER',
  user: 'USER',
  as: 'USER',
  asGroup: 'GROUP',
};

const KUBECTL_VERBS =
  'annotate|api-resources|api-versions|apply|auth|certificate|cluster-info|config|cordon|cp|create|debug|delete|describe|' +
  'diff|drain|edit|events|exec|get|label|logs|patch|port-forward|replace|rollout|run|scale|set|taint|top|uncordon|version|wait';

/** The words that the flags go after. In a sentence, a verb or a flag tells a command from its program's name. */
const PROGRAMS: { inCommand: RegExp; inProse: RegExp; flags: Flags }[] = [
  { inCommand: /^kubectl(?= )/, inProse: new RegExp(`^kubectl(?= (?:-|(?:${KUBECTL_VERBS})\\b))`), flags: KUBECTL },
  {
    inCommand: /^helm(?= )/,
    inProse: /^helm(?= (?:get|history|install|list|rollback|status|uninstall|upgrade)\b)/,
    flags: HELM,
  },
  {
    // A subcommand takes its own flags, and most take none of these.
    inCommand: /^podcause(?: (?:fix|watch|collect(?! --script))\b|$|(?= (?:-|\S+\/)))/,
    inProse: /^podcause(?: (?:fix|watch|collect(?! --script))\b|(?= (?:-|\S+\/)))/,
    flags: KUBECTL,
  },
  { inCommand: /^podcause undo \d[\w-]*/, inProse: /^podcause undo \d[\w-]*/, flags: KUBECONFIG },
];

const flagText = (flag: string, value: string): string => ` ${flag} ${quote(stripControls(value))}`;
const valuesOf = (aim: Aim, setting: Setting): string[] => [aim[setting] ?? []].flat().filter(Boolean);
const isEmpty = (aim: Aim): boolean => SETTINGS.every((setting) => valuesOf(aim, setting).length === 0);

/** Helm cannot choose a cluster or a user, and the run's context leads elsewhere: the reader has to name one. */
const forHelm = (aim: Aim): Aim => (aim.cluster || aim.user ? { ...aim, context: PLACEHOLDERS.context } : aim);

/** Aims the one command that `text` starts with. A flag that it has already is its own choice, and stays. */
function aimOne(text: string, aim: Aim, where: 'inCommand' | 'inProse'): string {
  const own = text.replace(/(?<=[ ='])'[^']*'/g, '').split(' -- ', 1)[0] ?? '';
  const has = (flag: string): boolean => new RegExp(` ${flag}(?![\\w-])`).test(own);
  // Another machine has other files and contexts, and so has another kubeconfig.
  if ((has('--local-node') && !aim.isOnNode) || has('--kubeconfig')) return text;
  for (const { flags, [where]: pattern } of PROGRAMS) {
    const head = pattern.exec(text)?.[0];
    if (head === undefined) continue;
    const added = SETTINGS.flatMap((setting) => {
      const flag = flags[setting];
      // The run's groups would add to the rights of a user that the command asks about.
      if (!flag || has(flag) || (setting === 'asGroup' && has('--as'))) return [];
      return valuesOf(flags === HELM ? forHelm(aim) : aim, setting).map((value) => flagText(flag, value));
    });
    return head + added.join('') + text.slice(head.length);
  }
  return text;
}

/** Splits a shell line where a command may start: at its beginning, after an operator, and in a substitution. */
function splitAtCommands(line: string): string[] {
  const pieces = [''];
  // What is open, innermost last: a double quote, or a parenthesis.
  const open: string[] = [];
  for (let at = 0; at < line.length;) {
    const isQuoted = open.at(-1) === '"';
    const next = isQuoted ? /^(?:\\.|\$\(|.)/s : /^(?:'[^']*'|\\.|.)/s;
    const token = next.exec(line.slice(at))?.[0] ?? line.slice(at);
    at += token.length;
    pieces.push(`${pieces.pop()}${token}`);
    const opens = token === '$(' || (!isQuoted && token === '(');
    if (token === (isQuoted ? '"' : ')')) open.pop();
    else if (opens || token === '"') open.push(token);
    if (opens || (!isQuoted && /^[|&;\n`]$/.test(token))) pieces.push('');
  }
  return pieces;
}

const BEFORE_PROGRAM = /^\s*(?:(?:sudo|xargs|watch|do|then|else|if|while|until|!)\s+(?:-\S+\s+)*)*/;

/** Aims every kubectl, helm and podcause in a shell line. Quoted text, and what runs in a pod, stay as they are. */
export function aimCommand(line: string, aim: Aim): string {
  if (isEmpty(aim)) return line;
  const pieces = splitAtCommands(line).map((piece, index, all) => {
    const lead = BEFORE_PROGRAM.exec(piece)?.[0] ?? '';
    const command = piece.slice(lead.length);
    // With a flag that chooses a cluster, podcause would not read the pipe.
    const readsPipe = all[index - 1]?.endsWith('|') && all[index - 1] !== '|' && command.startsWith('podcause');
    return readsPipe ? piece : lead + aimOne(command, aim, 'inCommand');
  });
  return pieces.join('');
}

/** Aims the commands that a sentence or a message names. */
export function aimText(text: string, aim: Aim): string {
  if (isEmpty(aim)) return text;
  return text
    .split(/(?=\n)|(?<![\w/.-])(?=(?:kubectl|helm|podcause) )/)
    .map((piece) => aimOne(piece, aim, 'inProse'))
    .join('');
}

/** Runs work whose failure may advise a command. */
export async function withAimedErrors<T>(aim: Aim, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof UserError) error.message = aimText(error.message, aim);
    throw error;
  }
}

/** What the user chose or, failing that, the context that every kubectl command of a paste names. */
export function aimOfEvidence({ aim = {}, typedContexts }: Collector): Aim {
  return isEmpty(aim) && typedContexts.size === 1 ? { context: [...typedContexts][0] } : aim;
}

function aimFinding({ nextChecks, fixes, rollout, ...finding }: Finding, aim: Aim): Finding {
  return {
    ...finding,
    nextChecks: nextChecks.map((check) =>
      check.node === undefined || aim.isOnNode ? { ...check, command: aimCommand(check.command, aim) } : check,
    ),
    fixes: fixes.map((fix) => ({
      ...fix,
      text: aimText(fix.text, aim),
      ...(fix.command && { command: aimCommand(fix.command, aim) }),
    })),
    rollout: rollout && { ...rollout, undo: aimCommand(rollout.undo, aim) },
  };
}

/** Aims every command that a report advises. What it quotes as evidence stays as it is. */
export function aimReport(report: Report, aim: Aim): Report {
  if (isEmpty(aim)) return report;
  const aimAll = (findings: Finding[]): Finding[] => findings.map((finding) => aimFinding(finding, aim));
  return {
    ...report,
    findings: aimAll(report.findings),
    risks: aimAll(report.risks),
    recovered: aimAll(report.recovered),
    gaps: report.gaps.map(({ what, why }) => ({ what, why: aimText(why, aim) })),
  };
}

/** For a redacted report. The flags stay, with placeholders, so that no command falls back on the current context. */
export function hideAim<T>(report: T, found?: Collector): T {
  const aim = found ? aimOfEvidence(found) : {};
  const swaps = SETTINGS.flatMap((setting) =>
    [KUBECTL[setting], HELM[setting]].flatMap((flag) =>
      flag
        ? valuesOf(aim, setting).map((value) => ({
            real: flagText(flag, value),
            shown: flagText(flag, PLACEHOLDERS[setting]),
          }))
        : [],
    ),
  );
  // One group's name may begin with another's.
  swaps.sort((a, b) => b.real.length - a.real.length);
  return mapStrings(report, (text) => swaps.reduce((rest, { real, shown }) => rest.replaceAll(real, shown), text));
}
