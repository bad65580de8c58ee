import type { Span } from '../../shared/model.ts';
import { modelSpan } from './phases.ts';
import type { TurnState } from './state.ts';

/** The turn's spans that are not stored yet. */
export function openSpansOf(turn: TurnState): Span[] {
  const { view, gap, unbilledCall } = turn;
  const spans = [...turn.items, ...turn.waits].map(
    ({ span }): Span =>
      turn.loss ? { ...span, endMs: Math.max(span.startMs, view.endedAtMs ?? 0), outcome: 'unfinished' } : span,
  );
  if (unbilledCall) spans.push(unbilledCall);
  if (gap && view.activity) spans.push(modelSpan(turn, gap.spanId, view.activity.sinceMs));
  return spans;
}
