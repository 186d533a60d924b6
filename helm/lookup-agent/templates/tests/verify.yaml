{{- /* After `helm upgrade --reuse-values`, tests can be absent. The demo has no provider to verify. */}}
{{- if and (.Values.tests).verify (not .Values.demo.enabled) }}
apiVersion: v1
kind: Pod
metadata:
  name: {{ include "agent.name" . }}-verify
  # With the selector labels, the Service and the PodDisruptionBudget would count this pod as a replica.
  labels:
    app.kubernetes.io/instance: {{ .Release.Name | quote }}
    app.kubernetes.io/component: test
    {{- with omit (.Values.podLabels | default dict) "app.kubernetes.io/component" }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
    {{- with .Values.podAnnotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  {{- include "agent.pod" . | nindent 2 }}
  {{- include "agent.configuredPod" . | nindent 2 }}
  restartPolicy: Never
  activeDeadlineSeconds: 280
  containers:
    - name: verify
      {{- include "agent.container" . | nindent 6 }}
      {{- include "agent.configuredContainer" . | nindent 6 }}
      args: [verify]
{{- end }}
