receivers:
  otlp:
    protocols:
      http:
        endpoint: 0.0.0.0:4318

# Each backend has a queue of its own and is retried without end, so one that is down does not hold up the other.
exporters:
  otlp_http/jaeger:
    endpoint: http://jaeger:4318
    retry_on_failure:
      max_elapsed_time: 0s
  otlp_http/tempo:
    endpoint: http://tempo:4318
    retry_on_failure:
      max_elapsed_time: 0s

service:
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [otlp_http/jaeger, otlp_http/tempo]
