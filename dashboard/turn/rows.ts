import type { TurnTrack } from '../../shared/api.ts';
import { plural } from '../../shared/format.ts';
import type { Span, TimePart } from '../../shared/model.ts';
import { spansOf } from '../../shared/track-spans.ts';
import { turnName } from '../ui/words.ts';

/** A turn's own row has a span of kind `turn`. */
export type Row = {
  span: Span;
  track: TurnTrack;
  parent: Row | null;
  depth: number;
  /** Its descendants are this many rows that follow it. */
  descendantCount: number;
  /** The waits that held this item up. Their time is not the item's own. */
  waits?: Span[];
};

function turnSpan({ turn }: TurnTrack): Span {
  return {
    id: turn.spanId,
    kind: 'turn',
    name: turn.parentTurnId ? 'Sub-agent' : 'Turn',
    preview: turnName(turn),
    startMs: turn.startedAtMs,
    endMs: turn.status === 'running' ? undefined : turn.startedAtMs + turn.durationMs,
  };
}

/** Every span of a turn and its sub-agents, each after its parent, siblings in order of start. */
export function buildRows(tracks: TurnTrack[]): Row[] {
  const rowsById = new Map<string, Row>();
  const turnRows = new Map<string | null, Row>();
  const add = (span: Span, track: TurnTrack): Row => {
    const row = { span, track, parent: null, depth: 0, descendantCount: 0 };
    rowsById.set(span.id, row);
    return row;
  };
  for (const track of tracks) {
    for (const span of spansOf(track)) add(span, track);
    turnRows.set(track.turn.id, add(turnSpan(track), track));
  }

  const root = turnRows.get(tracks[0]?.turn.id ?? null);
  const children = new Map<Row | null, Row[]>();
  for (const row of rowsById.values()) {
    if (row === root) continue;
    const { span, track } = row;
    const isTurn = span.kind === 'turn';
    const parentId = isTurn ? track.parentSpanId : span.parentId;
    const parentTurnId = isTurn ? track.turn.parentTurnId : track.turn.id;
    row.parent = ((parentId && rowsById.get(parentId)) || turnRows.get(parentTurnId)) ?? root ?? null;
    if (span.kind === 'wait' && row.parent?.span.kind === 'tool')
      row.parent.waits = [...(row.parent.waits ?? []), span];
    const siblings = children.get(row.parent);
    if (siblings) siblings.push(row);
    else children.set(row.parent, [row]);
  }

  const rows: Row[] = [];
  function visit(row: Row, depth: number): void {
    const countWithRow = rows.push(row);
    row.depth = depth;
    const own = children.get(row);
    if (own) for (const child of own.sort((a, b) => a.span.startMs - b.span.startMs)) visit(child, depth + 1);
    row.descendantCount = rows.length - countWithRow;
  }
  if (root) visit(root, 0);
  return rows;
}

export function visibleRows(rows: Row[], collapsedIds: ReadonlySet<string>): Row[] {
  if (collapsedIds.size === 0) return rows;
  let hiddenUntil = -1;
  return rows.filter((row, index) => {
    if (index <= hiddenUntil) return false;
    if (collapsedIds.has(row.span.id)) hiddenUntil = index + row.descendantCount;
    return true;
  });
}

export const ancestorsOf = ({ parent }: Row): Row[] => (parent ? [parent, ...ancestorsOf(parent)] : []);

export function findRows(rows: Row[], text: string): Row[] {
  const wanted = text.trim().toLowerCase();
  if (!wanted) return [];
  return rows.filter(({ span }) =>
    [spanName(span), span.name, span.preview, span.outcome, span.errorMessage, span.id].some((field) =>
      field?.toLowerCase().includes(wanted),
    ),
  );
}

const MODEL_ITEM_TYPES = new Set(['agentMessage', 'reasoning', 'plan', 'contextCompaction']);

export function partOf({ kind, name, purpose, itemType = name }: Span): TimePart {
  if (kind === 'wait') return 'waiting';
  if (kind === 'tool' || purpose === 'poll') return 'tool';
  if (purpose === 'approval-review') return 'model';
  return kind === 'model' || (kind === 'item' && MODEL_ITEM_TYPES.has(itemType)) ? 'model' : 'other';
}

export function spanDetail({ span, parent }: Row): string | undefined {
  if (span.kind === 'model') return span.isMeasured ? 'measured' : 'inferred';
  if (span.purpose === 'poll') return 'waits for a background command';
  if (span.kind === 'wait' && span.preview === parent?.span.preview) return undefined;
  return span.preview ?? (span.childThreadIds?.length ? plural(span.childThreadIds.length, 'sub-agent') : undefined);
}

export function spanName({ kind, name }: Span): string {
  if (kind === 'wait') return `Waiting for ${name}`;
  return kind === 'model' ? kind : name;
}
