# For `promtool test rules`, in a directory whose rules.yaml contains the spec of the rendered PrometheusRule.
rule_files: [rules.yaml]
tests:
  - name: no alert fires for client errors or for another namespace
    interval: 1m
    input_series:
      - {series: 'up{namespace="shop",job="lookup-agent"}', values: 1x30}
      - {series: 'agent_answers_seconds_count{namespace="shop",job="lookup-agent",outcome="answered",error_type="none"}', values: 0+100x30}
      - {series: 'agent_answers_seconds_count{namespace="shop",job="lookup-agent",outcome="error",error_type="rate_limited"}', values: 0+100x30}
      - {series: 'agent_answers_seconds_count{namespace="shop",job="lookup-agent",outcome="error",error_type="model_timeout"}', values: 0+1x30}
      - {series: 'agent_answers_seconds_count{namespace="other",job="lookup-agent",outcome="error",error_type="model_rejected"}', values: 0+100x30}
      - {series: 'resilience4j_bulkhead_available_concurrent_calls{namespace="shop",job="lookup-agent"}', values: 2000x30}
      - {series: 'resilience4j_bulkhead_max_allowed_concurrent_calls{namespace="shop",job="lookup-agent"}', values: 2500x30}
      - {series: 'agent_issuer_up{namespace="shop",job="lookup-agent"}', values: 1x30}
      - {series: 'agent_store_up{namespace="shop",job="lookup-agent"}', values: 1x30}
      - {series: 'agent_log_refusals_total{namespace="shop",job="lookup-agent"}', values: 0x30}
      - {series: 'agent_budget_spent_tokens{namespace="shop",job="lookup-agent"}', values: 700x30}
      - {series: 'agent_handoffs_total{namespace="shop",job="lookup-agent",result="failed"}', values: 0+1x30}
      - {series: 'agent_handoffs_total{namespace="shop",job="lookup-agent",result="delivered"}', values: 0+9x30}
      - {series: 'agent_budget_limit_tokens{namespace="shop",job="lookup-agent"}', values: 1000x30}
      - {series: 'agent_memory_held_ratio{namespace="shop",job="lookup-agent"}', values: 0.5x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 20m, exp_samples: []}
  - name: every alert fires when its condition holds
    interval: 1m
    input_series:
      - {series: 'up{namespace="shop",job="lookup-agent"}', values: 0x30}
      - {series: 'agent_answers_seconds_count{namespace="shop",job="lookup-agent",outcome="answered",error_type="none"}', values: 0+100x30}
      - {series: 'agent_answers_seconds_count{namespace="shop",job="lookup-agent",outcome="error",error_type="model_quota_exhausted"}', values: 0+10x30}
      - {series: 'resilience4j_bulkhead_available_concurrent_calls{namespace="shop",job="lookup-agent"}', values: 100x30}
      - {series: 'resilience4j_bulkhead_max_allowed_concurrent_calls{namespace="shop",job="lookup-agent"}', values: 2500x30}
      - {series: 'agent_issuer_up{namespace="shop",job="lookup-agent"}', values: 0x30}
      - {series: 'agent_store_up{namespace="shop",job="lookup-agent"}', values: 0x30}
      - {series: 'agent_log_refusals_total{namespace="shop",job="lookup-agent"}', values: 0+5x30}
      - {series: 'agent_budget_spent_tokens{namespace="shop",job="lookup-agent"}', values: 900x30}
      - {series: 'agent_handoffs_total{namespace="shop",job="lookup-agent",result="failed"}', values: 0+1x30}
      - {series: 'agent_handoffs_total{namespace="shop",job="lookup-agent",result="delivered"}', values: 3x30}
      - {series: 'agent_budget_limit_tokens{namespace="shop",job="lookup-agent"}', values: 1000x30}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="AgentDown"}', value: 1}
          - {labels: '{alertname="AgentNeedsOperator"}', value: 1}
          - {labels: '{alertname="AgentAnswersFailing"}', value: 1}
          - {labels: '{alertname="AgentNearCapacity"}', value: 1}
          - {labels: '{alertname="AgentIssuerUnreachable"}', value: 1}
          - {labels: '{alertname="AgentLogBlocked"}', value: 1}
          - {labels: '{alertname="AgentStoreDown"}', value: 1}
          - {labels: '{alertname="AgentHandoffsFailing"}', value: 1}
          - {labels: '{alertname="AgentBudgetNearlySpent"}', value: 1}
