# Prometheus alert rules, for servers that are scraped under the job name `connect4`.
groups:
  - name: connect4
    rules:
      - alert: Connect4Down
        expr: up{job="connect4"} == 0 or absent(up{job="connect4"})
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A server does not answer.
      - alert: Connect4StoreFailing
        expr: connect4_store_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The store takes no writes, so no game can go on. The server's log names the cause.
      - alert: Connect4CertificateExpiring
        # Renewal begins with a third of its life left. With no certificate, both times are 0.
        expr: >-
          connect4_certificate_expiry_time_seconds - time()
          < clamp_max((connect4_certificate_expiry_time_seconds - connect4_certificate_start_time_seconds) / 6, 14 * 86400)
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: The certificate is missing, or has not been renewed in time. The server's log names the cause.
      - alert: Connect4Restarting
        expr: changes(process_start_time_seconds{job="connect4"}[15m]) >= 3
        labels: { severity: warning }
        annotations:
          summary: A server has restarted three times in 15 minutes.
      - alert: Connect4SlowMoves
        expr: histogram_quantile(0.99, rate(connect4_move_latency_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One move in a hundred takes more than 250 ms. Look at the commit time and the CPU.
      - alert: Connect4NearlyFull
        expr: connect4_sockets / connect4_max_sockets > 0.9
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Nine tenths of the sockets are in use. Raise --max-sockets and the open-file limit, or add a node.
      - alert: Connect4ReportsWaiting
        expr: max(connect4_reports_waiting) > 0
        labels: { severity: info }
        annotations:
          summary: Someone has reported a room or an event. Open /admin.
      - alert: Connect4TurningPeopleAway
        expr: rate(connect4_refusals_total{code="server_full"}[5m]) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The server has reached its limit of sockets or of rooms.
      - alert: Connect4BackupOld
        expr: connect4_backup_age_seconds > 26 * 3600
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The newest good backup is over 26 hours old. The server's log names the cause.
