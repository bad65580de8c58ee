import type { Thread } from '../../shared/model.ts';
import type { ThreadRecord } from '../../shared/records.ts';
import type { Database } from './database.ts';
import { sql, stateOf, statesOf } from './statements.ts';

const THREADS_PER_SESSION_PAGE = 200;

const viewsOf = (rows: { state: string }[]): Thread[] => statesOf<ThreadRecord>(rows).map(({ view }) => view);

export function writeThread(database: Database, thread: ThreadRecord): void {
  const { id, sessionId, parentThreadId } = thread.view;
  sql(
    database,
    `INSERT INTO threads VALUES (?1, ?2, ?3, ?4, ?5, ?6)
     ON CONFLICT DO UPDATE SET session_id = ?2, parent_thread_id = ?3, is_live = ?4, active_at_ms = ?5, state = ?6`,
  ).run(id, sessionId, parentThreadId, Number(thread.isLive), thread.activeAtMs, JSON.stringify(thread));
}

export const readThread = <State extends ThreadRecord>(database: Database, id: string): State | undefined =>
  stateOf(sql(database, 'SELECT state FROM threads WHERE id = ?').get(id));

export const readLiveThreads = <State extends ThreadRecord>(database: Database): State[] =>
  statesOf(sql(database, 'SELECT state FROM threads WHERE is_live').all());

export const readSessionThreads = (database: Database, sessionId: string): Thread[] =>
  viewsOf(
    sql(database, 'SELECT state FROM threads WHERE session_id = ? ORDER BY active_at_ms DESC LIMIT ?').all(
      sessionId,
      THREADS_PER_SESSION_PAGE,
    ),
  );

/** At any depth. */
export const readSubAgentThreads = (database: Database, threadId: string): Thread[] =>
  viewsOf(
    sql(
      database,
      `WITH RECURSIVE tree (id) AS (
         SELECT ?1 UNION SELECT threads.id FROM threads JOIN tree ON parent_thread_id = tree.id
       )
       SELECT state FROM tree CROSS JOIN threads USING (id) WHERE id != ?1`,
    ).all(threadId),
  );
