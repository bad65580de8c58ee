import { type Database, inTransaction } from './database.ts';
import { RESOLUTIONS_MS, rollupBatch, UNGROUPED } from './rollups.ts';
import { sql } from './statements.ts';
import { deleteTurn } from './turns.ts';

export type Retention = { maxAgeMs: number; maxBytes: number };

/** Small enough that ingest never waits long behind a step. */
const ROWS_PER_STEP = 100;
const PAGES_PER_STEP = 1000;
/** A hundred turns are quick to delete, unless they are huge. */
const STEP_MS = 20;

/** What can age out, and by which time. Nothing live is ever among it. */
const AGEING = {
  turns: { time: 'ended_at_ms', where: 'ended_at_ms IS NOT NULL AND NOT is_live' },
  rpcs: { time: 'ended_at_ms', where: 'TRUE' },
  native_spans: { time: 'received_at_ms', where: 'TRUE' },
  threads: { time: 'active_at_ms', where: 'NOT is_live' },
  sessions: { time: 'ended_at_ms', where: 'ended_at_ms IS NOT NULL AND NOT is_live' },
} as const;

const oldestRows = (table: keyof typeof AGEING, columns: string): string => {
  const { time, where } = AGEING[table];
  return `SELECT ${columns} FROM ${table} WHERE ${where} AND ${time} < ? ORDER BY ${time} LIMIT ${ROWS_PER_STEP}`;
};
// The outbox is in order of age already.
const OLDEST_OUTBOX = `(SELECT id, created_at_ms, span_count FROM outbox ORDER BY id LIMIT ${ROWS_PER_STEP})`;

// Grouped rollups hold only turns' figures, which leave with their turns.
const CHART_SERIES = [
  ['rollups', `dimension = '${UNGROUPED}'`],
  ['load_steps', "part = 'running'"],
  ['load_steps', "part = 'waiting'"],
];

function deleteOldCharts(database: Database, beforeMs: number): number {
  let rows = 0;
  for (const [table, series] of CHART_SERIES) {
    const buckets = `FROM ${table} WHERE ${series} AND resolution_ms = ?1 AND time_ms`;
    const statement = sql(
      database,
      `DELETE ${buckets} IN (SELECT time_ms ${buckets} <= ?2 - ?1 LIMIT ${ROWS_PER_STEP})`,
    );
    for (const resolutionMs of RESOLUTIONS_MS) rows += Number(statement.run(resolutionMs, beforeMs).changes);
  }
  return rows;
}

type Removed = { rows: number; turns: number; unsentSpans: number };

/** Deletes a few of the oldest things from before `limitMs`. Call again until no rows go. */
export function deleteOldest(
  database: Database,
  limitMs: number,
  mayStay: (endedAtMs: number) => boolean = () => false,
): Removed {
  const deadlineMs = performance.now() + STEP_MS;
  const rollups = rollupBatch(database);
  let beforeMs = limitMs;
  let turns = 0;
  for (const { id, ended_at_ms: endedAtMs } of sql(database, oldestRows('turns', 'id, ended_at_ms')).all(limitMs)) {
    if (turns > 0 && (performance.now() > deadlineMs || mayStay(endedAtMs))) {
      // The turns that stay still need their threads and sessions.
      beforeMs = endedAtMs;
      break;
    }
    deleteTurn(database, rollups, id);
    turns++;
  }
  rollups.write();

  let rows = turns + deleteOldCharts(database, beforeMs);
  for (const table of ['rpcs', 'native_spans', 'threads', 'sessions'] as const) {
    rows += Number(
      sql(database, `DELETE FROM ${table} WHERE rowid IN (${oldestRows(table, 'rowid')})`).run(beforeMs).changes,
    );
  }
  const unsent = sql(
    database,
    `DELETE FROM outbox WHERE id IN (SELECT id FROM ${OLDEST_OUTBOX} WHERE created_at_ms < ?) RETURNING span_count`,
  ).all(beforeMs);
  const unsentSpans = unsent.reduce((sum, row) => sum + row.span_count, 0);
  return { rows: rows + unsent.length, turns, unsentSpans };
}

/** Just past the oldest step's worth of rows in whichever table reaches back furthest. */
function nextCutMs(database: Database): number {
  const tables = Object.keys(AGEING) as (keyof typeof AGEING)[];
  const cutsMs: (number | null)[] = tables.map(
    (table) =>
      sql(database, `SELECT max(at_ms) AS at_ms FROM (${oldestRows(table, `${AGEING[table].time} AS at_ms`)})`).get(
        Number.MAX_SAFE_INTEGER,
      ).at_ms,
  );
  cutsMs.push(sql(database, `SELECT max(created_at_ms) AS at_ms FROM ${OLDEST_OUTBOX}`).get().at_ms);
  const known = cutsMs.filter((cutMs) => cutMs !== null);
  return known.length > 0 ? Math.min(...known) + 1 : 0;
}

const spaceOf = (database: Database): { usedBytes: number; freePages: number } =>
  sql(
    database,
    `SELECT (page_count - freelist_count) * page_size AS usedBytes, freelist_count AS freePages
     FROM pragma_page_count, pragma_freelist_count, pragma_page_size`,
  ).get();

/** One small step towards a store with nothing from before `oldestMs`, and within `maxBytes`. True if there is more to do. */
export function applyRetentionStep(database: Database, oldestMs: number, maxBytes: number): boolean {
  const isTooLarge = (): boolean => spaceOf(database).usedBytes > maxBytes;
  const beforeMs = Math.max(oldestMs, isTooLarge() ? nextCutMs(database) : 0);
  return inTransaction(database, () => {
    const mayStay = (endedAtMs: number): boolean => endedAtMs >= oldestMs && !isTooLarge();
    const { rows, turns, unsentSpans } = deleteOldest(database, beforeMs, mayStay);
    if (unsentSpans > 0)
      sql(database, "UPDATE counters SET value = value + ? WHERE name = 'lost-spans'").run(unsentSpans);
    // The search index gives space back only as it merges.
    if (turns > 0) database.exec(`INSERT INTO turn_search (turn_search, rank) VALUES ('merge', ${ROWS_PER_STEP})`);
    const { freePages } = spaceOf(database);
    if (freePages > 0) database.exec(`PRAGMA incremental_vacuum(${PAGES_PER_STEP})`);
    return rows > 0 || freePages > PAGES_PER_STEP;
  });
}

/** Shrinks the files on disk, and refreshes the query planner's statistics where they are stale. */
export function tidy(database: Database): void {
  database.exec('PRAGMA optimize = 0x10012; PRAGMA wal_checkpoint(TRUNCATE)');
}
