groups:
  - name: turnscope
    rules:
      - alert: CodexTurnStuck
        expr: turnscope_turns_stuck > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "Stuck turns on {{ $labels.instance }}: {{ $value }} with {{ $labels.turnscope_diagnosis_code }}."
          description: Run `turnscope why` there for the evidence and the next step.

      - alert: CodexSessionStuck
        expr: turnscope_sessions_stuck > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "Stuck sessions on {{ $labels.instance }}: {{ $value }} with {{ $labels.turnscope_diagnosis_code }}."
          description: Run `turnscope status` there.

      - alert: CodexWaitingForPerson
        expr: turnscope_wait_oldest_age_seconds > 600
        labels:
          severity: warning
        annotations:
          summary: "A turn on {{ $labels.instance }} has waited {{ $value | humanizeDuration }} for a person."
          description: Answer it in its client. `turnscope status` there says which one.

      - alert: CodexOverloaded
        expr: increase(turnscope_signals_total{turnscope_signal_kind=~"overloaded|queue-full|slow-client"}[10m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "Codex on {{ $labels.instance }} shows {{ $labels.turnscope_signal_kind }} ({{ $labels.turnscope_signal_evidence }})."
          description: Messages may have been refused or dropped. `turnscope signals` there names the sessions.

      - alert: TurnscopeTapDroppedEvents
        expr: increase(turnscope_tap_drops_total[10m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "A tap of {{ $labels.instance }} dropped events."
          description: Codex was not affected, but some traces have gaps. Run `turnscope doctor` beside the tap.

      - alert: TurnscopeExportFailing
        expr: |
          turnscope_outbox_spans > 0
          and ignoring (turnscope_export_data)
          increase(turnscope_export_failures_total{turnscope_export_data="traces"}[5m]) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} cannot export, and holds {{ $value }} spans."
          description: They are kept until retention removes them. `turnscope doctor` there shows the last error.

      - alert: TurnscopeSpansLost
        expr: increase(turnscope_export_lost_spans_total[10m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "Spans of {{ $labels.instance }} will never reach the backend."
          description: The backend rejected them, or retention removed them unsent. Run `turnscope doctor` there.
