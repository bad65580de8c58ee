import type { Session, Thread, Turn } from '../../shared/model.ts';
import type { IndexedBoard } from '../live/board.ts';

/** An editor keeps dozens of threads loaded. The session's own page lists the rest. */
const IDLE_THREADS_SHOWN = 3;

export type SessionRow = {
  key: string;
  session: Session;
  /** Absent for a session with no thread to show. */
  thread?: Thread;
  turn?: Turn;
  isSubAgent: boolean;
  isFirstOfSession: boolean;
};

// Ids begin with a timestamp and never change, so rows keep their places.
const byId = (a: { id: string }, b: { id: string }): number => (a.id < b.id ? -1 : 1);

function grouped<Value>(values: Iterable<Value>, keyOf: (value: Value) => string): Map<string, Value[]> {
  const groups = new Map<string, Value[]>();
  for (const value of values) {
    const group = groups.get(keyOf(value));
    if (group) group.push(value);
    else groups.set(keyOf(value), [value]);
  }
  return groups;
}

function threadsToShow(threads: Thread[], isBusy: (thread: Thread) => boolean): Thread[] {
  const own = threads.filter((thread) => !thread.isInternal);
  const idle = own
    .filter((thread) => !isBusy(thread) && !thread.parentThreadId && thread.status !== 'unloaded')
    .sort((a, b) => b.statusSinceMs - a.statusSinceMs);
  const used = idle.filter((thread) => thread.turnCount > 0 || thread.isStatusOnly);
  const shown = [...own.filter(isBusy), ...used.slice(0, IDLE_THREADS_SHOWN)].sort(byId);
  if (shown.length === 0) return idle.slice(0, 1);
  const shownIds = new Set(shown.map(({ id }) => id));
  const byParent = grouped(shown, ({ parentThreadId: id }) => (id && shownIds.has(id) ? id : ''));
  const under = (parentId: string): Thread[] =>
    (byParent.get(parentId) ?? []).flatMap((thread) => [thread, ...under(thread.id)]);
  return under('');
}

function matches({ session, thread, turn }: SessionRow, words: string[]): boolean {
  const texts = [session.client, session.host, session.label, thread?.name, thread?.project, thread?.branch];
  const text = [...texts, thread?.id, turn?.prompt].join('\n').toLowerCase();
  return words.every((word) => text.includes(word));
}

/** A row for each thread worth seeing of each live session, oldest session first, sub-agents under their parents. */
export function sessionRows({ sessions, threads, turns }: IndexedBoard, filter: string): SessionRow[] {
  const words = filter.toLowerCase().match(/\S+/g) ?? [];
  const threadsBySession = grouped(threads.values(), (thread) => thread.sessionId);
  const running = new Map<string, Turn>();
  for (const turn of turns.values()) if (turn.status === 'running') running.set(turn.threadId, turn);
  const isBusy = (thread: Thread): boolean => thread.status === 'active' || running.has(thread.id);

  return [...sessions.values()]
    .filter((session) => session.endedAtMs === null)
    .sort((a, b) => a.startedAtMs - b.startedAtMs || byId(a, b))
    .flatMap((session) => {
      const shown = threadsToShow(threadsBySession.get(session.id) ?? [], isBusy);
      return (shown.length > 0 ? shown : [undefined])
        .map(
          (thread): SessionRow => ({
            key: `${session.id} ${thread?.id ?? ''}`,
            session,
            thread,
            turn: thread && running.get(thread.id),
            isSubAgent: Boolean(thread?.parentThreadId),
            isFirstOfSession: false,
          }),
        )
        .filter((row) => words.length === 0 || matches(row, words))
        .map((row, index) => (index === 0 ? { ...row, isFirstOfSession: true } : row));
    });
}
