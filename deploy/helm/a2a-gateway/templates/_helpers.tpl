{{/* Leaves room for the migration's suffix in 63 characters. */}}
{{- define "a2a-gateway.name" -}}
{{ ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) (contains .Chart.Name .Release.Name) | trunc 55 | trimSuffix "-" }}
{{- end }}

{{/* Takes the root and a component, which keeps the migration's pod out of the service. */}}
{{- define "a2a-gateway.labels" -}}
app.kubernetes.io/name: {{ (first .).Chart.Name }}
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Helm reads every number as a float, and would print a large one as 1.6e+07. */}}
{{- define "a2a-gateway.text" -}}
{{ ternary . (toJson .) (kindIs "string" .) }}
{{- end }}

{{/* What the replicas' and the migration's pods share. */}}
{{- define "a2a-gateway.pod" -}}
# A service named "gateway" or "pg" would set GATEWAY_PORT or PG_PORT.
enableServiceLinks: false
automountServiceAccountToken: false
securityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  seccompProfile:
    type: RuntimeDefault
{{- range $key, $value := pick .Values "serviceAccountName" "imagePullSecrets" "nodeSelector" "tolerations" "volumes" }}
{{- if $value }}
{{ $key }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- end }}

{{/* What their containers share. */}}
{{- define "a2a-gateway.container" -}}
{{- $owned := dict "GATEWAY_HOST" "0.0.0.0" "GATEWAY_PORT" 8765 "GATEWAY_WORKERS" 1 "initialize_tables" false "db_backend" .Values.database "A2A_SHUTDOWN_GRACE" .Values.drainSeconds }}
{{- range $name, $_ := .Values.env }}
{{- if hasKey $owned $name }}
{{- fail (printf "env.%s is set by the chart. Use replicas, database, drainSeconds or service.port." $name) }}
{{- end }}
{{- end }}
{{- $node := printf "--max-old-space-size=%d %s" (int .Values.heapMiB) (get .Values.env "NODE_OPTIONS") | trim }}
{{- $_ := set $owned "NODE_OPTIONS" $node -}}
image: "{{ .Values.image.repository }}:{{ include "a2a-gateway.text" .Values.image.tag }}"
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities:
    drop: [ALL]
envFrom:
{{- range .Values.existingSecrets }}
  - secretRef:
      name: {{ quote . }}
{{- end }}
env:
{{- range $name, $value := mergeOverwrite (deepCopy .Values.env) $owned }}
  - name: {{ quote $name }}
    value: {{ include "a2a-gateway.text" $value | quote }}
{{- end }}
resources:
  requests:
    cpu: {{ quote .Values.cpu }}
    memory: {{ mul 2 .Values.heapMiB }}Mi
  limits:
    memory: {{ mul 2 .Values.heapMiB }}Mi
{{- with .Values.volumeMounts }}
volumeMounts: {{ toJson . }}
{{- end }}
{{- end }}
