import { REPORTED } from '../faults.ts';
import type { Values } from '../phrase.ts';
import { safe, type Emitter, type Row } from '../row.ts';

const excluded = (obstacle: string, more: Values = {}): Pick<Row, 'means' | 'values' | 'wraps'> => ({
  means: 'node-excluded',
  wraps: true,
  values: { obstacle, ...more },
});
const RESOURCE = String.raw`(?<key>cpu|CPU|[Mm]emory|[Pp]ods|ephemeral-storage|storage|hugepages-\w{1,5}|[\w.-]{1,100}/[\w.-]{0,62}\w|NvidiaGpu)`;

export const schedulerMessages: Emitter = {
  name: "The scheduler, the kubelet's admission and the autoscalers",
  source: 'kubernetes/kubernetes pkg/scheduler, kubernetes/autoscaler, kubernetes-sigs/karpenter',
  rows: [
    {
      means: 'unschedulable',
      role: 'attempt',
      wraps: true,
      match: [
        '0/{total} nodes',
        'failed to fit in any node',
        'No nodes are available',
        'fit failure',
        'FailedScheduling',
        'running (PreFilter|Reserve|Permit|Bind) plugin',
        'rejected due to timeout after waiting {} at plugin',
      ],
      example: '0/3 nodes are available',
    },
    {
      means: 'scale-up-refused',
      role: 'attempt',
      match: ['trigger scale-up', 'incompatible with (nodepool|provisioner)'],
      example: "pod didn't trigger scale-up",
    },
    // What follows is about evicting other pods, and repeats the counts.
    {
      means: 'preemption-note',
      role: 'context',
      match: ['no new claims to deallocate, preemption: ', 'preemption: '],
      example: 'preemption: not eligible',
    },
    {
      means: 'insufficient-resource',
      match: [
        'Preempted by',
        'preempting to accommodate a higher priority pod',
        'Preempted in order to admit critical pod',
      ],
      heard: 'from-kubernetes',
      says: '{who} was preempted to make room for a pod of higher priority',
      fix: 'Add room to the cluster, or give it a higher priority class.',
      example: 'Preempted by pod 5a1c on node node1',
    },
    { means: 'harmless', match: ['skip schedule deleting pod'], example: 'skip schedule deleting pod: shop/api-0' },
    {
      means: 'insufficient-resource',
      heard: 'from-kubernetes',
      match: ['no nodes available to schedule pods'],
      says: 'The cluster has no node at all',
      fix: safe(
        'Add a node, or find why the machines do not join: the kubelet says so in its log. On Fargate, a profile must select the pod.',
      ),
      next: { need: 'list', kinds: 'nodes', show: 'wide', decides: 'whether any node has joined' },
      example: 'no nodes available to schedule pods',
    },
    {
      ...REPORTED,
      means: 'node-affinity-mismatch',
      match: ['pod affinity terms conflict'],
      says: 'The node affinity of {name} asks for two node names at once',
      fix: 'Put each metadata.name in a term of its own: all the matchFields of one term must hold.',
      example: '0/3 nodes are available: pod affinity terms conflict.',
    },
    {
      means: 'node-affinity-mismatch',
      heard: 'from-kubernetes',
      match: ["didn't match scheduler-enforced node affinity"],
      says: 'The scheduler profile of {name} keeps it from some nodes',
      fix: "Use another schedulerName, or label nodes to match the profile's addedAffinity.",
      example: "0/3 nodes are available: 3 node(s) didn't match scheduler-enforced node affinity.",
    },
    {
      ...REPORTED,
      means: 'pvc-no-volume',
      match: ['bound to non-existent (pv|persistentvolume)'],
      says: 'A claim of {name} is bound to a PersistentVolume that is gone',
      fix: safe(
        "If the disk is still there, create the PersistentVolume again under the name in the claim's volumeName. Otherwise restore a backup into a new claim.",
      ),
      example: '0/3 nodes are available: persistentvolumeclaim "data" bound to non-existent persistentvolume "pv-1".',
    },
    {
      means: 'pvc-missing',
      heard: 'from-kubernetes',
      match: ['waiting for ephemeral volume controller to create the persistentvolumeclaim {claim}'],
      says: 'The claim {claim}, for an ephemeral volume of {name}, has not been made',
      fix: safe("It takes a moment. If it lasts, the pod's FailedBinding event says why, such as a quota."),
      example:
        '0/3 nodes are available: waiting for ephemeral volume controller to create the persistentvolumeclaim "api-0-tmp".',
    },
    {
      ...REPORTED,
      means: 'pvc-missing',
      match: ['PVC {claim} was not created for pod'],
      says: 'The ephemeral volume of {name} needs the name {claim}, which another claim has',
      fix: 'Rename the volume or the pod, or wait until the other claim is gone.',
      example: '0/3 nodes are available: PVC shop/api-0-tmp was not created for pod shop/api-0 (pod is not owner).',
    },
    {
      ...REPORTED,
      means: 'insufficient-resource',
      match: ['device class {class} does not exist'],
      says: '{who} claims a device of the class {class}, which does not exist',
      fix: safe('Install the driver that brings the DeviceClass, or correct deviceClassName in the claim.'),
      example: '0/3 nodes are available: request gpu: device class gpu.example.com does not exist.',
    },
    {
      means: 'insufficient-resource',
      heard: 'from-kubernetes',
      match: [
        'ResourceClaim not created yet',
        'resourceclaim {} is being deleted',
        'resourceclaim.resource.k8s.io {} not found',
      ],
      says: '{who} waits for a ResourceClaim that is not there',
      fix: safe("Create the ResourceClaim, or the ResourceClaimTemplate that the pod names, in the pod's namespace."),
      example: '0/3 nodes are available: pod "shop/api-0": ResourceClaim not created yet.',
    },
    // Of two rows that match the same words, the earlier counts.
    {
      ...excluded('cordon'),
      match: [
        'were unschedulable',
        'NodeUnschedulable',
        'had (untolerated |)taint {node.kubernetes.io/unschedulable:( |)}',
      ],
      example: '1 node(s) were unschedulable',
    },
    {
      ...excluded('taint'),
      match: [
        /had (?:untolerated )?taint \{(?<key>[^:}]{1,320}): {0,2}(?<value>[^} ]{0,63}) ?\}/,
        /did not tolerate (?:taint \(taint=)?(?<key>[\w./-]{1,320})(?:=(?<value>[\w.-]{0,63}))?:No/,
        'had (untolerated |)taint',
        'PodToleratesNodeTaints',
        /(?:node\(s\) were |Node)(?<key>not ready|NotReady(?= \(|[,.]))/,
        /node\(s\) had (?<key>(?:disk|memory|pid) pressure|unavailable network)/,
        /NodeUnder(?<key>DiskPressure|MemoryPressure)/,
      ],
      example: '1 node(s) had untolerated taint {team: ml}',
    },
    {
      ...excluded('labels'),
      match: [
        "didn't match node selector",
        "didn't match (the |)Pod's node affinity(/selector|)",
        'MatchNodeSelector',
        'Predicate NodeAffinity failed',
        'label {} does not have known values',
      ],
      example: "3 node(s) didn't match Pod's node affinity/selector",
    },
    // A plugin narrowed the nodes before any was tried, as it does for a pod that is pinned to one.
    {
      ...excluded('narrowed'),
      match: [
        "didn't satisfy plugin",
        "didn't match the requested node name",
        'is filtered out by the prefilter result',
      ],
      example: "2 node(s) didn't satisfy plugin(s) [NodeAffinity]",
    },
    {
      ...excluded('port'),
      match: ["didn't have free ports", 'PodFitsHostPorts', 'PodFitsPorts', 'Predicate NodePorts failed'],
      example: "1 node(s) didn't have free ports for the requested pod ports",
    },
    // "Insufficient memory" alone is also what a JVM says.
    {
      ...excluded('resource'),
      match: [
        new RegExp(
          String.raw`[Ii]nsufficient (?:(?<=\d \w+ |(?:[Nn]ode|[Ss]chedul|redicate|\b[Ff]it\b|\b[Pp]ods?\b).{0,300})|(?=cpu|CPU|\S+/))${RESOURCE}`,
        ),
        "didn't have enough resource: {key}",
        /\bOutOf(?<key>cpu|memory|pods)\b/,
      ],
      example: '3 Insufficient cpu',
    },
    { ...excluded('resource', { key: 'pods' }), match: ['Too many pods'], example: '1 Too many pods' },
    {
      ...excluded('resource', { key: 'attachable volumes' }),
      match: ['exceed max volume count', 'MaxVolumeCount'],
      example: '1 node(s) exceed max volume count',
    },
    {
      ...excluded('resource', { key: 'storage' }),
      match: ['did not have enough free storage'],
      example: '1 node(s) did not have enough free storage',
    },
    {
      ...excluded('resource', { key: 'devices' }),
      match: [
        'cannot allocate all claims',
        'resourceclaim not available on the node',
        'timed out trying to allocate devices',
      ],
      example: '1 cannot allocate all claims',
    },
    {
      ...excluded('volume-place'),
      match: [
        'volume node affinity conflict',
        "didn't match PersistentVolume's node affinity",
        'no available volume zone',
        'NoVolume(Zone|Node)Conflict',
        'VolumeNodeAffinityConflict',
      ],
      example: '1 node(s) had volume node affinity conflict',
    },
    {
      ...excluded('claim'),
      match: [
        "didn't find available persistent volumes",
        'VolumeBindingNoMatch',
        'PersistentVolumeClaim had no pv name and storageClass name',
        'unbound (immediate |)PersistentVolumeClaims',
        'PersistentVolumeClaim is not bound',
        'PreBind plugin "VolumeBinding',
      ],
      example: 'pod has unbound immediate PersistentVolumeClaims',
    },
    {
      ...excluded('pod-rules', { rule: 'spread' }),
      match: ["(didn't|did not) (match|satisfy) pod topology spread constraints", 'unsatisfiable topology constraint'],
      example: "2 node(s) didn't match pod topology spread constraints",
    },
    {
      ...excluded('pod-rules', { rule: 'either' }),
      match: ["(didn't|did not) match pod affinity/anti-affinity", 'MatchInterPodAffinity'],
      example: "2 node(s) didn't match pod affinity/anti-affinity",
    },
    {
      ...excluded('pod-rules', { rule: 'anti-affinity' }),
      match: [
        "(didn't|did not) (match|satisfy) (existing |)(pod|pods) anti-affinity",
        '(ExistingPods|Pod)AntiAffinityRulesNotMatch',
      ],
      example: "2 node(s) didn't match pod anti-affinity rules",
    },
    {
      ...excluded('pod-rules', { rule: 'affinity' }),
      match: ["(didn't|did not) match pod affinity", 'PodAffinityRulesNotMatch'],
      example: "2 node(s) didn't match pod affinity rules",
    },
  ],
};
