image:
  # No image is published: build one with deploy/Dockerfile and name it here.
  repository: podcause
  # Empty for the chart's appVersion.
  tag: ''
  pullPolicy: IfNotPresent
imagePullSecrets: []

# With more than one, a leader works and the others stand by.
replicas: 1
# Keeps open findings across restarts with one replica too. It is on anyway with more replicas, or with healing.
leaderElection: false

# Empty for all. Otherwise the watcher has rights in these namespaces only.
namespaces: []
# Only pods with these labels, as in "team=shop".
selector: ''
# json or text.
output: json
# The contents of a .podcause.yaml: ignore, signatures and series.
config: {}

events:
  # Puts the cause on the pod. Grants create and patch on Events.
  enabled: false

webhook:
  # An existing Secret that holds the URL. The kubelet reads it; the watcher has no rights on Secrets.
  secretName: ''
  secretKey: url

heal:
  # Grants create on pods/eviction, unless dryRun is set.
  enabled: false
  dryRun: false
  # Replacements in an hour.
  perWorkload: 2
  perCluster: 10
  # Nothing is healed while a larger percentage of the pods or nodes is not ready.
  stopAt: 30
  # Custom resources that own workloads, which it may then get, to quote their conditions. Any owner can opt out, so a
  # pod with one that cannot be read is not healed.
  # As in: [{apiGroups: [monitoring.coreos.com], resources: [prometheuses]}]
  owners: []

# Reads a node's network and firewall through a short-lived privileged pod. THIS IS ROOT ON EVERY NODE.
debugAccess:
  enabled: false
  # Empty for RELEASE-debug. Keep nothing else in it: whoever can create pods there can mount its Secrets.
  namespace: ''
  createNamespace: true
  # It needs sh and chroot.
  image: busybox:1.37

# Where it reads metrics: a URL, or NAMESPACE/SERVICE:PORT, which grants get on the proxy of that one port. Empty for none.
prometheus: ''

throttling:
  # Reads cAdvisor's CPU throttling counters. Grants get on nodes/proxy, which also lets its holder run commands in pods.
  enabled: false

metrics:
  port: 9753
  # These two need the Prometheus Operator.
  serviceMonitor: false
  prometheusRule: false
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: false
  # Added to those three, for whatever selects them.
  labels: {}

resources:
  requests:
    cpu: 50m
    memory: 128Mi
  limits:
    memory: 512Mi

env: []
podAnnotations: {}
# Added to runAsNonRoot and the default seccomp profile. With no runAsUser, the platform or the image chooses.
podSecurityContext: {}
priorityClassName: ''
nodeSelector: {}
tolerations: []
# Empty to prefer a different node for each replica.
affinity: {}
