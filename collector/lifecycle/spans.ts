// Where finished spans go: to the store, for our own views, and to the export.
import { entryOf } from '../../shared/entry-of.ts';
import type { FinishedSpans, SpanContext } from '../../shared/finished.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { Span, SpanLink } from '../../shared/model.ts';
import { addNote } from './markers.ts';
import type { OpenItem, RootSpan, SessionState, ThreadState, TurnState } from './state.ts';
import type { World } from './world.ts';

export function contextOf({ view }: SessionState, thread?: ThreadState): SpanContext {
  return {
    sessionId: view.id,
    client: view.client,
    host: view.host,
    label: view.label,
    isSample: view.isSample,
    codexVersion: view.codexVersion ?? undefined,
    threadId: thread?.view.id,
    model: thread?.view.model ?? undefined,
    provider: thread?.view.provider ?? undefined,
    cwd: thread?.view.cwd ?? undefined,
  };
}

export const linkTo = ({ trace, spanId }: RootSpan, relation: SpanLink['relation']): SpanLink => ({
  traceId: trace.traceId,
  spanId,
  relation,
});

/** Adds to the turn's open group where it can, so that the outbox gets one row for many spans. */
export function exportInTurn(world: World, turn: TurnState, span: Span): FinishedSpans {
  let group = world.changes.exports.at(-1);
  if (
    group?.turnSpanId !== turn.view.spanId ||
    group.trace !== turn.trace ||
    group.context !== turn.context ||
    group.ended
  ) {
    group = { trace: turn.trace, context: turn.context, turnSpanId: turn.view.spanId, spans: [] };
    world.changes.exports.push(group);
  }
  group.spans.push(span);
  return group;
}

export function finishSpan(world: World, turn: TurnState, span: Span, endMs: number): void {
  if (turn.view.spanCount >= LIMITS.spansPerTurn) {
    addNote(turn, `Only its first ${LIMITS.spansPerTurn} spans are kept. Its time and tokens are complete.`);
    return;
  }
  span.endMs = Math.max(span.startMs, endMs);
  turn.view.spanCount++;
  entryOf(world.changes.spansByTurn, turn, () => []).push(span);
  exportInTurn(world, turn, span);
}

export function abandonSpan(world: World, turn: TurnState, span: Span, atMs: number): void {
  span.outcome = 'unfinished';
  finishSpan(world, turn, span, atMs);
}

export function abandonItems(world: World, turn: TurnState, atMs: number, isOver: (item: OpenItem) => boolean): void {
  for (const { span } of turn.items.filter(isOver)) abandonSpan(world, turn, span, atMs);
  turn.items = turn.items.filter((item) => !isOver(item));
}
