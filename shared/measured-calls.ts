import type { Span } from './model.ts';

/** Codex's clock and the tap's see the same moment a little apart. */
const SLACK_MS = 50;

export const overlapMs = (a: Span, b: Span): number =>
  Math.max(0, Math.min(a.endMs ?? a.startMs, b.endMs ?? b.startMs) - Math.max(a.startMs, b.startMs));

/** For each of `spans`, those of `others` that overlap it. Both are in order of start, and `spans` do not overlap. */
export function overlapsOf(spans: Span[], others: Span[]): [Span, Span[]][] {
  let first = 0;
  return spans.map((span) => {
    while ((others[first]?.endMs ?? Infinity) <= span.startMs) first++;
    let last = first;
    while ((others[last]?.startMs ?? Infinity) < (span.endMs ?? span.startMs)) last++;
    return [span, others.slice(first, last)];
  });
}

/**
 * The measured call that takes the place of each inferred one, given a turn's spans in order of start. The tail of
 * the call before does not count, so a gap whose own call has not been measured stays as it is.
 */
export function replacementsIn(spans: Span[]): Map<Span, Span> {
  const calls = spans.filter(({ kind }) => kind === 'model');
  const measured = calls.filter(({ isMeasured }) => isMeasured);
  const replacements = new Map<Span, Span>();
  if (measured.length === 0) return replacements;
  for (const [gap, candidates] of overlapsOf(
    calls.filter(({ isMeasured }) => !isMeasured),
    measured,
  )) {
    const call = candidates.findLast(
      (candidate) =>
        candidate.startMs >= gap.startMs - SLACK_MS || 2 * overlapMs(gap, candidate) >= overlapMs(gap, gap),
    );
    if (call) replacements.set(gap, call);
  }
  return replacements;
}
