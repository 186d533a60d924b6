{{- $preStopSeconds := 10 -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "agent.name" . }}
  labels: {{- include "agent.labels" . | nindent 4 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ include "agent.replicas" . }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "agent.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "agent.podLabels" . | nindent 8 }}
      annotations:
        # Excludes rollback.percent, which running pods reload.
        checksum/settings: {{ print (include "agent.settings" .) .Values.instructions | sha256sum | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      {{- include "agent.pod" . | nindent 6 }}
      {{- include "agent.configuredPod" . | nindent 6 }}
      # The preStop sleep, agent.limits.deadline, and 15 seconds for shutdown.
      terminationGracePeriodSeconds: {{ add $preStopSeconds (include "agent.deadline" .) 15 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels: {{- include "agent.selector" . | nindent 14 }}
      containers:
        - name: agent
          {{- include "agent.container" . | nindent 10 }}
          {{- include "agent.configuredContainer" . | nindent 10 }}
          ports:
            - {name: http, containerPort: 8080}
            - {name: management, containerPort: 8081}
          # No probe depends on OpenAI or the database: in an outage, callers should get an error response, not a refused connection.
          startupProbe:
            httpGet: {path: /actuator/health/readiness, port: management}
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: management}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: management}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # Proxies keep sending requests until the endpoint's removal has propagated.
            preStop:
              sleep: {seconds: {{ $preStopSeconds }}}
