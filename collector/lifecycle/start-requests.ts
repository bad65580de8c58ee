// Requests that should start a turn. One sent mid-turn steers that turn instead.
import type { EventOf } from '../../shared/events.ts';
import type { Span } from '../../shared/model.ts';
import { addMarker } from './markers.ts';
import { placeSpan, requestKey } from './request-spans.ts';
import type { OpenRequest, SessionState, ThreadState, TurnState } from './state.ts';
import { describeTurn, threadOf } from './threads.ts';
import { supersede } from './turn-end.ts';
import { openTurn, turnNamed } from './turn-start.ts';
import { runningTurnOn, saveThread, saveTurn, type World } from './world.ts';

export function onStartSent(world: World, session: SessionState, threadId: string, request: OpenRequest): void {
  const { atMs } = request;
  const thread = threadOf(world, session, threadId, atMs);
  const earlier = thread.pendingStart;
  const isEarlierInFlight = earlier && earlier.turnId === undefined && session.requests[requestKey(earlier.request.id)];
  if (isEarlierInFlight && atMs - earlier.request.atMs < world.delays.notStartedMs) return;
  if (earlier?.rpcSpan) placeSpan(world, session, earlier.request, earlier.rpcSpan);
  thread.pendingStart = { sessionId: session.view.id, request };
}

export function dropPendingStart(world: World, request: OpenRequest): void {
  const thread = request.threadId === undefined ? undefined : world.threads.get(request.threadId);
  if (thread?.pendingStart?.request.trace.spanId !== request.trace.spanId) return;
  thread.pendingStart = undefined;
  saveThread(world, thread);
}

export function markSteer(world: World, turn: TurnState, { atMs, preview }: OpenRequest): void {
  addMarker(turn, { kind: 'steer', atMs, text: 'Steered', quote: preview });
  saveTurn(world, turn);
}

/** Returns the turn that the accepted request started or joined, if there is one yet. */
function onStartAccepted(
  world: World,
  session: SessionState,
  thread: ThreadState,
  request: OpenRequest,
  { turnId, atMs }: EventOf<'response'>,
): TurnState | undefined {
  const running = runningTurnOn(world, thread.view.id);
  if (turnId === undefined) return running;
  const known = turnNamed(world, thread.view.id, turnId);
  const isOwn = (known ?? running)?.requestSpanId === request.trace.spanId;
  const isUnderWay = running && !running.idle && (running.hasBegun || running.view.diagnosis?.code !== 'not-started');
  const isSteer = request.intent === 'prompt' && !isOwn && isUnderWay;
  // A tap behind a tap passes the same request on, in the same trace.
  const isRepeat = known?.trace.traceId === request.trace.traceId && known.view.sessionId !== session.view.id;
  // Another subscriber's tap can tell of a turn before this one tells of the request that started it.
  if (isSteer && !isRepeat && request.atMs >= running.view.startedAtMs) markSteer(world, running, request);
  if (known) return known;

  thread.pendingStart = { sessionId: session.view.id, request, turnId };
  // Older versions answer a steer with an id that starts only if the running turn ends first.
  if (isSteer) return undefined;
  if (running && !isOwn && !running.hasBegun) supersede(world, session, running, atMs);
  return openTurn(world, session, thread, { turnId, atMs });
}

export function onStartAnswered(
  world: World,
  session: SessionState,
  request: OpenRequest,
  span: Span,
  event: EventOf<'response'>,
): void {
  const threadId = event.threadId ?? request.threadId;
  if (threadId === undefined) {
    placeSpan(world, session, request, span);
    return;
  }
  session.refusal = undefined;
  const thread = threadOf(world, session, threadId, event.atMs);
  thread.view.model = request.model ?? thread.view.model;
  const turn = onStartAccepted(world, session, thread, request, event);
  const { pendingStart } = thread;
  if (turn?.requestSpanId === span.id) describeTurn(turn, thread);
  else if (event.turnId === undefined && pendingStart?.request.trace.spanId === span.id) {
    pendingStart.rpcSpan = span;
    return;
  }
  if (turn || threadId !== request.threadId) dropPendingStart(world, request);
  placeSpan(world, session, request, span, turn);
}

/** A start that Codex has not even answered becomes a turn, so that there is something to diagnose. */
export function openOverdueTurn(world: World, session: SessionState, thread: ThreadState, nowMs: number): void {
  const start = thread.pendingStart;
  if (!start || start.turnId !== undefined || thread.runningTurnId !== undefined) return;
  if (nowMs - Math.max(start.request.atMs, session.quietFromMs) < world.delays.notStartedMs) return;
  saveThread(world, thread);
  openTurn(world, session, thread, { atMs: start.request.atMs });
}
