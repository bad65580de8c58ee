import type { Span, Turn } from '../../shared/model.ts';
import type { TurnRecord } from '../../shared/records.ts';
import type { Database } from './database.ts';
import { figuresOfTurn } from './figures.ts';
import type { RollupBatch } from './rollups.ts';
import { indexTurn } from './search.ts';
import { appendSpans, readSpansJson } from './spans.ts';
import { sql, stateOf, statesOf } from './statements.ts';

export const POSITIONS_PER_MS = 1000;
const UNKNOWN = -1;

const COLUMNS = {
  id: ({ view }) => view.id,
  thread_id: ({ view }) => view.threadId,
  session_id: ({ view }) => view.sessionId,
  parent_turn_id: ({ view }) => view.parentTurnId,
  trace_id: ({ view }) => view.traceId,
  status: ({ view }) => view.status,
  is_live: ({ isLive }) => Number(isLive),
  is_unseen: ({ view }) => Number(view.endedAtMs !== null && !view.isSeen),
  ended_at_ms: ({ view }) => view.endedAtMs,
  duration_ms: ({ view }) => view.durationMs,
  waiting_ms: ({ view }) => view.time.waitingMs,
  tool_ms: ({ view }) => view.time.toolMs,
  first_output_ms: ({ view }) => view.timeToFirstOutputMs ?? UNKNOWN,
  tokens: ({ view }) => (view.tokens ? view.tokens.input + view.tokens.output : UNKNOWN),
  cost_usd: ({ view }) => view.costUsd ?? UNKNOWN,
  model: ({ view }) => view.model,
  project: ({ view }) => view.project,
  client: ({ view }) => view.client,
  host: ({ view }) => view.host,
  label: ({ view }) => view.label,
} satisfies Record<string, (turn: TurnRecord) => string | number | null>;

const NAMES = Object.keys(COLUMNS);
const READERS = Object.values(COLUMNS);
const PARAMETERS = NAMES.map((_name, index) => `?${index + 2}`).join();
const INSERT_ROW = `INSERT INTO turns (position, ${NAMES}) VALUES (?1, ${PARAMETERS})`;
// Most saves of a running turn change no column, and then no index is touched.
const UPDATE_ROW = `UPDATE turns SET (${NAMES}) = (${PARAMETERS}) WHERE position = ?1 AND (${NAMES}) IS NOT (${PARAMETERS})`;

type StoredTurn = { position: number; endedAtMs: number | null; figures: string | null };

const findStored = (database: Database, id: string): StoredTurn | undefined =>
  sql(
    database,
    'SELECT position, ended_at_ms AS endedAtMs, figures FROM turns JOIN turn_states USING (position) WHERE id = ?',
  ).get(id);

function freePosition(database: Database, startedAtMs: number): number {
  for (let first = startedAtMs * POSITIONS_PER_MS; ; first += POSITIONS_PER_MS) {
    const last = first + POSITIONS_PER_MS - 1;
    const { taken } = sql(database, 'SELECT max(position) AS taken FROM turns WHERE position BETWEEN ? AND ?').get(
      first,
      last,
    );
    if (taken === null) return first;
    if (taken < last) return taken + 1;
  }
}

/** A turn is in the rollups for exactly as long as it is stored and has ended. */
export function writeTurn(database: Database, rollups: RollupBatch, turn: TurnRecord, newSpans: Span[]): void {
  const { view } = turn;
  const stored = findStored(database, view.id);
  const position = stored?.position ?? freePosition(database, view.startedAtMs);
  sql(database, stored ? UPDATE_ROW : INSERT_ROW).run(position, ...READERS.map((read) => read(turn)));

  let figuresJson = stored?.figures ?? null;
  if (stored?.endedAtMs !== view.endedAtMs) {
    if (figuresJson) rollups.add(figuresJson, -1);
    const spans: Span[] = stored ? [...readSpansOfTurn(database, view.id), ...newSpans] : newSpans;
    const figures = figuresOfTurn(view, spans);
    figuresJson = figures && JSON.stringify(figures);
    if (figuresJson) rollups.add(figuresJson, 1);
    indexTurn(database, position, view, spans);
  }
  if (newSpans.length > 0) appendSpans(database, position, newSpans);
  sql(database, 'INSERT OR REPLACE INTO turn_states VALUES (?, ?, ?)').run(position, JSON.stringify(turn), figuresJson);
  for (const code of new Set([view.diagnosis, ...turn.pastDiagnoses].map((diagnosis) => diagnosis?.code))) {
    if (code) sql(database, 'INSERT OR IGNORE INTO turn_diagnoses VALUES (?, ?)').run(code, position);
  }
}

export function deleteTurn(database: Database, rollups: RollupBatch, id: string): void {
  const stored = findStored(database, id);
  if (!stored) return;
  if (stored.figures) rollups.add(stored.figures, -1);
  const position = BigInt(stored.position);
  for (const table of ['turns', 'turn_states', 'span_chunks', 'turn_diagnoses']) {
    sql(database, `DELETE FROM ${table} WHERE position = ?`).run(position);
  }
  sql(database, 'DELETE FROM turn_search WHERE rowid = ?').run(position);
}

export function readSpansOfTurn(database: Database, id: string): Span[] {
  const stored = findStored(database, id);
  return stored ? JSON.parse(readSpansJson(database, stored.position)) : [];
}

const STATES = 'SELECT state FROM turns CROSS JOIN turn_states USING (position)';

export const readTurn = <State extends TurnRecord>(database: Database, id: string): State | undefined =>
  stateOf(sql(database, `${STATES} WHERE id = ?`).get(id));

export const readLiveTurns = <State extends TurnRecord>(database: Database): State[] =>
  statesOf(sql(database, `${STATES} WHERE is_live`).all());

export const readUnseenTurns = (database: Database, limit: number): Turn[] =>
  statesOf<TurnRecord>(
    sql(
      database,
      `SELECT state FROM turns INDEXED BY turns_unseen CROSS JOIN turn_states USING (position)
       WHERE is_unseen ORDER BY ended_at_ms DESC LIMIT ?`,
    ).all(limit),
  ).map(({ view }) => view);

/** In the store alone: a turn that is in memory has to be marked there too. */
export function markAllSeen(database: Database): void {
  database.exec(`
    UPDATE turn_states SET state = json_set(state, '$.view.isSeen', json('true'))
    WHERE position IN (SELECT position FROM turns WHERE is_unseen);
    UPDATE turns SET is_unseen = 0 WHERE is_unseen;
  `);
}
