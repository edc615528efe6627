import { z } from 'zod';

export const changeSchema = z.looseObject({
  type: z.string(),
  summary: z.string(),
  time: z.string().optional(),
  by: z.string().optional(),
  fields: z
    .array(z.object({ name: z.string(), before: z.string().optional(), after: z.string().optional() }))
    .describe('A value is missing where it is not known or may be secret'),
});

export const changesTool = {
  description:
    'List what changed in a namespace or a workload of the live cluster, oldest first: rollouts field by field, ' +
    'edits of ConfigMaps, Services, policies and quotas, and reboots. It only reads, and never reads Secrets.',
  inputSchema: z.object({
    targets: z.array(z.string()).optional().describe('Objects such as deployment/web'),
    namespace: z.string().optional().describe("Default: the context's"),
    since: z.string().optional().describe('A duration such as 30m. Default: 2h'),
    context: z.string().optional().describe('A kubeconfig context'),
  }),
  outputSchema: z.looseObject({
    changes: z.array(changeSchema),
    gaps: z.array(z.object({ what: z.string(), why: z.string() })),
  }),
  annotations: { readOnlyHint: true, idempotentHint: true, openWorldHint: true },
};
