{{- if .Values.monitoring.prometheusRule }}
{{- $selector := printf "namespace=%q,job=%q" .Release.Namespace (include "agent.name" .) }}
{{- $runbook := .Values.monitoring.runbookUrl }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "agent.name" . }}
  labels: {{- merge (include "agent.labels" . | fromYaml) .Values.monitoring.labels | toYaml | nindent 4 }}
spec:
  groups:
    - name: {{ include "agent.name" . }}
      rules:
        - alert: AgentDown
          expr: absent(up{ {{- $selector -}} } == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No replica can be scraped.
            runbook_url: {{ $runbook }}#agentdown
        - alert: AgentNeedsOperator
          expr: sum by (error_type) (rate(agent_answers_seconds_count{ {{- $selector -}} ,error_type=~"model_rejected|model_quota_exhausted"}[5m])) > 0
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: OpenAI is rejecting requests with errors that are not retryable.
            runbook_url: {{ $runbook }}#agentneedsoperator
        - alert: AgentAnswersFailing
          expr: |
            sum(rate(agent_answers_seconds_count{ {{- $selector -}} ,outcome="error",error_type!~"invalid_request|forbidden|conversation_.*|rate_limited|budget_exhausted|model_refused|policy_stop"}[5m]))
              / sum(rate(agent_answers_seconds_count{ {{- $selector -}} }[5m])) > 0.05
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: Over 5% of questions fail with a server-side error.
            runbook_url: {{ $runbook }}#agentanswersfailing
        - alert: AgentIssuerUnreachable
          expr: min(agent_issuer_up{ {{- $selector -}} }) == 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: A replica cannot fetch the token issuer's keys.
            runbook_url: {{ $runbook }}#agentissuerunreachable
        - alert: AgentLogBlocked
          expr: sum(rate(agent_log_refusals_total{ {{- $selector -}} }[5m])) > 0
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: A replica is rejecting questions because its log output is blocked.
            runbook_url: {{ $runbook }}#agentlogblocked
        - alert: AgentStoreDown
          expr: min(agent_store_up{ {{- $selector -}} }) == 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: A replica cannot use the shared store.
            runbook_url: {{ $runbook }}#agentstoredown
        - alert: AgentHandoffsFailing
          expr: >-
            sum(increase(agent_handoffs_total{ {{- $selector -}} ,result="failed"}[15m])) > 0
            unless sum(increase(agent_handoffs_total{ {{- $selector -}} ,result="delivered"}[15m])) > 0
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: The help desk is not accepting handoffs.
            runbook_url: {{ $runbook }}#agenthandoffsfailing
        - alert: AgentBudgetNearlySpent
          expr: max(agent_budget_spent_tokens{ {{- $selector -}} } / agent_budget_limit_tokens{ {{- $selector -}} } > 0.8)
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: Over 80% of the daily token budget is used.
            runbook_url: {{ $runbook }}#agentbudgetnearlyspent
        - alert: AgentNearCapacity
          expr: |
            min(resilience4j_bulkhead_available_concurrent_calls{ {{- $selector -}} }
              / resilience4j_bulkhead_max_allowed_concurrent_calls{ {{- $selector -}} }) < 0.2
              or max(agent_memory_held_ratio{ {{- $selector -}} }) > 0.8
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: A replica's bulkhead, or its memory for answers, is over 80% full.
            runbook_url: {{ $runbook }}#agentnearcapacity
{{- end }}
