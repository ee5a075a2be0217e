{{- $labels := include "a2a-gateway.labels" (list . "migration") -}}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "a2a-gateway.name" . }}-migrate
  labels: {{- $labels | nindent 4 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    # One that failed stays, for its log.
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      {{- include "a2a-gateway.pod" . | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: migrate
          args: [migrate]
          {{- include "a2a-gateway.container" . | nindent 10 }}
