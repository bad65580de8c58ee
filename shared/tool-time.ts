import type { Span } from './model.ts';

/**
 * How long a tool itself ran, without the time it waited for an approval or an answer. Null when that is unknown,
 * or when it was declined and so never ran.
 */
export function toolOwnMs({ startMs, endMs, waitedMs = 0, outcome }: Span): number | null {
  if (endMs === undefined || outcome === 'unfinished' || outcome === 'declined') return null;
  return Math.max(0, endMs - startMs - waitedMs);
}
