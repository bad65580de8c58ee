// Removes a thread, or all before a time, from wherever it may be: memory, the store, the spool and late batches.
import { setImmediate as yieldToIngest } from 'node:timers/promises';
import type { ForgetRequest } from '../../shared/forgetting.ts';
import { UserError } from '../../shared/user-error.ts';
import type { StateFolder } from '../home/state-folder.ts';
import { diagnoseSession } from '../lifecycle/diagnoses/diagnose.ts';
import type { SessionState, TurnState } from '../lifecycle/state.ts';
import { releaseTurn } from '../lifecycle/turn-end.ts';
import { findSession, isRunning, ownerOf, saveSession, saveThread, type World } from '../lifecycle/world.ts';
import { inTransaction } from '../store/database.ts';
import { deleteThreads, deleteUnsentBefore, readSessionIdsOf, scrub } from '../store/forget.ts';
import { deleteOldest } from '../store/retention.ts';
import { readSubAgentThreads, readThread } from '../store/threads.ts';
import { localityOf } from '../tap/locality.ts';
import { forgetSpooledBefore, forgetSpooledThreads, spooledThreads } from '../tap/spool-forget.ts';
import type { Engine } from './engine.ts';
import type { Forgotten } from './forgotten.ts';
import { isTapGone } from './gone-taps.ts';

export class ThreadInUse extends UserError {}
export class NoSuchThread extends UserError {}

type Holders = { engine: Engine; folder: StateFolder; forgotten: Forgotten };

/** A lost turn stays in memory for a while, from where a commit would write it back. */
function releaseTurns(world: World, isForgotten: (turn: TurnState) => boolean): void {
  for (const turn of [...world.turns.values()].filter(isForgotten)) releaseTurn(world, turn);
}

/** A session quotes what no turn could take. Codex's refusals and last words do not say which thread they are about. */
function removeQuotes(
  world: World,
  session: SessionState,
  isForgotten: (source: { atMs: number; threadId?: string }) => boolean,
): void {
  const { view, refusal } = session;
  for (const open of [...Object.values(session.requests), ...session.looseAsks]) {
    if (open.preview !== undefined && isForgotten(open)) open.preview = undefined;
  }
  if (refusal && isForgotten(refusal)) refusal.message = undefined;
  if (view.ending && isForgotten({ atMs: view.endedAtMs ?? 0 })) view.ending.stderr = undefined;
  if (view.diagnosis) diagnoseSession(world, session, Date.now());
  saveSession(world, session);
}

/** The thread and its sub-agents at any depth, whether the store or only the spool knows of them. */
function familyOf({ engine: { database }, folder }: Holders, threadId: string): Set<string> {
  const spooled = spooledThreads(folder);
  const stored = readThread(database, threadId);
  if (!stored && !spooled.has(threadId))
    throw new NoSuchThread('No such thread. Give its whole id; retention may also have removed it.');
  const parentId = stored?.view.parentThreadId ?? spooled.get(threadId);
  if (parentId && (spooled.has(parentId) || readThread(database, parentId)))
    throw new UserError(`That is a sub-agent of thread ${parentId}, whose turns quote it. Forget that thread instead.`);
  const family = new Set([threadId, ...readSubAgentThreads(database, threadId).map(({ id }) => id)]);
  for (const member of family) for (const [id, parent] of spooled) if (parent === member) family.add(id);
  return family;
}

function forgetThread(holders: Holders, threadId: string): number {
  const { engine, folder, forgotten } = holders;
  const { world, database } = engine;
  const family = familyOf(holders, threadId);
  const isInFamily = ({ view }: TurnState): boolean => family.has(view.threadId);
  for (const turn of [...world.turns.values()].filter(isInFamily).filter(isRunning)) {
    const owner = ownerOf(world, turn);
    if (owner && !isTapGone(owner, localityOf(folder).bootId))
      throw new ThreadInUse(`Turn ${turn.view.id} is still running. Interrupt it or let it end, then try again.`);
  }

  forgotten.addThreads(family);
  forgetSpooledThreads(folder, family);
  releaseTurns(world, isInFamily);
  for (const sessionId of readSessionIdsOf(database, [...family])) {
    const session = findSession(world, sessionId);
    if (session) removeQuotes(world, session, (source) => family.has(source.threadId ?? threadId));
  }
  engine.commitOrThrow();
  const turns = inTransaction(database, () => deleteThreads(database, [...family]));
  for (const id of family) world.threads.delete(id);
  return turns;
}

function releaseAllBefore(world: World, beforeMs: number): void {
  const hasEnded = ({ view }: TurnState | SessionState): boolean => (view.endedAtMs ?? Infinity) < beforeMs;
  releaseTurns(world, hasEnded);
  for (const thread of world.threads.values()) {
    const isBusy = thread.runningTurnId || thread.pendingStart || thread.runningChildThreadIds.length > 0;
    if (!isBusy && thread.activeAtMs < beforeMs) thread.isLive = false;
    // It is an earlier turn's, and nothing says which.
    thread.view.prompt = null;
    saveThread(world, thread);
  }
  for (const session of world.sessions.values()) {
    if (hasEnded(session)) session.isLive = false;
    removeQuotes(world, session, ({ atMs }) => atMs < beforeMs);
  }
}

async function forgetBefore({ engine, folder, forgotten }: Holders, beforeMs: number): Promise<number> {
  const { world, database } = engine;
  forgotten.addBefore(beforeMs);
  forgetSpooledBefore(folder, beforeMs);
  releaseAllBefore(world, beforeMs);
  engine.commitOrThrow();
  deleteUnsentBefore(database, beforeMs);
  let turns = 0;
  for (;;) {
    const removed = inTransaction(database, () => deleteOldest(database, beforeMs));
    turns += removed.turns;
    if (removed.rows === 0) return turns;
    await yieldToIngest();
  }
}

/** Resolves with how many stored turns went. */
export async function forget(holders: Holders, request: ForgetRequest): Promise<number> {
  holders.engine.commitOrThrow();
  const turns =
    'threadId' in request
      ? forgetThread(holders, request.threadId)
      : // A time to come would go on erasing what has yet to happen.
        await forgetBefore(holders, Math.min(request.beforeMs, Date.now()));
  scrub(holders.engine.database);
  return turns;
}
