{{- $labels := include "a2a-gateway.labels" (list . "server") -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "a2a-gateway.name" . }}
  labels: {{- $labels | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- $labels | nindent 4 }}
  ports:
    - name: http
      port: {{ .Values.service.port }}
      targetPort: http
