# For `promtool test rules`. All is well for twenty minutes, and then everything goes wrong at once.
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      # One service leaves the DNS, one stops answering, and one loses only a replica.
      - { series: 'up{job="player2", instance="a"}', values: 1+0x20 stale }
      - { series: 'up{job="ledger", instance="b"}', values: 1+0x20 0+0x20 }
      - { series: 'up{job="life-worker", instance="c"}', values: 1+0x20 stale }
      - { series: 'up{job="life-worker", instance="d"}', values: 1+0x40 }
      # A moment's delay is no trouble.
      - { series: warren_overdue_games, values: 0+0x18 3 0 3+0x20 }
      - { series: warren_unannounced_games, values: 0+0x18 3 0 3+0x20 }
      - { series: 'warren_deliveries_total{queue="player1"}', values: 0+100x40 }
      - { series: 'warren_redeliveries_total{queue="player1"}', values: 0+1x20 70+50x20 }
      # Probes that fail while a service is down are not users' requests.
      - { series: 'warren_http_seconds_count{route="/readyz", status="503"}', values: 0+100x40 }
      - { series: 'warren_http_seconds_count{route="/api/v1/three", status="201"}', values: 0+100x40 }
      - { series: 'warren_http_seconds_count{route="/api/v1/three", status="503"}', values: 0+1x20 70+50x20 }
      - { series: 'rabbitmq_queue_messages{queue="recent.three"}', values: 1000+0x40 }
      - { series: 'rabbitmq_queue_messages{queue="dead-letters"}', values: 0+0x20 1+0x20 }
      - { series: rabbitmq_alarms_memory_used_watermark, values: 0+0x40 }
      - { series: rabbitmq_alarms_free_disk_space_watermark, values: 0+0x20 1+0x20 }
    promql_expr_test:
      - expr: ALERTS{alertstate="firing"}
        eval_time: 19m
        exp_samples: []
      - expr: count by (alertname, job, queue) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - { labels: '{alertname="ServiceDown", job="player2"}', value: 1 }
          - { labels: '{alertname="ServiceDown", job="ledger"}', value: 1 }
          - { labels: '{alertname="GamesOverdue"}', value: 1 }
          - { labels: '{alertname="EventsUnannounced"}', value: 1 }
          - { labels: '{alertname="ManyRedeliveries", queue="player1"}', value: 1 }
          - { labels: '{alertname="ManyServerErrors"}', value: 1 }
          - { labels: '{alertname="DeadLetters"}', value: 1 }
          - { labels: '{alertname="BrokerAlarm"}', value: 1 }
