// What happens because time passes and nothing arrives.
import { HEARTBEAT_MS } from '../../shared/delivery.ts';
import { AFTERMATH_MS } from './delays.ts';
import { reviewSession } from './review.ts';
import { endSession } from './session-end.ts';
import { openOverdueTurn } from './start-requests.ts';
import type { SessionState, ThreadState } from './state.ts';
import { retireThread } from './threads.ts';
import { exportIfHeldLongEnough } from './turn-loss.ts';
import { saveSession, type World } from './world.ts';

const NO_CONTACT_MS = 3.5 * HEARTBEAT_MS;
/** A longer gap between two ticks means that the collector was asleep or paused. */
const AWAY_MS = 5000;
const GIVE_UP_MS = 60 * 60_000;

/** Silence is evidence only while we know that the tap would have told us of anything else. */
function isCurrent(world: World, session: SessionState, nowMs: number): boolean {
  return (
    !session.isBehind && session.contactAtMs >= world.awakeSinceMs && nowMs - session.contactAtMs <= 2 * HEARTBEAT_MS
  );
}

/** The tap vanished with no last word, so its session ends when it was last heard of. */
export function endAbandonedSession(world: World, session: SessionState): void {
  endSession(world, session, { closedBy: 'tap' }, session.knownUntilMs);
}

function checkContact(world: World, session: SessionState, nowMs: number, awakeMs: number): void {
  const { view } = session;
  session.silentAwakeMs += awakeMs;
  if (!view.isLocal && session.silentAwakeMs >= GIVE_UP_MS) {
    endAbandonedSession(world, session);
  } else if (
    view.noContactSinceMs === null &&
    nowMs - Math.max(session.contactAtMs, world.awakeSinceMs) > NO_CONTACT_MS
  ) {
    view.noContactSinceMs = session.contactAtMs;
    saveSession(world, session);
  }
}

function checkThread(world: World, thread: ThreadState, nowMs: number): void {
  const starter = thread.pendingStart && world.sessions.get(thread.pendingStart.sessionId);
  if (starter && isCurrent(world, starter, nowMs) && !starter.view.ending)
    openOverdueTurn(world, starter, thread, nowMs);
  if (!thread.isLive || thread.runningTurnId !== undefined) return;

  const { status, sessionId } = thread.view;
  const isLongIdle =
    status !== 'active' && nowMs - thread.activeAtMs > AFTERMATH_MS && thread.runningChildThreadIds.length === 0;
  const isOrphan = world.sessions.get(sessionId)?.view.endedAtMs !== null;
  if (status === 'unloaded' || isLongIdle || isOrphan) retireThread(world, thread);
}

export function tick(world: World, nowMs: number): void {
  const sinceLastMs = nowMs - world.tickedAtMs;
  const wasAway = sinceLastMs > AWAY_MS || sinceLastMs < 0;
  if (wasAway) world.awakeSinceMs = nowMs;
  world.tickedAtMs = nowMs;

  for (const thread of world.threads.values()) checkThread(world, thread, nowMs);
  for (const turn of world.turns.values()) exportIfHeldLongEnough(world, turn, nowMs);
  for (const session of world.sessions.values()) {
    if (!session.view.ending) checkContact(world, session, nowMs, wasAway ? 0 : sinceLastMs);
    if (session.view.ending || isCurrent(world, session, nowMs)) reviewSession(world, session, nowMs);
  }
}
