import { describe, expect, test } from 'vitest';
import { ROWS } from '../../src/core/messages/catalogue/index.ts';
import { Catalogue } from '../../src/core/messages/classify.ts';

// The set is every Warning event, and every condition of failure, that pkg/controller and k8s.io/endpointslice write in
// kube-controller-manager 1.34.3, read from the strings that each function of that program uses; and the Warning events
// of kubernetes/cloud-provider 4666611. The conditions of signing requests and storage migrations concern no workload,
// and are left out. Some words of other releases are here too.
const catalogue = new Catalogue(ROWS);

/** No row may take it for a failure. */
const ROUTINE = 'routine';

/** The reason, the message and its meaning. */
const SETS: Record<string, [string, string, string][]> = {
  // A ReplicaSet's one condition, ReplicaFailure, has these reasons, and the API server's own words as its message.
  'ReplicaSet, and all that create pods through controller_utils.go': [
    ['FailedCreate', 'Error creating: no reason', 'create-refused'],
    [
      'FailedCreate',
      'Error creating: pods "api-" is forbidden: exceeded quota: a, requested: pods=1, used: pods=2, limited: pods=2',
      'quota-refuses',
    ],
    ['FailedDelete', 'Error deleting: no reason', 'controller-call-failed'],
    ['FailedCreate', 'pods "api-" is forbidden: no reason', 'create-refused'],
    ['SuccessfulCreate', 'Created pod: api-0', ROUTINE],
    ['SuccessfulDelete', 'Deleted pod: api-0', ROUTINE],
  ],
  Job: [
    ['BackoffLimitExceeded', 'Job has reached the specified backoff limit', 'pods-failed'],
    ['DeadlineExceeded', 'Job was active longer than specified deadline', 'job-deadline-exceeded'],
    ['MaxFailedIndexesExceeded', 'Job has exceeded the specified maximal number of failed indexes', 'pods-failed'],
    ['FailedIndexes', 'Job has failed indexes', 'pods-failed'],
    [
      'PodFailurePolicy',
      'Container a for pod shop/a-0 failed with exit code 42 matching FailJob rule at index 0',
      'pods-failed',
    ],
    ['PodFailurePolicy', 'Pod shop/a-0 has condition ConfigIssue matching FailJob rule at index 0', 'pods-failed'],
    ['UnknownCompletionMode', 'Skipped Job sync because completion mode is unknown', 'controller-call-failed'],
    ['FailedWorkloadCompilation', 'Failed to compile Workload for Job a: no reason', 'controller-call-failed'],
    ['FailedWorkloadCreate', 'Failed to create Workload for Job a: no reason', 'controller-call-failed'],
    ['TooManySucceededPods', 'Too many succeeded pods running after completion count reached', 'harmless'],
    ['Suspended', 'Job suspended', ROUTINE],
    ['Resumed', 'Job resumed', ROUTINE],
    ['CompletionsReached', 'Reached expected number of succeeded pods', ROUTINE],
    ['Completed', 'Job completed', ROUTINE],
  ],
  Deployment: [
    ['ReplicaSetCreateError', 'Failed to create new replica set "api-5d8": no reason', 'controller-call-failed'],
    ['ProgressDeadlineExceeded', 'ReplicaSet "api-5d8" has timed out progressing.', 'pods-failed'],
    ['ProgressDeadlineExceeded', 'Deployment "api" has timed out progressing.', 'pods-failed'],
    ['MinimumReplicasUnavailable', 'Deployment does not have minimum availability.', 'pods-failed'],
    [
      'SelectingAll',
      'This deployment is selecting all pods. A non-empty selector is required.',
      'controller-call-failed',
    ],
    ['DeploymentRollbackRevisionNotFound', 'Unable to find the revision to rollback to.', 'controller-call-failed'],
    ['DeploymentRollbackRevisionNotFound', 'Unable to find last revision.', 'controller-call-failed'],
    [
      'DeploymentRollbackTemplateUnchanged',
      'The rollback revision contains the same template as current deployment "api"',
      'harmless',
    ],
    ['DeploymentPaused', 'Deployment is paused', ROUTINE],
    ['MinimumReplicasAvailable', 'Deployment has minimum availability.', ROUTINE],
    ['NewReplicaSetAvailable', 'ReplicaSet "api-5d8" has successfully progressed.', ROUTINE],
    ['ScalingReplicaSet', 'Scaled up replica set api-5d8 to 3', ROUTINE],
  ],
  DaemonSet: [
    ['FailedDaemonPod', 'Found failed daemon pod shop/a-x on node a, will try to kill it', 'pods-failed'],
    [
      'SelectingAll',
      'This daemon set is selecting all pods. A non-empty selector is required.',
      'controller-call-failed',
    ],
    ['SucceededDaemonPod', 'Found succeeded daemon pod shop/a-x on node a, will try to delete it', ROUTINE],
  ],
  StatefulSet: [
    ['FailedCreate', 'create Pod db-0 in StatefulSet db failed error: no reason', 'controller-call-failed'],
    [
      'FailedCreate',
      'create Pod db-0 in StatefulSet db failed error: pods "db-0" is forbidden: no reason',
      'create-refused',
    ],
    [
      'FailedCreate',
      'create Pod db-0 in StatefulSet db failed error: pods "db-0" is forbidden: exceeded quota: a, requested: pods=1, used: pods=2, limited: pods=2',
      'quota-refuses',
    ],
    [
      'FailedCreate',
      'create Claim data-db-0 for Pod db-0 in StatefulSet db failed error: no reason',
      'controller-call-failed',
    ],
    ['FailedUpdate', 'update Pod db-0 in StatefulSet db failed error: no reason', 'controller-call-failed'],
    ['FailedDelete', 'delete Pod db-0 in StatefulSet db failed error: no reason', 'controller-call-failed'],
    [
      'UnknownStrategy',
      'statefulset shop/db uses Recreate strategy but feature gate StatefulSetRecreateStrategy is disabled',
      'controller-call-failed',
    ],
    ['RecreatingFailedPod', 'StatefulSet shop/db is recreating failed Pod db-0', 'pods-failed'],
    [
      'ConflictingController',
      'PersistentVolumeClaim data-db-0 has a conflicting OwnerReference that acts as a manging controller, the retention policy is ignored for this claim',
      'harmless',
    ],
    ['RecreatingTerminatedPod', 'StatefulSet shop/db is recreating terminated Pod db-0', ROUTINE],
    ['SuccessfulCreate', 'create Pod db-0 in StatefulSet db successful', ROUTINE],
    ['SuccessfulCreate', 'create Claim data-db-0 Pod db-0 in StatefulSet db success', ROUTINE],
  ],
  'endpoints, EndpointSlice and its mirroring': [
    ['FailedToCreateEndpoint', 'Failed to create endpoint for service shop/api: no reason', 'controller-call-failed'],
    ['FailedToUpdateEndpoint', 'Failed to update endpoint shop/api: no reason', 'controller-call-failed'],
    ['FailedToListPods', 'Error listing Pods for Service shop/api: no reason', 'controller-call-failed'],
    [
      'FailedToListEndpointSlices',
      'Error listing Endpoint Slices for Service shop/api: no reason',
      'controller-call-failed',
    ],
    [
      'FailedToUpdateEndpointSlices',
      'Error updating Endpoint Slices for Service shop/api: no reason',
      'controller-call-failed',
    ],
    [
      'FailedToUpdateEndpointSlices',
      'Error updating EndpointSlices for Service shop/api: no reason',
      'controller-call-failed',
    ],
    ['InvalidIPAddress', 'Skipped 1 invalid IP addresses when mirroring to EndpointSlices', 'controller-call-failed'],
    [
      'TooManyAddressesToMirror',
      'A max of 1000 addresses can be mirrored to EndpointSlices per Endpoints subset. 5 addresses were skipped',
      'controller-call-failed',
    ],
    ['TopologyAwareHintsDisabled', 'Topology Aware Hints has been disabled, addressType: IPv4', 'harmless'],
    ['TopologyAwareHintsDisabled', 'One or more endpoints do not have a zone specified, addressType: IPv4', 'harmless'],
    ['TopologyAwareHintsDisabled', 'No hints allocated for zones, addressType: IPv4', 'harmless'],
    [
      'TopologyAwareHintsDisabled',
      'Insufficient Node information: allocatable CPU or zone not specified on one or more nodes, addressType: IPv4',
      'harmless',
    ],
    ['TopologyAwareHintsDisabled', 'Nodes only ready in one zone, addressType: IPv4', 'harmless'],
    [
      'TopologyAwareHintsDisabled',
      'Insufficient number of endpoints (2 endpoints, 3 zones), addressType: IPv4',
      'harmless',
    ],
    [
      'TopologyAwareHintsDisabled',
      'Unable to allocate minimum required endpoints to each zone without exceeding overload threshold (4 endpoints, 3 zones), addressType: IPv4',
      'harmless',
    ],
  ],
  'nodes, their addresses, taint eviction and the garbage collectors': [
    ['NodeStatusUnknown', 'Kubelet stopped posting node status.', 'kubelet-silent'],
    // The node's Ready condition says why.
    ['NodeNotReady', 'Node is not ready', ROUTINE],
    ['TaintManagerEviction', 'Marking for deletion Pod shop/api-0', 'pods-failed'],
    ['TaintManagerEviction', 'Cancelling deletion of Pod shop/api-0', 'harmless'],
    ['NodeStatusNeverUpdated', 'Kubelet never posted node status.', 'kubelet-silent'],
    ['DeletionByPodGC', 'PodGC: node no longer exists', 'pods-failed'],
    ['DeletionByDeviceTaintManager', 'Device Taint manager: deleting due to NoExecute taint', 'pods-failed'],
    ['CIDRNotAvailable', 'Node a status is now: CIDRNotAvailable', 'pod-cidr-unusable'],
    ['KubernetesServiceCIDRError', 'The ServiceCIDR Status can not be set to Ready=True', 'controller-call-failed'],
    ['DeletionByTaintManager', 'Taint manager: deleting due to NoExecute taint', 'pods-failed'],
    [
      'OwnerRefInvalidNamespace',
      'ownerRef [v1/ConfigMap, namespace: shop, name: a, uid: 5a1c] does not exist in namespace "shop"',
      'controller-call-failed',
    ],
  ],
  "the cloud's load balancers, routes and nodes": [
    [
      'SyncLoadBalancerFailed',
      'Error syncing load balancer: failed to ensure load balancer: no reason',
      'controller-call-failed',
    ],
    [
      'UpdateLoadBalancerFailed',
      'Error updating load balancer with new hosts [a] [node names limited, total number of nodes: 1], error: no reason',
      'controller-call-failed',
    ],
    ['DeleteLoadBalancerFailed', 'Error deleting load balancer: no reason', 'controller-call-failed'],
    ['UnAvailableLoadBalancer', 'There are no available nodes for LoadBalancer', 'controller-call-failed'],
    [
      'FailedToCreateRoute',
      'Could not create route 5a1c 10.42.1.0/24 for node a after 1s: no reason',
      'controller-call-failed',
    ],
    ['DeletingNodeFailed', 'Failed deleting node a: no reason', 'controller-call-failed'],
    ['UpdatedLoadBalancer', 'Updated load balancer with new hosts', ROUTINE],
  ],
  'the autoscaler': [
    [
      'InvalidMetricSourceType',
      'the HPA was unable to compute the replica count: unknown metric source type "Queue"',
      'autoscaler-cannot-scale',
    ],
    [
      'FailedComputeMetricsReplicas',
      'invalid metrics (1 invalid out of 1), first error is: no reason',
      'autoscaler-cannot-scale',
    ],
    [
      'FailedGetResourceMetric',
      'failed to get cpu utilization: missing request for cpu in container a of Pod api-0',
      'autoscaler-cannot-scale',
    ],
    [
      'FailedGetResourceMetric',
      'unable to fetch metrics from resource metrics API: no reason',
      'autoscaler-cannot-scale',
    ],
    ['FailedGetResourceMetric', 'no metrics returned from resource metrics API', 'autoscaler-cannot-scale'],
    [
      'FailedGetResourceMetric',
      'did not receive metrics for targeted pods (pods might be unready)',
      'autoscaler-cannot-scale',
    ],
    [
      'FailedGetResourceMetric',
      'no pods returned by selector while calculating replica count',
      'autoscaler-cannot-scale',
    ],
    ['FailedGetExternalMetric', 'unable to get external metric shop/queue/nil: no reason', 'autoscaler-cannot-scale'],
    [
      'FailedGetScale',
      "the HPA controller was unable to get the target's current scale: no reason",
      'autoscaler-cannot-scale',
    ],
    ['FailedGetScale', 'deployments/scale.apps "api" not found', 'autoscaler-cannot-scale'],
    [
      'FailedUpdateScale',
      'the HPA controller was unable to update the target scale: no reason',
      'autoscaler-cannot-scale',
    ],
    ['FailedRescale', 'New size: 4; reason: All metrics below target; error: no reason', 'autoscaler-cannot-scale'],
    [
      'AmbiguousSelector',
      'pods by selector app=api are controlled by multiple HPAs: [shop/a shop/b]',
      'autoscaler-cannot-scale',
    ],
    ['InvalidSelector', "the HPA target's scale is missing a selector", 'autoscaler-cannot-scale'],
    [
      'InvalidSelector',
      "couldn't convert selector into a corresponding internal selector object: no reason",
      'autoscaler-cannot-scale',
    ],
    ['FailedGetResourceMetric', 'unable to get metrics for resource cpu: no reason', 'autoscaler-cannot-scale'],
    ['FailedGetResourceMetric', 'missing pod-level request for cpu in Pod api-0', 'autoscaler-cannot-scale'],
    [
      'FailedGetResourceMetric',
      'invalid resource metric source: neither an average utilization target nor an average value (usage) target was set',
      'autoscaler-cannot-scale',
    ],
    ['FailedGetContainerResourceMetric', 'failed to get cpu utilization: no reason', 'autoscaler-cannot-scale'],
    [
      'FailedGetPodsMetric',
      'unable to get metric rate: unable to fetch metrics from custom metrics API: no reason',
      'autoscaler-cannot-scale',
    ],
    [
      'FailedGetPodsMetric',
      'unable to get metric rate: no metrics returned from custom metrics API',
      'autoscaler-cannot-scale',
    ],
    [
      'FailedGetObjectMetric',
      'invalid object metric source: neither a value target nor an average value target was set',
      'autoscaler-cannot-scale',
    ],
    ['FailedGetExternalMetric', 'no metrics returned from external metrics API', 'autoscaler-cannot-scale'],
    ['ScaleUpLimit', 'the desired replica count is increasing faster than the maximum scale rate', 'harmless'],
    ['ScaleDownLimit', 'the desired replica count is decreasing faster than the maximum scale rate', 'harmless'],
    ['ScalingDisabled', 'scaling is disabled since the replica count of the target is zero', 'harmless'],
    ['TooManyReplicas', 'the desired replica count is more than the maximum replica count', 'harmless'],
    ['TooFewReplicas', 'the desired replica count is less than the minimum replica count', 'harmless'],
    // Its condition, InvalidSelector, has words of its own.
    ['SelectorRequired', 'selector is required', ROUTINE],
    // The words are the API server's.
    ['FailedUpdateStatus', 'no reason', ROUTINE],
    ['SuccessfulRescale', 'New size: 4; reason: All metrics below target', ROUTINE],
  ],
  CronJob: [
    ['UnparseableSchedule', 'unparseable schedule: "a" : no reason', 'cronjob-not-starting'],
    ['UnParseableCronJobSchedule', 'unparseable schedule for cronjob: a', 'cronjob-not-starting'],
    ['InvalidSchedule', 'invalid schedule: 0 0 31 2 * : no reason', 'cronjob-not-starting'],
    ['UnknownTimeZone', 'invalid timeZone: "Mars/Base": unknown time zone Mars/Base', 'cronjob-not-starting'],
    ['MissSchedule', 'Missed scheduled time to start a job: Mon, 10 Mar 2025 11:00:00 +0000', 'cronjob-not-starting'],
    [
      'FailedNeedsStart',
      'Cannot determine if job needs to be started: too many missed start time (> 100)',
      'cronjob-not-starting',
    ],
    [
      'JobAlreadyActive',
      'Not starting job because prior execution is running and concurrency policy is Forbid',
      'run-skipped',
    ],
    ['FailedCreate', 'Error creating job: no reason', 'controller-call-failed'],
    [
      'TooManyMissedTimes',
      'too many missed start times. Set or decrease .spec.startingDeadlineSeconds or check clock skew',
      'harmless',
    ],
    ['UnexpectedJob', 'Saw a job that the controller did not create or forgot: a', 'harmless'],
    ['MissingJob', 'Active job went missing: a', 'harmless'],
    [
      'UnsupportedSchedule',
      'CRON_TZ or TZ used in schedule "TZ=UTC 0 0 * * *" is not officially supported',
      'harmless',
    ],
    // The words are too few to tell from any program's.
    ['FailedGet', 'Get job: no reason', ROUTINE],
    ['SuccessfulCreate', 'Created job a', ROUTINE],
  ],
  'disruption budgets and eviction': [
    [
      'TooManyRequests',
      "Cannot evict pod as it would violate the pod's disruption budget.",
      'disruption-budget-blocks',
    ],
    [
      'MultiplePodDisruptionBudgets',
      'Pod "shop"/"db-0" matches multiple PodDisruptionBudgets.',
      'disruption-budget-blocks',
    ],
    [
      'CalculateExpectedPodCountFailed',
      'Failed to calculate the number of expected pods: no reason',
      'controller-call-failed',
    ],
    ['NotDeleted', "Pod was expected by PDB shop/db to be deleted but it wasn't", 'harmless'],
    // The words are too few to tell from any program's.
    ['NoPods', 'Failed to get pods: no reason', ROUTINE],
    ['NoPods', 'No matching pods found', 'harmless'],
    [
      'UnmanagedPods',
      'Pods selected by this PodDisruptionBudget (selector: a) were found to be unmanaged.',
      'harmless',
    ],
  ],
  'volumes and resource claims': [
    ['FailedBinding', 'volume "a" already bound to a different claim.', 'claim-unbound'],
    ['FailedBinding', 'ephemeral volume scratch: no reason', 'controller-call-failed'],
    ['VolumeMismatch', 'Cannot bind to requested volume "a": no reason', 'claim-unbound'],
    [
      'VolumeMismatch',
      'Cannot bind PersistentVolume "a" to requested PersistentVolumeClaim due to incompatible volumeMode.',
      'pvc-no-volume',
    ],
    [
      'VolumeMismatch',
      'Cannot bind PersistentVolume to requested PersistentVolumeClaim "a" due to incompatible volumeMode.',
      'pvc-no-volume',
    ],
    ['ClaimLost', 'Bound claim has lost its PersistentVolume. Data on the volume is lost!', 'pvc-no-volume'],
    ['ClaimLost', 'Bound claim has lost reference to PersistentVolume. Data on the volume is lost!', 'pvc-no-volume'],
    ['ClaimMisbound', 'Two claims are bound to the same volume, this one is bound incorrectly', 'claim-unbound'],
    ['ProvisioningFailed', 'storageclass.storage.k8s.io "fast" not found', 'claim-unbound'],
    ['ProvisioningFailed', 'Failed to create provisioner: no reason', 'provisioning-failed'],
    ['ProvisioningFailed', 'Failed to provision volume with StorageClass "fast": no reason', 'provisioning-failed'],
    [
      'ProvisioningFailed',
      'plugin "a" is not a CSI plugin. Only CSI plugin can provision a claim with a datasource',
      'provisioning-failed',
    ],
    [
      'ProvisioningFailed',
      'Mount options are not supported by the provisioner but StorageClass "fast" has mount options [ro]',
      'provisioning-failed',
    ],
    ['ProvisioningFailed', 'Failed to get target node: no reason', 'controller-call-failed'],
    ['ProvisioningFailed', 'error getting CSI name for In tree plugin a: no reason', 'controller-call-failed'],
    [
      'ProvisioningFailed',
      'Error creating provisioned PV object for claim shop/a: no reason. Deleting the volume.',
      'controller-call-failed',
    ],
    [
      'ProvisioningCleanupFailed',
      'Error cleaning provisioned volume for claim shop/a: no reason. Please delete manually.',
      'controller-call-failed',
    ],
    ['VolumeFailedRecycle', 'No recycler plugin found for the volume!', 'controller-call-failed'],
    ['VolumeFailedRecycle', 'Recycle failed: no reason', 'controller-call-failed'],
    ['VolumeFailedDelete', 'error getting deleter volume plugin for volume "a": no reason', 'controller-call-failed'],
    ['VolumeUnknownReclaimPolicy', 'Volume has unrecognized PersistentVolumeReclaimPolicy', 'controller-call-failed'],
    [
      'ExternalExpanding',
      'error getting CSI driver name for pvc shop/a, with error no reason',
      'controller-call-failed',
    ],
    [
      'ExternalExpanding',
      'error setting resizer annotation to pvc shop/a, with error no reason',
      'controller-call-failed',
    ],
    ['ExternalExpanding', 'waiting for an external controller to expand this PVC', ROUTINE],
    [
      'FailedAttachVolume',
      'Multi-Attach error for volume "a" Volume is already exclusively attached to one node and can\'t be attached to another',
      'volume-held-elsewhere',
    ],
    ['MultipleSELinuxLabels', 'Volume "a" is mounted twice with different SELinux labels inside this pod', 'harmless'],
    ['FailedResourceClaimCreation', 'PodResourceClaim gpu: no reason', 'controller-call-failed'],
    [
      'FailedResourceClaimCreation',
      'PodResourceClaim gpu: resource claim template "a": resourceclaimtemplate.resource.k8s.io "a" not found',
      'insufficient-resource',
    ],
  ],
  'namespace deletion': [
    ['DiscoveryFailed', 'Discovery failed for some groups, 1 failing: no reason', 'controller-call-failed'],
    [
      'DiscoveryFailed',
      'Discovery failed for some groups, 1 failing: unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: no reason',
      'api-service-unavailable',
    ],
    ['ContentDeletionFailed', 'Failed to delete all resource types, 1 remaining: no reason', 'controller-call-failed'],
    [
      'SomeFinalizersRemain',
      'Some content in the namespace has finalizers remaining: a.example/b in 1 resource instances',
      'finalizers-remain',
    ],
    ['SomeResourcesRemain', 'Some resources are remaining: pods. has 1 resource instances', 'controller-call-failed'],
    // The words are the parser's, and no served API can cause them.
    ['GroupVersionParsingFailed', 'unexpected GroupVersion string: a/b/c', ROUTINE],
    ['ContentRemoved', 'All content successfully removed', ROUTINE],
  ],
};

describe.for(Object.entries(SETS))('%s', ([, messages]) => {
  test.for(messages)('%s: %s', ([, words, means]) => {
    expect(catalogue.classify(words)?.means ?? ROUTINE).toBe(means);
  });
});
