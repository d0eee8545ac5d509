# For `promtool test rules`: every alert fires on a platform in trouble, and none on a sound one.
rule_files: [../../deploy/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="wyps"}', values: 1x20 0x20}
      - {series: wyps_postgres_up, values: 1x20 0x20}
      - {series: wyps_moves_storable, values: 1x20 0x20}
      - {series: wyps_redis_up, values: 1x20 0x20}
      - {series: 'wyps_workers{queue="bots"}', values: 2x20 0x20}
      - {series: 'wyps_workers{queue="mail"}', values: 0x41}
      - {series: 'wyps_oldest_job_age_seconds{queue="bots"}', values: 3x20 90x20}
      - {series: 'wyps_queue_depth{queue="bots"}', values: 40x20 5000x20}
      - {series: 'wyps_failing_jobs{queue="bots"}', values: 0x20 1x20}
      - {series: 'wyps_bot_moves_total{level="club"}', values: 0+5x41}
      - {series: 'wyps_bot_thinking_seconds_total{level="club"}', values: 0+5x20 100+100x20}
      - {series: 'wyps_bot_fallbacks_total{level="club"}', values: 0x20 0+1x20}
      - {series: 'wyps_mail_total{outcome="refused"}', values: 0x20 0+1x20}
      - {series: 'wyps_mail_total{outcome="bad-address"}', values: 0+1x41}
      - {series: wyps_conflicts_total, values: 0+10x20 200+600x20}
      - {series: 'wyps_requests_total{status="500"}', values: 0x20 0+1x20}
    promql_expr_test:
      - {expr: count(ALERTS), eval_time: 20m, exp_samples: []}
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples: [{labels: "{}", value: 13}]
