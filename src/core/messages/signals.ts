/** The meanings that are not causes. Captures are named after the colon. */
export type Signal =
  /** Looks like trouble and is none. */
  | 'harmless'
  /** A team's own, from `.podcause.yaml`: id */
  | 'signature'

  // What was being tried.
  | 'api-request'
  | 'binding'
  | 'changing-owner'
  | 'cluster-credentials'
  | 'create-refused'
  | 'exec-failed'
  /** : unit, unless it is the kubelet's own */
  | 'kubelet-exits'
  | 'kubelet-line'
  /** : volume */
  | 'mount-failed'
  /** A program changes the form of its stored data. */
  | 'migrating'
  | 'node-path'
  /** The kubelet turns away a pod that was scheduled to it. */
  | 'pod-rejected'
  /** : probe, output */
  | 'probe-failed'
  | 'provisioning-failed'
  /** : image */
  | 'pull-failed'
  | 'sandbox-failed'
  | 'socket-call-failed'
  /** : status */
  | 'start-failed'
  | 'stop-failed'
  /** : total */
  | 'unschedulable'
  | 'watching-files'
  /** : hook */
  | 'webhook-call-failed'

  // Connections. Any may have: product.
  | 'auth-refused'
  /** : how */
  | 'connect-failed'
  | 'bad-gateway'
  | 'connections-exhausted'
  /** No resolver answered. */
  | 'dns-silent'
  /** A request went unanswered, perhaps after the handshake: how */
  | 'no-answer'
  | 'unknown-host'
  | 'writes-refused'
  /** : status */
  | 'http-status'
  /** : speaks */
  | 'wrong-protocol'
  /** : side, date */
  | 'certificate-out-of-date'
  /** : fault */
  | 'certificate-rejected'
  | 'server-refused-client'
  | 'server-hint'
  /** : user */
  | 'names-user'

  // A process and its kernel.
  | 'access-denied'
  | 'address-in-use'
  /** : address, port */
  | 'address-not-local'
  | 'deadlock'
  /** : code */
  | 'exited'
  | 'health-check-failed'
  /** : process */
  | 'killed-at-limit'
  | 'killed-by-signal'
  /** : what */
  | 'limit-reached'
  | 'limit-too-low-to-start'
  | 'no-space'
  | 'program-error'
  /** : path, status */
  | 'probe-request-logged'
  | 'read-only-mount'
  /** : key, module, and the rest of a `KernelNeed` */
  | 'kernel-lacks'
  /** : amount, unit */
  | 'started-in'
  | 'told-to-stop'

  // The kubelet and the runtime.
  | 'back-off'
  | 'cgroup-drivers-differ'
  | 'cni-fault'
  /** : kind, object, key */
  | 'config-not-found'
  | 'completed'
  | 'container-stopped'
  | 'disk-filling'
  | 'disk-pressure'
  | 'kubelet-silent'
  | 'memory-pressure'
  | 'memory-running-out'
  /** : volumes */
  | 'mount-timeout'
  | 'node-recovered'
  /** Words that only kubelets up to 1.10 have. */
  | 'old-kubelet'
  | 'oom-reported'
  | 'pod-has-no-interface'
  /** : probe */
  | 'probe-kill'
  /** : portName */
  | 'probe-port-unknown'
  /** : program */
  | 'probe-cannot-run'
  /** : seconds, isExec */
  | 'probe-timeout'
  | 'pull-back-off'
  /** The registry refuses in words that it uses both for a private image and for none. */
  | 'pull-denied'
  | 'pull-secret-missing'
  | 'pull-unauthorized'
  | 'runtime-unreachable'

  // The scheduler, the API server and controllers.
  | 'api-forbids'
  | 'api-not-served'
  | 'cache-never-synced'
  /** : claim, state */
  | 'claim-not-found'
  /** : field, or what stands in for a volume */
  | 'claim-unbound'
  | 'component-status'
  /** A controller's request failed. The error inside says why. */
  | 'controller-call-failed'
  /** A controller tells that its pods failed. They say why. */
  | 'pods-failed'
  /** A CronJob's last Job is still running. */
  | 'run-skipped'
  | 'etcd-down'
  | 'etcd-slow-disk'
  | 'etcd-slow-request'
  | 'etcd-timed-out'
  /** : finalizer */
  | 'finalizers-remain'
  | 'lease-lost'
  | 'limit-range-refuses'
  | 'no-endpoints'
  /** One of the scheduler's reasons: obstacle, key, value, rule */
  | 'node-excluded'
  | 'preemption-note'
  | 'quota-refuses'
  | 'route-has-no-backend'
  | 'scale-up-refused'
  | 'service-account-not-found'
  | 'volume-held-elsewhere'
  | 'volume-in-other-zone'
  | 'would-violate-pod-security'

  // Network plugins.
  | 'address-pool-empty'
  | 'bgp-down'
  | 'bridge-has-old-subnet'
  | 'node-address-missing'
  | 'pod-cidr-unusable'
  | 'policy-dropped'

  // The output of checks.
  | 'check-did-not-run'
  | 'cpu-periods'
  | 'node-usage'
  | 'pod-usage'
  | 'timed-request'

  // What a person writes beside the output.
  | 'mentions-affinity'
  | 'mentions-finalizer'
  | 'mentions-flag'
  | 'mentions-policy'
  | 'mentions-sidecar'
  | 'mentions-terminating';
