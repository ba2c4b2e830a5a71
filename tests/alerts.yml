# For `promtool test rules`. Half an hour in which all is well, and half an hour in which nothing is.
rule_files: [../deploy/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="connect4"}', values: 1x30 0x30 }
      - { series: 'connect4_store_up{job="connect4"}', values: 1x30 0x30 }
      - { series: 'connect4_certificate_start_time_seconds{job="connect4"}', values: 0x61 }
      - { series: 'connect4_certificate_expiry_time_seconds{job="connect4"}', values: 3000x61 }
      - { series: 'process_start_time_seconds{job="connect4"}', values: 1x30 2+1x30 }
      - { series: 'connect4_move_latency_seconds_bucket{job="connect4",le="0.1"}', values: 0+10x30 300x30 }
      - { series: 'connect4_move_latency_seconds_bucket{job="connect4",le="1"}', values: 0+10x61 }
      - { series: 'connect4_move_latency_seconds_bucket{job="connect4",le="+Inf"}', values: 0+10x61 }
      - { series: 'connect4_sockets{job="connect4"}', values: 50x30 95x30 }
      - { series: 'connect4_max_sockets{job="connect4"}', values: 100x61 }
      - { series: 'connect4_refusals_total{job="connect4",code="server_full"}', values: 1x30 2+1x30 }
      - { series: 'connect4_backup_age_seconds{job="connect4"}', values: 86400x30 94000x30 }
      - { series: 'connect4_reports_waiting{job="connect4"}', values: 0x30 1x30 }
    promql_expr_test:
      - { eval_time: 29m, expr: ALERTS, exp_samples: [] }
      - eval_time: 59m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples:
          - { labels: '{alertname="Connect4Down"}', value: 1 }
          - { labels: '{alertname="Connect4StoreFailing"}', value: 1 }
          - { labels: '{alertname="Connect4CertificateExpiring"}', value: 1 }
          - { labels: '{alertname="Connect4Restarting"}', value: 1 }
          - { labels: '{alertname="Connect4SlowMoves"}', value: 1 }
          - { labels: '{alertname="Connect4NearlyFull"}', value: 1 }
          - { labels: '{alertname="Connect4ReportsWaiting"}', value: 1 }
          - { labels: '{alertname="Connect4TurningPeopleAway"}', value: 1 }
          - { labels: '{alertname="Connect4BackupOld"}', value: 1 }
