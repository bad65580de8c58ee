# turnscope pushes its metrics over OTLP, so there is nothing to scrape.
global:
  evaluation_interval: 15s

rule_files:
  - rules.yaml

storage:
  tsdb:
    # The zero that opens a new series is dated before the push that brings it.
    out_of_order_time_window: 10m
