import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { collectDocuments } from '../core/analyse.ts';
import { reachFound } from '../core/reach.ts';
import { SILENT } from '../sources/options.ts';
import { reach, reachQuestion, type ReachOptions } from '../sources/reach.ts';

/** Whoever starts the server decides whether it enters nodes and tries connections. A client cannot. */
export function addReachTool(
  server: McpServer,
  { kubeconfig, redact, localNode, nodeAccess, debugImage, debugNamespace, testConnections }: ReachOptions,
  answer: (work: () => Promise<object> | object) => Promise<CallToolResult>,
): void {
  const allowed = { kubeconfig, redact, localNode, nodeAccess, debugImage, debugNamespace, testConnections };
  const step = z.looseObject({ layer: z.string(), state: z.enum(['passed', 'stopped', 'unknown']), text: z.string() });
  server.registerTool(
    'reach',
    {
      description:
        'Follow a TCP connection from a pod to a Service or pod, and back: DNS, endpoints, policies, rules, routes, ' +
        'tunnel, MTU, listener. Each step is passed, stopped or unknown.',
      inputSchema: z.object({
        from: z.string().describe('A pod or workload, as in web-0 or deployment/web'),
        to: z.string().describe('A Service or pod, as in api:80, db.data or pod/db-0:5432'),
        namespace: z.string().optional().describe("Default: the context's"),
        context: z.string().optional().describe('A kubeconfig context'),
        text: z.string().optional().describe("Pasted objects and nodes' output, to use instead of the live cluster"),
      }),
      outputSchema: z.looseObject({
        verdict: z.enum(['open', 'stopped', 'unknown']),
        summary: z.string(),
        steps: z.array(step),
      }),
      annotations: {
        readOnlyHint: nodeAccess !== 'debug' && !testConnections,
        destructiveHint: false,
        idempotentHint: true,
        openWorldHint: true,
      },
    },
    ({ from, to, namespace, context, text }) =>
      answer(() =>
        text === undefined
          ? reach(
              from,
              to,
              [],
              { ...allowed, namespace, context },
              { ...SILENT, notice: (line) => console.error(line) },
            )
          : reachFound(collectDocuments([{ name: 'input', text }]), reachQuestion(from, to, namespace), redact),
      ),
  );
}
