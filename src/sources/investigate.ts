import { analyse } from '../core/analyse.ts';
import { aimText, withAimedErrors } from '../core/commands/aim.ts';
import type { Report } from '../core/engine/report.ts';
import { messageOf, UserError } from '../core/errors.ts';
import { Collector, type Scope } from '../core/evidence/collector.ts';
import { Evidence } from '../core/evidence/evidence.ts';
import { aimOfCluster, aimOfFlags } from './aim.ts';
import { loadSettings } from './config-file.ts';
import { readPaths } from './files/read-paths.ts';
import { checkTestOptions, type ClusterOptions, type Feedback, type NodeOptions } from './options.ts';
import { classifyTargets, hasPipedInput, type Targets } from './targets.ts';

export interface InvestigateOptions extends ClusterOptions, NodeOptions {
  /** The settings file. */
  config?: string | false;
  /** Never reads stdin unless "-" is a target. For callers whose stdin is not the user's evidence. */
  ignoreStdin?: boolean;
  withHistory?: boolean;
}

export interface Investigation {
  report: Report;
  found: Collector;
  scope: Scope;
}

function namesCluster(options: InvestigateOptions): boolean {
  return Boolean(options.allNamespaces) || Object.values(aimOfFlags(options)).some(Boolean);
}

async function readAndDiagnose(
  { paths, named }: Targets,
  options: InvestigateOptions,
  found: Collector,
  feedback: Feedback,
): Promise<Investigation> {
  const settings = await loadSettings(options.config);
  let namespace = options.allNamespaces ? undefined : options.namespace;
  await readPaths(paths, found, feedback);
  if (paths.length > 0 && (options.prometheus ?? 'off') !== 'off')
    found.addGap('metrics from --prometheus', 'it is asked only about a live cluster: add its saved answer as a file');
  if (paths.length === 0) {
    const { readCluster } = await import('./cluster/read-cluster.ts');
    try {
      // A node's static pods are rarely in the context's namespace, and their events say why they die.
      const isWide = options.localNode === true && named.length === 0 && !options.namespace;
      const asked = await readCluster(
        named,
        isWide ? { ...options, allNamespaces: true } : options,
        found,
        feedback,
        settings.queries,
      );
      if (!options.localNode) namespace = asked;
    } catch (error) {
      if (!options.localNode || !(error instanceof UserError)) throw error;
      found.addGap('the cluster', messageOf(error));
    }
  }
  if (options.localNode) await (await import('./node/read-nodes.ts')).readLocalNode(found, feedback);
  const scope = { named, namespace, selector: options.selector };
  const question = { ...settings, scope };
  feedback.progress('Diagnosing');
  const report = analyse(found, question);
  if (!options.nodeAccess && !options.testConnections) return { report, found, scope };
  const [{ followIntoNodes }, { planFor }] = await Promise.all([
    import('./node/follow.ts'),
    import('../core/engine/open-calls.ts'),
  ]);
  const isMore = await followIntoNodes(
    () => planFor(report.findings, new Evidence(found, scope)),
    options,
    found,
    feedback,
  );
  return { report: isMore ? analyse(found, question) : report, found, scope };
}

/** Gathers evidence from every source that the user named, and diagnoses it. */
export async function investigate(
  targets: string[] | Targets,
  options: InvestigateOptions,
  feedback: Feedback,
): Promise<Investigation> {
  const { paths, named } = Array.isArray(targets) ? classifyTargets(targets) : targets;
  checkTestOptions(options, paths);
  const mayPipe =
    paths.length + named.length === 0 &&
    !options.ignoreStdin &&
    !options.testConnections &&
    !namesCluster(options) &&
    !options.namespace;
  if (mayPipe && hasPipedInput()) paths.push('-');
  const found = new Collector();
  const aim = (found.aim = paths.length === 0 ? await aimOfCluster(options) : aimOfFlags(options));
  const notice = (text: string): void => feedback.notice(aimText(text, aim));
  return withAimedErrors(aim, () => readAndDiagnose({ paths, named }, options, found, { ...feedback, notice }));
}
