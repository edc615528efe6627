import type { Origin } from '../../evidence/origin.ts';
import type { ConfigRef, Container, ContainerState, EnvVar, Probe, SecurityContext } from '../../evidence/pod.ts';
import { each, fields, flag, isFields, number, port, text, textMap, texts, time, type Fields } from './values.ts';

type Handler = Pick<Probe, 'handler' | 'scheme' | 'host' | 'port' | 'path' | 'command'>;

export function readHandler({ httpGet, tcpSocket, grpc, exec }: Fields): Handler {
  const handler = httpGet ? 'http' : tcpSocket ? 'tcp' : grpc ? 'grpc' : exec ? 'exec' : 'unknown';
  const aim = fields(httpGet ?? tcpSocket ?? grpc);
  return {
    handler,
    scheme: httpGet ? (aim.scheme === 'HTTPS' ? 'https' : 'http') : undefined,
    host: text(aim.host) || undefined,
    port: port(aim.port),
    path: httpGet ? (text(aim.path) ?? '/') : undefined,
    command: exec ? texts(fields(exec).command) : undefined,
  };
}

function readProbe(value: unknown): Probe | null {
  if (!isFields(value)) return null;
  return {
    delay: number(value.initialDelaySeconds) ?? 0,
    timeout: number(value.timeoutSeconds) || 1,
    period: number(value.periodSeconds) || 10,
    successThreshold: number(value.successThreshold) || 1,
    failureThreshold: number(value.failureThreshold) || 3,
    // Last, since V8 is ten times slower to extend a copy than to fill a literal.
    ...readHandler(value),
  };
}

function readState(value: unknown): ContainerState | undefined {
  const states = fields(value);
  const phase = states.running ? 'running' : states.waiting ? 'waiting' : states.terminated ? 'terminated' : undefined;
  if (!phase) return undefined;
  const state = fields(states[phase]);
  if (phase === 'running') return { phase, startedAt: time(state.startedAt) };
  return {
    phase,
    reason: text(state.reason),
    message: text(state.message),
    exitCode: number(state.exitCode),
    signal: number(state.signal),
    startedAt: time(state.startedAt),
    finishedAt: time(state.finishedAt),
  };
}

export function readConfigRef(kind: ConfigRef['kind'], value: unknown): ConfigRef | undefined {
  if (!isFields(value)) return undefined;
  return {
    kind,
    name: text(value.name ?? value.secretName) ?? '',
    key: text(value.key),
    optional: flag(value.optional),
  };
}

function readVariable({ name, value, valueFrom }: Fields): EnvVar {
  if (!isFields(valueFrom)) return { name: text(name) ?? '', value: text(value) ?? '' };
  const from = readConfigRef('Secret', valueFrom.secretKeyRef) ?? readConfigRef('ConfigMap', valueFrom.configMapKeyRef);
  return { name: text(name) ?? '', from };
}

export function readSecurityContext(value: unknown): SecurityContext {
  const context = fields(value);
  if (Object.keys(context).length === 0) return context;
  return {
    runAsUser: number(context.runAsUser),
    runAsGroup: number(context.runAsGroup),
    runAsNonRoot: flag(context.runAsNonRoot),
    fsGroup: number(context.fsGroup),
    readOnlyRootFilesystem: flag(context.readOnlyRootFilesystem),
    privileged: flag(context.privileged),
  };
}

export function readContainer(spec: Fields, status: Fields | undefined, isInit: boolean, origin: Origin): Container {
  const resources = fields(status?.resources ?? spec.resources);
  return {
    origin,
    name: text(spec.name) ?? '',
    role: !isInit ? 'app' : spec.restartPolicy === 'Always' ? 'sidecar' : 'init',
    image: text(spec.image),
    imagePullPolicy: text(spec.imagePullPolicy),
    command: texts(spec.command),
    args: texts(spec.args),
    ports: each(spec.ports, (item) => ({
      port: number(item.containerPort) ?? 0,
      protocol: text(item.protocol) ?? 'TCP',
      name: text(item.name),
      hostPort: number(item.hostPort),
    })),
    env: each(spec.env, readVariable),
    envFrom: each(
      spec.envFrom,
      (item) => readConfigRef('Secret', item.secretRef) ?? readConfigRef('ConfigMap', item.configMapRef),
    ).filter((ref) => ref !== undefined),
    mounts: each(spec.volumeMounts, (item) => ({
      volume: text(item.name) ?? '',
      path: text(item.mountPath) ?? '',
      readOnly: item.readOnly === true,
      subPath: text(item.subPath),
    })),
    requests: textMap(resources.requests),
    limits: textMap(resources.limits),
    restartPolicy: text(spec.restartPolicy),
    liveness: readProbe(spec.livenessProbe),
    readiness: readProbe(spec.readinessProbe),
    startup: readProbe(spec.startupProbe),
    securityContext: readSecurityContext(spec.securityContext),
    id: text(status?.containerID)?.replace(/^[\w-]+:\/\//, ''),
    imageId: text(status?.imageID) || undefined,
    state: readState(status?.state),
    lastState: status && (readState(status.lastState) ?? null),
    ready: flag(status?.ready),
    restarts: number(status?.restartCount),
  };
}
