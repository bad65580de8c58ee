import type { Span } from '../../shared/model.ts';
import type { Database } from './database.ts';
import { sql } from './statements.ts';

export function appendSpans(database: Database, position: number, spans: Span[]): void {
  sql(database, 'INSERT INTO span_chunks VALUES (NULL, ?, ?)').run(position, JSON.stringify(spans));
}

/** As the text of one JSON array, so that a turn of many spans is served without being parsed. */
export function readSpansJson(database: Database, position: number, afterCursor = 0): string {
  const chunks = sql(database, 'SELECT spans FROM span_chunks WHERE position = ? AND id > ? ORDER BY id').all(
    position,
    afterCursor,
  );
  return `[${chunks.map(({ spans }) => spans.slice(1, -1)).join()}]`;
}

export const spanCursor = (database: Database): number =>
  sql(database, 'SELECT coalesce(max(id), 0) AS id FROM span_chunks').get().id;
