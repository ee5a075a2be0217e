{{- $labels := include "a2a-gateway.labels" (list . "server") -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "a2a-gateway.name" . }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  strategy:
    rollingUpdate:
      # A stopping replica hands its tasks to one that is ready.
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      {{- include "a2a-gateway.pod" . | nindent 6 }}
      # The preStop sleep, the drain, 5 s for unfinished requests, and 10 s for the handover.
      terminationGracePeriodSeconds: {{ add 5 .Values.drainSeconds 5 10 }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- $labels | nindent 14 }}
      containers:
        - name: gateway
          args: [serve]
          {{- include "a2a-gateway.container" . | nindent 10 }}
          ports:
            - name: http
              containerPort: 8765
          lifecycle:
            # SIGTERM refuses new tasks at once, so the service must first stop sending them.
            preStop:
              sleep:
                seconds: 5
          startupProbe:
            httpGet: { path: /health, port: http }
            periodSeconds: 2
            failureThreshold: 60
          # It does not ask the database, whose outage must not restart replicas that hold running tasks.
          livenessProbe:
            httpGet: { path: /health, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /ready, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
