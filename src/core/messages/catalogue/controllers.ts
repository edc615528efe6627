import { safe, type Emitter } from '../row.ts';

const scaling = {
  means: 'autoscaler-cannot-scale',
  // The error inside is the metrics API's, and about nothing else.
  refines: ['harmless', 'api-not-served', 'api-forbids'],
  heard: 'from-kubernetes',
  proves: 'if-reported',
  wraps: true,
  next: { need: 'list', kinds: 'hpa', show: 'describe', decides: 'whether the autoscaler still fails, and on what' },
} as const;
const scheduling = {
  means: 'cronjob-not-starting',
  heard: 'from-kubernetes',
  proves: 'if-reported',
  next: { need: 'list', kinds: 'cronjobs', show: 'describe', decides: 'its schedule, and when it last ran' },
} as const;
const evicting = {
  means: 'disruption-budget-blocks',
  heard: 'from-kubernetes',
  next: { need: 'list', kinds: 'pdb', show: 'describe', decides: 'which budget it is, and why it allows none' },
} as const;

// The refusals inside FailedCreate are the API server's, and the volume controllers' words are in volumes.ts.
export const controllersMessages: Emitter = {
  name: 'The built-in controllers, and the API aggregator',
  source:
    'kubernetes/kubernetes pkg/controller, pkg/registry/core/pod/storage; kubernetes/kube-aggregator, endpointslice, cloud-provider',
  rows: [
    {
      ...scaling,
      role: 'attempt',
      match: [
        'HPA was unable to compute the replica count',
        'invalid metrics ({} invalid out of',
        'failed to get {} (utilization|resource metric value)',
        'unable to get external metric',
        'unknown metric source type',
      ],
      says: 'The autoscaler[ {scaler}] cannot get its metric',
      fix: safe('Correct the metric that it names, or the adapter that should serve it.'),
      example: 'the HPA was unable to compute the replica count: unknown metric source type "Queue"',
    },
    {
      ...scaling,
      match: ['unable to fetch metrics from {api} metrics API'],
      says: 'The autoscaler[ {scaler}] gets no answer from the {api} metrics API',
      fix: safe(
        'Install or repair what serves that API: metrics-server for CPU and memory, an adapter for other metrics.',
        'kubectl get apiservices',
      ),
      example:
        'unable to fetch metrics from resource metrics API: the server could not find the requested resource (get pods.metrics.k8s.io)',
    },
    {
      ...scaling,
      match: [/missing request for (?<resource>cpu|memory)(?: (?:in|on) container (?<part>[\w-]{1,63}))?/],
      says: 'The autoscaler[ {scaler}] cannot work out a percentage: {part|a container} has no {resource} request',
      fix: 'Give every container of the pod a {resource} request, sidecars too, or aim at an average value.',
      example: 'failed to get cpu utilization: missing request for cpu in container proxy of Pod api-0',
    },
    {
      ...scaling,
      match: ['no metrics returned from {} metrics API', 'did not receive metrics for', 'no pods returned by selector'],
      says: 'The autoscaler[ {scaler}] finds no metric for its pods',
      fix: safe("See that the pods are ready, and in the metrics server's log whether it reaches their nodes."),
      example: 'did not receive metrics for targeted pods (pods might be unready)',
    },
    {
      ...scaling,
      match: ["unable to get the target's current scale", '/scale.{} "{}" not found'],
      says: 'The autoscaler[ {scaler}] cannot find what it should scale',
      fix: safe('Correct the apiVersion, kind and name of its scaleTargetRef, or delete it if its workload is gone.'),
      example:
        'the HPA controller was unable to get the target\'s current scale: deployments/scale.apps "api" not found',
    },
    {
      ...scaling,
      match: ['HPA controller was unable to update the target scale', 'New size: {}; reason: *; error:'],
      says: 'The autoscaler[ {scaler}] is refused when it sets the number of replicas',
      fix: safe('Remove what refuses the change, which the message names.'),
      example: 'the HPA controller was unable to update the target scale: denied',
    },
    {
      ...scaling,
      match: [
        'are controlled by multiple HPAs',
        "HPA target's scale is missing a selector",
        "couldn't convert selector into a corresponding internal selector object",
      ],
      says: 'The autoscaler[ {scaler}] cannot tell which pods are its own',
      fix: safe('Keep one autoscaler for a workload, and give each workload a selector that only its pods match.'),
      example: 'pods by selector app=api are controlled by multiple HPAs: [shop/a shop/b]',
    },
    {
      ...scheduling,
      match: ['unparseable schedule', 'invalid schedule: ~ : ', 'invalid timeZone: "'],
      says: 'The CronJob starts no Job, because its schedule or time zone cannot be used',
      fix: safe('Correct spec.schedule or spec.timeZone, as the message says.'),
      example: 'invalid timeZone: "Mars/Base": unknown time zone Mars/Base',
    },
    {
      ...scheduling,
      match: ['Missed scheduled time to start a job', 'needs to be started: too many missed start time'],
      says: 'The CronJob has missed its time, and starts no Job for it',
      fix: safe(
        'Set startingDeadlineSeconds to what a run may be late by, and see what held the controller or the last run up.',
      ),
      example: 'Missed scheduled time to start a job: Mon, 10 Mar 2025 11:00:00 +0000',
    },
    {
      means: 'run-skipped',
      match: ['Not starting job because prior execution is running'],
      example: 'Not starting job because prior execution is running and concurrency policy is Forbid',
    },
    {
      ...evicting,
      match: ["Cannot evict pod as it would violate the pod's disruption budget"],
      says: 'A disruption budget refuses the eviction, so the drain cannot finish',
      fix: safe('Add a replica, make the unready ones ready, or loosen the budget.'),
      example: "error when evicting pods/db-0: Cannot evict pod as it would violate the pod's disruption budget.",
    },
    {
      ...evicting,
      match: ['has more than one PodDisruptionBudget', 'matches multiple PodDisruptionBudgets'],
      says: 'Two disruption budgets cover one pod, so it can never be evicted',
      fix: safe('Delete one of the budgets, or narrow its selector.'),
      example: 'This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.',
    },
    {
      means: 'api-service-unavailable',
      refines: ['api-not-served', 'harmless'],
      heard: 'last-words',
      match: ['unable to retrieve the complete list of server APIs: {api}'],
      says: 'The extension API {api} does not answer, which fails every client that lists the APIs',
      fix: safe('Repair its server, or delete its APIService if it was uninstalled.', 'kubectl get apiservices'),
      next: { need: 'list', kinds: 'apiservices', decides: 'which API is not available, and its Service' },
      example:
        'unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: stale GroupVersion discovery',
    },
    {
      means: 'pods-failed',
      role: 'context',
      match: [
        'Job has reached the specified backoff limit',
        'Job has exceeded the specified maximal number of failed indexes',
        'Job has failed indexes',
        'matching FailJob rule at index',
        'Deployment does not have minimum availability',
        'Found failed daemon pod',
        'StatefulSet {} is recreating failed Pod',
        'Marking for deletion Pod',
        'Taint manager: deleting due to NoExecute taint',
      ],
      example: 'Job has reached the specified backoff limit',
    },
    {
      means: 'pods-failed',
      role: 'context',
      // The rollout timed out, and no request did.
      refines: ['no-answer'],
      match: ['has timed out progressing'],
      example: 'ReplicaSet "api-5d8" has timed out progressing.',
    },
    {
      means: 'controller-call-failed',
      role: 'context',
      match: [
        'Failed to create new replica set',
        'Error deleting:',
        'Error creating job:',
        'Skipped Job sync because completion mode is unknown',
        'Failed to (compile|create) Workload for Job',
        'Pod {} in StatefulSet {} failed error',
        'uses Recreate strategy but feature gate',
        'Failed to (update|create) endpoint',
        'Error (updating|listing) (Endpoint Slices|EndpointSlices|Pods) for Service',
        'invalid IP addresses when mirroring to EndpointSlices',
        'addresses can be mirrored to EndpointSlices per Endpoints subset',
        'Error (syncing|deleting) load balancer:',
        'Error updating load balancer with new hosts',
        'There are no available nodes for LoadBalancer',
        'ownerRef [*] does not exist in namespace',
        'Failed to calculate the number of expected pods',
        'Discovery failed for some groups',
        'Failed to delete all resource types',
        'is selecting all pods. A non-empty selector is required',
        'Unable to find (the revision to rollback to|last revision)',
      ],
      example: 'Failed to create new replica set "api-5d8"',
    },
    {
      means: 'harmless',
      match: [
        'scaling is disabled since the replica count of the target is zero',
        'the desired replica count is (more|less) than the',
        'Saw a job that the controller did not create or forgot',
        'Active job went missing',
        'TZ used in schedule',
        'No matching pods found',
        'were found to be unmanaged',
        'pods running after completion count reached',
        'Cancelling deletion of Pod',
        'The rollback revision contains the same template as current deployment',
        'the retention policy is ignored for this claim',
      ],
      example: 'Saw a job that the controller did not create or forgot: export-manual',
    },
    {
      // Without topology hints a Service still sends traffic, to every zone.
      means: 'harmless',
      match: [
        'Topology Aware Hints has been disabled',
        'One or more endpoints do not have a zone specified',
        'No hints allocated for zones',
        'Insufficient Node information: allocatable CPU or zone not specified',
        'Nodes only ready in one zone',
        'Insufficient number of endpoints ({} endpoints',
        'Unable to allocate minimum required endpoints to each zone',
      ],
      example: 'Insufficient number of endpoints (2 endpoints, 3 zones), addressType: IPv4',
    },
  ],
};
