// Finished spans that the backend has not taken yet, oldest first.
import type { FinishedSpans } from '../../shared/finished.ts';
import type { Database } from './database.ts';

/** Keeps a row cheap to read, and to rewrite when only part of it has been sent. */
const SPANS_PER_ROW = 500;

/** The oldest spans. `leftover` is the rest of the last row, where that did not fit. */
export type OutboxBatch = { groups: FinishedSpans[]; spanCount: number; lastRowId: number; leftover?: FinishedSpans };

export type Outbox = {
  add(group: FinishedSpans): void;
  oldest(maxSpans: number): OutboxBatch | null;
  remove(batch: OutboxBatch, lostSpanCount: number): void;
  counts(): { backlogSpans: number; lostSpans: number };
};

export function openOutbox(database: Database): Outbox {
  const insert = database.prepare(
    'INSERT INTO outbox (thread_id, created_at_ms, span_count, payload) VALUES (?, ?, ?, ?)',
  );
  const selectAfter = database.prepare('SELECT id, payload FROM outbox WHERE id > ? ORDER BY id LIMIT 1');
  const deleteUpTo = database.prepare('DELETE FROM outbox WHERE id <= ?');
  const rewrite = database.prepare('UPDATE outbox SET span_count = ?, payload = ? WHERE id = ?');
  const addLost = database.prepare(
    "INSERT INTO counters VALUES ('lost-spans', ?) ON CONFLICT (name) DO UPDATE SET value = value + excluded.value",
  );
  const selectCounter = database.prepare('SELECT value FROM counters WHERE name = ?');
  const counter = (name: string): number => (selectCounter.get(name) as { value: number } | undefined)?.value ?? 0;

  return {
    add(group) {
      for (let from = 0; from < group.spans.length; from += SPANS_PER_ROW) {
        const spans = group.spans.slice(from, from + SPANS_PER_ROW);
        insert.run(group.context.threadId ?? null, Date.now(), spans.length, JSON.stringify({ ...group, spans }));
      }
    },

    oldest(maxSpans) {
      const batch: OutboxBatch = { groups: [], spanCount: 0, lastRowId: 0 };
      while (batch.spanCount < maxSpans) {
        const row = selectAfter.get(batch.lastRowId) as { id: number; payload: string } | undefined;
        if (!row) break;
        const group: FinishedSpans = JSON.parse(row.payload);
        const leftoverSpans = group.spans.splice(maxSpans - batch.spanCount);
        if (leftoverSpans.length > 0) batch.leftover = { ...group, spans: leftoverSpans };
        batch.groups.push(group);
        batch.spanCount += group.spans.length;
        batch.lastRowId = row.id;
      }
      return batch.spanCount > 0 ? batch : null;
    },

    // Needs no transaction: a crash between these steps can only send a span again.
    remove({ lastRowId, leftover }, lostSpanCount) {
      deleteUpTo.run(leftover ? lastRowId - 1 : lastRowId);
      if (leftover) rewrite.run(leftover.spans.length, JSON.stringify(leftover), lastRowId);
      if (lostSpanCount > 0) addLost.run(lostSpanCount);
    },

    counts: () => ({ backlogSpans: counter('outbox-spans'), lostSpans: counter('lost-spans') }),
  };
}
