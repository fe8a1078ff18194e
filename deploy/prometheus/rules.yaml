# Every node reports the cluster's gauges, hence `max`. The `namespace` label, if there is one, tells installations apart.
groups:
  - name: tidemark-scaling
    rules:
      # Zero while nothing runs: an autoscaler does not scale down on a missing series.
      - record: namespace:tidemark_backlog_items:sum
        expr: |
          sum by (namespace) (max by (namespace, job_name, step) (tidemark_step_backlog_items))
            or 0 * max by (namespace) (tidemark_database_up == 1)
      - record: namespace:tidemark_open_executions:sum
        expr: |
          sum by (namespace) (max by (namespace, job_name, status) (tidemark_executions_running))
            or 0 * max by (namespace) (tidemark_database_up == 1)

  - name: tidemark
    rules:
      - alert: TidemarkDown
        expr: absent(tidemark_database_up)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No Tidemark node is being scraped.
      - alert: TidemarkDatabaseUnreachable
        expr: tidemark_database_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "Node {{ $labels.instance }} cannot read its database."
      - alert: TidemarkFiresLate
        expr: max by (namespace, target) (tidemark_fire_delay_seconds) > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "A slot of {{ $labels.target }} has waited for {{ $value | humanizeDuration }}."
      - alert: TidemarkStepStalled
        expr: time() - max by (namespace, job_name, step) (tidemark_last_commit_timestamp_seconds) > 900
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "Step {{ $labels.step }} of {{ $labels.job_name }} has not committed for 15 minutes."
      - alert: TidemarkNeedsOperator
        expr: |
          max by (namespace, code) (tidemark_problems{
            code=~"waiting-for-operator|node-dead|takeover-blocked|no-scheduler|trigger-error|trigger-paused|no-success"
          }) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "Work will not go on by itself ({{ $labels.code }}). Run `tidemark problems`."
      - alert: TidemarkWorkFailed
        expr: max by (namespace, code) (tidemark_problems{code=~"failed|key-conflict|fire-failed|slot-missed"}) > 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "A run or a fire went wrong ({{ $labels.code }}). Run `tidemark problems`."
