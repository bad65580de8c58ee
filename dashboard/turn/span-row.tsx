// biome-ignore-all lint/a11y: the tree grid keeps the focus and handles the keys, and a table cannot place its rows
import type { VNode } from 'preact';
import { formatDuration } from '../../shared/format.ts';
import type { Span } from '../../shared/model.ts';
import { turnAt } from '../../shared/turn-time.ts';
import { nowMs } from '../live/clock.ts';
import { Icon } from '../ui/icon.tsx';
import { Tag } from '../ui/status.tsx';
import { Strip } from '../ui/strip.tsx';
import { statusTone } from '../ui/tones.ts';
import { turnEvents } from './events.ts';
import { partOf, type Row, spanDetail, spanName } from './rows.ts';
import { barIn, fractionAt, percent, type TimeWindow } from './time-window.ts';
import type { Tree } from './use-tree.ts';

export const rowElementId = ({ span }: Row): string => `span-${span.id}`;

/** Only an open span follows the clock. */
export const endOf = ({ startMs, endMs }: Span): number => endMs ?? Math.max(startMs, nowMs.value);

function Outcome({ row: { span, track } }: { row: Row }): VNode | null {
  if (span.kind === 'turn') {
    const { status } = track.turn;
    return status === 'completed' || status === 'running' ? null : <Tag tone={statusTone(status)}>{status}</Tag>;
  }
  if (span.outcome === 'failed') return <Tag tone="error">{span.exitCode ? `exit ${span.exitCode}` : 'failed'}</Tag>;
  const word = span.outcome ?? span.decision ?? (span.backgroundAtMs && 'background');
  return word ? <Tag>{word}</Tag> : null;
}

function TurnBar({ row: { span, track }, view }: { row: Row; view: TimeWindow }): VNode {
  const own = { fromMs: span.startMs, toMs: endOf(span) };
  return (
    <>
      {own.toMs > own.fromMs && (
        <Strip
          turn={turnAt(track.turn, own.toMs)}
          from={fractionAt(own, view.fromMs)}
          to={fractionAt(own, view.toMs)}
        />
      )}
      {turnEvents(track).map(({ atMs, kind, tone, name, text }, index) => {
        const at = barIn(view, atMs, atMs);
        const label = text ? `${name}: ${text}` : name;
        return (
          at && (
            <span
              key={index}
              class="marker"
              role="img"
              aria-label={label}
              title={label}
              data-kind={kind}
              data-tone={tone}
              style={{ left: percent(at.left) }}
            />
          )
        );
      })}
    </>
  );
}

function SpanBars({ row: { span, waits }, view }: { row: Row; view: TimeWindow }): VNode {
  const { kind, startMs, endMs, backgroundAtMs, outcome, isMeasured } = span;
  const part = outcome === 'failed' ? 'error' : partOf(span);
  const bar = (fromMs: number, toMs: number, look: Record<`data-${string}`, unknown>): VNode | null => {
    const at = barIn(view, fromMs, toMs);
    return (
      at && <span class="bar" data-part={part} {...look} style={{ left: percent(at.left), width: percent(at.width) }} />
    );
  };
  return (
    <>
      {bar(startMs, backgroundAtMs ?? endOf(span), {
        'data-open': backgroundAtMs === undefined && (endMs === undefined || outcome === 'unfinished'),
        'data-inferred': kind === 'model' && !isMeasured,
      })}
      {backgroundAtMs !== undefined && bar(backgroundAtMs, endOf(span), { 'data-look': 'background' })}
      {waits?.map((wait) => bar(wait.startMs, endOf(wait), { 'data-look': 'held' }))}
    </>
  );
}

type Props = {
  row: Row;
  index: number;
  topPx: number;
  view: TimeWindow;
  tree: Tree;
  /** Absent while nothing is being looked for. */
  isFound?: boolean;
};

export function SpanRow({ row, index, topPx, view, tree, isFound }: Props): VNode {
  const { span, depth, descendantCount } = row;
  const isCollapsed = tree.isCollapsed(row);
  return (
    <div
      role="row"
      id={rowElementId(row)}
      class="span-row"
      aria-rowindex={index + 1}
      aria-level={depth + 1}
      aria-selected={row === tree.selected}
      aria-expanded={descendantCount > 0 ? !isCollapsed : undefined}
      data-kind={span.kind}
      data-found={isFound}
      style={{ top: `${topPx}px`, '--depth': Math.min(depth, 10) }}
      onClick={() => tree.select(row)}
    >
      <div role="gridcell" class="span-name">
        {descendantCount > 0 && (
          <span
            class="fold"
            onClick={(event) => {
              event.stopPropagation();
              tree.toggle(row);
            }}
            onDblClick={(event) => event.stopPropagation()}
          >
            <Icon name={isCollapsed ? 'right' : 'down'} />
          </span>
        )}
        {span.kind !== 'turn' && <span class="swatch" data-part={partOf(span)} />}
        <span class="clip">
          <span class="span-title">{spanName(span)}</span> <span class="faint">{spanDetail(row)}</span>
        </span>
        {isCollapsed && <Tag>+{descendantCount}</Tag>}
        <Outcome row={row} />
      </div>
      <div role="gridcell" class="span-duration number" data-open={span.endMs === undefined}>
        {formatDuration(endOf(span) - span.startMs)}
        {span.endMs === undefined && <span class="unseen"> so far</span>}
      </div>
      <div role="gridcell" class="span-track">
        {span.kind === 'turn' ? <TurnBar row={row} view={view} /> : <SpanBars row={row} view={view} />}
      </div>
    </div>
  );
}
