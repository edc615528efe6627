import { delimiter, resolve } from 'node:path';
import { UserError } from '../core/errors.ts';
import { Evidence } from '../core/evidence/evidence.ts';
import type { Ref } from '../core/evidence/resource.ts';
import { knownSecretMasker } from '../core/redact/known-secrets.ts';
import { connect, type ApiClient } from '../sources/cluster/api/client.ts';
import { investigate, type InvestigateOptions } from '../sources/investigate.ts';
import { localNodeName } from '../sources/node/read-nodes.ts';
import type { Feedback } from '../sources/options.ts';
import { classifyTargets } from '../sources/targets.ts';
import { fix } from './fix.ts';
import type { Session } from './session.ts';
import type { Diagnosis, FixOptions } from './fix-finding.ts';

type Options = FixOptions & InvestigateOptions;

function configuredCluster(options: Options): ApiClient | undefined {
  try {
    return connect(options);
  } catch (error) {
    if (options.localNode && error instanceof UserError) return undefined;
    throw error;
  }
}

/** So that `undo` finds the cluster from another shell. A list of files has no one path. */
function kubeconfigPath({ kubeconfig }: Options): string | undefined {
  const path = kubeconfig ?? process.env.KUBECONFIG;
  return path && !path.includes(delimiter) ? resolve(path) : undefined;
}

/** Whether a target names a workload, or a pod of it that may since have been replaced. */
function isNamed(workload: Ref, { kind, name }: Ref): boolean {
  if (kind === workload.kind) return name === workload.name;
  return kind === 'Node' || (kind === 'Pod' && Boolean(name?.startsWith(`${workload.name}-`)));
}

/** `podcause fix` on the live cluster and nodes that the options name. */
export async function fixLive(
  targets: string[],
  options: Options,
  session: Session,
  feedback: Feedback,
): Promise<boolean> {
  const { paths, named } = classifyTargets(targets);
  if (paths.length > 0) {
    throw new UserError(
      `fix acts only on what it can read again, and ${paths[0]} is saved evidence. Name a KIND/NAME, or nothing.`,
    );
  }
  const api = configuredCluster(options);
  const cluster = api && {
    context: api.context,
    server: api.server,
    kubeconfig: kubeconfigPath(options),
    cluster: options.cluster,
    user: options.user,
    as: options.as,
    asGroup: options.asGroup,
  };
  let mask = (text: string): string => text;
  const diagnose = async (): Promise<Diagnosis> => {
    const { report, found } = await investigate(targets, { ...options, ignoreStdin: true }, feedback);
    mask = knownSecretMasker(found);
    const localNode = options.localNode ? await localNodeName(found) : undefined;
    return { findings: report.findings, gaps: report.gaps, evidence: new Evidence(found), localNode };
  };
  // A report comes masked, but a plan quotes specs and the API server.
  const masked: Session = {
    ...session,
    show: (...lines) => session.show(...lines.map(mask)),
    say: (text, indent) => session.say(mask(text), indent),
  };
  const namespace = options.allNamespaces ? undefined : api?.namespace;
  const isEverywhere = namespace === undefined || (options.localNode === true && !options.namespace);
  const isInScope = (workload: Ref): boolean =>
    (isEverywhere || workload.namespace === namespace) &&
    (named.length === 0 || named.some((target) => isNamed(workload, target)));
  return fix({ session: masked, options, cluster, namespace, diagnose }, isInScope);
}
