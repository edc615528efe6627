// A small cluster and node in memory, on a clock of their own, with a process that can be killed at any write.
// The lab tests run the same cures against the real things.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { fix } from '../../../src/actions/fix.ts';
import { Journal } from '../../../src/actions/journal/journal.ts';
import { filesUnder } from '../../../src/actions/machine/local.ts';
import { undo } from '../../../src/actions/undo.ts';
import { ApiError } from '../../../src/sources/cluster/api/errors.ts';
import { evidenceOf } from '../../support/cause-cases.ts';
import { crashLoop, list, pod, running } from '../../support/objects.ts';

export const WORKLOAD = { kind: 'Deployment', name: 'api', namespace: 'shop' };
export const NODE = hostname().toLowerCase();
export const CLUSTER = { context: 'test', server: 'https://cluster.test' };
const RESERVED = 'proc/sys/net/ipv4/ip_local_reserved_ports';

export const apiError = (status: number, message: string) => new ApiError(message, { status, body: { message } });

export function temporaryDirectory(parent = tmpdir()) {
  const directory = mkdtempSync(join(parent, 'podcause-test-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

export interface Fault {
  action: (world: World) => object;
  isCured: (world: World) => boolean;
  reason?: string;
  confidence?: string;
  rollout?: object;
  inject?: (world: World) => void;
  /** Runs a program on the node. */
  run?: (argv: string[]) => { code: number; stdout: string; stderr: string };
  /** A transcript of the node, to go with the pods. */
  transcript?: () => string;
}

const WRITING = ['-I', '-D', 'insert', 'delete', '-delete'];

export class World {
  // In memory where possible: the journal waits for the disk at every write.
  readonly root = temporaryDirectory(existsSync('/dev/shm') ? '/dev/shm' : undefined);
  readonly journal = new Journal(join(this.root, 'journal'));
  deployment = {
    metadata: { name: 'api', uid: 'deployment-1', resourceVersion: '1', generation: 1 },
    spec: {
      replicas: 1,
      strategy: { type: 'Recreate' },
      selector: { matchLabels: { app: 'api' } },
      template: {
        spec: {
          containers: [
            {
              name: 'api',
              livenessProbe: { httpGet: { path: '/live', port: 81 } },
              resources: { limits: { memory: '32Mi' } },
            },
          ],
        },
      },
    },
    status: { observedGeneration: 1, replicas: 1, updatedReplicas: 1 },
  };
  podMetadata = {};
  isOnNode = true;
  namespace = 'shop';
  lists = { resourcequotas: [], limitranges: [], nodes: [] };
  /** Which pod of the Deployment this is, and when it was made. */
  podNumber = 1;
  podBorn = 0;
  time = 0;
  printed = '';
  writes = 0;
  diagnoses = 0;
  /** The process dies at this write: half a step earlier, before it takes effect. */
  diesAt = Infinity;
  isDead = false;
  onEviction = () => undefined;
  onSleep = () => undefined;

  constructor(readonly fault: Fault) {
    fault.inject?.(this);
    mkdirSync(join(this.root, RESERVED, '..'), { recursive: true });
    writeFileSync(join(this.root, RESERVED), '9000\n');
    const mark = this.journal.mark.bind(this.journal);
    this.journal.mark = (...args) => this.#write(() => mark(...args));
  }

  get container() {
    return this.deployment.spec.template.spec.containers[0];
  }

  get reserved() {
    return readFileSync(join(this.root, RESERVED), 'utf8').trim();
  }

  get statuses() {
    return this.journal.read().entries.map(({ status }) => status);
  }

  get pod() {
    const isWell = this.fault.isCured(this);
    if (!isWell) this.#restarts = (this.podNumber === 1 ? 4 : 0) + Math.floor((this.time - this.podBorn) / 10);
    const status = isWell
      ? { ...running(), restartCount: this.#restarts + 1 }
      : crashLoop({ restarts: this.#restarts, reason: this.fault.reason, lifetime: 40 });
    if (isWell && this.podNumber > 1) status.restartCount = 0;
    const metadata = {
      uid: `pod-${this.podNumber}`,
      labels: { app: 'api', 'pod-template-hash': '6d5f7c9b8d' },
      ...this.podMetadata,
    };
    return pod({ name: `api-6d5f7c9b8d-x2k4${this.podNumber}`, node: NODE, status, metadata });
  }
  #restarts = 4;

  #write<T>(effect: () => T) {
    const step = ++this.writes;
    this.isDead ||= step - 0.5 === this.diesAt;
    if (this.isDead) throw new Error('killed');
    const result = effect();
    this.isDead = step === this.diesAt;
    if (this.isDead) throw new Error('killed');
    return result;
  }

  #newPod() {
    this.podNumber++;
    this.podBorn = this.time;
  }

  api = {
    get: async (path: string) => {
      const object = [this.deployment, this.pod].find(({ metadata }) => path.endsWith(`/${metadata.name}`));
      if (!object) throw apiError(404, 'not found');
      return structuredClone(object);
    },
    list: async (path: string) => ({ ...this.lists, pods: [this.pod] })[path.split('/').at(-1)],
    post: async (_path: string, { deleteOptions }) => {
      this.onEviction();
      if (deleteOptions.preconditions.uid !== this.pod.metadata.uid)
        throw apiError(409, 'the UID in the precondition does not match');
      if (!deleteOptions.dryRun) this.#write(() => this.#newPod());
    },
    patch: async (_path: string, _type: string, [version, ...operations], { dryRun }) => {
      if (version.value !== this.deployment.metadata.resourceVersion) throw apiError(409, 'conflict');
      const next = structuredClone(this.deployment);
      next.metadata.resourceVersion += '0';
      const [container] = next.spec.template.spec.containers;
      for (const { op, path, value } of operations) {
        if (op === 'remove') delete container[path.split('/').at(-1)];
        else container[path.split('/').at(-1)] = structuredClone(value);
      }
      if (!dryRun) this.#write(() => ((this.deployment = next), this.#newPod()));
      return next;
    },
  };

  #session(answer?: boolean) {
    this.isDead = false;
    const files = filesUnder(this.root);
    const machine = {
      ...files,
      run: async (argv: string[]) =>
        argv.some((word) => WRITING.includes(word)) ? this.#write(() => this.fault.run(argv)) : this.fault.run(argv),
      write: async (path: string, text: string) => this.#write(() => files.write(path, text)),
      remove: async (path: string) => this.#write(() => files.remove(path)),
      setSysctl: async (_key: string, value: string) =>
        this.#write(() => writeFileSync(join(this.root, RESERVED), `${value}\n`)),
    };
    const sleep = async (seconds: number) => {
      this.time += seconds;
      this.onSleep();
    };
    const show = (...lines: string[]) => void (this.printed += `${lines.join('\n')}\n`);
    return {
      journal: this.journal,
      now: () => this.time,
      siteOf: () => ({ api: async () => this.api, machine: async () => machine, sleep }),
      show,
      command: show,
      say: (text: string) => show(text),
      progress: () => undefined,
      ask: answer === undefined ? undefined : async () => answer,
    };
  }

  #diagnose = async () => {
    this.diagnoses++;
    const finding = {
      cause: 'some-cause',
      confidence: this.fault.confidence ?? 'confirmed',
      summary: 'api is failing',
      subject: WORKLOAD,
      affected: [{ kind: 'Pod', name: this.pod.metadata.name, namespace: 'shop' }],
      nextChecks: [],
      rollout: this.fault.rollout,
      fixes: [{ text: 'Mend it.', risk: 'safe', action: this.fault.action(this) }],
    };
    return {
      findings: this.fault.isCured(this) ? [] : [finding],
      gaps: [],
      evidence: evidenceOf({ 'pods.json': list(this.pod), 'node.txt': this.fault.transcript?.() ?? '' }),
      localNode: this.isOnNode ? NODE : undefined,
    };
  };

  fix(options: object = { yes: true }, answer?: boolean) {
    const context = {
      session: this.#session(answer),
      options,
      cluster: CLUSTER,
      namespace: this.namespace,
      diagnose: this.#diagnose,
    };
    return fix(context, () => true);
  }

  undo(id?: string) {
    return undo(id, true, this.#session());
  }
}

const patching =
  (patch: object, trial = false) =>
  () => ({ type: 'patch-container', workload: WORKLOAD, container: 'api', patch, trial });

export const FAULTS = {
  wrongPort: {
    action: patching({ livenessProbe: { httpGet: { port: 80 } } }),
    isCured: (world: World) => world.container.livenessProbe.httpGet?.port === 80,
  },
  memory: {
    action: patching({ resources: { limits: { memory: '64Mi' } } }, true),
    isCured: (world: World) => parseInt(world.container.resources.limits.memory) >= 200,
    reason: 'OOMKilled',
  },
  deadNetwork: {
    action: ({ pod: { metadata } }: World) => ({
      type: 'replace-pod',
      pod: { kind: 'Pod', name: metadata.name, namespace: 'shop' },
      uid: metadata.uid,
    }),
    isCured: (world: World) => world.podNumber > 1,
  },
  port: {
    action: () => ({ type: 'reserve-port', node: NODE, port: 45000 }),
    isCured: (world: World) => world.reserved.includes('45000'),
  },
  incurable: {
    action: patching({ startupProbe: { tcpSocket: { port: 80 }, failureThreshold: 30 } }),
    isCured: () => false,
  },
};
