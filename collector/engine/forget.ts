import { setImmediate as yieldToIngest } from 'node:timers/promises';
import { UserError } from '../../shared/user-error.ts';
import type { TurnState } from '../lifecycle/state.ts';
import { releaseTurn } from '../lifecycle/turn-end.ts';
import { isRunning } from '../lifecycle/world.ts';
import { inTransaction } from '../store/database.ts';
import { deleteThreads, scrub } from '../store/forget.ts';
import { deleteOldest } from '../store/retention.ts';
import { readSubAgentThreads, readThread } from '../store/threads.ts';
import type { Engine } from './engine.ts';

export class ThreadInUse extends UserError {}

/** A lost turn stays in memory for a while, from where a commit would write it back. */
function release(engine: Engine, isForgotten: (turn: TurnState) => boolean): void {
  for (const turn of [...engine.world.turns.values()].filter(isForgotten)) releaseTurn(engine.world, turn);
  engine.commitOrThrow();
}

/** The thread and its sub-agents, or nothing when the store has no such thread. */
export function threadFamily({ database, commit }: Engine, threadId: string): string[] {
  commit();
  if (!readThread(database, threadId)) return [];
  return [threadId, ...readSubAgentThreads(database, threadId).map(({ id }) => id)];
}

export function forgetThreads(engine: Engine, threadIds: string[]): number {
  const { world, database } = engine;
  const isForgotten = ({ view }: TurnState): boolean => threadIds.includes(view.threadId);
  const open = [...world.turns.values()].find((turn) => isForgotten(turn) && isRunning(turn));
  if (open) throw new ThreadInUse(`Turn ${open.view.id} is still running. Interrupt it or let it end, then try again.`);
  release(engine, isForgotten);
  const turns = inTransaction(database, () => deleteThreads(database, threadIds));
  for (const id of threadIds) world.threads.delete(id);
  scrub(database);
  return turns;
}

export async function forgetBefore(engine: Engine, beforeMs: number): Promise<number> {
  const { database } = engine;
  release(engine, ({ view }) => view.endedAtMs !== null && view.endedAtMs < beforeMs);
  let turns = 0;
  for (;;) {
    const removed = inTransaction(database, () => deleteOldest(database, beforeMs));
    turns += removed.turns;
    if (removed.rows === 0) break;
    await yieldToIngest();
  }
  scrub(database);
  return turns;
}
