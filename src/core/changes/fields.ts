import type { ChangedField } from '../promised.ts';
import { MASK } from '../redact/spans.ts';

/** Settings in words. Undefined where the evidence does not show one, empty where it is unset. */
export type Settings = Map<string, string | undefined>;

const LONGEST_VALUE = 120;

/** The settings that differ. Their values are taken from `quoted`: the same settings, as far as they may be shown. */
export function differingFields(before: Settings, after: Settings, quoted = [before, after]): ChangedField[] {
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
    const [was, is] = [before, after].map((settings) => (settings.has(name) ? settings.get(name) : ''));
    if (was === undefined || is === undefined || was === is) return [];
    const [from = '', to = ''] = quoted.map((settings) => settings.get(name));
    const isPrivate = from === to || [from, to].some((text) => text.startsWith(MASK) || text.length > LONGEST_VALUE);
    return isPrivate
      ? { name, ...(!was && { before: '' }), ...(!is && { after: '' }) }
      : { name, before: from, after: to };
  });
}

export function fieldText({ name, before, after }: ChangedField): string {
  if (before !== undefined && after !== undefined) return `${name} from ${before || 'none'} to ${after || 'none'}`;
  return `${name} ${before === '' ? 'added' : after === '' ? 'removed' : 'changed'}`;
}
