import { computed } from '@preact/signals';
import { useMemo } from 'preact/hooks';
import { nowMs } from '../live/clock.ts';
import { useParameter } from '../ui/use-query.ts';
import type { Row } from './rows.ts';
import { axisEndMs, measure, panned, readZoom, type TimeWindow, timeAt, writeZoom, zoomed } from './time-window.ts';

export type Zoom = {
  whole: TimeWindow;
  view: TimeWindow;
  isZoomed: boolean;
  show: (view: TimeWindow) => void;
  /** With a margin on each side. */
  frame: (view: TimeWindow) => void;
  zoomBy: (factor: number, fraction?: number) => void;
  panBy: (fraction: number) => void;
  reset: () => void;
};

export function useZoom(rows: Row[]): Zoom {
  const [text, setText] = useParameter('zoom');
  const covered = useMemo(() => measure(rows), [rows]);
  const endMs = useMemo(() => computed(() => axisEndMs(covered, nowMs.value)), [covered]);
  const whole = { fromMs: covered.fromMs, toMs: endMs.value };
  const view = readZoom(text, whole);
  const show = (wanted: TimeWindow): void => setText(writeZoom(wanted, whole));
  return {
    whole,
    view,
    isZoomed: view !== whole,
    show,
    frame: (wanted) => show({ fromMs: timeAt(wanted, -0.1), toMs: timeAt(wanted, 1.1) }),
    zoomBy: (factor, fraction = 0.5) => show(zoomed(view, factor, fraction)),
    panBy: (fraction) => show(panned(view, fraction)),
    reset: () => setText(''),
  };
}
