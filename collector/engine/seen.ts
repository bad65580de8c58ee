import type { SeenRequest } from '../../shared/api.ts';
import { findTurn, saveTurn } from '../lifecycle/world.ts';
import { inTransaction } from '../store/database.ts';
import { markAllSeen } from '../store/turns.ts';
import type { Engine } from './engine.ts';

export function markSeen({ world, database, commitOrThrow }: Engine, { turnIds }: SeenRequest): void {
  for (const id of turnIds ?? [...world.turns.keys()]) {
    const turn = findTurn(world, id);
    if (!turn || turn.view.status === 'running' || turn.view.isSeen) continue;
    turn.view.isSeen = true;
    saveTurn(world, turn);
  }
  commitOrThrow();
  if (!turnIds) inTransaction(database, () => markAllSeen(database));
}
