import { ANY_STATUS } from '../engine/doubts.ts';
import type { Affected, Finding, Report, Rollout } from '../engine/report.ts';
import type { Check, ReachStep } from '../promised.ts';
import { plural } from '../text/phrases.ts';

export function affectedLabel({ kind, namespace, name, restarts }: Affected): string {
  const label = `${kind === 'Pod' ? '' : `${kind} `}${namespace ? `${namespace}/` : ''}${name ?? '?'}`;
  return restarts ? `${label} (${plural(restarts, 'restart')})` : label;
}

export function affectedList({ affected }: Finding, limit: number): string {
  const rest = affected.length - limit;
  return affected.slice(0, limit).map(affectedLabel).join(', ') + (rest > 0 ? `, and ${rest} more` : '');
}

export function whereToRun({ node }: Check): string {
  return node === undefined ? '' : ` on ${node ?? "the pod's node"}`;
}

export function fixHeading({ confidence, subject }: Finding): string {
  const where = subject.kind === 'Node' && subject.name ? ` (on ${subject.name})` : '';
  return `${confidence === 'confirmed' ? 'Fix' : 'Fix, if that is the cause'}${where}`;
}

/** The sentences before the command that goes back. */
export function undoLead({ revision, worked, caution, managedBy, how }: Rollout): string {
  const earlier = revision === undefined ? 'The earlier revision' : `Revision ${revision}`;
  return [
    worked ? `${earlier} worked: ${worked}.` : `${earlier} has no pods left, so whether it worked is not known.`,
    caution && `Going back may not be safe: ${caution}.`,
    managedBy && `${managedBy} manages this workload.${how ? ` ${how}.` : ''}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** What to say when there is no finding. It never claims more than was seen. */
export function allClear({ checked, examined, gaps, silenced }: Report): string {
  const isUnseen = examined?.pods === 0 ? gaps.length > 0 : gaps.some(({ what }) => what === ANY_STATUS);
  if (isUnseen && !checked && !silenced)
    return "No pod's status was read, so whether anything is failing is not known.";
  const counts = [examined?.pods && plural(examined.pods, 'pod'), examined?.nodes && plural(examined.nodes, 'node')];
  const scope = counts.filter(Boolean).join(' and ');
  const verdict = checked
    ? `Checked ${checked}: nothing is bound to fail`
    : `Nothing ${silenced ? 'else ' : ''}is failing ${scope ? `among ${scope}` : 'in what was read'}`;
  return gaps.length > 0 ? `${verdict}, but the evidence is incomplete.` : `${verdict}.`;
}

const LAYER_NAMES: Partial<Record<ReachStep['layer'], string>> = {
  service: 'Service',
  proxy: 'kube-proxy',
  pod: 'pod network',
  mtu: 'MTU',
};

export const layerName = ({ layer }: ReachStep): string => LAYER_NAMES[layer] ?? layer;

/** "node2 firewall, back". */
export const stepLabel = (step: ReachStep): string =>
  `${step.node ? `${step.node} ` : ''}${layerName(step)}${step.isBack ? ', back' : ''}`;
