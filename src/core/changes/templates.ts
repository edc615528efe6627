import type { Template } from '../evidence/kinds.ts';
import type { ConfigRef, Container, PodSpec, Probe } from '../evidence/pod.ts';
import { labelsText, requirementText } from '../evidence/resource.ts';
import type { ChangedField } from '../promised.ts';
import { keptSpec, keptValue } from '../redact/kept-settings.ts';
import { differingFields, type Settings } from './fields.ts';

const configText = ({ kind, name, key }: ConfigRef): string => `${kind} ${name}${key ? `/${key}` : ''}`;

function probeText(probe: Probe | null | undefined): string | undefined {
  if (!probe) return probe === null ? '' : undefined;
  const { handler, port = '?', path = '', command, delay, timeout, period, failureThreshold } = probe;
  return `${handler} ${command?.join(' ') ?? `:${port}${path}`} delay=${delay}s timeout=${timeout}s period=${period}s failures=${failureThreshold}`;
}

function containerSettings(container: Container): [string, string | undefined][] {
  const { image, command, args, ports, envFrom, mounts, requests, limits, env = [], securityContext } = container;
  return [
    ['image', image],
    ['command', (command ?? args) && [...(command ?? []), ...(args ?? [])].join(' ')],
    ['ports', ports?.map(({ port, protocol }) => `${port}/${protocol}`).join(',')],
    ['requests', requests && labelsText(requests)],
    ['limits', limits && labelsText(limits)],
    ['envFrom', envFrom?.map(configText).join(', ')],
    ['mounts', mounts?.map(({ path, readOnly }) => `${path}${readOnly ? ' (ro)' : ''}`).join(', ')],
    ['securityContext', securityContext && JSON.stringify(securityContext)],
    ...(['liveness', 'readiness', 'startup'] as const).map((kind): [string, string | undefined] => [
      `${kind} probe`,
      probeText(container[kind]),
    ]),
    ...env.map(({ name, value = '', from }): [string, string] => [`variable ${name}`, from ? configText(from) : value]),
  ];
}

function settingsOf(spec: PodSpec, shared: ReadonlySet<string>): Settings {
  const { containers, volumes, nodeSelector, nodeAffinity, tolerations, podRules, securityContext } = spec;
  const own = containers.filter(({ name }) => shared.has(name));
  return new Map([
    ['containers', containers.map(({ name }) => name).join(', ')],
    ...own.flatMap((container) =>
      containerSettings(container).map(([name, value]): [string, string | undefined] => [
        own.length > 1 ? `${name} of ${container.name}` : name,
        value,
      ]),
    ),
    ['service account', spec.serviceAccount],
    ['pull secrets', spec.imagePullSecrets?.join(', ')],
    ['nodeSelector', nodeSelector && labelsText(nodeSelector)],
    ['node affinity', nodeAffinity?.map((term) => term.map(requirementText).join(' and ')).join(', or ')],
    ['pod placement rules', podRules?.map(({ type, topologyKey }) => `${type} by ${topologyKey}`).join(', ')],
    ['tolerations', tolerations?.map(({ key = '*', value }) => (value ? `${key}=${value}` : key)).join(', ')],
    ['pod securityContext', securityContext && JSON.stringify(securityContext)],
    ['dnsPolicy', spec.dnsPolicy],
    ['hostNetwork', spec.hostNetwork?.toString()],
    ...(volumes ?? []).map(({ name, type, claim, path, config }): [string, string] => [
      `volume ${name}`,
      claim ?? path ?? config?.map(configText).join(', ') ?? type,
    ]),
  ]);
}

/**
 * The settings that differ, quoted only as far as a bundle keeps them. For two pods, pass their owner's
 * template: a setting that it still has, or has again, as the earlier pod does is an injector's doing or was taken back.
 */
export function specDifferences(before: PodSpec, after: PodSpec, template?: PodSpec): ChangedField[] {
  const isOwn = ({ name }: Container): boolean => template?.containers.some((own) => own.name === name) ?? true;
  const shared = new Set(
    before.containers
      .filter(isOwn)
      .map(({ name }) => name)
      .filter((name) => after.containers.some((other) => other.name === name)),
  );
  const [old, current] = [settingsOf(before, shared), settingsOf(after, shared)];
  const written = template && settingsOf(template, shared);
  const shown = [before, after].map((spec) => settingsOf(keptSpec(spec), shared));
  const isWritten = ({ name }: ChangedField): boolean => {
    const [wanted, was] = [written, old].map((settings) => (settings?.has(name) ? settings.get(name) : ''));
    return !written || wanted !== was;
  };
  return differingFields(old, current, shown).filter(isWritten);
}

/** The labels and annotations that differ, such as a chart's version, a checksum or the mark of a restart. */
export function markDifferences(before: Template, after: Template): ChangedField[] {
  const marksOf = ({ labels, annotations }: Template, keep = (_: string, value: string): string => value): Settings =>
    new Map([
      ...Object.entries(labels ?? {}).flatMap(([key, value]) =>
        key === 'pod-template-hash' ? [] : [[`label ${key}`, value] as const],
      ),
      ...Object.entries(annotations ?? {}).map(([key, value]) => [`annotation ${key}`, keep(key, value)] as const),
    ]);
  return differingFields(marksOf(before), marksOf(after), [marksOf(before, keptValue), marksOf(after, keptValue)]);
}
