# promtool test rules deploy/prometheus/rules.test.yaml
rule_files: [rules.yaml]
tests:
  - name: two nodes count once, and an idle cluster counts zero
    interval: 1m
    input_series:
      - { series: 'tidemark_database_up{namespace="n",instance="a"}', values: 1x10 }
      - { series: 'tidemark_step_backlog_items{namespace="n",instance="a",job_name="j",step="s"}', values: 70 70 stale }
      - { series: 'tidemark_step_backlog_items{namespace="n",instance="b",job_name="j",step="s"}', values: 70 70 stale }
      - { series: 'tidemark_step_backlog_items{namespace="n",instance="a",job_name="k",step="s"}', values: 5 5 stale }
      - {
          series: 'tidemark_executions_running{namespace="n",instance="a",job_name="j",status="STARTING"}',
          values: 3x10,
        }
      - {
          series: 'tidemark_executions_running{namespace="n",instance="b",job_name="j",status="STARTING"}',
          values: 3x10,
        }
    promql_expr_test:
      - expr: sum(namespace:tidemark_backlog_items:sum)
        eval_time: 1m
        exp_samples: [{ value: 75 }]
      - expr: sum(namespace:tidemark_backlog_items:sum)
        eval_time: 4m
        exp_samples: [{ value: 0 }]
      - expr: sum(namespace:tidemark_open_executions:sum)
        eval_time: 1m
        exp_samples: [{ value: 3 }]

  - name: a node loses its database, and then goes
    interval: 1m
    input_series:
      - { series: 'tidemark_database_up{instance="a"}', values: 1 0 0 0 0 stale }
    alert_rule_test:
      - { alertname: TidemarkDatabaseUnreachable, eval_time: 2m }
      - alertname: TidemarkDatabaseUnreachable
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations: { summary: Node a cannot read its database. }
      - { alertname: TidemarkDown, eval_time: 6m }
      - alertname: TidemarkDown
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: No Tidemark node is being scraped. }

  - name: only the work that is in trouble alerts
    interval: 1m
    input_series:
      - { series: 'tidemark_fire_delay_seconds{target="late"}', values: 120x20 }
      - { series: 'tidemark_fire_delay_seconds{target="prompt"}', values: 1x20 }
      - { series: 'tidemark_last_commit_timestamp_seconds{job_name="j",step="stuck"}', values: 0x20 }
      - { series: 'tidemark_last_commit_timestamp_seconds{job_name="j",step="moving"}', values: 0+60x20 }
      - { series: 'tidemark_problems{code="node-dead"}', values: 1x20 }
      - { series: 'tidemark_problems{code="no-success"}', values: 0x20 }
      - { series: 'tidemark_problems{code="failed"}', values: 2x20 }
    alert_rule_test:
      - alertname: TidemarkFiresLate
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, target: late }
            exp_annotations: { summary: A slot of late has waited for 2m 0s. }
      - alertname: TidemarkStepStalled
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, job_name: j, step: stuck }
            exp_annotations: { summary: Step stuck of j has not committed for 15 minutes. }
      - alertname: TidemarkNeedsOperator
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: critical, code: node-dead }
            exp_annotations: { summary: "Work will not go on by itself (node-dead). Run `tidemark problems`." }
      - alertname: TidemarkWorkFailed
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, code: failed }
            exp_annotations: { summary: "A run or a fire went wrong (failed). Run `tidemark problems`." }
