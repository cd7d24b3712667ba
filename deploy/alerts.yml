# Prometheus alert rules. The scrape job is expected to be named "railseat".
groups:
  - name: railseat
    rules:
      - alert: RailseatServiceDown
        expr: up{job="railseat"} == 0
        for: 1m
        labels: { severity: page }
        annotations: { summary: '{{ $labels.instance }} does not answer' }

      - alert: RailseatCannotSell
        expr: railseat_dependency_up{dependency=~"mysql|ticket"} == 0
        for: 30s
        labels: { severity: page }
        annotations: { summary: '{{ $labels.instance }} cannot reach {{ $labels.dependency }}' }

      - alert: RailseatDegraded
        expr: railseat_dependency_up{dependency=~"redis|kafka"} == 0
        for: 2m
        labels: { severity: warning }
        annotations: { summary: '{{ $labels.instance }} cannot reach {{ $labels.dependency }}' }

      - alert: RailseatOrdersFailing
        expr: >-
          sum(rate(railseat_orders_total{outcome=~"unavailable|internal"}[5m]))
          / sum(rate(railseat_orders_total[5m])) > 0.01
        for: 2m
        labels: { severity: page }
        annotations: { summary: Over 1% of orders fail }

      - alert: RailseatOrdersSlow
        expr: >-
          histogram_quantile(0.99,
          sum by (le) (rate(railseat_http_request_seconds_bucket{route="POST /v1/orders",status="201"}[5m]))) > 1
        for: 5m
        labels: { severity: warning }
        annotations: { summary: The p99 of orders is over 1 s }

      - alert: RailseatOverloaded
        expr: sum(rate(railseat_shed_requests_total[1m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations: { summary: Requests are being shed }

      - alert: RailseatNoRelay
        expr: (max(railseat_relay_streaming) or vector(0)) == 0
        for: 1m
        labels: { severity: page }
        annotations: { summary: 'No relay reads the binlog, so no event is published' }

      - alert: RailseatRelayLag
        expr: max(railseat_relay_lag_seconds) > 10
        for: 2m
        labels: { severity: warning }
        annotations: { summary: Events reach Kafka over 10 s late }

      - alert: RailseatReconcilerLag
        expr: max(railseat_reconciler_lag_events) > 10000
        for: 2m
        labels: { severity: warning }
        annotations: { summary: The cache is falling behind the binlog }

      - alert: RailseatCacheDrift
        expr: sum(rate(railseat_seat_cache_repairs_total[5m])) > 1
        for: 10m
        labels: { severity: warning }
        annotations: { summary: Redis keeps differing from MySQL }

      - alert: RailseatDeadLetters
        # A topic's series appears with its first letter, which increase() alone would miss.
        expr: >-
          sum(increase(railseat_dead_letters_total[10m]) > 0
          or (railseat_dead_letters_total unless railseat_dead_letters_total offset 10m))
        labels: { severity: warning }
        annotations:
          {
            summary: 'Commands were set aside, and may hold payments. See railseat dead-letters list',
          }
