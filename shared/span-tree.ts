// The rows of a waterfall, for the page and the terminal alike.

import type { TurnTrack } from './api.ts';
import { entryOf } from './entry-of.ts';
import type { Span, Turn } from './model.ts';
import { spansOf } from './track-spans.ts';

/** A turn's own row has a span of kind `turn`. */
export type SpanRow = {
  span: Span;
  track: TurnTrack;
  parent: SpanRow | null;
  depth: number;
  /** Its descendants are this many rows that follow it. */
  descendantCount: number;
  /** The waits that held this item up. Their time is not the item's own. */
  waits?: Span[];
};

type TurnWords = (turn: Turn) => Pick<Span, 'name' | 'preview'>;

const turnSpan = (turn: Turn, wordsFor: TurnWords): Span => ({
  id: turn.spanId,
  kind: 'turn',
  startMs: turn.startedAtMs,
  endMs: turn.status === 'running' ? undefined : turn.startedAtMs + turn.durationMs,
  ...wordsFor(turn),
});

/** Every span of a turn and its sub-agents, each after its parent, siblings in order of start. */
export function spanTree(tracks: TurnTrack[], wordsFor: TurnWords): SpanRow[] {
  const rowsById = new Map<string, SpanRow>();
  const turnRows = new Map<string | null, SpanRow>();
  const add = (span: Span, track: TurnTrack): SpanRow => {
    const row = { span, track, parent: null, depth: 0, descendantCount: 0 };
    rowsById.set(span.id, row);
    return row;
  };
  for (const track of tracks) {
    for (const span of spansOf(track)) add(span, track);
    turnRows.set(track.turn.id, add(turnSpan(track.turn, wordsFor), track));
  }

  const root = turnRows.get(tracks[0]?.turn.id ?? null);
  const children = new Map<SpanRow | null, SpanRow[]>();
  for (const row of rowsById.values()) {
    if (row === root) continue;
    const { span, track } = row;
    const isTurn = span.kind === 'turn';
    const parentId = isTurn ? track.parentSpanId : span.parentId;
    const parentTurnId = isTurn ? track.turn.parentTurnId : track.turn.id;
    row.parent = ((parentId && rowsById.get(parentId)) || turnRows.get(parentTurnId)) ?? root ?? null;
    if (span.kind === 'wait' && row.parent?.span.kind === 'tool')
      row.parent.waits = [...(row.parent.waits ?? []), span];
    entryOf(children, row.parent, () => []).push(row);
  }

  const rows: SpanRow[] = [];
  function visit(row: SpanRow, depth: number): void {
    const countWithRow = rows.push(row);
    row.depth = depth;
    const own = children.get(row);
    if (own) for (const child of own.sort((a, b) => a.span.startMs - b.span.startMs)) visit(child, depth + 1);
    row.descendantCount = rows.length - countWithRow;
  }
  if (root) visit(root, 0);
  return rows;
}
