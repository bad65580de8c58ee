// Codex's own log database, which holds warnings that it prints only under RUST_LOG. It is private to Codex
// and holds content, so it is opened read-only and nothing of a row's text is kept.
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';

export type CodexLogRow = { id: number; atMs: number; message: string };

const ROWS_PER_READ = 5000;

export const codexLogFile = (codexHome: string): string => join(codexHome, 'logs_2.sqlite');

/** Throws when the file is absent or has changed shape. */
export function readCodexWarnings(
  codexHome: string,
  { pids, sinceMs, afterRowId }: { pids: number[]; sinceMs: number; afterRowId: number },
): CodexLogRow[] {
  const database = new DatabaseSync(codexLogFile(codexHome), { readOnly: true });
  try {
    // Not a prepared statement, which would keep the file open after `close` until the garbage collector came by.
    const rows: CodexLogRow[] = [];
    database.function('keep', (id: number, atMs: number, message: string) => rows.push({ id, atMs, message }));
    // process_uuid is "pid:PID:UUID". The time rules out an earlier process that had the same pid.
    database.exec(
      `SELECT keep(id, ts * 1000 + ts_nanos / 1000000, coalesce(feedback_log_body, '')) FROM (
         SELECT id, ts, ts_nanos, feedback_log_body FROM logs
         WHERE ts >= ${Math.floor(sinceMs / 1000)} AND +id > ${Number(afterRowId)}
           AND level = 'WARN' AND target GLOB 'codex_app_server*'
           AND CAST(substr(process_uuid, 5) AS INTEGER) IN (${pids.map(Number)})
         ORDER BY +id LIMIT ${ROWS_PER_READ}
       )`,
    );
    return rows;
  } finally {
    database.close();
  }
}
