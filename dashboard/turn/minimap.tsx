import type { TargetedPointerEvent, VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { STRIP_UNITS, stretchPath } from '../ui/strip-layout.ts';
import { followDrag, fractionOf } from './drag.ts';
import { LANES, laneStretches } from './minimap-lanes.ts';
import type { Row } from './rows.ts';
import { barIn, panned, percent, type TimeWindow, timeAt } from './time-window.ts';
import type { Zoom } from './use-zoom.ts';

const LANE_PX = 6;

type Props = { rows: Row[]; zoom: Zoom; onChosen: (view: TimeWindow) => void };

/** The whole turn. Drag across it to zoom, or drag the zoomed part to move it. */
export function Minimap({ rows, zoom, onChosen }: Props): VNode {
  const { whole, view, isZoomed } = zoom;
  const [brushed, setBrushed] = useState<TimeWindow | null>(null);
  const paths = useMemo(
    () => laneStretches(rows, whole).map((stretches, lane) => stretchPath(stretches, lane * LANE_PX, LANE_PX - 2)),
    [rows, whole.toMs],
  );
  const marked = brushed ?? (isZoomed ? view : null);
  const frame = marked && barIn(whole, marked.fromMs, marked.toMs);

  function onPointerDown(event: TargetedPointerEvent<HTMLElement>): void {
    const pressed = fractionOf(event, event.currentTarget);
    const between = (from: number, to: number): TimeWindow => ({
      fromMs: timeAt(whole, Math.max(0, Math.min(from, to))),
      toMs: timeAt(whole, Math.min(1, Math.max(from, to))),
    });
    if (frame && pressed >= frame.left && pressed <= frame.left + frame.width) {
      const moved = (from: number, to: number): TimeWindow => panned(view, (to - from) / frame.width);
      followDrag(event, event.currentTarget, {
        onMove: (from, to) => zoom.show(moved(from, to)),
        onEnd: (from, to) => onChosen(moved(from, to)),
      });
      return;
    }
    followDrag(event, event.currentTarget, {
      onMove: (from, to) => setBrushed(between(from, to)),
      onEnd(from, to) {
        setBrushed(null);
        zoom.show(between(from, to));
        onChosen(between(from, to));
      },
    });
  }

  return (
    <div
      class="minimap"
      role="img"
      aria-label="Minimap"
      title="Drag to zoom, double-click for the whole turn"
      onPointerDown={onPointerDown}
      onDblClick={zoom.reset}
    >
      <svg viewBox={`0 0 ${STRIP_UNITS} ${LANES.length * LANE_PX - 2}`} preserveAspectRatio="none" aria-hidden="true">
        {LANES.map((lane, index) => (
          <path key={lane} data-part={lane} d={paths[index]} />
        ))}
      </svg>
      {frame && <span style={{ left: percent(frame.left), width: percent(frame.width) }} />}
    </div>
  );
}
