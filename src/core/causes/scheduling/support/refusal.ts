import { once } from '../../../evidence/once.ts';
import type { Message, Symptom } from '../../../symptoms/symptom.ts';
import { unwrapped } from '../../../symptoms/unwrap.ts';
import { mayMatch } from '../../../text/matches.ts';

export type Obstacle =
  'cordon' | 'taint' | 'labels' | 'port' | 'cpu' | 'memory' | 'resource' | 'volume-place' | 'claim' | 'pod-rules';

/** One of the reasons that the scheduler gives, with the number of nodes that it excluded. */
export interface Reason {
  obstacle: Obstacle;
  nodes?: number;
  words: string;
  /** The taint's key, or the resource's name. */
  key?: string;
  value?: string;
}

export interface Refusal {
  message: Message;
  /** How many nodes the scheduler tried. */
  total?: number;
  reasons: Reason[];
  /** Worked out from the pod and the nodes, because the scheduler's own words are not shown. */
  inferred?: boolean;
}

// Every wording from 1.5 on, the kubelet's own admission, and the autoscalers'. A capture is the key, then the value.
const WORDINGS: [Obstacle, string][] = [
  ['cordon', String.raw`were unschedulable|NodeUnschedulable|taint \{node\.kubernetes\.io/unschedulable: ?\}`],
  ['taint', String.raw`had (?:untolerated )?taint \{([^:}]{1,320}): {0,2}([^} ]{0,63}) ?\}`],
  ['taint', String.raw`did not tolerate (?:taint \(taint=)?([\w./-]{1,320})(?:=([\w.-]{0,63}))?:No`],
  ['taint', String.raw`had (?:untolerated )?taints?\b|PodToleratesNodeTaints`],
  [
    'taint',
    String.raw`(?:node\(s\) were |Node)(not ready|NotReady(?= \(|[,.]))|node\(s\) had ((?:disk|memory|pid) pressure|unavailable network)|NodeUnder(DiskPressure|MemoryPressure)`,
  ],
  [
    'labels',
    String.raw`didn.?t match (?:node selector|(?:the )?Pod.?s node affinity(?:/selector)?)|MatchNodeSelector|Predicate NodeAffinity failed|label \\?"[^"]{1,320}" does not have known values`,
  ],
  ['port', String.raw`didn.?t have free ports|PodFitsHostPorts|PodFitsPorts|Predicate NodePorts failed`],
  [
    'resource',
    String.raw`Insufficient (cpu|memory|pods|ephemeral-storage|storage|hugepages-\w{1,5}|[\w.-]{1,100}/[\w.-]{0,62}\w|NvidiaGpu)|didn.?t have enough resource: ([\w./-]{1,320})|\bOutOf(cpu|memory|pods)\b`,
  ],
  [
    'resource',
    String.raw`(Too many pods|exceed max volume count|MaxVolumeCount|did not have enough free storage|cannot allocate all claims)`,
  ],
  [
    'volume-place',
    String.raw`volume node affinity conflict|didn.?t match PersistentVolume.?s node affinity|no available volume zone|NoVolumeZoneConflict|VolumeNodeAffinityConflict|NoVolumeNodeConflict`,
  ],
  [
    'claim',
    String.raw`didn.?t find available persistent volumes|VolumeBindingNoMatch|unbound (?:immediate )?PersistentVolumeClaims|PersistentVolumeClaim is not bound|persistentvolumeclaim \S{1,260} (?:not found|is being deleted)|PreBind plugin \W{1,3}VolumeBinding`,
  ],
  [
    'pod-rules',
    String.raw`(?:didn.?t|did not) (?:match|satisfy) (?:existing )?pods? (?:affinity/anti-affinity|anti-affinity|affinity|topology spread constraints(?: \(missing required label\))?)|MatchInterPodAffinity|(?:Existing)?Pods?(?:Anti)?AffinityRulesNotMatch|unsatisfiable topology constraint`,
  ],
];

const RESOURCE_NAMES: Record<string, string> = {
  cpu: 'cpu',
  memory: 'memory',
  'too many pods': 'pods',
  'exceed max volume count': 'attachable volumes',
  maxvolumecount: 'attachable volumes',
  'did not have enough free storage': 'storage',
  'cannot allocate all claims': 'devices',
};

let patterns: [Obstacle, RegExp][] | undefined;

function reasonsIn(text: string): Reason[] {
  patterns ??= WORDINGS.map(([obstacle, source]) => [obstacle, new RegExp(source, 'gi')]);
  const taken: number[][] = [];
  const reasons = patterns.flatMap(([obstacle, pattern]) =>
    [...(mayMatch(pattern, text) ? text.matchAll(pattern) : [])].flatMap((match): Reason[] => {
      const [start, end] = [match.index, match.index + match[0].length];
      if (taken.some(([from = 0, to = 0]) => start < to && end > from)) return [];
      taken.push([start, end]);
      const [named, value] = (match.slice(1) as (string | undefined)[]).filter((group) => group !== undefined);
      const key = obstacle === 'resource' && named ? (RESOURCE_NAMES[named.toLowerCase()] ?? named) : named;
      const count =
        /(?:^|[\s:,])(\d{1,6}) (?:node\(s\) )?(?:had (?:untolerated )?)?$/.exec(
          text.slice(Math.max(0, start - 40), start),
        )?.[1] ?? /^ \((\d{1,6})\)/.exec(text.slice(end, end + 10))?.[1];
      const own = obstacle === 'resource' && (key === 'cpu' || key === 'memory') ? key : obstacle;
      return [{ obstacle: own, nodes: count === undefined ? undefined : Number(count), words: match[0], key, value }];
    }),
  );
  // 1.5 repeats a reason for each node.
  return reasons.filter((reason, index) => reasons.findIndex(({ words }) => words === reason.words) === index);
}

/** "Insufficient memory" alone is also what a JVM says. */
const OF_SCHEDULING =
  /node|schedul|predicate|\bfit\b|\bpods?\b|OutOf|\d Insufficient|Insufficient (?:cpu|\S+\/)|PersistentVolumeClaim/i;
const OPENING = /nodes are available|failed to fit in any node/;
const LONGEST = 4000;

/** What follows is about evicting other pods, and repeats the counts. */
const PREEMPTION = /(?: no new claims to deallocate,)? preemption: /;

export function withoutPreemption(text: string): string {
  // 1.34 appends a stray "not found" when a plugin turns the pod away before any node is tried.
  return (text.split(PREEMPTION)[0] ?? '').replace(/\. not found$/, '.');
}

function refusalIn(message: Message): Refusal | undefined {
  const whole = `${message.reason ?? ''} ${message.text.slice(0, LONGEST).replaceAll("''", "'")}`;
  const text = withoutPreemption(whole);
  const reasons = OF_SCHEDULING.test(text) ? reasonsIn(text) : [];
  const total = /\b0\/(\d{1,6}) nodes/.exec(text)?.[1];
  return reasons.length > 0 ? { message, reasons, total: total === undefined ? undefined : Number(total) } : undefined;
}

const refusals = new WeakMap<Symptom, Refusal | undefined>();

/** The scheduler's latest word on a pod. An autoscaler's is about nodes that do not exist, so it comes second. */
export function latestRefusal(symptom: Symptom): Refusal | undefined {
  return once(refusals, symptom, () => {
    const all = unwrapped(symptom.messages, OPENING).flatMap((message) => refusalIn(message) ?? []);
    const own = all.filter(({ message }) => !/trigger scale-up|nodepool|provisioner/i.test(message.text));
    const [first] = own;
    // Quoted lines carry no times: the last is the latest.
    const latest =
      first && first.message.reason === undefined ? (own.findLast(({ total }) => total) ?? own.at(-1)) : first;
    return latest ?? all[0];
  });
}
