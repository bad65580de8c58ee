import { HEARTBEAT_MS } from '../../shared/delivery.ts';
import type { SessionState } from '../lifecycle/state.ts';
import { hasExited, processStartMs } from '../tap/process-state.ts';

/** A tap that was heard from this lately is not worth a system call. */
const RECENT_CONTACT_MS = 1000;
/** A start time is worked out from the uptime, so it is only this exact. */
const START_SLACK_MS = 2000;

/** Setting the clock forward makes every process look younger, so the tap must have fallen silent too. */
const hasLostItsPid = ({ pid, view, silentAwakeMs }: SessionState): boolean =>
  silentAwakeMs > 2 * HEARTBEAT_MS && (processStartMs(pid) ?? 0) > view.startedAtMs + START_SLACK_MS;

/** Whether the session is a local tap's that has ended without saying so. A paused tap has not. */
export function isTapGone(session: SessionState, currentBootId: string): boolean {
  const { view, pid, bootId, contactAtMs } = session;
  if (!view.isLocal || view.ending || Math.abs(Date.now() - contactAtMs) <= RECENT_CONTACT_MS) return false;
  return bootId !== currentBootId || hasExited(pid) || hasLostItsPid(session);
}
