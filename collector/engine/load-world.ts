import type { Delays } from '../lifecycle/delays.ts';
import { createWorld, type World } from '../lifecycle/world.ts';
import type { Database } from '../store/database.ts';
import { readLiveSessions, readSession } from '../store/sessions.ts';
import { readLiveThreads, readThread } from '../store/threads.ts';
import { readLiveTurns, readTurn } from '../store/turns.ts';

/** The lifecycle as it stood at the last commit, with the store as its archive. */
export function loadWorld(database: Database, delays: Delays, nowMs: number): World {
  return createWorld(
    { sessions: readLiveSessions(database), threads: readLiveThreads(database), turns: readLiveTurns(database) },
    {
      session: (id) => readSession(database, id),
      thread: (id) => readThread(database, id),
      turn: (id) => readTurn(database, id),
    },
    delays,
    nowMs,
  );
}
