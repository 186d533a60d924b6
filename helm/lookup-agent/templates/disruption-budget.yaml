apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "agent.name" . }}
  labels: {{- include "agent.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  # A pod that cannot start must not block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "agent.selector" . | nindent 6 }}
