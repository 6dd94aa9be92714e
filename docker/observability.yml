# Jaeger and Prometheus, which both compose files have in the profile `observability`. Neither has a login, so both
# are published on loopback only.

services:
  # It takes OTLP on port 4318, and keeps its traces in memory.
  jaeger:
    extends: { file: common.yml, service: confined }
    profiles: [observability]
    image: ${WARREN_JAEGER_IMAGE:-docker.io/jaegertracing/jaeger:2.15.1}
    mem_limit: ${WARREN_JAEGER_LIMIT_MB:-1024}m
    tmpfs: [/tmp]
    ports: ["127.0.0.1:${WARREN_JAEGER_PORT:-16686}:16686"]

  prometheus:
    extends: { file: common.yml, service: confined }
    profiles: [observability]
    image: ${WARREN_PROMETHEUS_IMAGE:-docker.io/prom/prometheus:v3.5.0}
    mem_limit: ${WARREN_PROMETHEUS_LIMIT_MB:-512}m
    tmpfs: [/tmp]
    ports: ["127.0.0.1:${WARREN_PROMETHEUS_PORT:-9090}:9090"]
    entrypoint:
      - sh
      - -ec
      - |
        printf %s "$$SETTINGS" >/tmp/prometheus.yml
        printf %s "$$ALERTS" >/tmp/alerts.yml
        exec prometheus --config.file=/tmp/prometheus.yml --log.level=warn \
          --storage.tsdb.path=/prometheus --storage.tsdb.retention.size=1GB
    environment:
      SETTINGS: |
        global:
          scrape_interval: 5s
          evaluation_interval: 5s
        rule_files: [alerts.yml]
        scrape_configs:
          # A service's name resolves to the address of every replica, and becomes their `job`.
          - job_name: warren
            dns_sd_configs:
              - names: [gateway, ledger, player1, player2, life-worker, alien-sim]
                type: A
                port: 9090
                refresh_interval: 5s
            relabel_configs:
              - { source_labels: [__meta_dns_name], target_label: job }
          - job_name: rabbitmq
            metrics_path: /metrics/per-object
            scrape_interval: 15s
            dns_sd_configs:
              - { names: [rabbitmq], type: A, port: 15692, refresh_interval: 5s }
      ALERTS: |
        groups:
          - name: warren
            rules:
              # A stopped container leaves the DNS, so its `up` disappears instead of falling to 0.
              - alert: ServiceDown
                expr: count by (job) (max_over_time(up[1d])) unless count by (job) (up == 1)
                for: 1m
                annotations:
                  summary: No replica of {{ $$labels.job }} answers.
              - alert: GamesOverdue
                expr: max(warren_overdue_games) > 0
                for: 2m
                annotations:
                  summary: Turns are not being answered. Look for a service that is down or slow.
              - alert: EventsUnannounced
                expr: max(warren_unannounced_games) > 0
                for: 5m
                annotations:
                  summary: Recorded events have not reached RabbitMQ, so subscribers are behind.
              - alert: ManyRedeliveries
                expr: >-
                  sum by (queue) (rate(warren_redeliveries_total[5m]))
                  / sum by (queue) (rate(warren_deliveries_total[5m])) > 0.1
                for: 10m
                annotations:
                  summary: Over a tenth of the messages in {{ $$labels.queue }} come twice. Its consumer may keep dying.
              - alert: ManyServerErrors
                expr: >-
                  sum(rate(warren_http_seconds_count{status=~"5..", route!="/readyz"}[5m]))
                  / sum(rate(warren_http_seconds_count{route!="/readyz"}[5m])) > 0.05
                for: 5m
                annotations:
                  summary: Over 5% of requests get a status of 500 or more.
              - alert: DeadLetters
                expr: max(rabbitmq_queue_messages{queue="dead-letters"}) > 0
                for: 1m
                annotations:
                  summary: Messages have been set aside. `warren dead-letters list` says why.
              - alert: BrokerAlarm
                expr: max(rabbitmq_alarms_memory_used_watermark + rabbitmq_alarms_free_disk_space_watermark) > 0
                annotations:
                  summary: RabbitMQ is short of memory or disk, and blocks publishers.
