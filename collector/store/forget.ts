import { UserError } from '../../shared/user-error.ts';
import type { Database } from './database.ts';
import { readNativeSpansOf } from './native-spans.ts';
import { rollupBatch } from './rollups.ts';
import { sql } from './statements.ts';
import { deleteTurn } from './turns.ts';

const IN_LIST = 'IN (SELECT value FROM json_each(?1))';

/** The sessions that have had to do with these threads. */
export const readSessionIdsOf = (database: Database, threadIds: string[]): string[] =>
  sql(
    database,
    `SELECT session_id FROM threads WHERE id ${IN_LIST} UNION SELECT session_id FROM turns WHERE thread_id ${IN_LIST}
     UNION SELECT session_id FROM rpcs WHERE thread_id ${IN_LIST}`,
  )
    .all(JSON.stringify(threadIds))
    .map((row) => row.session_id);

/** By the spans' own time: those that came late, from a spool, entered the outbox long after it. */
export function deleteUnsentBefore(database: Database, beforeMs: number): void {
  sql(database, "DELETE FROM outbox WHERE payload ->> '$.spans[#-1].endMs' < ?").run(beforeMs);
}

/** Returns how many turns went. Call inside a transaction. */
export function deleteThreads(database: Database, threadIds: string[]): number {
  const list = JSON.stringify(threadIds);
  const rollups = rollupBatch(database);
  const turns = sql(database, `SELECT id FROM turns WHERE thread_id ${IN_LIST}`).all(list);
  for (const { id } of turns) {
    const nativeIds = readNativeSpansOf(database, id).map((span) => span.id);
    sql(database, `DELETE FROM native_spans WHERE id ${IN_LIST}`).run(JSON.stringify(nativeIds));
    deleteTurn(database, rollups, id);
  }
  rollups.write();
  sql(database, `DELETE FROM threads WHERE id ${IN_LIST}`).run(list);
  sql(database, `DELETE FROM rpcs WHERE thread_id ${IN_LIST}`).run(list);
  sql(database, `DELETE FROM outbox WHERE thread_id ${IN_LIST}`).run(list);
  return turns.length;
}

/**
 * Deleted text lingers in the search index, the write-ahead log and the unused parts of pages until all are
 * rewritten. SQLite's secure_delete is not enough: it misses the copies that moving rows between pages leaves.
 */
export function scrub(database: Database): void {
  try {
    database.exec("INSERT INTO turn_search (turn_search) VALUES ('optimize'); VACUUM");
    if (database.prepare('PRAGMA wal_checkpoint(TRUNCATE)').get().busy)
      throw new Error('another program is reading it');
  } catch (error) {
    throw new UserError(
      `It is deleted, but traces remain until the store is rewritten, which failed (${(error as Error).message}). ` +
        'Put that right, then run `turnscope forget --before 2000-01-01` to rewrite it.',
    );
  }
}
