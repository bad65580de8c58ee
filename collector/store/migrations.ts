/** Migration N takes a store from format N - 1 to N. Never change a released one: add the next. */
export const MIGRATIONS: readonly string[] = [
  `
  -- A state column holds the lifecycle's whole record as JSON. The other columns only find and order rows.
  CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    is_live INTEGER NOT NULL,
    ended_at_ms INTEGER,
    last_signal_at_ms INTEGER,
    state TEXT NOT NULL
  ) STRICT;
  CREATE INDEX sessions_live ON sessions (is_live) WHERE is_live;
  CREATE INDEX sessions_ended ON sessions (ended_at_ms) WHERE ended_at_ms IS NOT NULL;
  CREATE INDEX sessions_signalled ON sessions (last_signal_at_ms) WHERE last_signal_at_ms IS NOT NULL;

  CREATE TABLE threads (
    id TEXT PRIMARY KEY,
    session_id TEXT NOT NULL,
    parent_thread_id TEXT,
    is_live INTEGER NOT NULL,
    active_at_ms INTEGER NOT NULL,
    state TEXT NOT NULL
  ) STRICT;
  CREATE INDEX threads_live ON threads (is_live) WHERE is_live;
  CREATE INDEX threads_session ON threads (session_id, active_at_ms);
  CREATE INDEX threads_parent ON threads (parent_thread_id) WHERE parent_thread_id IS NOT NULL;
  CREATE INDEX threads_retired ON threads (active_at_ms) WHERE NOT is_live;

  -- position is the start time in thousandths of a millisecond, made unique. As the row id it keeps the table,
  -- every index and the search index in time order, so that "newest first" never sorts.
  CREATE TABLE turns (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    thread_id TEXT NOT NULL,
    session_id TEXT NOT NULL,
    parent_turn_id TEXT,
    trace_id TEXT NOT NULL,
    status TEXT NOT NULL,
    is_live INTEGER NOT NULL,
    is_unseen INTEGER NOT NULL,
    ended_at_ms INTEGER,
    duration_ms INTEGER NOT NULL,
    waiting_ms INTEGER NOT NULL,
    tool_ms INTEGER NOT NULL,
    -- These three are -1 when unknown, so that they sort and page like any number.
    first_output_ms INTEGER NOT NULL,
    tokens REAL NOT NULL,
    cost_usd REAL NOT NULL,
    model TEXT,
    project TEXT,
    client TEXT,
    host TEXT,
    label TEXT
  ) STRICT;
  CREATE INDEX turns_thread ON turns (thread_id);
  CREATE INDEX turns_session ON turns (session_id);
  CREATE INDEX turns_parent ON turns (parent_turn_id) WHERE parent_turn_id IS NOT NULL;
  CREATE INDEX turns_trace ON turns (trace_id);
  CREATE INDEX turns_status ON turns (status);
  CREATE INDEX turns_live ON turns (is_live) WHERE is_live;
  CREATE INDEX turns_unseen ON turns (ended_at_ms) WHERE is_unseen;
  CREATE INDEX turns_ended ON turns (ended_at_ms);
  CREATE INDEX turns_duration ON turns (duration_ms);
  CREATE INDEX turns_waiting ON turns (waiting_ms);
  CREATE INDEX turns_tool ON turns (tool_ms);
  CREATE INDEX turns_first_output ON turns (first_output_ms);
  CREATE INDEX turns_tokens ON turns (tokens);
  CREATE INDEX turns_cost ON turns (cost_usd);
  CREATE INDEX turns_model ON turns (model);
  CREATE INDEX turns_project ON turns (project);
  CREATE INDEX turns_client ON turns (client);
  CREATE INDEX turns_host ON turns (host);
  CREATE INDEX turns_label ON turns (label) WHERE label IS NOT NULL;

  -- Apart from turns, so that a filter scans narrow rows. figures is what the turn added to the rollups.
  CREATE TABLE turn_states (position INTEGER PRIMARY KEY, state TEXT NOT NULL, figures TEXT) STRICT;
  CREATE TABLE turn_diagnoses (
    code TEXT NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (code, position)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX turn_diagnoses_turn ON turn_diagnoses (position);
  CREATE VIRTUAL TABLE turn_search USING fts5 (text, content = '', contentless_delete = 1, detail = none);

  -- The spans of one turn that one commit stored, as a JSON array. Ids only grow, so they serve as a cursor.
  CREATE TABLE span_chunks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    position INTEGER NOT NULL,
    spans TEXT NOT NULL
  ) STRICT;
  CREATE INDEX span_chunks_turn ON span_chunks (position);

  CREATE TABLE native_spans (
    id TEXT PRIMARY KEY,
    parent_id TEXT NOT NULL,
    turn_id TEXT,
    received_at_ms INTEGER NOT NULL,
    span TEXT NOT NULL
  ) STRICT;
  CREATE INDEX native_spans_parent ON native_spans (parent_id);
  CREATE INDEX native_spans_turn ON native_spans (turn_id) WHERE turn_id IS NOT NULL;
  CREATE INDEX native_spans_received ON native_spans (received_at_ms);

  CREATE TABLE rpcs (
    id INTEGER PRIMARY KEY,
    session_id TEXT NOT NULL,
    thread_id TEXT,
    ended_at_ms INTEGER NOT NULL,
    rpc TEXT NOT NULL
  ) STRICT;
  CREATE INDEX rpcs_session ON rpcs (session_id);
  CREATE INDEX rpcs_ended ON rpcs (ended_at_ms);

  CREATE TABLE rollups (
    resolution_ms INTEGER NOT NULL,
    dimension TEXT NOT NULL,
    time_ms INTEGER NOT NULL,
    value TEXT NOT NULL,
    rollup TEXT NOT NULL,
    PRIMARY KEY (resolution_ms, dimension, time_ms, value)
  ) STRICT;
  CREATE TABLE pending_figures (count_so_far INTEGER PRIMARY KEY, entries TEXT NOT NULL) STRICT;
  CREATE TABLE load_steps (
    part TEXT NOT NULL,
    resolution_ms INTEGER NOT NULL,
    time_ms INTEGER NOT NULL,
    rise INTEGER NOT NULL,
    excess_ms INTEGER NOT NULL,
    PRIMARY KEY (part, resolution_ms, time_ms)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) STRICT;
  INSERT INTO counters VALUES ('outbox-spans', 0), ('lost-spans', 0);

  CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    thread_id TEXT,
    created_at_ms INTEGER NOT NULL,
    span_count INTEGER NOT NULL,
    payload TEXT NOT NULL
  ) STRICT;
  CREATE TRIGGER outbox_added AFTER INSERT ON outbox BEGIN
    UPDATE counters SET value = value + new.span_count WHERE name = 'outbox-spans';
  END;
  CREATE TRIGGER outbox_changed AFTER UPDATE OF span_count ON outbox BEGIN
    UPDATE counters SET value = value + new.span_count - old.span_count WHERE name = 'outbox-spans';
  END;
  CREATE TRIGGER outbox_removed AFTER DELETE ON outbox BEGIN
    UPDATE counters SET value = value - old.span_count WHERE name = 'outbox-spans';
  END;

  CREATE TABLE alerts (key TEXT PRIMARY KEY, state TEXT NOT NULL) STRICT;
  `,
];
