// Finds the turn that an event speaks of, and lets the event count once however many sessions report it.
import type { EventOf, TapEvent } from '../../shared/events.ts';
import { LIMITS } from '../../shared/limits.ts';
import { noteNewsOfBackground, noteStreaming, onRetry, retractFinalAnswer } from './calls.ts';
import { onDeltas, onItemCompleted, onItemStarted } from './items.ts';
import { settle } from './phases.ts';
import { raiseGap } from './signals.ts';
import type { SessionState, TurnState } from './state.ts';
import { threadOf } from './threads.ts';
import { endIfOnlyStatusCan, onTurnCompleted, retireIfDone } from './turn-end.ts';
import { claim } from './turn-loss.ts';
import { markBegun, markJoinedLate, openTurn, rename, turnNamed } from './turn-start.ts';
import { countUsage, trackThreadUsage } from './usage.ts';
import { openWait } from './waits.ts';
import { isRunning, liveTurnsOn, runningTurnOn, runningTurnsOf, saveTurn, type World } from './world.ts';

type InTurn = { threadId: string; turnId: string; atMs: number };
type TurnEvent = Extract<TapEvent, InTurn>;

/** Opens a turn whose work shows up before, or without, its start event. */
function openUnannounced(world: World, session: SessionState, event: InTurn): TurnState {
  const thread = threadOf(world, session, event.threadId, event.atMs);
  const seesEveryTurn = session.view.mode === 'stdio' && !thread.hasUnsubscribed && !session.hasSkippedThreads;
  const isExpected = thread.pendingStart || seesEveryTurn;
  const turn = openTurn(world, session, thread, event);
  if (!isExpected) markJoinedLate(turn);
  return turn;
}

function onTurnStarted(world: World, session: SessionState, event: EventOf<'turn-started'>): void {
  const { threadId, turnId, atMs } = event;
  const thread = threadOf(world, session, threadId, atMs);
  if (turnId === thread.strayTurnId) return;
  const running = runningTurnOn(world, threadId);
  let turn = turnNamed(world, threadId, turnId);
  if (!turn && running?.view.kind === 'review' && !running.hasStartEvent) {
    thread.strayTurnId = turnId;
    turn = running;
  }
  turn ??= openTurn(world, session, thread, event);
  if (!claim(world, session, turn, atMs) || !isRunning(turn)) return;
  turn.hasStartEvent = true;
  markBegun(world, session, turn, atMs);
  settle(world, turn, atMs);
}

function turnOfItem(world: World, session: SessionState, event: EventOf<'item-started'>): TurnState | undefined {
  const { threadId, turnId, item } = event;
  const known = turnNamed(world, threadId, turnId);
  if (known || item.role === 'note' || item.role === 'hook') return known;
  const running = runningTurnOn(world, threadId);
  // A review that another client started: its start event had a stray id, and this is the real one.
  const isStray = running && item.role === 'input' && !running.requestSpanId && running.lastItemId === undefined;
  if (!isStray) return openUnannounced(world, session, event);
  const thread = threadOf(world, session, threadId, event.atMs);
  thread.strayTurnId = running.codexTurnId;
  rename(world, thread, running, turnId);
  return running;
}

function onWorkSeen(world: World, session: SessionState, turn: TurnState, atMs: number): void {
  markBegun(world, session, turn, atMs);
  if (turn.hasStartEvent) return;
  turn.hasStartEvent = true;
  const detail = "A turn's items arrived without its start event.";
  raiseGap(world, session, turn, { kind: 'missing-event', absentEvent: 'turn-started', atMs, detail });
}

/** A command that outlives its turn may be reported under the id of a later one. */
function turnHolding(world: World, turn: TurnState, itemId: string): TurnState {
  const holds = ({ items }: TurnState): boolean => items.some(({ span }) => span.itemId === itemId);
  return holds(turn) ? turn : (liveTurnsOn(world, turn.view.threadId).find(holds) ?? turn);
}

function applyToTurn(world: World, session: SessionState, turn: TurnState, event: TurnEvent): void {
  const { atMs } = event;
  if (event.type === 'item-completed') {
    const holder = turnHolding(world, turn, event.item.id);
    onItemCompleted(world, session, holder, event);
    if (!isRunning(holder)) retireIfDone(world, holder);
  } else if (event.type === 'deltas') {
    onDeltas(turn, event);
  } else if (!isRunning(turn)) {
    return;
  } else if (event.type === 'item-started') {
    if (event.item.role !== 'note' && event.item.role !== 'hook') onWorkSeen(world, session, turn, atMs);
    onItemStarted(world, session, turn, event);
  } else if (event.type === 'usage') {
    countUsage(world, session, threadOf(world, session, event.threadId, atMs), turn, event);
  } else if (event.type === 'plan') {
    retractFinalAnswer(turn);
    noteStreaming(turn, atMs);
  } else if (event.type === 'turn-error' && event.willRetry) {
    onRetry(world, session, turn, event);
  } else if (event.type === 'turn-error') {
    turn.view.error = event.error;
    endIfOnlyStatusCan(world, session, turn);
  } else if (event.type === 'turn-completed') {
    onTurnCompleted(world, session, turn, event);
  }
  settle(world, turn, atMs);
}

export function onTurnEvent(world: World, session: SessionState, event: TurnEvent): void {
  const { threadId, turnId, atMs } = event;
  if (event.type === 'turn-started') {
    onTurnStarted(world, session, event);
    return;
  }
  if (event.type === 'poll') {
    noteNewsOfBackground(world, threadId, atMs);
    return;
  }
  if (event.type === 'usage') trackThreadUsage(world, session, threadOf(world, session, threadId, atMs), event);

  const turn = event.type === 'item-started' ? turnOfItem(world, session, event) : turnNamed(world, threadId, turnId);
  // Resuming a thread replays its last usage, which shows nothing of a lost turn's fate.
  if (!turn || (turn.loss && event.type === 'usage')) return;
  if (claim(world, session, turn, atMs)) {
    applyToTurn(world, session, turn, event);
  } else if (event.type === 'turn-completed' && isRunning(turn)) {
    turn.endedElsewhere = event;
    saveTurn(world, turn);
  }
}

function turnsAsking(world: World, session: SessionState, { threadId, turnId, atMs }: EventOf<'ask'>): TurnState[] {
  // One that names no thread, such as a token refresh, holds up the whole session.
  if (threadId === undefined) return runningTurnsOf(world, session);
  const named = turnId === undefined ? undefined : turnNamed(world, threadId, turnId);
  const turn = named ?? runningTurnOn(world, threadId);
  if (turn) return turn.loss || isRunning(turn) ? [turn] : [];
  return turnId === undefined ? [] : [openUnannounced(world, session, { threadId, turnId, atMs })];
}

export function onAsk(world: World, session: SessionState, event: EventOf<'ask'>): void {
  const { id, method, kind, atMs, preview, threadId } = event;
  const turns = turnsAsking(world, session, event);
  if (turns.length === 0 && session.looseAsks.length < LIMITS.openRequestsPerSession) {
    session.looseAsks.push({ id, method, kind, atMs, preview, threadId });
  }
  for (const turn of turns) {
    if (!claim(world, session, turn, atMs)) continue;
    if (threadId !== undefined) markBegun(world, session, turn, atMs);
    openWait(world, turn, { id, method, kind, atMs, preview }, event.itemId);
    settle(world, turn, atMs);
  }
}
