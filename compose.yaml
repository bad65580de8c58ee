# turnscope with Jaeger, Tempo, Prometheus and Grafana. docs/backends.md tells how to start it and attach a tap.
name: turnscope

services:
  turnscope:
    build:
      context: .
      dockerfile: deploy/Dockerfile
    hostname: turnscope
    init: true
    restart: unless-stopped
    environment:
      TURNSCOPE_READ_TOKEN: ${TURNSCOPE_READ_TOKEN:?set it in .env, to 16 or more random characters}
      TURNSCOPE_SEND_TOKEN: ${TURNSCOPE_SEND_TOKEN:?set it in .env, to 16 or more other random characters}
      TURNSCOPE_ALLOWED_HOSTS: ${TURNSCOPE_ALLOWED_HOSTS:-}
      TURNSCOPE_PUBLIC_URL: ${TURNSCOPE_PUBLIC_URL:-http://127.0.0.1:${TURNSCOPE_PORT:-7420}}
      TURNSCOPE_TRACE_URL: http://127.0.0.1:16686/trace/{traceId}
      TURNSCOPE_NOTIFY_URL: ${TURNSCOPE_NOTIFY_URL:-}
      TURNSCOPE_EXPORT_CONTENT: ${TURNSCOPE_EXPORT_CONTENT:-false}
      OTEL_EXPORTER_OTLP_PROTOCOL: http/protobuf
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: http://fan-out:4318/v1/traces
      OTEL_EXPORTER_OTLP_METRICS_ENDPOINT: http://prometheus:9090/api/v1/otlp/v1/metrics
      OTEL_METRIC_EXPORT_INTERVAL: "15000"
    ports:
      - 127.0.0.1:${TURNSCOPE_PORT:-7420}:7420
    volumes:
      - turnscope:/data

  # turnscope exports to one endpoint. This copies each trace to both Jaeger and Tempo.
  fan-out:
    image: otel/opentelemetry-collector:0.159.0
    restart: unless-stopped
    command: [--config=/etc/fan-out.yaml]
    volumes:
      - ./deploy/fan-out.yaml:/etc/fan-out.yaml:ro

  jaeger:
    image: jaegertracing/jaeger:2.20.0
    restart: unless-stopped
    ports:
      - 127.0.0.1:16686:16686

  tempo:
    image: grafana/tempo:3.0.3
    restart: unless-stopped
    command: [-target=all, -config.file=/etc/tempo.yaml]
    volumes:
      - ./deploy/tempo.yaml:/etc/tempo.yaml:ro
      - tempo:/var/tempo

  prometheus:
    image: prom/prometheus:v3.14.0
    restart: unless-stopped
    command:
      - --config.file=/etc/prometheus/prometheus.yaml
      - --storage.tsdb.path=/prometheus
      - --web.enable-otlp-receiver
      # Starts each new series at zero, so that rates include its first turn.
      - --enable-feature=created-timestamp-zero-ingestion
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:13.2.0
    restart: unless-stopped
    environment:
      # No account, so no default password. Opening a trace in Explore takes the Editor role.
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Editor
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/turnscope.json
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./deploy/grafana/datasources.yaml:/etc/grafana/provisioning/datasources/turnscope.yaml:ro
      - ./deploy/grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/turnscope.yaml:ro
      - ./deploy/grafana/turnscope.json:/etc/grafana/dashboards/turnscope.json:ro
      - grafana:/var/lib/grafana

volumes:
  turnscope:
  tempo:
  prometheus:
  grafana:
