apiVersion: v1
kind: Pod
metadata:
  name: {{ include "agent.name" . }}-test
  # With the selector labels, the Service and the PodDisruptionBudget would count this pod as a replica.
  labels:
    app.kubernetes.io/instance: {{ .Release.Name | quote }}
    app.kubernetes.io/component: test
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "agent.pod" . | nindent 2 }}
  restartPolicy: Never
  activeDeadlineSeconds: 60
  containers:
    - name: test
      {{- include "agent.container" . | nindent 6 }}
      resources:
        requests: {cpu: 10m, memory: 32Mi}
        limits: {memory: 32Mi}
      # Without a token, the demo must answer and production must return 401. Bash sends the request, so no other image is needed.
      command:
        - bash
        - -c
        - |
          body='{"question":"Where is order A-1042?"}'
          exec 3<>"/dev/tcp/$0/$1"
          printf 'POST /v1/answers HTTP/1.0\r\nContent-Type: application/json\r\nContent-Length: %s\r\n\r\n%s' "${#body}" "$body" >&3
          grep "$2" <&3
        - {{ include "agent.name" . }}
        - "80"
        - {{ ternary "\"outcome\":\"answered\"" "\"code\":\"unauthenticated\"" .Values.demo.enabled | quote }}
