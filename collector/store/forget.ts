import type { Database } from './database.ts';
import { tidy } from './retention.ts';
import { rollupBatch } from './rollups.ts';
import { sql } from './statements.ts';
import { deleteTurn } from './turns.ts';

/** Returns how many turns went. Call inside a transaction. */
export function deleteThreads(database: Database, threadIds: string[]): number {
  const list = JSON.stringify(threadIds);
  const IN_LIST = 'IN (SELECT value FROM json_each(?))';
  const rollups = rollupBatch(database);
  const turns = sql(database, `SELECT id FROM turns WHERE thread_id ${IN_LIST}`).all(list);
  for (const { id } of turns) deleteTurn(database, rollups, id);
  rollups.write();
  sql(database, `DELETE FROM threads WHERE id ${IN_LIST}`).run(list);
  sql(database, `DELETE FROM rpcs WHERE thread_id ${IN_LIST}`).run(list);
  sql(database, `DELETE FROM outbox WHERE thread_id ${IN_LIST}`).run(list);
  return turns.length;
}

/** Deleted text lingers in the search index and the write-ahead log until they are rewritten. */
export function scrub(database: Database): void {
  database.exec("INSERT INTO turn_search (turn_search) VALUES ('optimize'); PRAGMA incremental_vacuum");
  tidy(database);
}
