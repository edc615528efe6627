import { finishReport } from '../commands/finish.ts';
import type { Finding, Report } from '../engine/report.ts';
import { UserError } from '../errors.ts';
import type { Collector } from '../evidence/collector.ts';
import { Evidence } from '../evidence/evidence.ts';
import type { Gap } from '../evidence/gap.ts';
import { uniqueBy } from '../evidence/group-by.ts';
import { nodeRef, refKey, refOf } from '../evidence/resource.ts';
import { listOf, plural } from '../text/phrases.ts';
import type { Concern, PreflightOptions, Scene } from './concern.ts';
import { checkFirewall } from './firewall.ts';
import { checkKernel } from './kernel.ts';
import { checkMtu } from './mtu.ts';
import { checkPorts } from './ports.ts';
import { checkProbes } from './probes.ts';
import { scenesOf, specsOf } from './scene.ts';
import { checkServices } from './services.ts';

const CHECKS = [checkFirewall, checkMtu, checkPorts, checkKernel, checkServices];
const CONFIDENCE = { will: 'confirmed', should: 'likely', could: 'possible' } as const;

function findingOf(concern: Concern, node?: string): Finding {
  const { fails, cause, summary, subject = nodeRef(node), affected = [], probe, facts, fixes, exhibits } = concern;
  return {
    cause,
    confidence: CONFIDENCE[fails],
    summary,
    subject: refOf(subject),
    node,
    probe,
    affected: affected.map(refOf),
    evidence: facts.flatMap((fact) =>
      fact && fact.state !== 'unknown' ? { text: fact.text, source: fact.source } : [],
    ),
    alternatives: [],
    ruledOut: [],
    nextChecks: [],
    fixes,
    exhibits,
  };
}

function checkNode(scene: Scene): (Finding | Gap)[] {
  return CHECKS.flatMap((check) => check(scene)).map((result) =>
    'fails' in result ? findingOf(result, scene.node) : result,
  );
}

/** Whether the input says anything about a node. */
export function showsNode(found: Collector): boolean {
  return scenesOf(new Evidence(found), {}).some(({ hasFacts }) => hasFacts);
}

/** What will fail on these nodes and with these manifests, now or after a reboot. The report is fit to show. */
export function preflight(found: Collector, options: PreflightOptions = {}): Report {
  const evidence = new Evidence(found);
  const scenes = scenesOf(evidence, options);
  const specs = uniqueBy(evidence.memo(specsOf), ({ owner }) => refKey(owner));
  const nodes = scenes.filter(({ hasFacts }) => hasFacts).map(({ label }) => label);
  if (nodes.length === 0 && !found.hasRecords) {
    const reasons = evidence.gaps.slice(0, 5).map(({ what, why }) => `\n  ${what}: ${why}`);
    throw new UserError(
      `Nothing in the input was recognised.${reasons.join('')}\n` +
        'preflight reads Kubernetes manifests, and node facts as podcause collect --script prints them.',
    );
  }
  const results = [...scenes.flatMap(checkNode), ...specs.flatMap(checkProbes).map((concern) => findingOf(concern))];
  const all = results.filter((result) => 'cause' in result);
  const withConfidence = (wanted: Finding['confidence']): Finding[] =>
    all.filter(({ confidence }) => confidence === wanted);
  const needsNode = nodes.length === 0 && specs.some(({ hostNetwork }) => hostNetwork);
  const gaps = [
    ...evidence.gaps,
    ...results.filter((result) => 'why' in result),
    ...(needsNode
      ? [
          {
            what: "the node's firewall and ports",
            why: 'host-network pods depend on them; add --local-node or node facts',
          },
        ]
      : []),
  ];
  const report: Report = {
    schemaVersion: 1,
    findings: [...withConfidence('confirmed'), ...withConfidence('likely')],
    risks: withConfidence('possible'),
    recovered: [],
    gaps: uniqueBy(gaps, ({ what, why }) => what + why),
    checked: listOf([...(nodes.length > 2 ? [plural(nodes.length, 'node')] : nodes), plural(specs.length, 'workload')]),
  };
  return finishReport(report, found);
}
