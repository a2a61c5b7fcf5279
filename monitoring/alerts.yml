groups:
  - name: pinwatch
    rules:
      - alert: PinwatchDeadlock
        expr: pinwatch_starving{verdict="deadlock"} > 0
        labels:
          severity: critical
        annotations:
          summary: Virtual threads are deadlocked on {{ $labels.instance }}
          description: The JVM will not recover. Run `pinwatch why PID` before you restart it.

      - alert: PinwatchStarving
        expr: sum without (verdict) (pinwatch_starving{verdict!="deadlock"}) > 0
        for: 30s
        labels:
          severity: critical
        annotations:
          summary: Virtual threads get no carrier on {{ $labels.instance }}
          description: Every carrier is pinned or computing. `pinwatch why PID` names the threads.

      - alert: PinwatchFrequentStarvation
        expr: sum without (verdict) (rate(pinwatch_starved_seconds_total[10m])) > 0.01
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Virtual threads starve {{ $value | humanizePercentage }} of the time on {{ $labels.instance }}
          description: "`pinwatch report` marks the sites that starved others."

      - alert: PinwatchLongPin
        expr: pinwatch_oldest_pin_age_seconds > 60
        labels:
          severity: warning
        annotations:
          summary: A carrier has been pinned for {{ $value | humanizeDuration }} on {{ $labels.instance }}
          description: "`pinwatch why PID` shows the stack."

      - alert: PinwatchCarrierTimePinned
        expr: >
          sum without (reason, site) (rate(pinwatch_pin_duration_seconds_sum[5m]))
          / (pinwatch_carriers > 0) > 0.25
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Pins take {{ $value | humanizePercentage }} of carrier time on {{ $labels.instance }}
          description: "`pinwatch report` ranks the sites and gives the fix for each."

      - alert: PinwatchBlind
        expr: >
          sum without (watching) (pinwatch_jvms{watching="false"}) > 0
          or increase(pinwatch_records_dropped_total[15m]) > 0
          or pinwatch_log_files == 0
          or pinwatch_log_files_unreadable > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: pinwatch may be missing pins on {{ $labels.instance }}
          description: A JVM is not watched, records were dropped, or a log is missing or unreadable.
