import { loadAll, YAMLException } from 'js-yaml';
import { PAGES } from '../causes/pages.ts';
import type { Settings } from '../engine/diagnose.ts';
import { UserError } from '../errors.ts';
import { suggestCause } from '../explain.ts';
import { closestTo } from '../text/closest.ts';
import { linesByPath } from './lines.ts';
import { CONFIG_KEYS, configSchema } from './schema.ts';
import { signatureRow } from './signature-row.ts';

type Path = readonly PropertyKey[];

/** Undoes what editors do to a file: a byte-order mark, other line ends, and tabs or hard spaces as indentation. */
function tidy(text: string): string {
  return text
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ')
    .replace(/^[ \t]+/gm, (indent) => indent.replaceAll('\t', '  '));
}

function parseYaml(text: string, file: string): unknown {
  try {
    const [first, ...rest] = loadAll(text, { maxAliases: 100 }).filter((document) => document != null);
    if (rest.length > 0) throw new UserError(`${file}: it must hold one YAML document`);
    return first ?? {};
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new UserError(`${file}:${(error.mark?.line ?? 0) + 1}: ${error.reason}`);
  }
}

/** Reads `.podcause.yaml`. `today` is the date as `2027-03-31`: a silence holds through the day that it expires. */
export function parseConfig(source: string, file: string, today: string): Settings {
  const text = tidy(source);
  const result = configSchema.safeParse(parseYaml(text, file));
  const mistake = (path: Path, message: string): UserError => {
    const lines = linesByPath(text);
    const places = path.map((_, index) => `/${path.slice(0, index + 1).join('/')}`);
    return new UserError(`${file}:${places.map((place) => lines.get(place)).findLast(Boolean) ?? 1}: ${message}`);
  };
  if (!result.success) {
    const { issues } = result.error;
    const unknownKey = issues.find((issue) => issue.code === 'unrecognized_keys');
    const issue = issues.find(({ path }) => path[0] === 'version') ?? unknownKey ?? issues[0];
    if (issue?.code !== 'unrecognized_keys') {
      const field = issue?.path.at(-1);
      throw mistake(issue?.path ?? [], `${typeof field === 'string' ? `"${field}"` : 'this'} ${issue?.message}`);
    }
    const [key = ''] = issue.keys;
    const meant = closestTo(key, CONFIG_KEYS);
    throw mistake(
      [...issue.path, key],
      `"${key}" is not a setting here.${meant && meant !== key ? ` Did you mean "${meant}"?` : ''}`,
    );
  }
  const signatures = result.data.signatures ?? [];
  const ids = new Set(['unknown', ...Object.keys(PAGES), ...signatures.map(({ id }) => id)]);
  const silences = (result.data.ignore ?? []).flatMap(({ cause, namespace, labels, reason, expires }, index) => {
    if (cause && !ids.has(cause))
      throw mistake(['ignore', index, 'cause'], `there is no cause "${cause}".${suggestCause(cause)}`);
    if (!cause && !namespace && Object.keys(labels ?? {}).length === 0)
      throw mistake(['ignore', index], 'this would silence everything: give a cause, a namespace or labels');
    const asText = labels && Object.fromEntries(Object.entries(labels).map(([key, value]) => [key, String(value)]));
    return expires && expires < today ? [] : { cause, namespace, labels: asText, reason, expires };
  });
  return {
    silences,
    signatures: signatures.map(signatureRow),
    ...(result.data.series && { queries: result.data.series }),
  };
}
