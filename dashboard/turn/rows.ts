import type { TurnTrack } from '../../shared/api.ts';
import { plural } from '../../shared/format.ts';
import type { Span, TimePart } from '../../shared/model.ts';
import { type SpanRow, spanTree } from '../../shared/span-tree.ts';
import { turnName } from '../ui/words.ts';

export const buildRows = (tracks: TurnTrack[]): SpanRow[] =>
  spanTree(tracks, (turn) => ({ name: turn.parentTurnId ? 'Sub-agent' : 'Turn', preview: turnName(turn) }));

export type Row = SpanRow;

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
