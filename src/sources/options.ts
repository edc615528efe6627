import { UserError } from '../core/errors.ts';
import type { Recorder } from './recorder.ts';

export type { ClusterOptions } from '../core/promised.ts';

export interface NodeOptions {
  localNode?: boolean;
  nodeAccess?: 'debug' | 'ssh';
  debugImage?: string;
  /** Where debug pods are created. */
  debugNamespace?: string;
  testConnections?: boolean;
}

export function checkTestOptions(
  { testConnections, nodeAccess, localNode }: NodeOptions,
  paths: readonly string[] = [],
): void {
  if (!testConnections) return;
  if (!nodeAccess && !localNode)
    throw new UserError('--test-connections runs on the nodes: add --node-access debug or ssh, or --local-node.');
  if (paths.length > 0)
    throw new UserError(
      `--test-connections contacts only what the live cluster lists, and ${paths[0] === '-' ? 'piped input' : paths[0]} is saved evidence. Name a KIND/NAME, or nothing.`,
    );
}

/** How a source tells the user what it is doing. */
export interface Feedback {
  /** Passing status, for a spinner. */
  progress: (text: string) => void;
  /** A line that stays, such as the announcement of a debug pod. */
  notice: (text: string) => void;
  recorder?: Recorder;
}

export const SILENT: Feedback = { progress: () => undefined, notice: () => undefined };
