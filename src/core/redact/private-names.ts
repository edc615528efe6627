import type { Collector, PlacedFact } from '../evidence/collector.ts';
import type { AnyResource } from '../evidence/kinds.ts';
import type { NodeFacts } from '../evidence/node-facts.ts';
import { controlPlaneComponent, impliedDeployment } from '../evidence/owners.ts';
import type { PodSpec } from '../evidence/pod.ts';
import type { Labels, Ref, Requirement } from '../evidence/resource.ts';
import { PUBLIC_DOMAIN } from './domains.ts';
import { VOCABULARY } from './vocabulary.ts';

export type NameClass = 'namespace' | 'node' | 'name';

/** Labels whose values Kubernetes itself sets, from a fixed list or a hash. */
const STOCK_LABEL = /(?:kubernetes\.io\/(?:arch|os|managed-by|version)|-hash|-uid)$/;
const NAMES_MANAGER = /^(?:meta\.helm\.sh|argocd\.argoproj\.io|[\w.]*fluxcd\.io)\//;
const SHORTEST_OWNER = 4;

const NAME = '[a-z0-9][a-z0-9._-]{0,252}';
const LABEL = '[a-z][a-z0-9-]{1,62}';
const IN_TEXT = new RegExp(
  [
    String.raw`\b(?:pods?|secrets?|configmaps?|serviceaccount|service|persistentvolume(?:claim)?s?|volume|namespace|user(?:name)?|role|database|db|schema|relation|table|vhost|queue|topic|bucket|quota|container(?:Name)?|nodes?|webhook|storage\.k8s\.io)(?::? |=)\\{0,7}["'](${NAME})`,
    String.raw`\b(?:Secret|ConfigMap|service account|assigned|pod=\\{0,7}"|comment ")\s?(${NAME})/(${NAME})`,
    String.raw`\bserviceaccount:(${NAME}):(${NAME})`,
    String.raw`/pods/(${LABEL})_([a-z0-9.-]{1,253})_[a-f0-9-]{32,36}(?:/(${LABEL}))?`,
    String.raw`\bpod=([a-z0-9.-]{1,253})_(${LABEL})\(`,
    String.raw`\b(?:lookup|ENOTFOUND|EAI_AGAIN) (${LABEL})(?![\w-])`,
    String.raw`(?:^|\btcp |//|@| to )(${LABEL}):\d{2,5}\b`,
    String.raw`\b(${LABEL})\.(${LABEL})\.svc\b`,
    // A database's user and name: in a connection string, a URL, a client's flags and an error.
    String.raw`\b(?:user(?:name| id)?|uid|database|db(?:name)?|initial catalog)(?:=|\\?": ?\\?")([a-z][\w.-]{1,62})`,
    String.raw`://([a-z][\w.-]{1,62})(?::[^\s@]{0,300})?@`,
    String.raw`(?<![\w.-])([a-z][\w.-]{1,62}):\*\*\*@`,
    String.raw`\b(?:psql|pg_\w{1,12}|mysql\w{0,8}|mongo\w{0,8})\b[^\n|;]{0,200}? -u ?([a-z][\w.-]{1,62})`,
    String.raw`\b(?:psql|pg_\w{1,12})\b[^\n|;]{0,200}? -d ?([a-z][\w.-]{1,62})`,
    String.raw`\b(?:(?:denied|failed) for user|not authorized on) ([a-z][\w.-]{1,62})`,
    // A process, as ss and the kernel name it.
    String.raw`\("([\w.-]{2,16})",pid=|\bprocess \d{1,8} \(([\w.-]{2,16})\)`,
  ].join('|'),
  'gi',
);
const IMAGE_IN_TEXT = /\b(?:image|reference)[ =]\\{0,7}"([^\s"\\]{1,300})/g;
/** A variable that an error names. Other words in capitals are mostly the codes of errors. */
const VARIABLE_IN_TEXT =
  /(?:\b(?:variable|[Ee]nv(?: var)?|KeyError|key|setting|[Mm]issing):? \\?["'`]?|\$[({]?)([A-Z][A-Z\d_]{2,100})\b|\b([A-Z][A-Z\d]{0,40}_[A-Z\d_]{1,100})(?==|\\?["'`]?:? (?:is |must |not set|env|unbound|parameter ))/g;
const STOCK_VARIABLE = /^(?:K8S_POD_|CNI_|FLANNEL_|KUBELET_|KUBERNETES_)/;
/** A host that a client looked for, whatever its ending. */
const SOUGHT_HOST =
  /\b(?:lookup|ENOTFOUND|EAI_AGAIN|dial tcp|host(?: name)?|UnknownHostException:)[ =]\\?["']?([a-z][a-z\d-]{0,62}\.[a-z\d.-]{2,200})/g;
const STOCK_CHAIN =
  /^(?:KUBE|CNI|DOCKER|FLANNEL|CILIUM|OLD_CILIUM|WEAVE|ANTREA|OVN|ISTIO|AWS|cali|ufw|IN_|FWD|PRE|POST|INPUT|OUTPUT|FORWARD)/;
const URL_HOST = /[a-z]:\/\/(?:[^\s/@]{1,300}@)?([a-z][a-z0-9.-]{1,252})/g;
const NAMES_SOMETHING = /(?:HOST(?:NAME)?|ADDR(?:ESS)?|SERVER|USER(?:NAME)?|DATABASE|DB|BUCKET|_NAME)$/i;

const wordsOf = (name: string): string[] => name.match(/[a-z]+/g) ?? [];

/** Case and underscores do not hide a name: CART_DB_HOST holds cart-db. */
export const normalName = (name: string): string => name.toLowerCase().replaceAll('_', '-');

const NAMING_LABELS = ['workload', 'to_workload', 'pod', 'container', 'persistentvolumeclaim'];

/** The names in some evidence that could tell whose cluster it is. */
export class PrivateNames {
  readonly classes = new Map<string, NameClass>();
  /** Whole host names that are no object's name. */
  readonly hosts = new Map<string, 'registry' | 'domain'>();
  /** The words of the vocabulary that are in use as names. */
  readonly keptWords = new Set<string>();
  readonly namespaces = new Set<string>();
  /** The names of variables, keys and firewall chains, as they are written. Each of their words is replaced. */
  readonly identifiers = new Set<string>();

  add(given: string | null | undefined, nameClass: NameClass = 'name'): void {
    const name = normalName(given ?? '').replace(/[.-]{1,3}$/, '');
    if (!/^[a-z0-9][a-z0-9.-]{1,252}$/.test(name) || PUBLIC_DOMAIN.test(name)) return;
    if (nameClass === 'namespace') this.namespaces.add(name);
    if (this.classes.has(name) && (nameClass === 'name' || this.classes.get(name) === nameClass)) return;
    const words = wordsOf(name).filter((word) => word.length > 1);
    for (const word of words) if (VOCABULARY.has(word)) this.keptWords.add(word);
    const isNumberedNode = nameClass === 'node' && words.length > 0 && /\d/.test(name);
    if (words.every((word) => VOCABULARY.has(word)) && !isNumberedNode) return;
    this.classes.set(name, nameClass);
    // A node goes by its short name in journals.
    if (nameClass === 'node' && name.includes('.')) this.add(name.slice(0, name.indexOf('.')), 'node');
    if (nameClass === 'namespace') this.#addOwner(name);
  }

  addRef(ref: Ref): void {
    // Its name is a version and an API group, which is replaced as a domain is.
    if (ref.kind === 'APIService') return;
    this.add(ref.namespace, 'namespace');
    const component = ref.kind === 'Pod' ? controlPlaneComponent(ref) : undefined;
    if (component) return this.add(ref.name?.slice(component.length + 1), 'node');
    const nameClass = ref.kind === 'Node' ? 'node' : ref.kind === 'Namespace' ? 'namespace' : 'name';
    const { name } = impliedDeployment(ref) ?? ref;
    // Without the suffix that a controller gave it.
    this.add(ref.kind === 'Pod' ? name?.replace(/-(?:[bcdfghjklmnpqrstvwxz\d]{5}|\d+)$/, '') : name, nameClass);
  }

  addText(text: string): void {
    for (const [, ...names] of text.matchAll(IN_TEXT)) {
      for (const name of names) if (name) this.addRef({ kind: 'Pod', name });
    }
    for (const [, image] of text.matchAll(IMAGE_IN_TEXT)) this.#addImage(image);
    for (const [, host] of [...text.matchAll(URL_HOST), ...text.matchAll(SOUGHT_HOST)]) this.#addHost(host);
    for (const [, named, assigned] of text.matchAll(VARIABLE_IN_TEXT)) this.#addIdentifier(named ?? assigned);
  }

  addEvidence({ resources, events, logs, journals, facts, series, loose }: Collector): void {
    for (const resource of resources) this.addRef(resource);
    for (const resource of resources) this.#addContents(resource);
    for (const { about } of [...events, ...logs]) this.addRef(about);
    for (const { container } of [...events, ...logs]) this.add(container);
    for (const { node } of [...events, ...journals, ...facts]) this.add(node, 'node');
    for (const fact of facts) this.#addFact(fact);
    for (const { labels } of series) {
      const { namespace, to_namespace, node, instance } = labels;
      for (const name of [namespace, to_namespace]) if (name) this.addRef({ kind: 'Namespace', name });
      for (const key of NAMING_LABELS) this.add(labels[key]);
      this.add(node ?? (instance && /^[a-z]/.test(instance) ? instance.replace(/:\d+$/, '') : undefined), 'node');
    }
    for (const { message } of events) this.addText(message);
    for (const lines of [loose, ...logs.map((log) => log.lines)]) for (const { text } of lines) this.addText(text);
  }

  /** A plain word would be replaced in sentences too. */
  #addIdentifier(name: string | undefined): void {
    if (name && !/^[a-z]+$/.test(name) && !STOCK_VARIABLE.test(name)) this.identifiers.add(name);
  }

  /** A company's name is most often a word of a namespace or a domain. */
  #addOwner(name: string): void {
    for (const word of wordsOf(name)) if (word.length >= SHORTEST_OWNER) this.add(word);
  }

  #addHost(given: string | undefined, hostClass: 'registry' | 'domain' = 'domain'): void {
    const host = given?.toLowerCase().replace(/^\*\.|\.$/g, '') ?? '';
    if (!/^[a-z0-9.-]+$/.test(host) || /^[\d.]+$|^localhost$/.test(host) || PUBLIC_DOMAIN.test(host)) return;
    const labels = host.split('.');
    const [service, namespace] = labels;
    const isInCluster =
      labels.length === 1 ||
      /\.svc(?:\.|$)|\.cluster\.local$/.test(host) ||
      namespace === 'default' ||
      this.classes.get(namespace ?? '') === 'namespace';
    if (isInCluster && hostClass === 'domain') return this.add(service);
    if (hostClass === 'registry' || !this.hosts.has(host)) this.hosts.set(host, hostClass);
    this.#addOwner(labels.at(-2) ?? '');
  }

  #addImage(image: string | undefined): void {
    const parts = image?.replace(/[:@][^/]*$/, '').split('/') ?? [];
    const registry = parts.length > 1 && /[.:]/.test(parts[0] ?? '') ? parts.shift() : undefined;
    if (registry?.endsWith('k8s.io')) return;
    this.#addHost(registry?.replace(/:\d+$/, ''), 'registry');
    for (const part of parts) this.add(part);
  }

  #addLabels(labels: Labels | null | undefined, requirements: Requirement[] = []): void {
    const pairs = requirements.flatMap(({ key, values = [] }) => values.map((value) => [key, value] as const));
    for (const [key, value] of [...Object.entries(labels ?? {}), ...pairs]) {
      if (key.includes('/')) this.#addHost(key.slice(0, key.indexOf('/')));
      if (!STOCK_LABEL.test(key)) this.add(value);
    }
  }

  #addSetting(name: string, value = ''): void {
    this.#addIdentifier(name);
    this.addText(value);
    if (NAMES_SOMETHING.test(name)) this.#addHost(value.replace(/:\d+$/, '').replaceAll('_', '-'));
  }

  #addSpec({ containers, volumes = [], serviceAccount, imagePullSecrets = [], ...spec }: PodSpec): void {
    for (const name of [serviceAccount, ...imagePullSecrets]) this.add(name);
    this.#addLabels(spec.nodeSelector, spec.nodeAffinity?.flat());
    for (const { claim, config = [], name, type } of volumes) {
      for (const each of [claim, ...config.map((ref) => ref.name), type === 'projected' ? '' : name]) this.add(each);
    }
    for (const { name, image, env = [], envFrom = [], command = [], args = [], state } of containers) {
      this.#addImage(image);
      this.add(name);
      for (const ref of [...envFrom, ...env.map(({ from }) => from)]) this.add(ref?.name);
      for (const { from } of env) this.#addIdentifier(from?.key);
      for (const variable of env) this.#addSetting(variable.name, variable.value);
      for (const text of [[...command, ...args].join(' '), state?.message ?? '']) this.addText(text);
    }
  }

  #addContents(resource: AnyResource): void {
    if (resource.owner) this.addRef(resource.owner);
    this.#addHost(resource.ownerApi?.split('/')[0]);
    this.#addLabels(resource.labels);
    for (const [key, value] of Object.entries(resource.annotations ?? {})) {
      if (NAMES_MANAGER.test(key)) for (const name of value.split(/[:/,]/)) this.add(name);
    }
    if ('storageClass' in resource) this.add(resource.storageClass);
    if ('template' in resource && resource.template) {
      this.#addSpec(resource.template);
      this.#addLabels(resource.template.labels);
    }
    if (resource.kind === 'Pod') {
      this.add(resource.node, 'node');
      this.#addSpec(resource);
    } else if (resource.kind === 'Service') {
      this.#addLabels(resource.selector);
      this.#addHost(resource.externalName);
    } else if (resource.kind === 'Ingress') {
      for (const { host, service } of resource.backends ?? []) for (const each of [host, service]) this.#addHost(each);
      this.add(resource.ingressClass);
    } else if (resource.kind === 'HorizontalPodAutoscaler') {
      this.add(resource.target?.name);
    } else if (resource.kind === 'PodDisruptionBudget') {
      this.#addLabels(resource.selector?.matchLabels, resource.selector?.matchExpressions);
    } else if (resource.kind === 'APIService') {
      this.add(resource.service?.name);
      this.add(resource.service?.namespace, 'namespace');
      if (resource.name?.split('.').length !== 2) this.#addHost(resource.name?.replace(/^[^.]*\./, ''));
    } else if (resource.kind === 'CustomResource') {
      this.add(resource.name?.split('/')[1]);
      for (const { message = '' } of resource.conditions ?? []) this.addText(message);
    } else if (resource.kind === 'ConfigMap') {
      for (const [name, value] of Object.entries(resource.data ?? {})) this.#addSetting(name, value);
    } else if (resource.kind === 'Secret') {
      for (const key of Object.keys(resource.sizes ?? {})) this.#addIdentifier(key);
    } else if (resource.kind === 'PersistentVolume' && resource.claim) {
      this.addRef({ kind: 'PersistentVolumeClaim', ...resource.claim });
    }
  }

  /** A node knows the pods of namespaces that were not asked about. */
  #addFact({ name, fact }: PlacedFact): void {
    const { sockets = [], udpSockets = [] } = name === 'sockets' ? (fact as NodeFacts['sockets']) : {};
    for (const { process } of [...sockets, ...udpSockets])
      for (const word of process?.name.split(/[^\w.-]+/) ?? []) this.add(word);
    for (const { tool, chains } of name === 'firewall' ? (fact as NodeFacts['firewall']).tables : []) {
      for (const chain of tool === 'iptables' ? chains.keys() : [])
        if (!STOCK_CHAIN.test(chain)) this.#addIdentifier(chain);
    }
    const pod = name === 'cniResult' ? (fact as NodeFacts['cniResult']).pod : undefined;
    if (pod) this.addRef({ kind: 'Pod', name: pod.name, namespace: pod.namespace });
    for (const entry of name === 'runtime' ? (fact as NodeFacts['runtime']).entries : []) {
      for (const each of [entry.pod, entry.name]) {
        this.addRef({ kind: 'Pod', name: each ?? null, namespace: entry.namespace });
      }
    }
  }
}
