import type { Changes } from '../../shared/records.ts';
import type { Database } from './database.ts';
import { figuresOfRpc, figuresOfSignal } from './figures.ts';
import { writeLoad } from './load.ts';
import { rollupBatch } from './rollups.ts';
import { writeRpc, writeSession } from './sessions.ts';
import { writeThread } from './threads.ts';
import { deleteTurn, writeTurn } from './turns.ts';

/** Call inside a transaction: a session's acknowledged sequence and the effects of its events must land together. */
export function writeChanges(database: Database, changes: Changes): void {
  const rollups = rollupBatch(database);
  for (const session of changes.sessions) writeSession(database, session);
  for (const thread of changes.threads) writeThread(database, thread);
  for (const id of changes.removedTurnIds) deleteTurn(database, rollups, id);
  for (const turn of changes.turns) writeTurn(database, rollups, turn, changes.spansByTurn.get(turn) ?? []);
  for (const { sessionId, rpc } of changes.rpcs) {
    writeRpc(database, sessionId, rpc);
    const figures = figuresOfRpc(rpc);
    if (figures) rollups.add(JSON.stringify(figures), 1);
  }
  for (const hit of changes.signalHits) rollups.add(JSON.stringify(figuresOfSignal(hit)), 1);
  rollups.writeLater();
  writeLoad(database, changes.load);
}
