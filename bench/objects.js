// Synthetic objects, as full as those of a real cluster: a pod prints as about 9.4 kB of JSON.
import { createHash } from 'node:crypto';

export const PODS_PER_NODE = 100;
export const NAMESPACES = 20;

const NOW = Math.floor(Date.now() / 1000);
const ago = (seconds) => new Date((NOW - seconds) * 1000).toISOString().replace('.000', '');
export const hash = (text) => createHash('sha256').update(text).digest('hex');
const uid = (text) => hash(text).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
const suffix = (text, length) =>
  Array.from(
    Buffer.from(hash(text), 'hex').subarray(0, length),
    (byte) => 'bcdfghjklmnpqrstvwxz2456789'[byte % 27],
  ).join('');
const address = (first, second, index) => `${first}.${second + (index >> 16)}.${(index >> 8) & 255}.${index & 255}`;

export function node(index) {
  const name = `worker-${index}`;
  const capacity = { cpu: '64', memory: '256Gi', pods: '110' };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, creationTimestamp: ago(864_000), labels: { 'kubernetes.io/hostname': name } },
    status: {
      capacity,
      allocatable: capacity,
      addresses: [{ type: 'InternalIP', address: address(198, 18, index + 1) }],
      conditions: [
        {
          type: 'Ready',
          status: 'True',
          reason: 'KubeletReady',
          lastHeartbeatTime: ago(5),
          lastTransitionTime: ago(864_000),
        },
      ],
    },
  };
}

const waiting = (reason, message) => ({ state: { waiting: { reason, message } } });

export const crashed = (reason, exitCode) => ({
  ...waiting('CrashLoopBackOff', 'back-off 5m0s restarting failed container'),
  lastState: { terminated: { reason, exitCode, startedAt: ago(64), finishedAt: ago(60) } },
  restartCount: 12,
});

/** Five ways to fail. Each names the application, so no two applications fail for one reason. */
const FAULTS = [
  () => ({ status: crashed('OOMKilled', 137), log: 'loading the cache\n' }),
  (app) => ({ status: waiting('CreateContainerConfigError', `configmap "${app}-settings" not found`) }),
  (app) => ({
    status: waiting(
      'ErrImagePull',
      `rpc error: code = NotFound desc = failed to pull and unpack image "registry.example/${app}:1.4": ` +
        `failed to resolve reference "registry.example/${app}:1.4": registry.example/${app}:1.4: not found`,
    ),
  }),
  (app) => ({
    status: crashed('Error', 2),
    log: `panic: assignment to entry in nil map\n\ngoroutine 1 [running]:\nmain.main()\n\t/src/${app}/main.go:41 +0x2c\n`,
  }),
  (app) => ({
    status: crashed('Error', 1),
    log: `starting\nError: open /etc/${app}/config.yaml: no such file or directory\n`,
  }),
];

export const appName = (app) => `service-${app}`;

export const faultOf = (app) => FAULTS[app % FAULTS.length](appName(app));

function container(name, image, port, volume) {
  const probe = (path) => ({
    failureThreshold: 3,
    httpGet: { path, port, scheme: 'HTTP' },
    periodSeconds: 10,
    successThreshold: 1,
    timeoutSeconds: 1,
  });
  return {
    env: [
      { name: 'LOG_LEVEL', value: 'info' },
      { name: 'OTEL_SERVICE_NAME', value: image },
    ],
    image,
    imagePullPolicy: 'IfNotPresent',
    livenessProbe: probe('/healthz'),
    name,
    ports: [{ containerPort: port, protocol: 'TCP' }],
    ...(name === 'app' && { readinessProbe: probe('/ready') }),
    resources: { limits: { memory: '256Mi' }, requests: { cpu: '50m', memory: '128Mi' } },
    terminationMessagePath: '/dev/termination-log',
    volumeMounts: [{ mountPath: '/var/run/secrets/kubernetes.io/serviceaccount', name: volume, readOnly: true }],
  };
}

/** One pod of the application numbered `app`. */
export function pod(index, app, isFailing) {
  const templateHash = suffix(appName(app), 10);
  const owner = `${appName(app)}-${templateHash}`;
  const name = `${owner}-${suffix(`pod ${index}`, 5)}`;
  const volume = `kube-api-access-${suffix(name, 5)}`;
  const containers = [
    container('app', `registry.example/${appName(app)}:1.4`, 8080, volume),
    container('proxy', 'registry.example/proxy:2.1', 9901, volume),
  ];
  const started = ago(86_400 + (index % 3600));
  const fault = isFailing ? faultOf(app).status : undefined;
  const nodeIndex = Math.floor(index / PODS_PER_NODE);
  const condition = (type, holds) => ({ lastTransitionTime: started, status: holds ? 'True' : 'False', type });
  const toleration = (key) => ({
    effect: 'NoExecute',
    key: `node.kubernetes.io/${key}`,
    operator: 'Exists',
    tolerationSeconds: 300,
  });
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      creationTimestamp: started,
      labels: { app: appName(app), 'pod-template-hash': templateHash },
      name,
      namespace: `team-${app % NAMESPACES}`,
      ownerReferences: [{ apiVersion: 'apps/v1', controller: true, kind: 'ReplicaSet', name: owner, uid: uid(owner) }],
      uid: uid(name),
    },
    spec: {
      containers,
      dnsPolicy: 'ClusterFirst',
      nodeName: `worker-${nodeIndex}`,
      restartPolicy: 'Always',
      schedulerName: 'default-scheduler',
      serviceAccountName: 'default',
      terminationGracePeriodSeconds: 30,
      tolerations: [toleration('not-ready'), toleration('unreachable')],
      volumes: [
        {
          name: volume,
          projected: {
            sources: [
              { serviceAccountToken: { expirationSeconds: 3607, path: 'token' } },
              { configMap: { name: 'kube-root-ca.crt' } },
            ],
          },
        },
      ],
    },
    status: {
      conditions: [
        condition('Initialized', true),
        condition('Ready', !fault),
        condition('ContainersReady', !fault),
        condition('PodScheduled', true),
      ],
      containerStatuses: containers.map((spec, position) => ({
        containerID: `containerd://${hash(name + spec.name)}`,
        image: spec.image,
        imageID: `${spec.image.split(':')[0]}@sha256:${hash(spec.image)}`,
        name: spec.name,
        ready: !fault || position > 0,
        restartCount: 0,
        state: { running: { startedAt: started } },
        ...(position === 0 && fault),
      })),
      hostIP: address(198, 18, nodeIndex + 1),
      phase: fault && !fault.restartCount ? 'Pending' : 'Running',
      podIP: address(10, 64, index + 1),
      qosClass: 'Burstable',
      startTime: started,
    },
  };
}

/** The Deployment of a pod's application, and its ReplicaSet, with one replica that is not ready. */
export function ownersOf({ metadata: { namespace, labels, ownerReferences }, spec }) {
  const owner = (kind, name, matchLabels) => ({
    apiVersion: 'apps/v1',
    kind,
    metadata: { name, namespace, labels: matchLabels, annotations: { 'deployment.kubernetes.io/revision': '1' } },
    spec: {
      replicas: REPLICAS,
      selector: { matchLabels },
      template: { metadata: { labels: matchLabels }, spec: { ...spec, nodeName: undefined } },
    },
    status: { replicas: REPLICAS, readyReplicas: REPLICAS - 1, availableReplicas: REPLICAS - 1, observedGeneration: 1 },
  });
  return [owner('Deployment', labels.app, { app: labels.app }), owner('ReplicaSet', ownerReferences[0].name, labels)];
}

/** The Service of a pod's application, and its EndpointSlice. */
export function serviceOf({ metadata: { name, namespace, labels }, status }, index) {
  const ready = status.containerStatuses.every((container) => container.ready);
  return [
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: labels.app, namespace },
      spec: {
        clusterIP: address(10, 96, index + 1),
        ports: [{ port: 80, protocol: 'TCP', targetPort: 8080 }],
        selector: { app: labels.app },
        type: 'ClusterIP',
      },
    },
    {
      apiVersion: 'discovery.k8s.io/v1',
      kind: 'EndpointSlice',
      metadata: {
        name: `${labels.app}-${suffix(name, 5)}`,
        namespace,
        labels: { 'kubernetes.io/service-name': labels.app },
      },
      addressType: 'IPv4',
      endpoints: [{ addresses: [status.podIP], conditions: { ready }, targetRef: { kind: 'Pod', name, namespace } }],
      ports: [{ port: 8080, protocol: 'TCP' }],
    },
  ];
}

export const FAILING = 5;
const REPLICAS = 10;

/** A pod of a cluster whose applications have ten replicas each, and where five pods fail, each in its own way. */
export function mostlyHealthyPod(index) {
  const app = Math.floor(index / REPLICAS);
  return pod(index, app, app % 51 === 0 && app < 51 * FAILING && index % REPLICAS === 0);
}
