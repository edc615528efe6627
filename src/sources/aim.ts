import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { UserError } from '../core/errors.ts';
import type { Aim } from '../core/evidence/aim.ts';
import type { ClusterOptions, NodeOptions } from './options.ts';

type Options = ClusterOptions & NodeOptions;

export function aimOfFlags({ context, kubeconfig, cluster, user, as, asGroup, localNode }: Options): Aim {
  return { context, kubeconfig: kubeconfig && resolve(kubeconfig), cluster, user, as, asGroup, isOnNode: localNode };
}

/** The name of the context that the options lead to. A pod's own credentials have none. */
export async function contextOf(options: ClusterOptions): Promise<string | undefined> {
  const [{ connect }, { IN_CLUSTER }] = await Promise.all([
    import('./cluster/api/client.ts'),
    import('./cluster/api/kubeconfig.ts'),
  ]);
  try {
    const { context } = connect(options);
    return context === IN_CLUSTER ? undefined : context;
  } catch (error) {
    // Reading the cluster meets the same obstacle, and reports it.
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** The aim of a live run. KUBECONFIG counts too, since it may have been set for this one command. */
export async function aimOfCluster(options: Options): Promise<Aim> {
  const aim = aimOfFlags(options);
  const files = options.kubeconfig ? [] : (process.env.KUBECONFIG?.split(delimiter).filter(existsSync) ?? []);
  // No flag takes a list of files.
  if (files.length > 1) return { ...aim, context: await contextOf(options) };
  const file = files[0] && resolve(files[0]);
  return file && file !== join(homedir(), '.kube', 'config') ? { ...aim, kubeconfig: file } : aim;
}
