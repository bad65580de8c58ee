import type { Board, BoardUpdate, Health } from '../../shared/api.ts';
import type { Session, Thread, Turn } from '../../shared/model.ts';

export type IndexedBoard = {
  sessions: ReadonlyMap<string, Session>;
  threads: ReadonlyMap<string, Thread>;
  turns: ReadonlyMap<string, Turn>;
  health: Health;
};

function patched<Value extends { id: string }>(
  before: ReadonlyMap<string, Value>,
  changed: Value[],
  removedIds: string[] = [],
): ReadonlyMap<string, Value> {
  if (changed.length + removedIds.length === 0) return before;
  const after = new Map(before);
  for (const value of changed) after.set(value.id, value);
  for (const id of removedIds) after.delete(id);
  return after;
}

export const indexBoard = ({ sessions, threads, turns, health }: Board): IndexedBoard => ({
  sessions: patched(new Map(), sessions),
  threads: patched(new Map(), threads),
  turns: patched(new Map(), turns),
  health,
});

export const applyUpdate = (board: IndexedBoard, update: BoardUpdate): IndexedBoard => ({
  sessions: patched(board.sessions, update.sessions, update.removed.sessions),
  threads: patched(board.threads, update.threads, update.removed.threads),
  turns: patched(board.turns, update.turns, update.removed.turns),
  health: update.health ?? board.health,
});
