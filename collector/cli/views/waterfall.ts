import type { TurnTrack } from '../../../shared/api.ts';
import { formatDuration, plural } from '../../../shared/format.ts';
import type { Span, SpanKind } from '../../../shared/model.ts';
import { spansOf } from '../../../shared/track-spans.ts';
import { table } from '../terminal/table.ts';
import { dim, type Line, type Screen, type Style, styled } from '../terminal/text.ts';
import { PART_STYLES } from './words.ts';

type Row = { span: Span; depth: number };

const KIND_STYLES: Partial<Record<SpanKind, Style>> = {
  turn: 'cyan',
  wait: PART_STYLES.waiting,
  tool: PART_STYLES.tool,
  model: PART_STYLES.model,
};

/** Each span after its parent, with a sub-agent's turn under the span that started it. */
function rowsOf(tracks: TurnTrack[]): Row[] {
  const childrenById = new Map<string | undefined, Span[]>();
  const add = (parentId: string | undefined, span: Span): void => {
    const siblings = childrenById.get(parentId) ?? [];
    childrenById.set(parentId, siblings);
    siblings.push(span);
  };
  const spanIds = new Set<string | null | undefined>();
  const turnSpanIds = new Map(tracks.map(({ turn }) => [turn.id, turn.spanId]));
  for (const [index, track] of tracks.entries()) {
    const { turn, parentSpanId } = track;
    const spans = spansOf(track).filter(({ kind }) => kind !== 'turn' && kind !== 'diagnosis');
    const callerId = spanIds.has(parentSpanId) ? parentSpanId : turnSpanIds.get(turn.parentTurnId ?? '');
    add(index ? (callerId ?? undefined) : undefined, {
      id: turn.spanId,
      kind: 'turn',
      name: index ? 'sub-agent turn' : 'turn',
      startMs: turn.startedAtMs,
      endMs: turn.endedAtMs ?? undefined,
    });
    for (const span of spans) spanIds.add(span.id);
    for (const span of spans) add(spanIds.has(span.parentId) ? span.parentId : turn.spanId, span);
  }
  const below = (parentId: string | undefined, depth: number): Row[] =>
    (childrenById.get(parentId) ?? [])
      .sort((a, b) => a.startMs - b.startMs)
      .flatMap((span) => [{ span, depth }, ...below(span.id, depth + 1)]);
  return below(undefined, 0);
}

export function nameOf({ kind, name, isMeasured }: Span): string {
  if (kind === 'model') return isMeasured ? 'model' : 'model (inferred)';
  return kind === 'wait' ? `wait: ${name}` : name;
}

export function endingOf({ outcome, exitCode, decision }: Span): string | undefined {
  if (outcome === 'unfinished') return 'end not seen';
  return exitCode ? `exit ${exitCode}` : (outcome ?? decision);
}

/** Past `maxRows` it keeps the turn, what is still open, and the latest of the rest. */
export function waterfall(tracks: TurnTrack[], nowMs: number, maxRows: number, screen: Screen, indent: string): Line[] {
  const all = rowsOf(tracks);
  const rows = all.filter(({ span }, index) => !index || span.endMs === undefined || index > all.length - maxRows);
  const fromMs = all.reduce((earliest, { span }) => Math.min(earliest, span.startMs), Infinity);
  const toMs = all.reduce((latest, { span }) => Math.max(latest, span.endMs ?? nowMs), fromMs + 1);
  const barColumns = Math.min(40, Math.floor(screen.columns / 4));
  const columnAt = (atMs: number): number => (barColumns * (atMs - fromMs)) / (toMs - fromMs);

  function bar({ span }: Row): Line {
    const start = Math.min(barColumns - 1, Math.round(columnAt(span.startMs)));
    const length = Math.round(columnAt(span.endMs ?? nowMs)) - start;
    const style = span.outcome === 'failed' ? 'red' : (KIND_STYLES[span.kind] ?? 'dim');
    return [' '.repeat(start), styled(style, length > 0 ? '█'.repeat(length) : '▏')];
  }
  function detail({ span }: Row): Line {
    const state = span.endMs === undefined ? 'open' : endingOf(span);
    const notes = [span.backgroundAtMs !== undefined && 'background', state].filter(Boolean).join(', ');
    return [dim(notes && `[${notes}] `), span.preview ?? ''];
  }

  const lines = table(
    rows,
    [
      { cell: ({ span, depth }) => '  '.repeat(depth) + nameOf(span), maxWidth: 32 },
      { cell: ({ span }) => formatDuration((span.endMs ?? nowMs) - span.startMs), isRightAligned: true },
      { cell: bar },
      { cell: detail },
    ],
    screen,
    indent,
  );
  const hiddenCount = all.length - rows.length;
  if (hiddenCount) lines.splice(1, 0, [indent, dim(`  … ${plural(hiddenCount, 'earlier span')}; --all shows them`)]);
  return lines;
}
