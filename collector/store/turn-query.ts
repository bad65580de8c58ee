import { FACETS, type Facets, type TurnQuery } from '../../shared/api.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { Turn } from '../../shared/model.ts';
import type { TurnRecord } from '../../shared/records.ts';
import type { Database } from './database.ts';
import { matchExpression } from './search.ts';
import { sql, statesOf } from './statements.ts';
import { PREFIX_END } from './turn-tree.ts';
import { POSITIONS_PER_MS } from './turns.ts';

const DEFAULT_LIMIT = 50;
/** A shorter text is more likely a word than the start of an id. */
const ID_PREFIX = /^[\w@-]{8,}$/;

const SORT_COLUMNS: Record<NonNullable<TurnQuery['sort']>, string> = {
  started: 'position',
  duration: 'duration_ms',
  waiting: 'waiting_ms',
  tool: 'tool_ms',
  firstOutput: 'first_output_ms',
  tokens: 'tokens',
  cost: 'cost_usd',
};

const FILTERS: Partial<Record<keyof TurnQuery, string>> = {
  ...Object.fromEntries(FACETS.map((facet) => [facet, `${facet} = ?`])),
  status: 'status = ?',
  threadId: 'thread_id = ?',
  sessionId: 'session_id = ?',
  minDurationMs: 'duration_ms >= ?',
  maxDurationMs: 'duration_ms <= ?',
  fromMs: `position >= CAST(? AS INTEGER) * ${POSITIONS_PER_MS}`,
  toMs: `position < CAST(? AS INTEGER) * ${POSITIONS_PER_MS}`,
  endedFromMs: 'ended_at_ms >= ?',
  endedToMs: 'ended_at_ms < ?',
};

type Clause = [text: string, ...values: (string | number)[]];

function idClause(database: Database, search: string): Clause | undefined {
  if (!ID_PREFIX.test(search)) return undefined;
  const range = [search.toLowerCase(), search.toLowerCase() + PREFIX_END];
  const text = '(id BETWEEN ? AND ? OR thread_id BETWEEN ? AND ? OR trace_id BETWEEN ? AND ?)';
  const values = [...range, ...range, ...range];
  return sql(database, `SELECT 1 FROM turns WHERE ${text} LIMIT 1`).get(...values) && [text, ...values];
}

/** The search and diagnosis tables are in time order too, so a query that starts from one can stop early. */
function sourceFor(database: Database, query: TurnQuery, clauses: Clause[]): { source: string; position: string } {
  const search = query.search?.trim();
  const byId = search ? idClause(database, search) : undefined;
  if (byId) clauses.push(byId);
  if (query.diagnosis) clauses.push(['code = ?', query.diagnosis]);
  if (search && !byId) {
    clauses.push(['turn_search MATCH ?', matchExpression(database, search)]);
    const diagnoses = query.diagnosis ? 'JOIN turn_diagnoses USING (position)' : '';
    return {
      source: `turn_search CROSS JOIN turns ON turns.position = turn_search.rowid ${diagnoses}`,
      position: 'turn_search.rowid',
    };
  }
  return { source: query.diagnosis ? 'turn_diagnoses JOIN turns USING (position)' : 'turns', position: 'position' };
}

/** A running turn's columns hold its figures as of its last change, which for a stuck one is long ago. */
export function refreshRunningTimes(database: Database, turns: Turn[]): void {
  for (const { id, durationMs, time } of turns) {
    sql(database, 'UPDATE turns SET duration_ms = ?, waiting_ms = ?, tool_ms = ? WHERE id = ?').run(
      durationMs,
      time.waitingMs,
      time.toolMs,
      id,
    );
  }
}

export const dependsOnRunningTime = ({ sort, minDurationMs, maxDurationMs }: TurnQuery): boolean =>
  sort === 'duration' || sort === 'waiting' || sort === 'tool' || (minDurationMs ?? maxDurationMs) !== undefined;

/** Pages by the last row's sort value and position, so that turns which arrive meanwhile shift nothing. */
export function queryTurns(database: Database, query: TurnQuery): { turns: Turn[]; next: string | null } {
  const { sort = 'started', order = 'desc', limit = DEFAULT_LIMIT, cursor } = query;
  const clauses: Clause[] = [];
  for (const [name, text] of Object.entries(FILTERS)) {
    const value = query[name as keyof TurnQuery];
    if (value !== undefined) clauses.push([text, value]);
  }

  const { source, position } = sourceFor(database, query, clauses);
  const keys = sort === 'started' ? [position] : [SORT_COLUMNS[sort], position];
  if (cursor) {
    const values = cursor.split('_').map(Number);
    clauses.push([
      `(${keys}) ${order === 'desc' ? '<' : '>'} (${keys.map(() => '?')})`,
      ...keys.map((_key, index) => values[index] ?? 0),
    ]);
  }

  const rows = database
    .prepare(
      `SELECT position, ${keys[0]} AS value FROM ${source}
       WHERE ${clauses.map(([text]) => text).join(' AND ') || 'TRUE'}
       ORDER BY ${keys.map((key) => `${key} ${order}`)} LIMIT ${limit + 1}`,
    )
    .all(...clauses.flatMap(([, ...values]) => values));
  const page = rows.slice(0, limit);
  const states = page.map((row) => sql(database, 'SELECT state FROM turn_states WHERE position = ?').get(row.position));
  const last = page.at(-1);
  return {
    turns: statesOf<TurnRecord>(states).map(({ view }) => view),
    next: rows.length > limit ? `${last.value}_${last.position}` : null,
  };
}

/** Steps from each value to the next through the index, so the cost follows the values, not the turns. */
export function readFacets(database: Database): Facets {
  const valuesOf = (column: string): string[] =>
    sql(
      database,
      `WITH RECURSIVE seen (value) AS (
         SELECT min(${column}) FROM turns WHERE ${column} IS NOT NULL
         UNION ALL SELECT (SELECT min(${column}) FROM turns WHERE ${column} > value) FROM seen WHERE value IS NOT NULL
         LIMIT ${LIMITS.pageRows}
       )
       SELECT value FROM seen WHERE value IS NOT NULL`,
    )
      .all()
      .map(({ value }) => value);
  return Object.fromEntries(FACETS.map((facet) => [facet, valuesOf(facet)])) as Facets;
}
