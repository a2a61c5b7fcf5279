# For `promtool test rules`. Each rule gets an instance that should fire it, and a near twin.
rule_files: [../../../monitoring/alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: 'pinwatch_starving{instance="deadlock",verdict="deadlock"}', values: 1x30}
      - {series: 'pinwatch_starving{instance="starving",verdict="pinned"}', values: 1x30}
      - {series: 'pinwatch_starving{instance="twin",verdict="pinned"}', values: 0x19 1 0x9}
      - {series: 'pinwatch_starved_seconds_total{instance="often",verdict="busy"}', values: 0+3x30}
      - {series: 'pinwatch_starved_seconds_total{instance="twin",verdict="busy"}', values: 0+0.3x30}
      - {series: 'pinwatch_oldest_pin_age_seconds{instance="long"}', values: 61x30}
      - {series: 'pinwatch_oldest_pin_age_seconds{instance="twin"}', values: 59x30}
      - {series: 'pinwatch_carriers{instance="costly"}', values: 2x30}
      - {series: 'pinwatch_carriers{instance="twin"}', values: 8x30}
      - {series: 'pinwatch_pin_duration_seconds_sum{instance="costly",reason="monitor",site="a"}', values: 0+60x30}
      - {series: 'pinwatch_pin_duration_seconds_sum{instance="twin",reason="monitor",site="a"}', values: 0+60x30}
      - {series: 'pinwatch_records_dropped_total{instance="dropping"}', values: 0+1x30}
      - {series: 'pinwatch_records_dropped_total{instance="twin"}', values: 5x30}
      - {series: 'pinwatch_jvms{instance="unwatched",watching="false"}', values: 1x30}
      - {series: 'pinwatch_jvms{instance="twin",watching="true"}', values: 1x30}
      - {series: 'pinwatch_log_files{instance="no-log"}', values: 0x30}
      - {series: 'pinwatch_log_files{instance="twin"}', values: 1x30}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="PinwatchDeadlock",instance="deadlock"}', value: 1}
          - {labels: '{alertname="PinwatchStarving",instance="starving"}', value: 1}
          - {labels: '{alertname="PinwatchFrequentStarvation",instance="often"}', value: 1}
          - {labels: '{alertname="PinwatchLongPin",instance="long"}', value: 1}
          - {labels: '{alertname="PinwatchCarrierTimePinned",instance="costly"}', value: 1}
          - {labels: '{alertname="PinwatchBlind",instance="dropping"}', value: 1}
          - {labels: '{alertname="PinwatchBlind",instance="unwatched"}', value: 1}
          - {labels: '{alertname="PinwatchBlind",instance="no-log"}', value: 1}
