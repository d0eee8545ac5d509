# Prometheus alert rules, for a scrape job called wyps. docs/operating.md says what to do on each.
# Every web server reports the whole platform, hence max and not sum.
groups:
  - name: wyps
    rules:
      - alert: WypsWebDown
        expr: up{job="wyps"} == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: "The web server {{ $labels.instance }} does not answer."}
      - alert: WypsPostgresDown
        expr: min(wyps_postgres_up) == 0
        for: 30s
        labels: {severity: page}
        annotations: {summary: "Postgres does not answer, so moves are refused."}
      - alert: WypsMovesNotStored
        expr: wyps_moves_storable == 0
        for: 30s
        labels: {severity: page}
        annotations: {summary: "{{ $labels.instance }} cannot store moves, so no clock runs."}
      - alert: WypsRedisDown
        expr: min(wyps_redis_up) == 0
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "Redis does not answer, so bots and spectators are slower."}
      - alert: WypsNoWorker
        expr: max by (queue) (wyps_workers{queue!="mail"}) == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: "No worker serves the {{ $labels.queue }} queue."}
      - alert: WypsJobIsOld
        expr: max by (queue) (wyps_oldest_job_age_seconds) > 60
        for: 2m
        labels: {severity: page}
        annotations: {summary: "A job in the {{ $labels.queue }} queue has waited over a minute."}
      - alert: WypsQueueIsDeep
        expr: max by (queue) (wyps_queue_depth) > 1000
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "Over 1,000 jobs wait in the {{ $labels.queue }} queue."}
      - alert: WypsJobKeepsFailing
        expr: max by (queue) (wyps_failing_jobs) > 0
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "A job in the {{ $labels.queue }} queue keeps failing."}
      - alert: WypsMailIsRefused
        expr: max by (outcome) (increase(wyps_mail_total{outcome=~"refused|rejected"}[15m])) > 0
        labels: {severity: ticket}
        annotations: {summary: "The mail server has {{ $labels.outcome }} our mail."}
      - alert: WypsBotsAreSlow
        expr: >
          max by (level) (rate(wyps_bot_thinking_seconds_total[5m]) / rate(wyps_bot_moves_total[5m]))
          > 10
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "The {{ $labels.level }} bot thinks over ten seconds a move."}
      - alert: WypsBotsFallBack
        expr: max by (level) (increase(wyps_bot_fallbacks_total[15m])) > 0
        labels: {severity: ticket}
        annotations: {summary: "The search of the {{ $labels.level }} bot has failed."}
      - alert: WypsManyConflicts
        expr: max(rate(wyps_conflicts_total[5m])) > 5
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "Over five changes a second lose a race and are decided again."}
      - alert: WypsRequestsFail
        expr: max(increase(wyps_requests_total{status="500"}[10m])) > 0
        labels: {severity: ticket}
        annotations: {summary: "Requests have failed with status 500."}
