import { diagnoseSession, diagnoseTurn } from './diagnoses/diagnose.ts';
import { settle } from './phases.ts';
import type { SessionState } from './state.ts';
import { retireIfDone } from './turn-end.ts';
import { flagUnansweredRequests } from './unanswered-requests.ts';
import { isOwner, saveSession, turnsOf, type World } from './world.ts';

/** Runs every rule over a session and its turns, as they stand at `nowMs`. */
export function reviewSession(world: World, session: SessionState, nowMs: number): void {
  flagUnansweredRequests(world, session, nowMs);
  // Newest first, which puts sub-agents before the parents that take on their diagnosis.
  for (const turn of turnsOf(world, session).reverse()) {
    if (!isOwner(session, turn)) continue;
    settle(world, turn, nowMs);
    diagnoseTurn(world, turn, nowMs);
    retireIfDone(world, turn);
  }
  diagnoseSession(world, session, nowMs);

  const { view, codexLog } = session;
  if (!session.isLive || !view.ending || view.diagnosis || codexLog.readUntilMs !== undefined) return;
  if (turnsOf(world, session).some((turn) => isOwner(session, turn))) return;
  session.isLive = false;
  saveSession(world, session);
}
