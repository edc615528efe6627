import { analyse } from './core/analyse.ts';
import { readInput } from './core/bundle/read-input.ts';
import { Collector } from './core/evidence/collector.ts';
import { explainCause } from './core/explain.ts';
import type { CausePage, ClusterOptions, Finding, Report, TraceReport } from './core/promised.ts';
import { redactReport } from './core/redact/stand-ins.ts';
import { publicReport } from './core/render/json.ts';
import { traceDocuments } from './core/trace.ts';
import { loadSettings } from './sources/config-file.ts';
import { investigate } from './sources/investigate.ts';
import { SILENT } from './sources/options.ts';
import { namedObjects } from './sources/targets.ts';

export type { Finding, Report, TraceReport };

export interface DiagnoseOptions {
  /** Replaces names, addresses and registries with stand-ins. Secrets are always masked. */
  redact?: boolean;
  /** The path of a `.podcause.yaml`. None is looked for. */
  config?: string;
}

function shown(report: Report, found: Collector, { redact }: DiagnoseOptions): Report {
  return publicReport(redact ? redactReport(report, found) : report);
}

/** Diagnoses a text, or files by name: any output or archive that the command reads. Rejects if none is recognised. */
export async function diagnose(
  input: string | Record<string, string | Uint8Array>,
  options: DiagnoseOptions = {},
): Promise<Report> {
  const found = new Collector();
  for (const [name, content] of Object.entries(typeof input === 'string' ? { input } : input)) {
    await readInput(name, typeof content === 'string' ? new TextEncoder().encode(content) : content, found);
  }
  return shown(analyse(found, await loadSettings(options.config ?? false)), found, options);
}

/** Diagnoses a live cluster, found as kubectl finds it. It only reads. `targets` are as in `deployment/web`. */
export async function diagnoseCluster({
  targets = [],
  config,
  ...options
}: DiagnoseOptions & ClusterOptions & { targets?: string[] } = {}): Promise<Report> {
  const question = {
    ...options,
    config: config ?? false,
    ignoreStdin: true,
    localNode: undefined,
    nodeAccess: undefined,
    testConnections: undefined,
  } as const;
  const { report, found } = await investigate({ paths: [], named: namedObjects(targets) }, question, SILENT);
  return shown(report, found, options);
}

/** Walks a TCP connection to `ADDRESS:PORT` through saved firewall rules. With no `from`, it starts on the node. */
export function trace(rules: string, connection: { to: string; from?: string }): TraceReport {
  return traceDocuments([{ name: 'rules', text: rules }], connection);
}

/** The page on a cause. Throws for an id that does not exist. */
export function explain(cause: string): CausePage {
  return explainCause(cause);
}
