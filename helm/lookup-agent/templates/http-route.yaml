{{- if .Values.httpRoute.enabled }}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: {{ include "agent.name" . }}
  labels: {{- include "agent.labels" . | nindent 4 }}
spec:
  parentRefs: {{ toJson .Values.httpRoute.parentRefs }}
  hostnames: {{ toJson .Values.httpRoute.hostnames }}
  rules:
    - backendRefs:
        - {name: {{ include "agent.name" . }}, port: 80}
      {{- if (.Values.httpRoute.timeouts).enabled }}
      timeouts:
        request: {{ add (include "agent.deadline" .) 5 }}s
      {{- end }}
{{- end }}
