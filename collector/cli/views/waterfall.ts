import type { TurnTrack } from '../../../shared/api.ts';
import { formatDuration, plural } from '../../../shared/format.ts';
import type { Span, SpanKind } from '../../../shared/model.ts';
import { type SpanRow, spanTree } from '../../../shared/span-tree.ts';
import { table } from '../terminal/table.ts';
import { dim, type Line, type Screen, type Style, styled } from '../terminal/text.ts';
import { PART_STYLES } from './words.ts';

const KIND_STYLES: Partial<Record<SpanKind, Style>> = {
  turn: 'cyan',
  wait: PART_STYLES.waiting,
  tool: PART_STYLES.tool,
  model: PART_STYLES.model,
};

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
  const all = spanTree(tracks, ({ parentTurnId }) => ({ name: parentTurnId ? 'sub-agent turn' : 'turn' }));
  const rows = all.filter(({ span }, index) => !index || span.endMs === undefined || index > all.length - maxRows);
  const fromMs = all.reduce((earliest, { span }) => Math.min(earliest, span.startMs), Infinity);
  const toMs = all.reduce((latest, { span }) => Math.max(latest, span.endMs ?? nowMs), fromMs + 1);
  const barColumns = Math.min(40, Math.floor(screen.columns / 4));
  const columnAt = (atMs: number): number => (barColumns * (atMs - fromMs)) / (toMs - fromMs);

  function bar({ span }: SpanRow): Line {
    const start = Math.min(barColumns - 1, Math.round(columnAt(span.startMs)));
    const length = Math.round(columnAt(span.endMs ?? nowMs)) - start;
    const style = span.outcome === 'failed' ? 'red' : (KIND_STYLES[span.kind] ?? 'dim');
    return [' '.repeat(start), styled(style, length > 0 ? '█'.repeat(length) : '▏')];
  }
  function detail({ span }: SpanRow): Line {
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
