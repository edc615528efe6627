apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "podcause.metadata" . | nindent 2 }}
{{- include "podcause.grant" (dict "root" . "name" "cluster" "rules" (include "podcause.rules.cluster" .)) }}

{{- $workloads := include "podcause.rules.workloads" . }}
{{- range .Values.namespaces }}
{{- include "podcause.grant" (dict "root" $ "name" "workloads" "namespace" . "rules" $workloads) }}
{{- else }}
{{- include "podcause.grant" (dict "root" . "name" "workloads" "rules" $workloads) }}
{{- end }}

{{- /* Events about nodes are filed in the namespace default. */}}
{{- if and .Values.namespaces (not (has "default" .Values.namespaces)) }}
{{- include "podcause.grant" (dict "root" . "name" "node-events" "namespace" "default" "rules" (include "podcause.rules.events" .)) }}
{{- end }}

{{- if and .Values.prometheus (not (contains "://" .Values.prometheus)) }}
{{- $address := splitList "/" .Values.prometheus }}
{{- include "podcause.grant" (dict "root" . "name" "prometheus" "namespace" (first $address) "rules" (include "podcause.rules.prometheus" (index $address 1))) }}
{{- end }}
