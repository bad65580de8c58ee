import type { EventOf } from '../../shared/events.ts';
import { statusOnlyDiagnosis } from './diagnoses/diagnose.ts';
import { addNote } from './markers.ts';
import { settle } from './phases.ts';
import { abandonItems } from './spans.ts';
import type { SessionState, TurnState } from './state.ts';
import { threadOf } from './threads.ts';
import { endByStatus, endIfOnlyStatusCan, endTurn, retireIfDone } from './turn-end.ts';
import { passOn } from './turn-loss.ts';
import { markBegun } from './turn-start.ts';
import { alignWithStatus } from './waits.ts';
import { isOwner, isRunning, liveTurnsOn, saveTurn, type World } from './world.ts';

const turnsOnThread = (world: World, session: SessionState, threadId: string): TurnState[] =>
  liveTurnsOn(world, threadId).filter(({ reporterIds }) => reporterIds.includes(session.view.id));

function applyStatus(world: World, session: SessionState, turn: TurnState, event: EventOf<'thread-status'>): void {
  const { status, atMs } = event;
  saveTurn(world, turn);
  if (status === 'active') {
    // Once the next turn has been asked for, the activity is that turn's.
    if (turn.idle && turn.isFollowed) return;
    turn.idle = undefined;
    if (turn.isUnwatched || session.unseenEvents.includes('turn-started')) markBegun(world, session, turn, atMs);
    if (turn.isPartial || session.unseenEvents.includes('ask-resolved')) alignWithStatus(world, turn, event);
  } else if (status === 'unloaded') {
    if (turn.idle) endByStatus(world, turn, turn.idle);
    else {
      addNote(turn, 'Its thread was closed before the turn was seen to end.');
      endTurn(world, turn, 'lost', atMs);
    }
  } else if (turn.hasBegun) {
    // An idle that comes before the turn has begun is left over from the turn before.
    turn.idle = { atMs, isError: status === 'error' };
    endIfOnlyStatusCan(world, session, turn);
  }
  settle(world, turn, atMs);
}

function abandonCommands(world: World, turn: TurnState, atMs: number): void {
  abandonItems(world, turn, atMs, () => true);
  retireIfDone(world, turn);
}

export function onThreadStatus(world: World, session: SessionState, event: EventOf<'thread-status'>): void {
  const { threadId, status, atMs } = event;
  const { view } = threadOf(world, session, threadId, atMs);
  if (atMs >= view.statusSinceMs) {
    if (view.isStatusOnly) view.diagnosis = statusOnlyDiagnosis(view, event);
    if (view.status !== status) view.statusSinceMs = atMs;
    view.status = status;
  }
  for (const turn of turnsOnThread(world, session, threadId)) {
    if (isOwner(session, turn) && isRunning(turn)) applyStatus(world, session, turn, event);
    if (status === 'unloaded' && !isRunning(turn) && !turn.loss) abandonCommands(world, turn, atMs);
  }
}

export function onUnsubscribed(world: World, session: SessionState, threadId: string, atMs: number): void {
  threadOf(world, session, threadId, atMs).hasUnsubscribed = true;
  session.looseAsks = session.looseAsks.filter((ask) => ask.threadId !== threadId);
  for (const turn of turnsOnThread(world, session, threadId)) {
    if (!isRunning(turn)) {
      if (isOwner(session, turn) && !turn.loss) abandonCommands(world, turn, atMs);
    } else if (!passOn(world, session, turn)) {
      turn.isUnwatched = true;
      turn.isPartial = true;
      addNote(turn, 'Its client unsubscribed, so what it did after that, and those tokens, went unseen.');
      saveTurn(world, turn);
      endIfOnlyStatusCan(world, session, turn);
      settle(world, turn, atMs);
    }
  }
}
