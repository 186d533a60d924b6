{{- if .Values.networkPolicy.enabled }}
{{- /* An empty `from` would allow all sources. */}}
{{- $thisNamespace := list (dict "podSelector" dict) }}
{{- $testPod := dict "podSelector" (dict "matchLabels" (dict "app.kubernetes.io/instance" .Release.Name "app.kubernetes.io/component" "test")) }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "agent.name" . }}
  labels: {{- include "agent.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "agent.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: {{ append (.Values.networkPolicy.apiFrom | default $thisNamespace) $testPod | toJson }}
      ports: [{port: http, protocol: TCP}]
    - from: {{ .Values.networkPolicy.metricsFrom | default $thisNamespace | toJson }}
      ports: [{port: management, protocol: TCP}]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    {{- with .Values.networkPolicy.store }}
    {{- if .enabled }}
    - ports: [{port: {{ .port }}, protocol: TCP}]
      to: {{ toJson .to }}
    {{- end }}
    {{- end }}
    {{- range $name, $source := .Values.sources }}
    {{- range $source.egress }}
    - {{ toJson . }}
    {{- else }}
    {{- if not (regexMatch "^https?://[^/$]+(/|$)" $source.url) }}
    {{- fail (printf "sources.%s.egress is required, because its url does not show the port" $name) }}
    {{- end }}
    {{- $url := urlParse (regexFind "^https?://[^/]+" $source.url) }}
    - ports: [{port: {{ regexFind ":[0-9]+$" $url.host | trimPrefix ":" | default (ternary 443 80 (eq $url.scheme "https")) }}, protocol: TCP}]
    {{- end }}
    {{- end }}
    {{- range .Values.networkPolicy.egress }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
