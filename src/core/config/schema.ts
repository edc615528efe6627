import * as z from 'zod/mini';
import { SERIES_UNITS } from '../evidence/series.ts';

export const CONFIG_VERSION = 1;

const words = (what: string): z.ZodMiniString<string> =>
  z.string(`must be ${what}`).check(z.minLength(1, `must be ${what}`));

const silence = z.strictObject(
  {
    cause: z.optional(words('a cause id')),
    namespace: z.optional(words("a namespace's name")),
    labels: z.optional(
      z.record(
        z.string(),
        z.union([z.string(), z.number(), z.boolean()], 'must be a label value'),
        'must be a map of labels',
      ),
    ),
    reason: words('a sentence that says why this is ignored'),
    expires: z.optional(z.iso.date('must be a date such as 2027-03-31')),
  },
  'must be a map with a reason, and a cause, namespace or labels',
);

const signature = z.strictObject(
  {
    id: z
      .string('must be an id such as ledger-locked')
      .check(z.regex(/^[a-z][a-z0-9-]*$/, 'must be lower-case words joined by hyphens')),
    match: words('the text to look for'),
    summary: words('a sentence that says what is wrong'),
    fix: z.optional(words('a sentence')),
    runbook: z.optional(z.url({ protocol: /^https?$/, error: 'must be an http or https address' })),
  },
  'must be a map with an id, a match and a summary',
);

const series = z.strictObject(
  Object.fromEntries(Object.keys(SERIES_UNITS).map((name) => [name, z.optional(words('a PromQL query'))])),
  'must be a map from names of series to queries',
);

export const configSchema = z.strictObject(
  {
    version: z.optional(z.literal(CONFIG_VERSION, `must be ${CONFIG_VERSION}; a higher one needs a newer podcause`)),
    ignore: z.nullish(z.array(silence, 'must be a list')),
    signatures: z.nullish(z.array(signature, 'must be a list')),
    series: z.nullish(series),
  },
  'must be a map with version, ignore, signatures and series',
);

export type Signature = z.infer<typeof signature>;

export const CONFIG_KEYS = [configSchema, silence, signature, series].flatMap(({ shape }) => Object.keys(shape));
