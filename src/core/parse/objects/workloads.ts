import type { ControllerRevision, Node, Template, Workload, WorkloadKind } from '../../evidence/kinds.ts';
import type { Resource } from '../../evidence/resource.ts';
import { retriesLeft } from './job-retries.ts';
import { readPodSpec } from './pod.ts';
import { each, fields, flag, isFields, number, selector, text, textMap, texts, time, type Fields } from './values.ts';

function counts(kind: WorkloadKind, spec: Fields, status: Fields): Partial<Workload> {
  // A manifest has no status; in a status, a count of zero is left out.
  const count = (value: unknown): number | undefined =>
    number(value) ?? (Object.keys(status).length > 0 ? 0 : undefined);
  switch (kind) {
    case 'DaemonSet':
      return {
        desired: count(status.desiredNumberScheduled),
        current: count(status.currentNumberScheduled),
        ready: count(status.numberReady),
        updated: count(status.updatedNumberScheduled),
      };
    case 'Job':
      return {
        desired: number(spec.completions) ?? 1,
        current: count(status.active),
        succeeded: count(status.succeeded),
        failed: count(status.failed),
        // With a rule or a count for each index, it depends on the pod.
        retriesLeft:
          (spec.podFailurePolicy ?? spec.backoffLimitPerIndex) === undefined && spec.backoffLimit !== undefined
            ? retriesLeft(spec, status)
            : undefined,
      };
    case 'CronJob':
      return {};
    default:
      return {
        desired: number(spec.replicas) ?? 1,
        current: count(status.replicas),
        ready: count(status.readyReplicas),
        updated: kind === 'ReplicaSet' ? undefined : count(status.updatedReplicas),
      };
  }
}

function readTemplate(template: unknown, { origin }: Resource): Template | undefined {
  if (!isFields(template)) return undefined;
  const { labels, annotations } = fields(template.metadata);
  return {
    ...readPodSpec(fields(template.spec), {}, origin),
    labels: textMap(labels),
    annotations: textMap(annotations),
  };
}

export function readControllerRevision(base: Resource, { revision, data }: Fields): ControllerRevision {
  const savedTemplate = readTemplate(fields(fields(data).spec).template, base);
  return { ...base, kind: 'ControllerRevision', revision: number(revision), savedTemplate };
}

export function readWorkload(base: Resource, spec: Fields, status: Fields): Workload {
  const kind = base.kind as WorkloadKind;
  const { template } = kind === 'CronJob' ? fields(fields(spec.jobTemplate).spec) : spec;
  const strategy = fields(spec.updateStrategy);
  return {
    ...base,
    kind,
    ...counts(kind, spec, status),
    suspended: flag(spec.suspend ?? spec.paused),
    revision: Number(base.annotations?.['deployment.kubernetes.io/revision']) || undefined,
    updateRevision: text(status.updateRevision),
    currentRevision: text(status.currentRevision),
    partition: strategy.type === 'OnDelete' ? Infinity : number(fields(strategy.rollingUpdate).partition),
    selector: selector(spec.selector),
    template: readTemplate(template, base),
  };
}

export function readNode(base: Resource, spec: Fields, status: Fields): Node {
  const info = fields(status.nodeInfo);
  const readiness = base.conditions?.find(({ type }) => type === 'Ready');
  const addresses = each(status.addresses, ({ type, address }) => ({ type, address: text(address) ?? '' }));
  return {
    ...base,
    kind: 'Node',
    ready: readiness && readiness.status === 'True',
    unschedulable: spec.unschedulable === true,
    taints: each(spec.taints, ({ key, value, effect }) => ({
      key: text(key) ?? '',
      value: text(value),
      effect: text(effect) ?? '',
    })),
    addresses: ['InternalIP', 'ExternalIP'].flatMap((wanted) =>
      addresses.filter(({ type }) => type === wanted).map(({ address }) => address),
    ),
    capacity: textMap(status.capacity),
    allocatable: textMap(status.allocatable),
    podCidrs: texts(spec.podCIDRs ?? [spec.podCIDR]),
    bootId: text(info.bootID),
    heartbeatAt: each(status.conditions, ({ lastHeartbeatTime }) => time(lastHeartbeatTime))[0],
    architecture: text(info.architecture),
    kernelVersion: text(info.kernelVersion),
    kubeletVersion: text(info.kubeletVersion),
    runtimeVersion: text(info.containerRuntimeVersion),
  };
}
