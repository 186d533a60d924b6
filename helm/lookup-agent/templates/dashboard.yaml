{{- if .Values.monitoring.dashboard }}
{{- $selector := printf "namespace=\\\"%s\\\",job=\\\"%s\\\"" .Release.Namespace (include "agent.name" .) }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "agent.name" . }}-dashboard
  labels:
    {{- include "agent.labels" . | nindent 4 }}
    grafana_dashboard: "1"
data:
  {{ .Release.Namespace }}-{{ include "agent.name" . }}.json: |
    {{- .Files.Get "dashboard.json" | replace "SELECTOR" $selector | replace "TITLE" (printf "%s/%s" .Release.Namespace (include "agent.name" .)) | nindent 4 }}
{{- end }}
