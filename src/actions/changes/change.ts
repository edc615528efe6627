import * as z from 'zod/mini';

// These shapes are stored in the journal. Add to them; to alter one, raise the journal's format version.

export const RefSchema = z.object({ kind: z.string(), name: z.string(), namespace: z.string() });

/** Some of a container's fields, whole, as the API serves them. Null stands for a field that is not set. */
const Fields = z.record(z.string(), z.unknown());
const text = z.string();

export const ChangeSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('evict'), pod: RefSchema, uid: text }),
  z.object({
    type: z.literal('patch'),
    workload: RefSchema,
    uid: text,
    container: text,
    before: Fields,
    after: Fields,
    /** Earlier trial values, one of which a crash may have left in force. */
    tried: z.array(Fields),
  }),
  z.object({
    type: z.literal('template'),
    workload: RefSchema,
    uid: text,
    /** Whole pod templates, as the API serves them. */
    before: Fields,
    after: Fields,
    revision: z.number(),
    /** How `before` differs from `after`, in words, with no secrets. */
    differences: z.array(text),
  }),
  z.object({
    type: z.literal('rule'),
    tool: z.string().check(z.regex(/^(nft|ip6?tables(-legacy|-nft)?)$/)),
    family: z.optional(text),
    table: text,
    chain: text,
    args: z.array(text),
    /** Marks the rule as this change's own. */
    comment: text,
    /** An nftables rule as the kernel lists it, known once it is in. */
    listed: z.optional(text),
  }),
  z.object({ type: z.literal('file'), path: text, before: z.nullable(text), after: z.nullable(text) }),
  z.object({ type: z.literal('sysctl'), key: text, before: text, after: text }),
  z.object({
    type: z.literal('leases'),
    directory: text,
    leases: z.array(z.object({ address: text, sandbox: text })),
  }),
]);

/** One write to a cluster or a node, with all that is needed to recognise it and to reverse it. */
export type Change = z.infer<typeof ChangeSchema>;
export type ChangeOf<T extends Change['type']> = Extract<Change, { type: T }>;
export type Named = z.infer<typeof RefSchema>;
