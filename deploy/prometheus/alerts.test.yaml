# promtool test rules deploy/prometheus/alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - name: A healthy deployment, with a few failures and a caller's broken webhook, raises nothing
    interval: 1m
    input_series:
      - { series: 'up{job="a2a-gateway", instance="a"}', values: 1x30 }
      - { series: 'up{job="a2a-gateway", instance="b"}', values: 0x30 }
      - { series: 'a2a_memory_budget_bytes{instance="a"}', values: 100x30 }
      - { series: 'a2a_memory_held_bytes{instance="a"}', values: 79x30 }
      - { series: 'a2a_pending_approvals{instance="a"}', values: 0x30 }
      - { series: 'a2a_tasks_total{handler="hermes", state="completed"}', values: 0+20x30 }
      - { series: 'a2a_tasks_total{handler="hermes", state="failed"}', values: 0+1x30 }
      - { series: 'a2a_tasks_total{handler="a2a", state="failed"}', values: 0x20 1x10 }
      - { series: 'a2a_backend_up{handler="hermes", member="one"}', values: 1x30 }
      - { series: a2a_takeovers_total, values: 3x30 }
      - { series: 'a2a_webhook_attempts_total{kind="task", outcome="abandoned"}', values: 0+1x30 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 30m, exp_samples: [] }

  - name: Each fault raises its alert
    interval: 1m
    input_series:
      - { series: 'up{job="a2a-gateway", instance="a"}', values: 0x30 }
      - { series: 'a2a_memory_budget_bytes{instance="a"}', values: 100x30 }
      - { series: 'a2a_memory_held_bytes{instance="a"}', values: 90x30 }
      - { series: 'a2a_pending_approvals{instance="a"}', values: 0x20 stale }
      - { series: 'a2a_tasks_total{handler="hermes", state="completed"}', values: 0+5x30 }
      - { series: 'a2a_tasks_total{handler="hermes", state="failed"}', values: 0+1x30 }
      - { series: 'a2a_backend_up{handler="hermes", member="one"}', values: 1x20 0x10 }
      - { series: a2a_takeovers_total, values: 0x20 1x10 }
      - { series: 'a2a_webhook_attempts_total{kind="approval", outcome="abandoned"}', values: 0x20 1x10 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="A2AGatewayDown"}', value: 1 }
          - { labels: '{alertname="A2AGatewayDatabaseUnreachable"}', value: 1 }
          - { labels: '{alertname="A2AGatewayTasksFailing"}', value: 1 }
          - { labels: '{alertname="A2AGatewayPoolMemberDown"}', value: 1 }
          - { labels: '{alertname="A2AGatewayMemoryBudgetFull"}', value: 1 }
          - { labels: '{alertname="A2AGatewayReplicaLost"}', value: 1 }
          - { labels: '{alertname="A2AGatewayApprovalWebhookAbandoned"}', value: 1 }
