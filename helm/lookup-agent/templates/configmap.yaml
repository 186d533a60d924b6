apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "agent.name" . }}
  labels: {{- include "agent.labels" . | nindent 4 }}
data:
  application.yaml: | {{- include "agent.settings" . | nindent 4 }}
  {{- with .Values.instructions }}
  instructions.txt: {{ toJson . }}
  {{- end }}
  {{- if .Values.rollback.model }}
  rollback-percent: {{ .Values.rollback.percent | quote }}
  {{- end }}
