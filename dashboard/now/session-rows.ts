import type { Session, Thread, Turn } from '../../shared/model.ts';
import type { IndexedBoard } from '../live/board.ts';

export type SessionRow = {
  key: string;
  session: Session;
  /** Absent for a session with no thread to show. */
  thread?: Thread;
  turn?: Turn;
  isSubAgent: boolean;
  isFirstOfSession: boolean;
  /** The session's threads that have no row. */
  idleCount: number;
};

// Ids begin with a timestamp and never change, so rows keep their places.
const byId = (a: { id: string }, b: { id: string }): number => (a.id < b.id ? -1 : 1);

const isOpen = (thread: Thread): boolean => !thread.isInternal && thread.status !== 'unloaded';

function grouped<Value>(values: Iterable<Value>, keyOf: (value: Value) => string): Map<string, Value[]> {
  const groups = new Map<string, Value[]>();
  for (const value of values) {
    const group = groups.get(keyOf(value));
    if (group) group.push(value);
    else groups.set(keyOf(value), [value]);
  }
  return groups;
}

/** An editor keeps dozens of threads loaded, so idle ones are left to the session's own page. */
function threadsToShow(threads: Thread[], isBusy: (thread: Thread) => boolean): Thread[] {
  const shown = threads.filter(isBusy).sort(byId);
  if (shown.length === 0) {
    const topLevel = threads.filter((thread) => !thread.parentThreadId);
    return topLevel.sort((a, b) => b.statusSinceMs - a.statusSinceMs).slice(0, 1);
  }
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

/** A row for each busy thread of each live session, or its latest idle one: oldest session first, sub-agents under their parents. */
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
      const own = threadsBySession.get(session.id)?.filter(isOpen) ?? [];
      // A filter looks through the idle ones too.
      const shown = threadsToShow(own, words.length > 0 ? () => true : isBusy);
      return (shown.length > 0 ? shown : [undefined])
        .map(
          (thread): SessionRow => ({
            key: `${session.id} ${thread?.id ?? ''}`,
            session,
            thread,
            turn: thread && running.get(thread.id),
            isSubAgent: Boolean(thread?.parentThreadId),
            isFirstOfSession: false,
            idleCount: own.length - shown.length,
          }),
        )
        .filter((row) => words.length === 0 || matches(row, words))
        .map((row, index) => (index === 0 ? { ...row, isFirstOfSession: true } : row));
    });
}
