import type { EventOf } from '../../shared/events.ts';
import type { SessionEnding } from '../../shared/model.ts';
import { abandonRequests } from './requests.ts';
import { raiseSignal, readCodexLogSoon } from './signals.ts';
import { contextOf } from './spans.ts';
import type { SessionState } from './state.ts';
import { cutOff } from './turn-loss.ts';
import { flagUnansweredRequests } from './unanswered-requests.ts';
import { runningTurnsOf, saveSession, turnsOf, type World } from './world.ts';

/** A tap sees a cut-off only once its client has read what was queued before it. */
const CUT_OFF_AFTER_UNBLOCKING_MS = 5000;

export function onEof(world: World, session: SessionState, { side, atMs }: EventOf<'eof'>): void {
  session.closedFirstBy ??= side;
  if (side === 'client' || session.view.mode !== 'stdio' || session.closedFirstBy === 'client') return;
  session.outputEndedAtMs = atMs;
  abandonRequests(world, session, atMs);
  for (const turn of turnsOf(world, session)) cutOff(world, session, turn, { closedBy: 'server' }, atMs);
}

function inferSlowClient(world: World, session: SessionState, atMs: number): void {
  const wasNotReading =
    session.blockedSinceMs !== undefined || atMs - (session.unblockedAtMs ?? -Infinity) < CUT_OFF_AFTER_UNBLOCKING_MS;
  if (!wasNotReading || session.codexLog.counts['slow-client']) return;
  const detail = 'Codex closed the connection while the client was not reading, so what it had queued is lost.';
  raiseSignal(
    world,
    session,
    { kind: 'slow-client', evidence: 'inferred', atMs, detail },
    runningTurnsOf(world, session),
  );
}

export function endSession(world: World, session: SessionState, ending: SessionEnding, atMs: number): void {
  const { view, span } = session;
  if (view.mode === 'socket' && ending.closedBy === 'server') inferSlowClient(world, session, atMs);
  flagUnansweredRequests(world, session, atMs);
  const requests = Object.values(session.requests);
  if (requests.length > 0) readCodexLogSoon(world, session, atMs);
  session.endedBeforeHandshake = requests.some(({ intent }) => intent === 'initialize');
  abandonRequests(world, session, atMs);
  session.looseAsks = [];
  session.blockedSinceMs = undefined;
  session.outputEndedAtMs = undefined;

  view.endedAtMs = Math.max(view.startedAtMs, atMs);
  view.ending = ending;
  view.noContactSinceMs = null;
  for (const turn of turnsOf(world, session)) cutOff(world, session, turn, ending, atMs);
  saveSession(world, session);
  if (view.mode === 'watch') return;
  world.changes.exports.push({
    trace: span.trace,
    context: contextOf(session),
    spans: [
      {
        id: span.spanId,
        kind: 'session',
        name: 'session',
        startMs: span.startMs,
        endMs: Math.max(span.startMs, atMs),
        exitCode: ending.exitCode,
        outcome: ending.closedBy === 'tap' ? 'unfinished' : undefined,
      },
    ],
  });
}

export function onClosed(world: World, session: SessionState, event: EventOf<'closed'>): void {
  const { exitCode, stderr, forwardedSignal, atMs } = event;
  const closedBy = session.closedFirstBy ?? (forwardedSignal ? 'client' : 'server');
  endSession(world, session, { closedBy, exitCode, signal: event.signal ?? forwardedSignal, stderr }, atMs);
}
