import type { Rpc, Span } from '../../shared/model.ts';
import { contextOf, finishSpan } from './spans.ts';
import type { OpenRequest, SessionState, TurnState } from './state.ts';
import { runningTurnOn, saveTurn, type World } from './world.ts';

/** The prefix keeps numeric ids in order of arrival, and `__proto__` an ordinary key. */
export const requestKey = (id: string): string => `#${id}`;

export const turnsHitBy = (world: World, { threadId }: OpenRequest): TurnState[] => {
  const turn = runningTurnOn(world, threadId);
  return turn ? [turn] : [];
};

function spanOf({ id, method, isUnknownMethod, atMs, trace }: OpenRequest): Span {
  return { id: trace.spanId, kind: 'rpc', name: method, startMs: atMs, requestId: id, isUnknownMethod };
}

export const rpcOf = (request: OpenRequest, span: Span = spanOf(request)): Rpc => ({
  ...span,
  traceId: request.trace.traceId,
  threadId: request.threadId,
});

/** Takes the request off the open list and logs it. Its span is the caller's to place. */
export function closeRequest(world: World, session: SessionState, request: OpenRequest, end: Partial<Span>): Span {
  delete session.requests[requestKey(request.id)];
  session.view.openRequestCount--;
  const span = Object.assign(spanOf(request), end);
  world.changes.rpcs.push({ sessionId: session.view.id, rpc: rpcOf(request, span) });
  return span;
}

/** The request that started a turn is part of it. Any other is a root in the trace that was injected. */
export function placeSpan(
  world: World,
  session: SessionState,
  request: OpenRequest,
  span: Span,
  turn?: TurnState,
): void {
  if (turn?.requestSpanId === span.id) {
    finishSpan(world, turn, span, span.endMs ?? span.startMs);
    saveTurn(world, turn);
    return;
  }
  const { traceId, flags, state, parentSpanId } = request.trace;
  const context = contextOf(session);
  context.threadId = request.threadId;
  span.parentId = parentSpanId;
  world.changes.exports.push({ trace: { traceId, flags, state }, context, spans: [span] });
}
