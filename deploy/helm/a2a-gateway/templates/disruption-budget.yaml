{{- $labels := include "a2a-gateway.labels" (list . "server") -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "a2a-gateway.name" . }}
  labels: {{- $labels | nindent 4 }}
spec:
  maxUnavailable: 1
  # While the database is away no replica is ready, and that must not block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- $labels | nindent 6 }}
