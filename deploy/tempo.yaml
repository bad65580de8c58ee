server:
  http_listen_port: 3200

distributor:
  receivers:
    otlp:
      protocols:
        http:
          endpoint: 0.0.0.0:4318

storage:
  trace:
    backend: local
    local:
      path: /var/tempo/blocks
    wal:
      path: /var/tempo/wal

overrides:
  defaults:
    global:
      # The default of 5 MB would cut off a turn of some ten thousand spans.
      max_bytes_per_trace: 100000000

usage_report:
  reporting_enabled: false
