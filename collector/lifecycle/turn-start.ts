import type { EventOf } from '../../shared/events.ts';
import type { Turn } from '../../shared/model.ts';
import { idsFrom } from './ids.ts';
import { addNote } from './markers.ts';
import { contextOf, finishSpan, linkTo } from './spans.ts';
import type { PendingStart, SessionState, ThreadState, TurnState } from './state.ts';
import { delegationFromRoot, noteChildRunning, placeUnder } from './sub-agents.ts';
import { describeTurn, follow, originOf } from './threads.ts';
import { supersede } from './turn-end.ts';
import {
  findTurn,
  isOwner,
  isRunning,
  listOnThread,
  liveTurnsOn,
  runningTurnOn,
  saveSession,
  saveThread,
  saveTurn,
  type World,
} from './world.ts';

/** Codex's turn id is our id too, unless a turn on another thread has taken it. */
const qualifiedId = (threadId: string, codexTurnId: string): string => `${codexTurnId}@${threadId}`;

export function turnNamed(world: World, threadId: string, codexTurnId: string): TurnState | undefined {
  const turn = findTurn(world, codexTurnId);
  return !turn || turn.view.threadId === threadId ? turn : findTurn(world, qualifiedId(threadId, codexTurnId));
}

const freeId = (world: World, threadId: string, codexTurnId: string): string =>
  findTurn(world, codexTurnId) ? qualifiedId(threadId, codexTurnId) : codexTurnId;

export const kindStartedBy = ({ intent }: EventOf<'request'>): Turn['kind'] | undefined =>
  intent === 'prompt' || intent === 'review' || intent === 'compaction' ? intent : undefined;

function newTurn(
  session: SessionState,
  thread: ThreadState,
  id: string,
  atMs: number,
  start?: PendingStart,
): TurnState {
  const request = start?.request;
  const threadId = thread.view.id;
  const ids = idsFrom(`turn ${threadId} ${id}`);
  const { traceId = ids.traceId, flags = session.span.trace.flags, state } = request?.trace ?? {};
  const startedAtMs = Math.min(atMs, request?.atMs ?? atMs);
  const links = [linkTo(follow(session, thread, startedAtMs), 'thread')];
  if (thread.lastTurnLink) links.push(thread.lastTurnLink);
  const context = contextOf(session, thread);
  context.turnId = id;
  return {
    view: {
      id,
      threadId,
      sessionId: session.view.id,
      parentTurnId: null,
      traceId,
      spanId: ids.spanId,
      kind: (request && kindStartedBy(request)) ?? 'prompt',
      status: 'running',
      startedAtMs,
      endedAtMs: null,
      durationMs: 0,
      time: { waitingMs: 0, toolMs: 0, modelMs: 0, otherMs: 0 },
      modelTime: 'inferred',
      activity: { part: 'other', sinceMs: startedAtMs, label: 'Starting' },
      timeline: [],
      timeToFirstOutputMs: null,
      tokens: null,
      cacheWriteTokens: 0,
      costUsd: null,
      diagnosis: null,
      notes: [],
      error: null,
      spanCount: 0,
      isSeen: false,
      model: null,
      prompt: request?.preview ?? null,
      threadName: null,
      project: null,
      branch: null,
      ...originOf(session),
    },
    isLive: true,
    pastDiagnoses: [],
    trace: { traceId, flags, state },
    context,
    links,
    parentSpanId: request?.trace.parentSpanId,
    rootStartMs: startedAtMs,
    requestSpanId: request?.trace.spanId,
    spanIdPrefix: ids.spanIdPrefix,
    spanSerial: 0,
    reporterIds: [session.view.id],
    lastEventAtMs: atMs,
    items: [],
    waits: [],
    markers: [],
    progressAtMs: atMs,
    applied: { commands: 0, edits: 0, latest: [] },
    // Another subscriber's tap can be ahead, and have told of this turn's own usage.
    seenTotals: thread.usage && thread.usage.atMs <= atMs ? [thread.usage.totalTokens] : [],
  };
}

/** What tells a tool's time from the model's. */
const TIMING_EVENTS = ['item-started', 'item-completed', 'usage', 'poll'];

function noteOptOuts({ unseenEvents }: SessionState, turn: TurnState): void {
  if (unseenEvents.some((type) => TIMING_EVENTS.includes(type)))
    addNote(turn, "Its client opted out of events that tell a tool's time from the model's, so those two are rough.");
  if (!unseenEvents.includes('turn-completed') || !unseenEvents.includes('thread-status')) return;
  turn.mayEndUnseen = true;
  addNote(turn, 'Its client opted out of both turn/completed and thread status, so its end cannot be seen.');
}

/** With no `codexTurnId`, the turn stands for a request that Codex has not answered. */
export function openTurn(
  world: World,
  session: SessionState,
  thread: ThreadState,
  { turnId: codexTurnId, rootTurnId, atMs }: { turnId?: string; rootTurnId?: string; atMs: number },
): TurnState {
  const threadId = thread.view.id;
  const unnamed = runningTurnOn(world, threadId);
  if (codexTurnId !== undefined && unnamed && unnamed.codexTurnId === undefined) {
    rename(world, thread, unnamed, codexTurnId);
    return unnamed;
  }

  const { pendingStart } = thread;
  const start = (pendingStart?.turnId ?? codexTurnId) === codexTurnId ? pendingStart : undefined;
  thread.pendingStart = undefined;
  const id = freeId(world, threadId, codexTurnId ?? `unanswered-${start?.request.trace.spanId}`);
  const turn = newTurn(session, thread, id, atMs, start);
  turn.codexTurnId = codexTurnId;
  describeTurn(turn, thread);
  noteOptOuts(session, turn);
  const delegation = start ? undefined : (thread.delegation ?? delegationFromRoot(world, threadId, rootTurnId));
  if (delegation) placeUnder(turn, delegation);

  const previous = thread.view.lastTurnId === null ? undefined : world.turns.get(thread.view.lastTurnId);
  if (previous) {
    previous.isFollowed = true;
    saveTurn(world, previous);
  }
  thread.view.turnCount++;
  thread.view.lastTurnId = id;
  thread.runningTurnId = id;
  listOnThread(world, thread, turn);
  thread.lastTurnLink = { traceId: turn.trace.traceId, spanId: turn.view.spanId, relation: 'previous' };
  noteChildRunning(world, thread, true);
  session.turnIds.push(id);
  saveSession(world, session);
  saveTurn(world, turn);
  if (start?.rpcSpan) finishSpan(world, turn, start.rpcSpan, start.rpcSpan.endMs ?? atMs);
  return turn;
}

/** Only for a turn that has stored no span yet. */
export function rename(world: World, thread: ThreadState, turn: TurnState, codexTurnId: string): void {
  const formerId = turn.view.id;
  const id = freeId(world, thread.view.id, codexTurnId);
  world.turns.delete(formerId);
  world.changes.removedTurnIds.push(formerId);
  for (const reporterId of turn.reporterIds) {
    const reporter = world.sessions.get(reporterId);
    if (!reporter) continue;
    reporter.turnIds = reporter.turnIds.map((turnId) => (turnId === formerId ? id : turnId));
    saveSession(world, reporter);
  }
  turn.codexTurnId = codexTurnId;
  turn.view.id = id;
  turn.context.turnId = id;
  thread.runningTurnId = id;
  thread.view.lastTurnId = id;
  listOnThread(world, thread, turn);
  saveThread(world, thread);
  saveTurn(world, turn);
}

/** A thread runs one turn at a time, so any older one that this session still holds open is over. */
export function markBegun(world: World, session: SessionState, turn: TurnState, atMs: number): void {
  if (turn.hasBegun) return;
  turn.hasBegun = true;
  turn.progressAtMs = atMs;
  for (const older of liveTurnsOn(world, turn.view.threadId)) {
    if (older !== turn && isRunning(older) && isOwner(session, older)) {
      supersede(world, session, older, turn.view.startedAtMs);
    }
  }
}

export function markJoinedLate(turn: TurnState): void {
  turn.isPartial = true;
  // The total that was replayed to the client can include a call whose own update is still to come.
  turn.seenTotals = [];
  addNote(turn, 'It was already running when it was first seen, so its figures cover only what came after.');
}
