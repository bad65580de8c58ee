import './waterfall.css';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { Button } from '../ui/buttons.tsx';
import { formatOffset } from '../ui/duration-axis.ts';
import { isNarrow } from '../ui/media.ts';
import { useKeys } from '../ui/use-keys.ts';
import { useParameter } from '../ui/use-query.ts';
import { useVirtualRows } from '../ui/use-virtual-rows.ts';
import { formatWhole } from '../ui/words.ts';
import { followDrag, fractionOf } from './drag.ts';
import { Find } from './find.tsx';
import { Minimap } from './minimap.tsx';
import { findRows, type Row } from './rows.ts';
import { SpanPanel } from './span-panel.tsx';
import { rowElementId, SpanRow } from './span-row.tsx';
import { fractionAt, panned, percent, type TimeWindow, ticksIn } from './time-window.ts';
import { treeKeys, useTree } from './use-tree.ts';
import { useZoom } from './use-zoom.ts';

const STICKY_HEADS_PX = 160;
const ZOOM_STEP = 2;
const PAN_STEP = 0.25;

/** Someone who has scrolled to the end of a running turn stays there as rows come. */
function useFollowEnd(rowCount: number): void {
  const page = document.documentElement;
  const wasAtEnd = useMemo(() => scrollY > 0 && scrollY + innerHeight >= page.scrollHeight - 2, [rowCount]);
  useLayoutEffect(() => {
    if (wasAtEnd) page.scrollTop = page.scrollHeight;
  }, [rowCount]);
}

export function Waterfall({ rows }: { rows: Row[] }): VNode {
  const tree = useTree(rows);
  const zoom = useZoom(rows);
  const { visible, selected } = tree;
  const { view, whole } = zoom;
  const [findText, setFindText] = useParameter('find');
  const found = useMemo(() => findRows(rows, findText), [rows, findText]);
  const foundSet = useMemo(() => (findText.trim() ? new Set(found) : null), [found]);
  const rowPx = isNarrow.value ? 40 : 26;
  const { listRef, indexes, scrollTo } = useVirtualRows(visible.length, rowPx, STICKY_HEADS_PX);
  const axisRef = useRef<HTMLDivElement>(null);
  const ticks = ticksIn(view, whole.fromMs, isNarrow.value ? 4 : 7);
  const tickLeft = (offsetMs: number): string => percent(fractionAt(view, whole.fromMs + offsetMs));

  useEffect(() => {
    if (selected) scrollTo(visible.indexOf(selected));
  }, [selected?.span.id]);

  useFollowEnd(rows.length);

  const gridKeys = treeKeys(tree);
  const inGrid = (key: string) => (): void => {
    listRef.current?.focus({ preventScroll: true });
    gridKeys[key]?.();
  };
  const zoomToSelected = (): void =>
    selected && zoom.frame({ fromMs: selected.span.startMs, toMs: selected.span.endMs ?? whole.toMs });
  useKeys({
    j: inGrid('ArrowDown'),
    k: inGrid('ArrowUp'),
    ArrowDown: inGrid('ArrowDown'),
    '+': () => zoom.zoomBy(ZOOM_STEP),
    '=': () => zoom.zoomBy(ZOOM_STEP),
    '-': () => zoom.zoomBy(1 / ZOOM_STEP),
    '[': () => zoom.panBy(-PAN_STEP),
    ']': () => zoom.panBy(PAN_STEP),
    '0': zoom.reset,
    z: zoomToSelected,
    Escape: () => tree.select(undefined),
  });

  function scrollToRowsIn({ fromMs }: TimeWindow): void {
    const first = visible.findIndex(
      ({ span }) => span.kind !== 'turn' && (span.backgroundAtMs ?? span.endMs ?? Infinity) >= fromMs,
    );
    if (first >= 0 && !indexes.includes(first)) scrollTo(first, 'start');
  }

  function onKeyDown(event: KeyboardEvent): void {
    const action = gridKeys[event.key];
    if (!action || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  function onWheel(event: WheelEvent): void {
    const axis = axisRef.current;
    const isSideways = zoom.isZoomed && Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (!axis || !(event.ctrlKey || event.metaKey || isSideways)) return;
    event.preventDefault();
    if (isSideways) zoom.panBy(event.deltaX / axis.clientWidth);
    else zoom.zoomBy(Math.exp(-event.deltaY / 200), Math.max(0, fractionOf(event, axis)));
  }

  function onPointerDown(event: PointerEvent): void {
    if (!zoom.isZoomed || !axisRef.current) return;
    followDrag(event, axisRef.current, { onMove: (from, to) => zoom.show(panned(view, from - to)) });
  }

  const shown = selected ?? rows[0];
  return (
    <div class="turn-detail">
      <section class="card waterfall" aria-label="Spans" data-zoomed={zoom.isZoomed} onWheel={onWheel}>
        <header>
          <div class="waterfall-tools">
            <Find text={findText} onInput={setFindText} found={found} tree={tree} />
            <Button icon="last" label="Go to the last span" onClick={inGrid('End')} />
            <Button
              icon={tree.hasCollapsed ? 'expand' : 'collapse'}
              label={tree.hasCollapsed ? 'Expand all' : 'Collapse all'}
              onClick={tree.toggleAll}
            />
            <Button
              icon="minus"
              label="Zoom out"
              isDisabled={!zoom.isZoomed}
              onClick={() => zoom.zoomBy(1 / ZOOM_STEP)}
            />
            <Button icon="plus" label="Zoom in" onClick={() => zoom.zoomBy(ZOOM_STEP)} />
            <Button icon="fit" label="Show the whole turn" isDisabled={!zoom.isZoomed} onClick={zoom.reset} />
          </div>
          <Minimap rows={rows} zoom={zoom} onChosen={scrollToRowsIn} />
          <div class="waterfall-columns">
            <span>{formatWhole(rows.length)} spans</span>
            <span>Duration</span>
          </div>
          <div class="axis" ref={axisRef}>
            {ticks.map((offsetMs) => (
              <span key={offsetMs} style={{ left: tickLeft(offsetMs) }}>
                {fractionAt(view, whole.fromMs + offsetMs) < 0.92 && formatOffset(offsetMs)}
              </span>
            ))}
          </div>
        </header>
        <div class="waterfall-body">
          <div class="gridlines">
            {ticks.map((offsetMs) => (
              <span key={offsetMs} style={{ left: tickLeft(offsetMs) }} />
            ))}
          </div>
          <div
            ref={listRef}
            role="treegrid"
            aria-label="Waterfall"
            aria-rowcount={visible.length}
            aria-activedescendant={
              selected && indexes.some((index) => visible[index] === selected) ? rowElementId(selected) : undefined
            }
            tabIndex={0}
            style={{ height: `${visible.length * rowPx}px`, '--row': `${rowPx}px` }}
            onKeyDown={onKeyDown}
            onPointerDown={onPointerDown}
            onDblClick={zoomToSelected}
          >
            {indexes.map((index) => {
              const row = visible[index];
              return (
                row && (
                  <SpanRow
                    key={row.span.id}
                    row={row}
                    index={index}
                    topPx={index * rowPx}
                    view={view}
                    tree={tree}
                    isFound={foundSet?.has(row)}
                  />
                )
              );
            })}
          </div>
        </div>
      </section>
      {shown && <SpanPanel row={shown} originMs={whole.fromMs} onClose={selected && (() => tree.select(undefined))} />}
    </div>
  );
}
