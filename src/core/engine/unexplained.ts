import type { Evidence } from '../evidence/evidence.ts';
import { uniqueBy } from '../evidence/group-by.ts';
import { cite } from '../evidence/origin.ts';
import type { Pod } from '../evidence/pod.ts';
import { nodeRef, refKey } from '../evidence/resource.ts';
import { conditionOf } from '../health/health.ts';
import { checkFor } from '../needs/needs.ts';
import { duration, plural } from '../text/phrases.ts';
import type { Finding } from './report.ts';

const MANY = 3;
const MOST_QUOTED = 8;
/** Seconds within which failures began together. */
const ONE_MOMENT = 120;

interface Shared {
  /** Ends the sentence "All of them...". */
  text: string;
  node?: string;
}

function sharedNode(pods: Pod[], evidence: Evidence): Shared | undefined {
  const [node, ...others] = new Set(pods.map((pod) => pod.node));
  // Where there is one node, everything shares it.
  const hasChoice =
    evidence.list('Node').length > 1 || evidence.list('Pod').some((pod) => pod.node && pod.node !== node);
  return node && others.length === 0 && hasChoice ? { text: `are on the node ${node}`, node } : undefined;
}

function sharedImage(pods: Pod[]): Shared | undefined {
  const imagesOf = (pod: Pod | undefined): string[] =>
    pod?.containers.flatMap(({ image, ready }) => (image && !ready ? image : [])) ?? [];
  const image = imagesOf(pods[0]).find((each) => pods.every((pod) => imagesOf(pod).includes(each)));
  return image === undefined ? undefined : { text: `fail in the image ${image}` };
}

function sharedMoment(pods: Pod[], evidence: Evidence): Shared | undefined {
  const agos = pods.map((pod) => evidence.ago(conditionOf(pod, 'Ready', 'False')?.since) ?? NaN).sort((a, b) => a - b);
  const [latest = NaN, earliest = NaN] = [agos[0], agos.at(-1)];
  const isTogether = !agos.some(Number.isNaN) && earliest - latest <= ONE_MOMENT;
  // A pod in a crash loop loses its readiness anew at every turn.
  const isFirst = pods.every(({ restarts }) => !restarts) || latest > 5 * ONE_MOMENT;
  return isTogether && isFirst ? { text: `have been unready since about ${duration(earliest)} ago` } : undefined;
}

/** Many workloads that fail for no known cause are one list, and what their pods share is the best lead. */
export function withUnexplainedAsOne(findings: Finding[], evidence: Evidence): Finding[] {
  const podsIn = ({ affected }: Finding): Pod[] =>
    affected.flatMap(({ kind, name, namespace }) => (kind === 'Pod' && evidence.get('Pod', name, namespace)) || []);
  const unexplained = findings.filter(
    (finding) => finding.cause === 'unknown' && !finding.rollout && podsIn(finding).length > 0,
  );
  const [first] = unexplained;
  const pods = unexplained.flatMap(podsIn);
  const [witness] = pods;
  if (!first || !witness || unexplained.length < MANY) return findings;
  const shared = [sharedNode(pods, evidence), sharedImage(pods), sharedMoment(pods, evidence)].flatMap(
    (each) => each ?? [],
  );
  const lead = shared[0] ? ` All ${shared[0].text}` : '';
  const list: Finding = {
    ...first,
    summary: `${plural(pods.length, 'pod')} of ${unexplained.length} workloads fail, and the evidence does not show why${lead && `.${lead}`}`,
    node: shared[0]?.node,
    affected: uniqueBy(
      unexplained.flatMap(({ affected }) => affected),
      refKey,
    ),
    evidence: [
      ...shared.map(({ text }) => ({ text: `All of them ${text}`, source: cite(witness) })),
      ...unexplained
        .slice(0, MOST_QUOTED)
        .flatMap(({ evidence: own }) => uniqueBy([...own.slice(0, 1), ...own.slice(-1)], ({ text }) => text)),
    ],
    nextChecks: [
      ...(shared[0]?.node
        ? [checkFor({ need: 'describe', about: nodeRef(shared[0].node), decides: 'whether their node is at fault' })]
        : []),
      ...first.nextChecks,
    ],
    changes: uniqueBy(
      unexplained.flatMap(({ changes = [] }) => changes),
      ({ summary }) => summary,
    ).slice(0, MOST_QUOTED),
    dividedBy: undefined,
    rollout: undefined,
    exhibits: undefined,
  };
  const merged = new Set(unexplained);
  return findings.flatMap((finding) => (finding === first ? list : merged.has(finding) ? [] : finding));
}
