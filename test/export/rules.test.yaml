# For `promtool test rules`. Each rule fires on `bad`, and never on `good`.
rule_files:
  - ../../deploy/prometheus/rules.yaml

tests:
  - name: stuck for more than a moment
    interval: 1m
    input_series:
      - series: turnscope_turns_stuck{instance="bad", turnscope_diagnosis_code="model-silent"}
        values: 0 2 2 2 0
      - series: turnscope_turns_stuck{instance="good", turnscope_diagnosis_code="model-silent"}
        values: 0 0 1 0 0
      - series: turnscope_sessions_stuck{instance="bad", turnscope_diagnosis_code="server-failed"}
        values: 0 1 1 1 0
      - series: turnscope_sessions_stuck{instance="good", turnscope_diagnosis_code="server-failed"}
        values: 0 0 1 0 0
    alert_rule_test:
      - alertname: CodexTurnStuck
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad, turnscope_diagnosis_code: model-silent }
            exp_annotations:
              summary: "Stuck turns on bad: 2 with model-silent."
              description: Run `turnscope why` there for the evidence and the next step.
      - alertname: CodexTurnStuck
        eval_time: 4m
      - alertname: CodexSessionStuck
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad, turnscope_diagnosis_code: server-failed }
            exp_annotations:
              summary: "Stuck sessions on bad: 1 with server-failed."
              description: Run `turnscope status` there.

  - name: a wait of over ten minutes
    interval: 1m
    input_series:
      - series: turnscope_wait_oldest_age_seconds{instance="bad"}
        values: 0+60x12
      - series: turnscope_wait_oldest_age_seconds{instance="good"}
        values: 0+60x6 0+60x5
    alert_rule_test:
      - alertname: CodexWaitingForPerson
        eval_time: 10m
      - alertname: CodexWaitingForPerson
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad }
            exp_annotations:
              summary: A turn on bad has waited 11m 0s for a person.
              description: Answer it in its client. `turnscope status` there says which one.

  - name: a counter that grows, and not one that is old or starts again
    interval: 1m
    input_series:
      - series: turnscope_signals_total{instance="bad", turnscope_signal_kind="queue-full", turnscope_signal_evidence="reported"}
        values: 0 0 1x20
      - series: turnscope_signals_total{instance="good", turnscope_signal_kind="queue-full", turnscope_signal_evidence="reported"}
        values: 7 7 0x20
      - series: turnscope_signals_total{instance="good", turnscope_signal_kind="unanswered-request", turnscope_signal_evidence="inferred"}
        values: 0 0 1x20
      - series: turnscope_tap_drops_total{instance="bad"}
        values: 0 0 40x20
      - series: turnscope_tap_drops_total{instance="good"}
        values: 7 7 0x20
      - series: turnscope_export_lost_spans_total{instance="bad"}
        values: 0 0 1x20
      - series: turnscope_export_lost_spans_total{instance="good"}
        values: 7x22
    alert_rule_test:
      - alertname: CodexOverloaded
        eval_time: 3m
        exp_alerts:
          - exp_labels:
              {
                severity: warning,
                instance: bad,
                turnscope_signal_kind: queue-full,
                turnscope_signal_evidence: reported,
              }
            exp_annotations:
              summary: Codex on bad shows queue-full (reported).
              description: Messages may have been refused or dropped. `turnscope signals` there names the sessions.
      - alertname: CodexOverloaded
        eval_time: 15m
      - alertname: TurnscopeTapDroppedEvents
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad }
            exp_annotations:
              summary: A tap of bad dropped events.
              description: Codex was not affected, but some traces have gaps. Run `turnscope doctor` beside the tap.
      - alertname: TurnscopeSpansLost
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad }
            exp_annotations:
              summary: Spans of bad will never reach the backend.
              description: The backend rejected them, or retention removed them unsent. Run `turnscope doctor` there.

  - name: a backlog with failures, and not a busy outbox or a backend without metrics
    interval: 1m
    input_series:
      - series: turnscope_outbox_spans{instance="bad"}
        values: 500x20
      - series: turnscope_export_failures_total{instance="bad", turnscope_export_data="traces"}
        values: 0+2x20
      - series: turnscope_outbox_spans{instance="good"}
        values: 20x20
      - series: turnscope_export_failures_total{instance="good", turnscope_export_data="traces"}
        values: 0x20
      - series: turnscope_export_failures_total{instance="good", turnscope_export_data="metrics"}
        values: 0+1x20
    alert_rule_test:
      - alertname: TurnscopeExportFailing
        eval_time: 5m
      - alertname: TurnscopeExportFailing
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: warning, instance: bad }
            exp_annotations:
              summary: bad cannot export, and holds 500 spans.
              description: They are kept until retention removes them. `turnscope doctor` there shows the last error.
