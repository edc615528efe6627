import type { Command, Option } from 'commander';
import { listCauses } from '../core/explain.ts';

/** What may follow one command. The scripts are built from the program itself, so they cannot fall behind it. */
interface Grammar {
  /** Empty for podcause itself. */
  name: string;
  options: readonly Option[];
  words: readonly string[];
}

function grammarsOf(program: Command): Grammar[] {
  const helper = program.createHelp();
  const grammar = (command: Command, name: string, words: readonly string[]): Grammar => ({
    name,
    options: helper.visibleOptions(command),
    words,
  });
  const argumentsOf = (command: Command): readonly string[] =>
    command.name() === 'explain'
      ? listCauses().map(({ id }) => id)
      : (command.registeredArguments[0]?.argChoices ?? []);
  return [
    ...program.commands.map((command) => grammar(command, command.name(), argumentsOf(command))),
    grammar(
      program,
      '',
      program.commands.map((command) => command.name()),
    ),
  ];
}

const flagsOf = ({ short, long }: Option): string[] => [short, long].filter((flag) => flag !== undefined);

/** bash and zsh share the case statement that picks the candidates. */
function candidates(grammars: Grammar[]): string {
  const arms = grammars.map(({ name, options, words }) => {
    const values = options
      .filter(({ required }) => required)
      .map((option) => `${flagsOf(option).join('|')}) offer="${option.argChoices?.join(' ') ?? ''}" ;;`);
    const rest = `*) if [[ $current == -* ]]; then offer="${options.flatMap(flagsOf).join(' ')}"; else offer="${words.join(' ')}"; fi ;;`;
    return `    ${name || '*'}) case $previous in\n${[...values, rest].map((arm) => `      ${arm}\n`).join('')}    esac ;;\n`;
  });
  return `  case $first in\n${arms.join('')}  esac`;
}

function bash(grammars: Grammar[]): string {
  return `_podcause() {
  local first=\${COMP_WORDS[1]} current=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD-1]} offer
  ((COMP_CWORD > 1)) || first=
${candidates(grammars)}
  COMPREPLY=($(compgen -W "$offer" -- "$current"))
}
complete -o default -F _podcause podcause kubectl-podcause
`;
}

function zsh(grammars: Grammar[]): string {
  return `#compdef podcause kubectl-podcause
_podcause() {
  local first=$words[2] current=$words[CURRENT] previous=$words[CURRENT-1] offer
  ((CURRENT > 2)) || first=
${candidates(grammars)}
  compadd -- \${=offer} || _files
}
if [[ $funcstack[1] == _podcause ]]; then _podcause "$@"; else compdef _podcause podcause kubectl-podcause; fi
`;
}

function fish(grammars: Grammar[]): string {
  const names = grammars
    .map(({ name }) => name)
    .join(' ')
    .trim();
  const lines = grammars.flatMap(({ name, options, words }) => {
    const lead = `complete -c podcause -n '${name ? `__fish_seen_subcommand_from ${name}` : `not __fish_seen_subcommand_from ${names}`}'`;
    const flags = options.map(({ short, long, required, argChoices, description }) => {
      const value = argChoices ? `-x -a '${argChoices.join(' ')}'` : required && '-r';
      return [
        lead,
        short && `-s ${short.slice(1)}`,
        long && `-l ${long.slice(2)}`,
        value,
        `-d '${description.replace(/['\\]/g, '\\$&')}'`,
      ]
        .filter(Boolean)
        .join(' ');
    });
    return words.length > 0 ? [`${lead} ${name ? '-f ' : ''}-a '${words.join(' ')}'`, ...flags] : flags;
  });
  return `${lines.join('\n')}\ncomplete -c kubectl-podcause -w podcause\n`;
}

export type Shell = 'bash' | 'zsh' | 'fish';

export function completionScript(shell: Shell, program: Command): string {
  return { bash, zsh, fish }[shell](grammarsOf(program));
}

/** The last line of an answer to kubectl, in Cobra's numbers: whether the shell may offer files if nothing fits. */
const DIRECTIVE = { files: ':0', noFiles: ':4' };

/** What may stand for the last of the words after `kubectl podcause`, a line each. */
export function completeForKubectl(typed: string[], program: Command): string {
  const [current = '', previous = ''] = typed.toReversed();
  const grammars = grammarsOf(program);
  const grammar = grammars.find(({ name }) => typed.length > 1 && name === typed[0]) ?? grammars.at(-1);
  const { name = '', options = [], words = [] } = grammar ?? {};
  const answer = (offers: readonly string[], start: string, mayBeFile: boolean): string =>
    [...offers.filter((offer) => offer.startsWith(start)), mayBeFile ? DIRECTIVE.files : DIRECTIVE.noFiles, ''].join(
      '\n',
    );
  const [flag = '', start = ''] = /^(-[^=]+)=(.*)/.exec(current)?.slice(1) ?? [previous, current];
  const valued = options.find((option) => option.required && flagsOf(option).includes(flag));
  if (valued) return answer(valued.argChoices ?? [], start, valued.flags.includes('<file>'));
  if (current.startsWith('-')) {
    const flags = options.flatMap((option) => flagsOf(option).map((one) => `${one}\t${option.description}`));
    return answer(flags, current, false);
  }
  // A command comes first or not at all.
  return answer(name || typed.length <= 1 ? words : [], current, !name || words.length === 0);
}
