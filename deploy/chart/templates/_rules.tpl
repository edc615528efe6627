{{- define "podcause.rules.cluster" }}
- {apiGroups: [""], resources: [nodes, namespaces, persistentvolumes], verbs: [list, watch]}
- {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [list, watch]}
- {apiGroups: [networking.k8s.io], resources: [ingressclasses], verbs: [list, watch]}
- {apiGroups: [apiregistration.k8s.io], resources: [apiservices], verbs: [list, watch]}
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations]
  verbs: [list, watch]
{{- if .Values.throttling.enabled }}
- {apiGroups: [""], resources: [nodes/proxy], verbs: [get]}
{{- end }}
{{- end }}

{{- define "podcause.rules.events" }}
- {apiGroups: [""], resources: [events], verbs: [list, watch{{ if .Values.events.enabled }}, create, patch{{ end }}]}
{{- end }}

{{- define "podcause.rules.workloads" }}
- apiGroups: [""]
  resources: [pods, services, configmaps, serviceaccounts, persistentvolumeclaims, resourcequotas, limitranges]
  verbs: [list, watch]
- {apiGroups: [""], resources: [pods, pods/log, configmaps], verbs: [get]}
- {apiGroups: [apps], resources: [deployments, replicasets, statefulsets, daemonsets], verbs: [list, watch]}
- {apiGroups: [apps], resources: [controllerrevisions], verbs: [list]}
- {apiGroups: [batch], resources: [jobs, cronjobs], verbs: [list, watch]}
- {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: [list, watch]}
- {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch]}
- {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch]}
- {apiGroups: [networking.k8s.io], resources: [ingresses, networkpolicies], verbs: [list, watch]}
{{- include "podcause.rules.events" . }}
{{- if include "podcause.evicts" . }}
- {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
{{- end }}
{{- range .Values.heal.owners }}
- {apiGroups: {{ toJson .apiGroups }}, resources: {{ toJson .resources }}, verbs: [get]}
{{- end }}
{{- end }}

{{/* The chart creates both objects, because the right to create cannot be limited to a name. */}}
{{- define "podcause.rules.election" }}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [{{ include "podcause.name" . }}]
  verbs: [get, update]
- {apiGroups: [""], resources: [configmaps], resourceNames: [{{ include "podcause.name" . }}], verbs: [get, update]}
{{- end }}

{{- define "podcause.rules.debug" }}
- {apiGroups: [""], resources: [pods], verbs: [create, get, list, delete]}
- {apiGroups: [""], resources: [pods/log], verbs: [get]}
{{- end }}

{{/* The name of a proxy holds its port. */}}
{{- define "podcause.rules.prometheus" }}
- {apiGroups: [""], resources: [services/proxy], resourceNames: [{{ quote . }}], verbs: [get]}
{{- end }}
