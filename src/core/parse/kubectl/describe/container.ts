import type { Origin } from '../../../evidence/origin.ts';
import type {
  ConfigRef,
  Container,
  ContainerPort,
  ContainerState,
  EnvVar,
  Mount,
  Probe,
} from '../../../evidence/pod.ts';
import { originAt } from '../../reader.ts';
import { parseTime } from '../../time.ts';
import { originOf, originsOf, pairsOf, type Description } from './description.ts';
import type { Field } from './field.ts';
import { booleanOf, listOf, numberOf, portOf } from './values.ts';

/** The order in which kubectl prints a container's keys. */
const ORDER = [
  'Image',
  'Command',
  'Args',
  'State',
  'Last State',
  'Ready',
  'Restart Count',
  'Limits',
  'Requests',
  'Liveness',
  'Readiness',
  'Startup',
  'Environment Variables from',
  'Environment',
  'Mounts',
];
const FROM_KEY = /^<set to the key '([^']*)' (?:in|of) (secret|config map) '([^']*)'>(?: +Optional: (\w+))?/;

function probeTarget(text: string): Pick<Probe, 'handler' | 'scheme' | 'host' | 'port' | 'path' | 'command'> {
  const [, scheme, host, port, path] =
    /^http-get +(https?):\/\/(\[[^\]]*\]|[^\s:/]*)(?::([\w-]+))?(\S*)/i.exec(text) ?? [];
  if (scheme !== undefined) {
    return {
      handler: 'http',
      scheme: scheme.toLowerCase() === 'https' ? 'https' : 'http',
      host: host === '' ? undefined : host,
      port: port === undefined ? undefined : portOf(port),
      // kubectl escapes the question mark of a query.
      path: path === '' ? '/' : path?.replace(/%3F/i, '?'),
    };
  }
  const [, handler, peer, socketPort = ''] = /^(tcp-socket|grpc) +(\S*):([\w-]+)/.exec(text) ?? [];
  if (handler === 'grpc') return { handler, port: portOf(socketPort) };
  if (handler) return { handler: 'tcp', host: peer === '' ? undefined : peer, port: portOf(socketPort) };
  if (!text.startsWith('exec [')) return { handler: 'unknown' };
  return { handler: 'exec', command: text.slice('exec ['.length, text.lastIndexOf(']')).split(/\s+/).filter(Boolean) };
}

/** A line that was cut before its timings gives no probe: defaults in their place would be invented. */
function probeOf(field: Field): Probe | undefined {
  const text = field.items.join(' ');
  const timings =
    /delay=(\d+)s +timeout=(\d+)s +period=(\d+)s +(?:#success|successThreshold)=(\d+) +(?:#failure|failureThreshold)=(\d+)/.exec(
      text,
    );
  if (!timings) return undefined;
  const [delay = 0, timeout = 0, period = 0, successThreshold = 0, failureThreshold = 0] = timings.slice(1).map(Number);
  return { ...probeTarget(text.slice(0, timings.index)), delay, timeout, period, successThreshold, failureThreshold };
}

function stateOf(field: Field | undefined): ContainerState | undefined {
  if (!field) return undefined;
  const reason = field.text('Reason');
  const hasEnded =
    field.get('Exit Code', 'Finished') !== undefined || /^(?:OOMKilled|Error|Completed)$/.test(reason ?? '');
  const stated = /^(?:Waiting|Running|Terminated)/.exec(field.value)?.[0].toLowerCase() as
    ContainerState['phase'] | undefined;
  const phase = stated ?? (hasEnded ? 'terminated' : reason === undefined ? undefined : 'waiting');
  if (phase === undefined) return undefined;
  return {
    phase,
    reason,
    message: field.get('Message')?.items.join('\n'),
    exitCode: numberOf(field.text('Exit Code')),
    signal: numberOf(field.text('Signal')),
    startedAt: parseTime(field.text('Started')),
    finishedAt: parseTime(field.text('Finished')),
  };
}

function portsOf(container: Field): ContainerPort[] | undefined {
  const field = container.get('Port', 'Ports');
  const hostPorts = listOf(container.text('Host Port', 'Host Ports')).map(numberOf);
  return (
    field &&
    listOf(field.value).flatMap((item, index) => {
      const [, port, protocol = 'TCP', name] = /^(\d+)\/(\w+)(?: \((\S+)\))?/.exec(item) ?? [];
      const hostPort = hostPorts[index];
      return port === undefined
        ? []
        : { port: Number(port), protocol, name, hostPort: hostPort === 0 ? undefined : hostPort };
    })
  );
}

function variableOf(name: string, value: string): EnvVar {
  const [, key, source, from, optional] = FROM_KEY.exec(value) ?? [];
  if (from !== undefined) {
    return {
      name,
      from: { kind: source === 'secret' ? 'Secret' : 'ConfigMap', name: from, key, optional: booleanOf(optional) },
    };
  }
  // A value from the downward API is followed by the field that it came from.
  return /\((?:v1:[^()]+|(?:limits|requests)\.[\w-]+)\)$/.test(value) ? { name } : { name, value };
}

function environmentOf({ body }: Field, { block }: Description, origins: Record<string, Origin>): EnvVar[] {
  const variables: EnvVar[] = [];
  for (const { text, at, indent } of body) {
    const [prefix, name] = /^([\w.-]+):(?: +|$)/.exec(text) ?? [];
    const previous = variables.at(-1);
    if (prefix !== undefined && name !== undefined && indent <= (body[0]?.indent ?? 0) + 1) {
      variables.push(variableOf(name, text.slice(prefix.length)));
      origins[`env.${name}`] = originAt(block, at);
    } else if (previous?.value !== undefined) previous.value += `\n${text}`;
  }
  return variables;
}

function sourcesOf(field: Field): ConfigRef[] {
  return field.items.flatMap((item) => {
    const [, name, kind] = /^(\S+) +(Secret|ConfigMap)\b/.exec(item) ?? [];
    return name === undefined ? [] : { kind: kind as ConfigRef['kind'], name, optional: item.endsWith('true') };
  });
}

function mountsOf(field: Field | undefined): Mount[] | undefined {
  return field?.items.flatMap((item) => {
    const [, path, volume = '', mode, subPath] = /^(\S+) from (\S+) \((r[ow])(?:,path="([^"]*)")?/.exec(item) ?? [];
    return path === undefined ? [] : { path, volume, readOnly: mode === 'ro', subPath };
  });
}

/** Reads a container. One that a fragment does not name has the empty name. */
export function containerOf(field: Field, role: Container['role'], description: Description): Container {
  const { block, intact } = description;
  const places = field.children
    .map(({ key }) => ORDER.indexOf(key === 'Environment Variables' ? 'Environment' : key))
    .filter((place) => place >= 0);
  /** kubectl leaves out what is unset, which shows only where the keys on both sides are there. */
  const read = <T, U>(key: string, parse: (found: Field) => T, unset: U): T | U | undefined => {
    const found = field.get(key);
    if (found) return parse(found);
    const place = ORDER.indexOf(key);
    return intact && places.some((other) => other < place) && places.some((other) => other > place) ? unset : undefined;
  };
  const unlabelled = field.get('Unlabelled State');
  const isPast = stateOf(unlabelled)?.phase === 'terminated';
  const state = field.get('State') ?? (isPast ? undefined : unlabelled);
  const lastState = field.get('Last State') ?? (isPast ? unlabelled : undefined);
  const environment = field.get('Environment', 'Environment Variables');
  const mounts = field.get('Mounts', 'Volume Mounts');
  const origins = originsOf(block, {
    state,
    lastState,
    mounts,
    env: environment,
    envFrom: field.get('Environment Variables from'),
    ports: field.get('Port', 'Ports'),
    restarts: field.get('Restart Count'),
    ...Object.fromEntries(
      ['Image', 'Command', 'Args', 'Ready', 'Limits', 'Requests', 'Liveness', 'Readiness', 'Startup'].map((key) => [
        key.toLowerCase(),
        field.get(key),
      ]),
    ),
  });
  return {
    name: field.key,
    role,
    imageId: field.text('Image ID') || undefined,
    id: field.text('Container ID')?.replace(/^[\w-]+:\/\//, ''),
    image: field.text('Image'),
    command: field.get('Command')?.items,
    args: field.get('Args')?.items,
    ports: portsOf(field),
    state: stateOf(state),
    lastState: lastState ? stateOf(lastState) : state && read('Last State', stateOf, null),
    ready: booleanOf(field.text('Ready')),
    restarts: numberOf(field.text('Restart Count')),
    limits: read('Limits', pairsOf, {}),
    requests: read('Requests', pairsOf, {}),
    liveness: read('Liveness', probeOf, null),
    readiness: read('Readiness', probeOf, null),
    startup: read('Startup', probeOf, null),
    envFrom: read('Environment Variables from', sourcesOf, []),
    env: environment && environmentOf(environment, description, origins),
    mounts: mountsOf(mounts),
    origin: originOf(block, field),
    origins,
  };
}
