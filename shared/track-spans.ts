import type { TurnTrack } from './api.ts';
import type { Span } from './model.ts';

/** The spans to show for a turn, each once, in order of start. */
export function spansOf({ turn, spans, openSpans }: TurnTrack): Span[] {
  const latestById = new Map<string, Span>();
  for (const span of spans) latestById.set(span.id, span);
  for (const span of openSpans) latestById.set(span.id, span);
  const showsMeasured = turn.modelTime === 'measured';
  return [...latestById.values()]
    .filter((span) => span.kind !== 'model' || Boolean(span.isMeasured) === showsMeasured)
    .sort((a, b) => a.startMs - b.startMs);
}
