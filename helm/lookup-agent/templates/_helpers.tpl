{{/* Truncated so that the name with its longest suffix has at most 63 characters. */}}
{{- define "agent.name" -}}
{{- ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) (contains .Chart.Name .Release.Name) | trunc 52 | trimSuffix "-" -}}
{{- end }}

{{- define "agent.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "agent.labels" -}}
{{ include "agent.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "agent.podLabels" -}}
{{- $chartLabels := include "agent.labels" . -}}
{{- range $name, $_ := .Values.podLabels -}}
  {{- if hasKey (fromYaml $chartLabels) $name -}}
    {{- fail (printf "podLabels must not contain %s, because the chart sets it" $name) -}}
  {{- end -}}
{{- end -}}
{{ $chartLabels }}
{{- with .Values.podLabels }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* Empty for the namespace's default service account. After `helm upgrade --reuse-values`, serviceAccount can be absent. */}}
{{- define "agent.serviceAccountName" -}}
{{- with .Values.serviceAccount -}}
{{- .name | default (ternary (include "agent.name" $) "" (not (empty .create))) -}}
{{- end -}}
{{- end }}

{{- define "agent.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{/* The demo keeps its conversation key and its offline model's state in memory, so it runs as one pod. */}}
{{- define "agent.replicas" -}}
{{ ternary 1 .Values.replicas .Values.demo.enabled }}
{{- end }}

{{/* The answer deadline in seconds, rounded up. values.schema.json allows only these units. */}}
{{- define "agent.deadline" -}}
{{- $deadline := get .Values.settings "agent.limits.deadline" | default "60s" | toString -}}
{{- $millis := get (dict "ms" 1 "s" 1000 "m" 60000 "h" 3600000) (regexFind "[a-z]+" $deadline | default "s") -}}
{{- div (add (mul (regexFind "[0-9]+" $deadline | atoi) $millis) 999) 1000 -}}
{{- end }}

{{/* The service's application.yaml. JSON is valid YAML, and preserves each value's type. */}}
{{- define "agent.settings" -}}
{{- $chartSettings := dict -}}
{{- if .Values.demo.enabled -}}
  {{- $_ := set $chartSettings "server.address" "0.0.0.0" -}}
  {{- $_ := set $chartSettings "management.server.address" "0.0.0.0" -}}
{{- else -}}
  {{- $_ := set $chartSettings "OPENAI_MODEL" .Values.model -}}
  {{- if .Values.database.url -}}
    {{- $_ := set $chartSettings "spring.datasource.url" .Values.database.url -}}
    {{- $_ := set $chartSettings "spring.datasource.username" .Values.database.username -}}
  {{- end -}}
  {{- $_ := set $chartSettings "spring.security.oauth2.resourceserver.jwt.issuer-uri" .Values.jwt.issuer -}}
  {{- $_ := set $chartSettings "spring.security.oauth2.resourceserver.jwt.audiences" .Values.jwt.audience -}}
{{- end -}}
{{- with .Values.tools -}}
  {{- $_ := set $chartSettings "agent.tools" . -}}
{{- end -}}
{{- range $name, $source := .Values.sources -}}
  {{- $_ := set $chartSettings (printf "agent.sources.%s" $name) (omit $source "egress") -}}
{{- end -}}
{{- if .Values.instructions -}}
  {{- $_ := set $chartSettings "agent.instructions" "file:/config/instructions.txt" -}}
{{- end -}}
{{- if .Values.rollback.model -}}
  {{- $_ := set $chartSettings "agent.rollback.model" .Values.rollback.model -}}
  {{- $_ := set $chartSettings "agent.rollback.switch-file" "/config/rollback-percent" -}}
{{- end -}}
{{- range $name, $_ := $chartSettings -}}
  {{- if hasKey $.Values.settings $name -}}
    {{- fail (printf "settings must not contain %s, because the chart derives it from other values" $name) -}}
  {{- end -}}
{{- end -}}
{{- merge $chartSettings .Values.settings | toPrettyJson -}}
{{- end }}

{{/* Pod Security "restricted", for the service and for the test pod. */}}
{{- define "agent.pod" -}}
automountServiceAccountToken: false
# Otherwise a Service named "agent" or "server" would inject environment variables such as SERVER_PORT.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- with .Values.nodeSelector }}
nodeSelector: {{ toJson . }}
{{- end }}
{{- with .Values.tolerations }}
tolerations: {{ toJson . }}
{{- end }}
{{- end }}

{{- define "agent.container" -}}
image: {{ include "agent.image" . | quote }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* The identity and the files of a pod that runs the jar: a replica, or a test that needs the same settings. */}}
{{- define "agent.configuredPod" -}}
volumes:
  - name: config
    configMap:
      name: {{ include "agent.name" . }}
  - name: tmp
    emptyDir: {sizeLimit: 64Mi}
  {{- range $name, $volumeSource := .Values.documents }}
  - {{ merge (dict "name" (print "documents-" $name)) $volumeSource | toJson }}
  {{- end }}
{{- with include "agent.serviceAccountName" . }}
serviceAccountName: {{ . | quote }}
{{- end }}
{{- end }}

{{- define "agent.configuredContainer" -}}
env:
  - {name: SPRING_CONFIG_ADDITIONALLOCATION, value: "file:/config/application.yaml"}
  {{- if .Values.demo.enabled }}
  - {name: SPRING_PROFILES_ACTIVE, value: demo}
  {{- end }}
{{- if not .Values.demo.enabled }}
envFrom:
  - secretRef:
      name: {{ .Values.existingSecret | quote }}
{{- end }}
resources: {{ toJson .Values.resources }}
volumeMounts:
  # Mounts the directory, because a file that is mounted with subPath is never updated.
  - {name: config, mountPath: /config, readOnly: true}
  - {name: tmp, mountPath: /tmp}
  {{- range $name, $_ := .Values.documents }}
  - {name: documents-{{ $name }}, mountPath: /documents/{{ $name }}, readOnly: true}
  {{- end }}
{{- end }}
