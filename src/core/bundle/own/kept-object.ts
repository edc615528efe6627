// What a bundle keeps of an API object. A text passes only if its field is listed here.
import { once } from '../../evidence/once.ts';
import { isFields, text, texts, type Fields } from '../../parse/objects/values.ts';
import { keptArguments, keptCommand, keptScript, keptValue } from '../../redact/kept-settings.ts';
import { isScalar, keptPath } from '../../redact/kept-values.ts';
import { isSecretName } from '../../redact/secret-names.ts';
import { MASK, maskSecrets } from '../../redact/secrets.ts';

const oneOf = (names: string): RegExp => new RegExp(`^(?:${names.trim().split(/\s+/).join('|')})$`);

/** Names, addresses, times, amounts and Kubernetes' own words. */
const PLAIN = oneOf(String.raw`
  name namespaces? kind uid apiVersions? apiGroups? resourceVersion \w+Names? \w+Polic(?:y|ies) \w+Modes? \w+Types?
  \w+Time \w+Timestamp \w+At time \w+IPs? ips? \w+IDs? \w+Version \w+Revision \w+Class podCIDRs? cidr except
  address(?:es)? host hostname subdomain zone nameservers searches ipFamilies loadBalancerSourceRanges
  type status phase reason action operator operations? effect key values topologyKey \w*[lL]abelKeys whenUnsatisfiable
  protocol appProtocol scheme port targetPort service serviceAccount component reportingComponent reportingInstance
  reportingController manager subresource finalizers fieldPath resources? divisor scopes? sideEffects sessionAffinity
  provisioner driver medium sizeLimit add drop maxSurge maxUnavailable minAvailable schedule timeZone whenDeleted whenScaled
  architecture operatingSystem osImage mountPropagation volumesInUse hosts hostnames
  containers initContainers volumes revision`);
const PATHS = oneOf('path mountPath subPath subPathExpr workingDir devicePath terminationMessagePath');
const FREE_TEXT = oneOf('message note image');
/** Their keys are the user's. The API server allows only short words and amounts as their values. */
const LABEL_MAPS = oneOf('labels matchLabels selector nodeSelector');
const AMOUNT_MAPS = oneOf(
  'requests limits capacity allocatable allocatedResources overhead hard used min max default defaultRequest maxLimitRequestRatio',
);
const SETTING_MAPS = oneOf('data parameters volumeAttributes options');
const HIDDEN_MAPS = oneOf('binaryData stringData');
/** A node's images explain nothing and name much. */
const LEFT_OUT = oneOf('images fieldsType caBundle');

/** Who manages an object, its revision, and how meshes, clouds, storage and podcause treat it. */
const READ_ANNOTATION = oneOf(String.raw`
  podcause/.+ (?:deployment|pv|volume|volumes|storageclass|node|batch|endpoints)\.(?:alpha\.|beta\.)?kubernetes\.io/.+
  kubernetes\.io/(?:config\.\w+|ingress\.class|limit-ranger) kubectl\.kubernetes\.io/(?:default-container|restartedAt)
  ingressclass\.kubernetes\.io/.+ deprecated\.daemonset\.template\.generation cluster-autoscaler\.kubernetes\.io/.+
  (?:meta\.)?helm\.sh/.+ (?:argocd|rollout)\.argoproj\.io/.+ (?:[\w.]+\.)?fluxcd\.io/.+
  (?:sidecar\.|traffic\.sidecar\.)?istio\.io/.+ (?:config\.)?linkerd\.io/.+
  eks\.amazonaws\.com/.+ iam\.amazonaws\.com/role iam\.gke\.io/.+ azure\.workload\.identity/.+
  cni\.projectcalico\.org/.+ flannel\.alpha\.coreos\.com/(?:public-ip|backend-type) prometheus\.io/(?:path|scheme)`);
/** What Istio's injector added to a pod, and the probes that it rewrote. */
const HOLDS_JSON = oneOf(String.raw`sidecar\.istio\.io/status ISTIO_KUBE_APP_PROBERS`);

const lettersOf = (index: number): string =>
  (index < 26 ? '' : lettersOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

const mapValues = (map: Fields, change: (key: string, value: unknown) => unknown): Fields =>
  Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(key, value)]));

/**
 * Reduces the objects of one bundle. Each distinct value of a setting that is not kept whole gets the next letters, as
 * in `***~C`. They show that it changed, and since they only count, no guess at the value can be tested against them.
 */
export class ObjectReducer {
  readonly #maskKnown: (text: string) => string;
  readonly #reduced = new Map<string, Map<string, { words: string[]; mark?: string }>>();
  #marks = 0;
  #sizes: Record<string, number> = {};

  constructor(maskKnown: (text: string) => string) {
    this.#maskKnown = maskKnown;
  }

  reduce(object: Fields): Fields {
    this.#sizes = {};
    const kept = this.#fields(object, object.kind === 'Secret');
    return Object.keys(this.#sizes).length > 0 ? { ...kept, withheld: this.#sizes } : kept;
  }

  #marked(name: string, value: string, keep: () => string[]): string[] {
    const ofName = once(this.#reduced, name, () => new Map<string, { words: string[]; mark?: string }>());
    const { words, mark } = once(ofName, value, () => {
      const kept = keep().map(this.#maskKnown);
      const at = kept.findIndex((word) => word.includes(MASK));
      if (at < 0) return { words: kept };
      const letters = lettersOf(this.#marks++);
      return { words: kept.with(at, kept[at]?.replace(MASK, `${MASK}~${letters}`) ?? ''), mark: letters };
    });
    if (mark) this.#sizes[mark] = value.length;
    return words;
  }

  #setting(name: string, given: unknown, keep = (value: string): string => keptValue(name, value)): string {
    const value = text(given) ?? '';
    return this.#marked(name, value, () => [value && keep(value)]).join('');
  }

  #named(name: string, value: unknown, keep?: (value: string) => string): string {
    const json = HOLDS_JSON.test(name) ? parseJson(text(value) ?? '') : undefined;
    return isFields(json) ? JSON.stringify(this.#fields(json)) : this.#setting(name, value, keep);
  }

  #annotation(key: string, given: unknown): string {
    return this.#named(key, given, (value) => {
      if (key === 'kubernetes.io/change-cause') return keptScript(value);
      if (isSecretName(key.slice(key.indexOf('/') + 1))) return MASK;
      const isRead = READ_ANNOTATION.test(key) && /^[\w.,:/@*=+-]{1,500}$/.test(value);
      return isRead || isScalar(value) ? maskSecrets(value) : MASK;
    });
  }

  #commandLine(object: Fields): Fields {
    const [command, args] = [texts(object.command), texts(object.args)];
    // A probe's or a hook's command has no name beside it.
    const keep = (): string[] => ('name' in object ? keptCommand(command, args).flat() : keptArguments(command));
    const words = this.#marked(`command ${command.length}`, [...command, ...args].join('\0'), keep);
    return {
      command: object.command && words.slice(0, command.length),
      args: object.args && words.slice(command.length),
    };
  }

  #fields(object: Fields, isSecret = false): Fields {
    const kept = mapValues(object, (field, value) => {
      if (LEFT_OUT.test(field) || field === 'command' || field === 'args') return undefined;
      if (field === 'value' && typeof value === 'string') {
        // A variable, a header or a sysctl has a name; a taint has a key, and a label's kind of value.
        return typeof object.name === 'string' ? this.#named(object.name, value) : this.#maskKnown(value);
      }
      if (!isFields(value)) return this.#value(field, value);
      if (field === 'annotations') return mapValues(value, (key, item) => this.#annotation(key, item));
      if (HIDDEN_MAPS.test(field) || (isSecret && field === 'data'))
        return mapValues(value, (key, item) => this.#setting(key, item, () => MASK));
      // A ControllerRevision's data is a template.
      if (SETTING_MAPS.test(field) && object.kind !== 'ControllerRevision')
        return mapValues(value, (key, item) => this.#setting(key, item));
      if (AMOUNT_MAPS.test(field)) return value;
      if (!LABEL_MAPS.test(field)) return this.#fields(value);
      return mapValues(value, (key, item) =>
        typeof item === 'string' ? this.#label(key, item) : this.#fields({ [key]: item })[key],
      );
    });
    return 'command' in object || 'args' in object ? { ...kept, ...this.#commandLine(object) } : kept;
  }

  /** Selectors must go on matching, so a label stays unless it is a secret, and then equal stays equal. */
  #label(key: string, value: string): string {
    return this.#marked(`label ${key}`, value, () => [maskSecrets(value)]).join('');
  }

  #value(field: string, value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item: unknown) => this.#value(field, item));
    if (isFields(value)) return this.#fields(value);
    if (typeof value !== 'string' || PLAIN.test(field)) return value;
    if (FREE_TEXT.test(field)) return maskSecrets(this.#maskKnown(value));
    if (PATHS.test(field)) return this.#setting(`field ${field}`, value, keptPath);
    if (field === 'mountOptions') return this.#setting(field, value, (option) => keptArguments([option]).join(''));
    return this.#setting(`field ${field}`, value, (other) => keptValue(field, other));
  }
}
