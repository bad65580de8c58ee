// A turn belongs to its thread, not to a connection: on a socket it outlives its client and can have two.
import type { SessionEnding } from '../../shared/model.ts';
import { diagnoseTurn } from './diagnoses/diagnose.ts';
import { nextSpanId } from './ids.ts';
import { addMarker, addNote } from './markers.ts';
import { abandonItems } from './spans.ts';
import type { SessionState, TurnState } from './state.ts';
import { noteChildRunning } from './sub-agents.ts';
import { follow, threadOf } from './threads.ts';
import { exportTurn, onTurnCompleted, retireIfDone, stopTurn } from './turn-end.ts';
import {
  isOwner,
  isRunning,
  listOnThread,
  ownerOf,
  saveSession,
  saveTurn,
  unlistFromSession,
  type World,
} from './world.ts';

/** An exported span never changes, so a turn lost on a socket gets this long to show up again. */
const EXPORT_HOLD_MS = 10 * 60_000;

function resume(world: World, session: SessionState, turn: TurnState, atMs: number): void {
  const { view, loss } = turn;
  const lostAtMs = view.startedAtMs + view.durationMs;
  if (loss?.exportAtMs === undefined) {
    turn.links = [{ traceId: view.traceId, spanId: view.spanId, relation: 'continues' }];
    turn.rootStartMs = lostAtMs;
    view.spanId = nextSpanId(turn);
  }
  // A request outlives its client, so a wait went on. What else the turn did meanwhile, nobody saw.
  const wasWaiting = loss?.activity?.part === 'waiting';
  view.activity = { part: wasWaiting ? 'waiting' : 'other', sinceMs: lostAtMs, label: 'Running with no client' };
  if (!wasWaiting) addNote(turn, 'It ran for a while with no client, so some of its items and tokens may be missing.');
  view.status = 'running';
  view.endedAtMs = null;
  view.isSeen = false;
  turn.runningSinceMs = lostAtMs;
  turn.progressAtMs = atMs;
  turn.loss = undefined;
  turn.isLive = true;
  addMarker(turn, { kind: 'reconnect', atMs, text: 'The turn showed up again after its connection was lost.' });

  const thread = threadOf(world, session, view.threadId, atMs);
  follow(session, thread, atMs);
  listOnThread(world, thread, turn);
  if (thread.view.lastTurnId !== view.id) return;
  thread.runningTurnId = view.id;
  noteChildRunning(world, thread, true);
}

function handOver(turn: TurnState, sessionId: string): void {
  turn.reporterIds = [sessionId, ...turn.reporterIds.filter((id) => id !== sessionId)];
  turn.view.sessionId = sessionId;
  turn.handedOverAtMs = turn.lastEventAtMs;
  turn.isPartial = true;
  turn.isUnwatched = false;
}

function canReport(owner: SessionState | undefined): boolean {
  return owner?.view.endedAtMs === null && owner.view.noContactSinceMs === null && owner.blockedSinceMs === undefined;
}

/** Notes that the session reports this turn, and says whether its event is the one that counts. */
export function claim(world: World, session: SessionState, turn: TurnState, atMs: number): boolean {
  const sessionId = session.view.id;
  if (!isRunning(turn) && !turn.loss) return isOwner(session, turn);
  const isNews = atMs > turn.lastEventAtMs;
  if (turn.loss && !isNews) return false;

  const needsOwner = turn.loss || turn.isUnwatched || (!isOwner(session, turn) && !canReport(ownerOf(world, turn)));
  if (!turn.reporterIds.includes(sessionId)) {
    turn.reporterIds.push(sessionId);
    session.turnIds.push(turn.view.id);
    saveSession(world, session);
  }
  saveTurn(world, turn);
  if (needsOwner && isNews) {
    handOver(turn, sessionId);
    if (turn.loss) resume(world, session, turn, atMs);
  }
  if (!isOwner(session, turn) || atMs <= (turn.handedOverAtMs ?? -1)) return false;
  turn.lastEventAtMs = Math.max(turn.lastEventAtMs, atMs);
  return true;
}

/** Takes the session off a running turn, if another still reports it. */
export function passOn(world: World, session: SessionState, turn: TurnState): boolean {
  const others = turn.reporterIds.filter(
    (id) => id !== session.view.id && world.sessions.get(id)?.view.endedAtMs === null,
  );
  const [heirId] = others;
  if (heirId === undefined) return false;
  const wasOwner = isOwner(session, turn);
  turn.reporterIds = others;
  unlistFromSession(world, session, turn);
  saveTurn(world, turn);
  if (!wasOwner) return true;
  handOver(turn, heirId);
  if (turn.endedElsewhere) onTurnCompleted(world, session, turn, turn.endedElsewhere);
  return true;
}

/** The session can tell nothing more of this turn. */
export function cutOff(
  world: World,
  session: SessionState,
  turn: TurnState,
  ending: SessionEnding,
  atMs: number,
): void {
  if (isRunning(turn)) {
    if (passOn(world, session, turn)) return;
    const { activity } = turn.view;
    stopTurn(world, turn, 'lost', atMs);
    turn.loss = { activity, ending, isOutputEnded: session.outputEndedAtMs !== undefined };
    session.hasLostTurns = true;
    diagnoseTurn(world, turn, atMs);
    if (session.view.mode === 'stdio') exportTurn(world, turn, false);
    else turn.loss.exportAtMs = atMs + EXPORT_HOLD_MS;
  } else if (!isOwner(session, turn)) {
    return;
  } else if (turn.loss) {
    // Its output ended first, and now the process has too.
    turn.loss.ending = ending;
    turn.loss.isOutputEnded = false;
    diagnoseTurn(world, turn, atMs);
  } else {
    abandonItems(world, turn, atMs, () => true);
  }
  saveTurn(world, turn);
  retireIfDone(world, turn);
}

export function exportIfHeldLongEnough(world: World, turn: TurnState, nowMs: number): void {
  if (!turn.loss?.exportAtMs || nowMs < turn.loss.exportAtMs) return;
  turn.loss.exportAtMs = undefined;
  exportTurn(world, turn, false);
}
