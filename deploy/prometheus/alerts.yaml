# Alert rules for replicas that are scraped as the job "a2a-gateway". See docs/observability.md.
groups:
  - name: a2a-gateway
    rules:
      - alert: A2AGatewayDown
        expr: absent(up{job="a2a-gateway"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No replica answers a scrape. Check the replicas, and that the scraper's token has not expired.

      # A replica leaves a2a_pending_approvals out of a scrape when the database does not answer.
      - alert: A2AGatewayDatabaseUnreachable
        expr: a2a_memory_budget_bytes unless a2a_pending_approvals
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot reach the database, and accepts no tasks."

      - alert: A2AGatewayTasksFailing
        expr: |
          sum by (handler) (increase(a2a_tasks_total{state="failed"}[15m])) >= 5
          and
          sum by (handler) (rate(a2a_tasks_total{state="failed"}[15m]))
            / sum by (handler) (rate(a2a_tasks_total{state=~"completed|failed"}[15m])) > 0.1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over a tenth of {{ $labels.handler }} tasks fail. Each task says why.

      - alert: A2AGatewayPoolMemberDown
        expr: min by (handler, member) (a2a_backend_up) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.handler }} backend {{ $labels.member }} is not healthy.

      - alert: A2AGatewayMemoryBudgetFull
        expr: a2a_memory_held_bytes / a2a_memory_budget_bytes > 0.8
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is close to refusing work. Add replicas, or raise the heap."

      - alert: A2AGatewayReplicaLost
        expr: sum(increase(a2a_takeovers_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Tasks were taken from a replica that died or froze. Look for a memory kill or too short a termination grace.

      - alert: A2AGatewayApprovalWebhookAbandoned
        expr: sum(increase(a2a_webhook_attempts_total{kind="approval", outcome="abandoned"}[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: An approval webhook was given up, so an approval may wait unnoticed.
