import type { Evidence } from '../evidence/evidence.ts';
import { groupBy } from '../evidence/group-by.ts';
import { registryOf } from '../evidence/images.ts';
import type { Pod } from '../evidence/pod.ts';
import type { Ref, Resource } from '../evidence/resource.ts';
import { PORT_RANGE_KEY, RESERVED_PORTS_KEY } from '../net/ports.ts';
import type { Check } from '../promised.ts';
import { sh } from '../text/shell.ts';
import { testCommand, type ConnectionTest } from './connection-tests.ts';
import { DATABASE_QUERIES, NODE_FACTS, POD_NETWORKS, timedRequest, type DatabaseTopic } from './commands.ts';

type Where = { node?: string | null };
type InPod = { about: Ref; container?: string };

/** What each kind of need says. */
interface Kinds {
  describe: { about: Ref };
  object: { about: Ref };
  /** A namespace of `*` is all. */
  list: {
    kinds: string;
    namespace?: string;
    show?: 'wide' | 'yaml' | 'json' | 'labels' | 'describe';
    selector?: string;
  };
  events: { namespace?: string; of?: readonly Resource[] };
  /** The pods that share a node, or with none named every pod. */
  neighbours: Where;
  'config-map': { about: Ref };
  /** A workload's earlier templates or, `withEvents`, the events of its pods that are gone. */
  revisions: { about: Ref; withEvents?: boolean };
  /** The operator's resource that owns a workload. */
  owner: { about: Ref; apiVersion: string };
  /** `pod` is set if the pod is known, so that its log can be fetched. */
  log: InPod & { pod?: Pod; run: 'current' | 'previous'; grep?: string };
  'etcd-log': object;
  'pod-sockets': InPod;
  exec: InPod & { argv: readonly string[] };
  throttling: Where & { about: Ref; pod?: Pod };
  /** `wanted` is set where they can be fetched. */
  series: { about: Ref; wanted?: SeriesWanted };
  'node-usage': Where;
  'secret-key': { about: Ref; key: string };
  access: { user: string; verb: string; resource: string; namespace?: string };
  'api-resources': { kind?: string };
  'dry-run': { about: Ref };
  database: { product: string; topic: DatabaseTopic };
  'image-platforms': { image?: string };
  certificate: { address?: string };
  timing: Where & { url: string };
  'connection-tests': Where & { tests: readonly ConnectionTest[] };
  pull: Where & { image?: string };
  registry: Where & { image?: string };
  sockets: Where & { port?: number; udp?: boolean };
  /** The listings that a trace still lacks. */
  firewall: Where & { listings: readonly string[] };
  'pod-network': Where;
  unit: Where & { unit: string };
  'kernel-log': Where & { grep: string };
  sysctl: Where & { keys: readonly string[]; modules?: boolean };
  'node-fact': Where & { fact: keyof typeof NODE_FACTS };
}

/** Evidence that is not at hand, as data. */
export type Need = { [K in keyof Kinds]: { need: K } & Kinds[K] }[keyof Kinds];

/** A need, and what it would settle. */
export type Question = Need & { decides: string };

type Without<T, K extends PropertyKey> = T extends unknown ? Omit<T, K> : never;
/** A question about whatever is failing. */
export type OpenQuestion = Without<Question, 'about' | 'node'>;

/** A live cluster, or the watcher's copy of one. Each method adds nothing twice, and turns a failure into a gap. */
export interface Fetcher {
  addNamespace(namespace: string): Promise<void>;
  /** The pods of every namespace, or only those on one node. */
  addPods(node?: string): Promise<void>;
  /** The events of these objects and of nodes, and the warnings about whatever else is not a pod. */
  addEvents(suspects: readonly Resource[]): Promise<void>;
  addConfigMap(namespace: string, name: string): Promise<void>;
  addRevisions(namespace: string): Promise<void>;
  addEventsOfGonePods(namespace: string): Promise<void>;
  addOwner(owner: Ref, apiVersion: string): Promise<void>;
  addLog(wanted: LogWanted): Promise<void>;
  addThrottling(node: string, pods: readonly Pod[]): Promise<void>;
  addSeries(wanted: SeriesWanted): Promise<void>;
}

/** The metrics of some pods of one namespace, of their workloads and of their nodes. */
export interface SeriesWanted {
  pods: readonly Pod[];
  /** Those that were named, or have an open question. */
  suspects: readonly Pod[];
  /** Some workloads, in any namespace, are left out as too many. */
  isPartial: boolean;
  evidence: Evidence;
}

export interface LogWanted {
  pod: Pod;
  container: string;
  run: 'current' | 'previous';
}

interface Definition<N> {
  /** What a person runs. The readers know its output. */
  command: (need: N) => string;
  /** It runs on a node, and node access fetches it with all else that the collector reads. */
  onNode?: true;
  /** How the API server gives it, for all the needs of this kind in one round. */
  fetch?: (needs: N[], from: Fetcher) => (Promise<void> | false | undefined)[];
  /** Knows the command in a paste, and what to do if it did not run. */
  pasted?: { command: RegExp; shows: string; instead: string };
}

/** The `-n` flag for a command line, if the namespace is known. */
export function inNamespace({ namespace }: Pick<Ref, 'namespace'>): string[] {
  return namespace === undefined ? [] : namespace === '*' ? ['-A'] : ['-n', namespace];
}

/** `deployment/web`, with a placeholder for a name that is not known. */
export function target({ kind, name }: Ref): string {
  return `${kind.toLowerCase()}/${name ?? 'NAME'}`;
}

const podName = (about: Ref): string => (about.kind === 'Pod' ? (about.name ?? 'POD') : target(about));
const inPod = ({ about, container }: InPod): string[] => [
  podName(about),
  ...inNamespace(about),
  ...(container ? ['-c', container] : []),
];
const FORMATS = { wide: '-o wide', yaml: '-o yaml', json: '-o json', labels: '-o wide --show-labels' };
const BY_COLLECTOR = 'run it as root, or use --node-access';

export const NEEDS: { [K in keyof Kinds]: Definition<Kinds[K]> } = {
  describe: {
    command: ({ about }) => sh`kubectl describe ${target(about)} ${inNamespace(about)}`,
    pasted: {
      command: /\b(?:kubectl|oc|k) .*\b(?:get|describe)\b/,
      shows: 'the objects',
      instead: 'ask someone who may read them',
    },
  },
  object: {
    command: ({ about }) =>
      sh`kubectl get ${about.kind.toLowerCase()} ${about.name ?? 'NAME'} ${inNamespace(about)} -o yaml`,
  },
  list: {
    command(need) {
      const { kinds, show, selector } = need;
      const format = show && show !== 'describe' ? FORMATS[show].split(' ') : [];
      return sh`kubectl ${show === 'describe' ? 'describe' : 'get'} ${kinds} ${inNamespace(need)} ${selector ? ['-l', selector] : []} ${format}`;
    },
    fetch: (needs, from) =>
      needs.map(({ namespace }) => namespace !== undefined && namespace !== '*' && from.addNamespace(namespace)),
  },
  events: {
    command: ({ namespace = 'NAMESPACE' }) => sh`kubectl get events -n ${namespace}`,
    fetch: (needs, from) => needs.map(({ of }) => of && from.addEvents(of)),
  },
  neighbours: {
    command: () => 'kubectl get pods -A -o wide',
    fetch: (needs, from) =>
      needs.some(({ node }) => !node) ? [from.addPods()] : needs.map(({ node }) => from.addPods(node ?? undefined)),
  },
  'config-map': {
    command: ({ about }) => sh`kubectl get ${target(about)} ${inNamespace(about)} -o yaml`,
    fetch: (needs, from) => needs.map(({ about }) => from.addConfigMap(about.namespace ?? '', about.name ?? '')),
  },
  revisions: {
    command: ({ about, withEvents }) =>
      sh`kubectl get ${withEvents ? 'events' : 'controllerrevisions'} ${inNamespace(about)} -o yaml`,
    fetch: (needs, from) =>
      needs.map(({ about, withEvents }) =>
        withEvents ? from.addEventsOfGonePods(about.namespace ?? '') : from.addRevisions(about.namespace ?? ''),
      ),
  },
  owner: {
    command: ({ about, apiVersion }) =>
      sh`kubectl get ${target({ ...about, kind: `${about.kind}.${apiVersion.split('/')[0]}` })} ${inNamespace(about)} -o yaml`,
    fetch: (needs, from) => needs.map(({ about, apiVersion }) => from.addOwner(about, apiVersion)),
  },
  log: {
    command(need) {
      const { pod, run, grep } = need;
      const where = inPod(pod?.containers.length === 1 ? { about: need.about } : need);
      const logs = sh`kubectl logs ${where} ${run === 'previous' ? ['--previous'] : []}`;
      return grep ? `${logs} | ${sh`grep -iE ${grep}`}` : `${logs} --tail=200`;
    },
    fetch: (needs, from) =>
      needs.map(({ pod, container, run }) => pod && container !== undefined && from.addLog({ pod, container, run })),
  },
  'etcd-log': { command: () => 'kubectl logs -n kube-system -l component=etcd --tail=200' },
  // /proc needs no tool in the image beyond cat.
  'pod-sockets': {
    command: (need) => sh`kubectl exec ${inPod(need)} -- cat /proc/net/tcp /proc/net/tcp6`,
    pasted: {
      command: /\bexec\b.*\/proc\/net\/tcp/,
      shows: "the pod's sockets",
      instead: 'use kubectl debug with an image that has cat, or --node-access',
    },
  },
  exec: { command: (need) => sh`kubectl exec ${inPod(need)} -- ${need.argv}` },
  throttling: {
    command: ({ node, about }) =>
      sh`kubectl get --raw ${`/api/v1/nodes/${node ?? 'NODE'}/proxy/metrics/cadvisor`} | grep ${`container_cpu_cfs.*${about.name ?? ''}`}`,
    fetch: (needs, from) =>
      [
        ...groupBy(
          needs.flatMap(({ pod }) => pod ?? []),
          ({ node }) => node,
        ),
      ].map(([node, pods]) => !!node && from.addThrottling(node, pods)),
  },
  series: {
    command: ({ about }) =>
      about.kind === 'Namespace'
        ? sh`podcause -n ${about.name ?? 'NAMESPACE'}`
        : sh`podcause ${target(about)} ${inNamespace(about)}`,
    fetch: (needs, from) => needs.map(({ wanted }) => wanted && from.addSeries(wanted)),
  },
  'node-usage': {
    command: ({ node }) => sh`kubectl top node ${node ?? []}`,
    pasted: { command: /\btop (?:no|po)/, shows: 'the use of CPU', instead: 'run top on the node' },
  },
  'secret-key': {
    command: ({ about, key }) =>
      sh`kubectl get secret ${about.name ?? ''} ${inNamespace(about)} -o ${`jsonpath={.data.${key}}`} | base64 -d`,
  },
  access: {
    command: ({ verb, resource, namespace = '*', user }) =>
      sh`kubectl auth can-i ${verb} ${resource} ${inNamespace({ namespace })} --as ${user}`,
  },
  'api-resources': {
    command: ({ kind }) => (kind ? sh`kubectl api-resources | grep -w ${kind}` : 'kubectl api-resources'),
  },
  'dry-run': {
    command: ({ about }) =>
      about.kind === 'Service'
        ? sh`kubectl create service clusterip ${about.name ?? 'NAME'} --tcp=80 ${inNamespace(about)} --dry-run=server`
        : sh`kubectl apply -f CLAIM.yaml ${inNamespace(about)} --dry-run=server`,
  },
  database: { command: ({ product, topic }) => DATABASE_QUERIES[topic][product] ?? '' },
  'image-platforms': { command: ({ image }) => sh`docker manifest inspect -v ${image ?? 'IMAGE'}` },
  certificate: {
    command: ({ address }) =>
      sh`openssl s_client -connect ${address ?? 'HOST:PORT'} </dev/null | openssl x509 -noout -issuer -dates -ext subjectAltName`,
  },
  timing: {
    onNode: true,
    command: ({ url }) => `for i in 1 2 3 4 5; do ${timedRequest(url, 30)}; sleep 2; done`,
    pasted: {
      command: /\bcurl\b.*time_total/,
      shows: "the endpoint's timing",
      instead: 'use time wget -O /dev/null URL',
    },
  },
  'connection-tests': { onNode: true, command: ({ tests }) => testCommand(tests) },
  pull: { onNode: true, command: ({ image }) => sh`crictl pull --creds USER:PASSWORD ${image ?? 'IMAGE'}` },
  registry: {
    onNode: true,
    command: ({ image }) =>
      sh`curl -sSv -m 10 ${`https://${image ? registryOf(image).replace(/^docker\.io$/, 'registry-1.docker.io') : 'REGISTRY'}/v2/`}`,
  },
  sockets: {
    onNode: true,
    command: ({ port, udp }) =>
      `ss ${udp ? '-uanp' : '-tanp -o'}${port === undefined ? '' : ` 'sport = :${port}'`}; sysctl ${PORT_RANGE_KEY} ${RESERVED_PORTS_KEY}`,
    pasted: {
      command: /\b(?:ss|netstat|lsof)\b/,
      shows: 'the sockets',
      instead: 'run cat /proc/net/tcp /proc/net/tcp6',
    },
  },
  firewall: {
    onNode: true,
    command: ({ listings }) => listings.join('; '),
    pasted: {
      command: /\b(?:ip6?tables|nft|ipset|ufw|firewall-cmd)\b/,
      shows: "the firewall's rules",
      instead: BY_COLLECTOR,
    },
  },
  'pod-network': {
    onNode: true,
    command: () => POD_NETWORKS,
    pasted: {
      command: /\bip (?:-\w+ )?(?:a|addr|r|route|n|neigh|link|netns)\b/,
      shows: "the node's network",
      instead: BY_COLLECTOR,
    },
  },
  unit: {
    onNode: true,
    command: ({ unit }) => sh`systemctl status ${unit} --no-pager; journalctl -u ${unit} -n 100 --no-pager`,
    pasted: {
      command: /\b(?:systemctl status|journalctl|dmesg|crictl)\b/,
      shows: "the node's services",
      instead: BY_COLLECTOR,
    },
  },
  'kernel-log': { onNode: true, command: ({ grep }) => sh`journalctl -k --grep ${grep}` },
  sysctl: {
    onNode: true,
    command: ({ keys, modules }) =>
      [modules && 'ls /sys/module', keys.length > 0 && sh`sysctl ${modules ? ['-e'] : []} ${keys}`]
        .filter(Boolean)
        .join('; '),
    pasted: { command: /\bsysctl\b/, shows: "the kernel's settings", instead: 'read the files under /proc/sys' },
  },
  'node-fact': { onNode: true, command: ({ fact }) => NODE_FACTS[fact] },
};

export const definitionOf = (need: Need['need']): Definition<Need> => NEEDS[need] as Definition<Need>;

/** The command that a person would run to answer a question. */
export function checkFor(question: Question): Check {
  const { command, onNode } = definitionOf(question.need);
  const check = { command: command(question), decides: question.decides };
  return onNode ? { ...check, node: ('node' in question ? question.node : undefined) ?? null } : check;
}
