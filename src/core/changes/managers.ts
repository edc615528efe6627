import type { Resource } from '../evidence/resource.ts';
import { inNamespace, target } from '../needs/needs.ts';
import { sh } from '../text/shell.ts';

/** A tool that would put its own spec back. */
export interface Manager {
  name: string;
  /** What it calls the workload's source, as in "the release store". */
  unit?: string;
  /** Where a change has to be made to last. */
  where: string;
  /** Its own way back, and what to know before running that. */
  undo: string;
  how: string;
}

type Marked = Pick<Resource, 'labels' | 'annotations' | 'namespace' | 'owner' | 'writes'>;

function argo({ labels = {}, annotations = {}, writes = [] }: Marked): Manager | undefined {
  const tracked = annotations['argocd.argoproj.io/tracking-id']?.split(':')[0] ?? labels['argocd.argoproj.io/instance'];
  if (tracked === undefined && !writes.some(({ by }) => by?.startsWith('argocd'))) return undefined;
  // An Application outside Argo CD's own namespace is marked NAMESPACE_NAME.
  const application = (tracked ?? labels['app.kubernetes.io/instance'])?.replace('_', '/');
  const unit = application && `the Application ${application}`;
  return {
    name: 'Argo CD',
    unit,
    where: `the repository of ${unit ?? 'its Application'}`,
    undo: sh`argocd app rollback ${application ?? 'APPLICATION'} ID`,
    how: 'Revert the commit or, with automated sync off, take the ID from argocd app history',
  };
}

function flux({ labels = {} }: Marked): Manager | undefined {
  const [kind, group, part] = labels['helm.toolkit.fluxcd.io/name']
    ? ['HelmRelease', 'helm', 'values']
    : ['Kustomization', 'kustomize', 'repository'];
  const name = labels[`${group}.toolkit.fluxcd.io/name`];
  const where = inNamespace({ namespace: labels[`${group}.toolkit.fluxcd.io/namespace`] });
  if (!name) return undefined;
  return {
    name: 'Flux',
    unit: `the ${kind} ${name}`,
    where: `the ${part} of the ${kind} ${name}`,
    undo: sh`flux reconcile ${kind.toLowerCase()} ${name} ${where} --with-source`,
    how: 'Revert the commit and push it first',
  };
}

function helm({ labels = {}, annotations = {}, namespace }: Marked): Manager | undefined {
  const marked = annotations['meta.helm.sh/release-name'];
  if (!marked && !/^(Helm|Tiller)$/.test(labels['app.kubernetes.io/managed-by'] ?? labels.heritage ?? ''))
    return undefined;
  const release = marked ?? labels['app.kubernetes.io/instance'] ?? labels.release;
  const unit = release && `the release ${release}`;
  const where = inNamespace({ namespace: annotations['meta.helm.sh/release-namespace'] ?? namespace });
  return {
    name: 'Helm',
    unit,
    where: `the values or the chart of ${unit ?? 'its release'}`,
    // Helm keeps its history in Secrets. With no number it would go to the previous release, which may be a bad one.
    undo: sh`helm rollback ${release ?? 'RELEASE'} REVISION ${where}`,
    how: 'Helm numbers its releases itself: take REVISION from helm history',
  };
}

function operator({ owner, namespace }: Marked): Manager | undefined {
  if (!owner) return undefined;
  return {
    name: `The ${owner.kind} ${owner.name}`,
    where: `that ${owner.kind}`,
    undo: sh`kubectl edit ${target(owner)} ${inNamespace({ namespace })}`,
    how: 'Put the earlier settings back there',
  };
}

/** An operator passes on the labels of its own resource, and Argo CD and Flux install Helm's charts. */
export function managerOf(workload: Marked): Manager | undefined {
  return operator(workload) ?? argo(workload) ?? flux(workload) ?? helm(workload);
}
