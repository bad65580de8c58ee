// Codex's own spans come late and in any order, so they wait here for their relatives and their turn.
import type { NativeSpan } from '../../shared/native-spans.ts';
import type { Database } from './database.ts';
import { sql, statesOf } from './statements.ts';

/** Keeps the spans, and returns the turns whose model calls they may complete. */
export function addNativeSpans(database: Database, spans: NativeSpan[], nowMs: number): string[] {
  for (const span of spans) {
    sql(database, 'INSERT OR IGNORE INTO native_spans VALUES (?, ?, ?, ?, ?)').run(
      span.id,
      span.parentId,
      span.role === 'attempt' ? span.turnId : null,
      nowMs,
      JSON.stringify(span),
    );
  }
  return sql(
    database,
    `WITH RECURSIVE line (id) AS (
       SELECT value FROM json_each(?) UNION SELECT parent_id FROM line CROSS JOIN native_spans USING (id)
     )
     SELECT DISTINCT turn_id FROM line CROSS JOIN native_spans USING (id) WHERE turn_id IS NOT NULL`,
  )
    .all(JSON.stringify(spans.map(({ id }) => id)))
    .map((row) => row.turn_id);
}

/** The turn's attempts and all that lies under them. */
export const readNativeSpansOf = (database: Database, turnId: string): NativeSpan[] =>
  statesOf(
    sql(
      database,
      `WITH RECURSIVE tree (id) AS (
         SELECT id FROM native_spans WHERE turn_id = ?
         UNION SELECT native_spans.id FROM tree CROSS JOIN native_spans ON parent_id = tree.id
       )
       SELECT span AS state FROM tree CROSS JOIN native_spans USING (id)`,
    ).all(turnId),
  );

export const hasNativeSpans = (database: Database, turnId: string): boolean =>
  sql(database, 'SELECT 1 FROM native_spans WHERE turn_id = ?').get(turnId) !== undefined;
