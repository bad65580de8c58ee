import type { TurnDetail } from '../../shared/api.ts';

/** Adds what came after the cursor to what we hold. `spansOf` later keeps the latest span of each id. */
export function mergeDetail(held: TurnDetail | undefined, later: TurnDetail): TurnDetail {
  const heldSpans = new Map(held?.tracks.map(({ turn, spans }) => [turn.id, spans]));
  return {
    ...later,
    tracks: later.tracks.map((track) => ({
      ...track,
      spans: heldSpans.get(track.turn.id)?.concat(track.spans) ?? track.spans,
    })),
  };
}
