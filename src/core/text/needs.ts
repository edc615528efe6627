/** What a text must hold for a pattern to match. Alternatives, each a list of what must all be there: lower-case text, or a group. */
export type Needs = (string | Needs)[][];

/** Escapes, classes and optional characters, none of which spells a needed word. */
const UNSPELLED = /\\(?:[uxc]\w{1,4}|k<\w+>|\d+|.)|\[(?:\\.|[^\]\\])*\]|[\w :'"=-](?=[?*{])/g;
/** A group's opening, its end with what may make it optional, a bar, a count, or three or more characters of text. */
const TOKEN = /\((?:\?(?:<?[=!]|<\w+>|[a-z-]*:))?|\)(?:[?*]|\{0\b[\d,]*\})?|\||\{[\d,]*\}|[\w :'"=-]{3,}/g;

export function needsOf(source: string): Needs {
  const outer: { needs: Needs; isNegated: boolean }[] = [];
  let all: Needs[number] = [];
  let needs: Needs = [all];
  for (const token of source.replace(UNSPELLED, '.').toLowerCase().match(TOKEN) ?? []) {
    const kind = token[0];
    if (kind === '|') needs.push((all = []));
    else if (kind === '(') {
      outer.push({ needs, isNegated: token.endsWith('!') });
      needs = [(all = [])];
    } else if (kind === ')') {
      const parent = outer.pop();
      all = parent?.needs.at(-1) ?? [];
      if (parent?.isNegated === false && token === ')') all.push(needs);
      needs = parent?.needs ?? [all];
    } else if (kind !== '{') all.push(token);
  }
  return needs;
}

/** This runs cold, where callbacks and iterators cost more than the searches. */
export function areMet(needs: Needs, text: string): boolean {
  for (let way = 0, all = needs[0]; all; all = needs[++way]) {
    let at = 0;
    let need = all[0];
    while (need && (typeof need === 'string' ? text.includes(need) : areMet(need, text))) need = all[++at];
    if (!need) return true;
  }
  return false;
}
