// How two versions of one object differ. Only a watcher has both.
import type { AnyResource, PolicyRule } from '../evidence/kinds.ts';
import { labelsText } from '../evidence/resource.ts';
import type { ChangedField } from '../promised.ts';
import { keptValue } from '../redact/kept-settings.ts';
import { differingFields, type Settings } from './fields.ts';

const ASSIGNMENT = /^\s*"?([\w.-]{1,80})"?\s*[:= ]\s*["']?(.*?)["']?[,;]?\s*$/;
const SETTINGS_FILE = /\.(?:ya?ml|toml|ini|conf|cfg|env|properties)$/;
const LONGEST_LINE = 500;

/** A key's value, or for a file its settings line by line, with what is no setting as one more. */
function dataSettings(data: Record<string, string>, keep: (name: string, value: string) => string): Settings {
  const settings = new Map<string, string>();
  const add = (name: string, value: string): unknown =>
    settings.set(name, settings.has(name) ? `${settings.get(name)}, ${value}` : value);
  for (const [key, content] of Object.entries(data)) {
    const isFile = content.includes('\n') || SETTINGS_FILE.test(key);
    for (const line of isFile ? content.split('\n').filter(Boolean) : [content]) {
      const [, name, value = ''] = (isFile && line.length <= LONGEST_LINE && ASSIGNMENT.exec(line)) || [];
      if (name) add(`${name} in ${key}`, keep(name, value));
      else add(key, keep(key, line));
    }
  }
  return settings;
}

const rulesText = (rules: PolicyRule[] | null | undefined): string =>
  rules ? (rules.length === 0 ? 'deny all' : JSON.stringify(rules).replaceAll('"', '')) : '';

function settingsOf(object: AnyResource): Record<string, string | undefined> {
  switch (object.kind) {
    case 'Service':
      return {
        type: object.type,
        externalName: object.externalName ?? '',
        selector: labelsText(object.selector ?? {}),
        ports: object.ports
          ?.map(({ port, targetPort, protocol }) => `${port}:${targetPort ?? port}/${protocol}`)
          .join(),
      };
    case 'NetworkPolicy':
      return {
        podSelector: JSON.stringify(object.selector ?? {}).replaceAll('"', ''),
        ingress: rulesText(object.ingress),
        egress: rulesText(object.egress),
      };
    case 'ResourceQuota':
      return object.hard ?? {};
    case 'Node':
      return { kubelet: object.kubeletVersion, kernel: object.kernelVersion, runtime: object.runtimeVersion };
    case 'Pod':
      return Object.fromEntries(
        object.containers.map(({ image, imageId }) => [`digest of ${image}`, digestOf(imageId)]),
      );
    default:
      return {};
  }
}

/** The start of an image's digest. */
export const digestOf = (imageId: string | undefined): string | undefined => /sha256:\w{12}/.exec(imageId ?? '')?.[0];

export function objectDifferences(before: AnyResource, after: AnyResource): ChangedField[] {
  if (before.kind === 'ConfigMap' && after.kind === 'ConfigMap') {
    const both = (keep: (name: string, value: string) => string): [Settings, Settings] => [
      dataSettings(before.data ?? {}, keep),
      dataSettings(after.data ?? {}, keep),
    ];
    return differingFields(...both((_, value) => value), both(keptValue));
  }
  return differingFields(new Map(Object.entries(settingsOf(before))), new Map(Object.entries(settingsOf(after))));
}
