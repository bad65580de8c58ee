// A tap's clock can be hours off. Its times are moved onto ours, so that nothing looks stuck or gone.
import type { SessionState } from './state.ts';

/** Less than this could be the network, or a busy moment. A local tap shares our clock unless it is faked. */
const toleranceMs = (isLocal: boolean): number => (isLocal ? 60_000 : 5000);
const AGREEMENT_MS = 1000;

export const firstClockOffsetMs = (apparentOffsetMs: number, isLocal: boolean): number =>
  Math.abs(apparentOffsetMs) > toleranceMs(isLocal) ? apparentOffsetMs : 0;

/** One delivery can have been held up, so the offset changes only when two in a row agree. */
export function reviseClockOffset(session: SessionState, apparentOffsetMs: number): void {
  const { clockOffsetMs, doubtfulOffsetMs = Infinity, view } = session;
  session.doubtfulOffsetMs = undefined;
  if (Math.abs(apparentOffsetMs - clockOffsetMs) <= toleranceMs(view.isLocal)) return;
  if (Math.abs(apparentOffsetMs - doubtfulOffsetMs) > AGREEMENT_MS) session.doubtfulOffsetMs = apparentOffsetMs;
  else session.clockOffsetMs = firstClockOffsetMs(apparentOffsetMs, view.isLocal);
}

/** Never earlier than what the session has already reported. */
export function advanceClock(session: SessionState, tapTimeMs: number): number {
  session.knownUntilMs = Math.max(session.knownUntilMs, tapTimeMs + session.clockOffsetMs);
  return session.knownUntilMs;
}
