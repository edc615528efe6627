apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "podcause.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate:
      {{- /* Without an election, an old and a new pod side by side would both report. */}}
      {{- $elects := not (empty (include "podcause.elects" .)) }}
      maxSurge: {{ ternary 1 0 $elects }}
      maxUnavailable: {{ ternary 0 1 $elects }}
  selector:
    matchLabels:
      {{- include "podcause.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "podcause.labels" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "podcause.name" . }}
      enableServiceLinks: false
      {{- /* No user is named: OpenShift assigns one and rejects any other, and elsewhere the image has its own. */}}
      {{- $confined := dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault") }}
      securityContext: {{ toJson (mergeOverwrite $confined (.Values.podSecurityContext | default dict)) }}
      containers:
        - name: podcause
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [node, /app/cli.js]
          args:
            - watch
            - --output={{ .Values.output }}
            - --listen=*:{{ .Values.metrics.port }}
            {{- with .Values.namespaces }}
            - --namespace={{ join "," . }}
            {{- else }}
            - --all-namespaces
            {{- end }}
            {{- with .Values.selector }}
            - {{ printf "--selector=%s" . | quote }}
            {{- end }}
            {{- with .Values.prometheus }}
            - {{ printf "--prometheus=%s" . | quote }}
            {{- end }}
            {{- if .Values.config }}
            - --config=/etc/podcause/podcause.yaml
            {{- end }}
            {{- if .Values.events.enabled }}
            - --events
            {{- end }}
            {{- if $elects }}
            - --lease={{ include "podcause.name" . }}
            {{- end }}
            {{- if .Values.heal.enabled }}
            - --heal
            - --heal-per-workload={{ .Values.heal.perWorkload }}
            - --heal-per-cluster={{ .Values.heal.perCluster }}
            - --heal-stop-at={{ .Values.heal.stopAt }}
            {{- if .Values.heal.dryRun }}
            - --dry-run
            {{- end }}
            {{- end }}
            {{- if .Values.debugAccess.enabled }}
            - --node-access=debug
            - --debug-namespace={{ include "podcause.debugNamespace" . }}
            - --debug-image={{ .Values.debugAccess.image }}
            {{- end }}
          {{- if or .Values.env .Values.webhook.secretName }}
          env:
            {{- if .Values.webhook.secretName }}
            - name: PODCAUSE_WEBHOOK_URL
              valueFrom:
                secretKeyRef: {name: {{ .Values.webhook.secretName | quote }}, key: {{ .Values.webhook.secretKey | quote }}}
            {{- end }}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- end }}
          ports:
            - {name: metrics, containerPort: {{ .Values.metrics.port }}}
          # Liveness does not depend on the API server, and outlasts a long diagnosis on a starved node.
          startupProbe:
            {httpGet: {path: /healthz, port: metrics}, periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 90}
          livenessProbe:
            {httpGet: {path: /healthz, port: metrics}, periodSeconds: 20, timeoutSeconds: 10, failureThreshold: 6}
          readinessProbe:
            {httpGet: {path: /readyz, port: metrics}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 6}
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          {{- if .Values.config }}
          volumeMounts:
            - {name: config, mountPath: /etc/podcause, readOnly: true}
      volumes:
        - {name: config, configMap: {name: {{ include "podcause.name" . }}-config}}
          {{- end }}
      {{- range $field := list "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      {{- if not .Values.affinity }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    {{- include "podcause.selectorLabels" . | nindent 20 }}
      {{- end }}
