import type { TurnTrack } from './api.ts';
import { replacementsIn } from './measured-calls.ts';
import type { Span } from './model.ts';

/** The spans to show for a turn, each once, in order of start. A measured model call hides the inferred one. */
export function spansOf({ spans, openSpans }: Pick<TurnTrack, 'spans' | 'openSpans'>): Span[] {
  const latestById = new Map<string, Span>();
  for (const span of spans) latestById.set(span.id, span);
  for (const span of openSpans) latestById.set(span.id, span);
  const sorted = [...latestById.values()].sort((a, b) => a.startMs - b.startMs);
  const replacements = replacementsIn(sorted);
  if (replacements.size === 0) return sorted;

  // Only the wire knows a call's tokens and how it ended.
  const lastGapOf = new Map([...replacements].map(([gap, call]) => [call, gap]));
  return sorted.filter((span) => !replacements.has(span)).map((span) => ({ ...lastGapOf.get(span), ...span }));
}
