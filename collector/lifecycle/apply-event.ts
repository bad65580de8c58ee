import type { EventOf, TapEvent } from '../../shared/events.ts';
import { LIMITS } from '../../shared/limits.ts';
import { onLogged } from './logged-signals.ts';
import { onRequest, onResponse } from './requests.ts';
import { onClosed, onEof } from './session-end.ts';
import {
  onBackpressure,
  onClient,
  onMcpStatus,
  onOwnLoss,
  onRateLimits,
  onServer,
  onUnknownNotification,
} from './sessions.ts';
import { raiseSignal } from './signals.ts';
import type { SessionState } from './state.ts';
import { onThreadStatus } from './thread-status.ts';
import { onThread } from './threads.ts';
import { onAsk, onTurnEvent } from './turn-events.ts';
import { onAnswer, onAskResolved } from './waits.ts';
import { liveTurnsOn, runningTurnsOf, type World } from './world.ts';

type Handler<Event> = (world: World, session: SessionState, event: Event) => void;

const HANDLERS: { [Type in TapEvent['type']]: Handler<EventOf<Type>> } = {
  client: (_world, session, event) => onClient(session, event),
  server: (_world, session, event) => onServer(session, event),
  request: onRequest,
  response: onResponse,
  thread: onThread,
  'thread-status': onThreadStatus,
  'turn-started': onTurnEvent,
  'turn-completed': onTurnEvent,
  'turn-error': onTurnEvent,
  'item-started': onTurnEvent,
  'item-completed': onTurnEvent,
  deltas: onTurnEvent,
  poll: onTurnEvent,
  plan: onTurnEvent,
  usage: onTurnEvent,
  ask: onAsk,
  answer: onAnswer,
  'ask-resolved': onAskResolved,
  'mcp-status': onMcpStatus,
  'rate-limits': (_world, session, event) => onRateLimits(session, event),
  'unknown-notification': onUnknownNotification,
  log: (world, session, event) => onLogged(world, session, event, 'stderr'),
  anomaly: (world, session, event) =>
    raiseSignal(
      world,
      session,
      { ...event, kind: 'protocol-anomaly', evidence: 'reported' },
      runningTurnsOf(world, session),
    ),
  backpressure: (_world, session, event) => onBackpressure(session, event),
  eof: onEof,
  closed: onClosed,
  dropped: onOwnLoss,
  woke: (_world, session, { atMs }) => {
    session.quietFromMs = atMs;
  },
};

function isOneThreadTooMany(world: World, session: SessionState, threadId: string): boolean {
  if (world.threads.size >= LIMITS.liveThreads && !world.threads.has(threadId)) return true;
  return session.turnIds.length >= LIMITS.liveTurnsPerSession && liveTurnsOn(world, threadId).length === 0;
}

export function applyEvent(world: World, session: SessionState, event: TapEvent): void {
  if ('threadId' in event && event.threadId !== undefined && isOneThreadTooMany(world, session, event.threadId)) {
    const detail = 'Too many threads were in use at once, so further ones were not followed.';
    raiseSignal(world, session, { kind: 'tap-dropped', evidence: 'reported', atMs: event.atMs, detail }, []);
    session.hasSkippedThreads = true;
    // A reply must still close its request, which would otherwise look unanswered.
    if (event.type === 'response') onResponse(world, session, { ...event, threadId: undefined, turnId: undefined });
    return;
  }
  (HANDLERS[event.type] as Handler<TapEvent>)(world, session, event);
}
