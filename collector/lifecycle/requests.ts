// The client's requests, from when they are sent until they are answered or given up.
import type { EventOf } from '../../shared/events.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { Span } from '../../shared/model.ts';
import { addMarker } from './markers.ts';
import { closeRequest, placeSpan, requestKey, turnsHitBy } from './request-spans.ts';
import { raiseSignal, withdrawSignal } from './signals.ts';
import { dropPendingStart, markSteer, onStartAnswered, onStartSent } from './start-requests.ts';
import type { OpenRequest, SessionState } from './state.ts';
import { onUnsubscribed } from './thread-status.ts';
import { follow, threadOf, unloadIfOnlyNamed } from './threads.ts';
import { endTurn } from './turn-end.ts';
import { kindStartedBy } from './turn-start.ts';
import { runningTurnOn, saveTurn, type World } from './world.ts';

function abandonRequest(world: World, session: SessionState, request: OpenRequest, atMs: number): void {
  const span = closeRequest(world, session, request, { endMs: Math.max(request.atMs, atMs), outcome: 'unfinished' });
  placeSpan(world, session, request, span, runningTurnOn(world, request.threadId));
  dropPendingStart(world, request);
}

export function abandonRequests(world: World, session: SessionState, atMs: number): void {
  for (const request of Object.values(session.requests)) abandonRequest(world, session, request, atMs);
}

export function onRequest(world: World, session: SessionState, request: EventOf<'request'>): void {
  const { id, threadId, atMs } = request;
  // A caller that is not sampling wants nothing of its session exported.
  if (!session.hasRequested) session.span.trace.flags = request.trace.flags & 1;
  session.hasRequested = true;

  const reused = session.requests[requestKey(id)];
  if (reused) abandonRequest(world, session, reused, atMs);
  if (session.view.openRequestCount >= LIMITS.openRequestsPerSession) {
    const detail = `Over ${LIMITS.openRequestsPerSession} requests were open, so further ones were not followed.`;
    raiseSignal(world, session, { kind: 'tap-dropped', evidence: 'reported', atMs, detail }, []);
    return;
  }
  session.requests[requestKey(id)] = request;
  session.view.openRequestCount++;

  if (threadId !== undefined && kindStartedBy(request)) onStartSent(world, session, threadId, request);
}

function onRefused(
  world: World,
  session: SessionState,
  request: OpenRequest,
  span: Span,
  error: NonNullable<EventOf<'response'>['error']>,
  atMs: number,
): void {
  const turn = runningTurnOn(world, request.threadId);
  placeSpan(world, session, request, span, turn);
  if (error.isOverload) {
    const detail = `Codex refused ${request.method} because it was overloaded.`;
    raiseSignal(world, session, { kind: 'overloaded', evidence: 'reported', atMs, detail }, turnsHitBy(world, request));
  }
  if (!kindStartedBy(request)) return;
  session.refusal = { atMs, code: error.code, message: error.message };
  dropPendingStart(world, request);
  unloadIfOnlyNamed(world, request.threadId);
  if (turn?.requestSpanId === span.id)
    endTurn(world, turn, 'failed', atMs, { kind: 'refused', message: error.message });
}

function onAccepted(
  world: World,
  session: SessionState,
  request: OpenRequest,
  { threadId, atMs }: EventOf<'response'>,
): void {
  const turn = runningTurnOn(world, request.threadId);
  if (request.intent === 'open-thread' && threadId !== undefined) {
    const thread = threadOf(world, session, threadId, atMs);
    thread.hasUnseenUsage = request.threadId !== undefined && thread.runningTurnId === undefined;
    follow(session, thread, atMs);
  } else if (request.intent === 'unsubscribe' && request.threadId !== undefined) {
    onUnsubscribed(world, session, request.threadId, atMs);
  } else if (request.intent === 'steer' && turn) {
    markSteer(world, turn, request);
  } else if (request.intent === 'interrupt' && turn) {
    turn.isInterrupted = true;
    addMarker(turn, { kind: 'interrupt', atMs: request.atMs, text: 'Interrupted by the client' });
    saveTurn(world, turn);
  }
}

export function onResponse(world: World, session: SessionState, event: EventOf<'response'>): void {
  const request = session.requests[requestKey(event.id)];
  if (!request) return;
  if (request.unansweredAtMs !== undefined) {
    withdrawSignal(
      world,
      session,
      { kind: 'unanswered-request', atMs: request.unansweredAtMs },
      turnsHitBy(world, request),
    );
  }
  const { error, atMs, elapsedMs } = event;
  // The tap's finer clock stops while the machine sleeps, so it only refines the wall clock's answer.
  const isPrecise = elapsedMs !== undefined && Math.abs(request.atMs + elapsedMs - atMs) <= 2;
  const span = closeRequest(world, session, request, {
    endMs: isPrecise ? request.atMs + elapsedMs : Math.max(request.atMs, atMs),
    ...(error && { outcome: 'failed', errorType: String(error.code), errorMessage: error.message }),
  });
  if (error) onRefused(world, session, request, span, error, atMs);
  else if (kindStartedBy(request)) onStartAnswered(world, session, request, span, event);
  else {
    placeSpan(world, session, request, span);
    onAccepted(world, session, request, event);
  }
}
