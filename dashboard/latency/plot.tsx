import 'uplot/dist/uPlot.min.css';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import type { Charts } from '../../shared/api.ts';
import { formatCount } from '../../shared/format.ts';
import { formatOffset, ROUND_STEPS_MS } from '../ui/duration-axis.ts';
import { theme } from '../ui/media.ts';
import { formatDay } from '../ui/words.ts';
import { type Line, nearestFilledStep, type Panel } from './panels.ts';

const HEIGHT_PX = 164;
const SNAP_PX = 16;
const WHOLE_STEPS = Array.from({ length: 12 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();

export type PlotProps = {
  panel: Panel;
  range: Pick<Charts, 'fromMs' | 'toMs' | 'stepMs'>;
  onHover: (step: number | null) => void;
  onPick: (step: number) => void;
  onZoom: (fromMs: number, toMs: number) => void;
};

function timeLabel(atMs: number, tickMs: number): string {
  const time = new Date(atMs).toTimeString();
  return time.startsWith('00:00:00') ? formatDay(atMs) : time.slice(0, tickMs < 60_000 ? 8 : 5);
}

const themed = (property: string): string => getComputedStyle(document.documentElement).getPropertyValue(property);

/** Samples with no neighbour, which no line would show. */
const lonePoints = (values: ArrayLike<number | null | undefined>): number[] =>
  Array.from(values, (_, index) => index).filter(
    (index) => values[index] != null && values[index - 1] == null && values[index + 1] == null,
  );

function seriesOptions({ colour, shape, opacity = 1, dash }: Line): uPlot.Series {
  const ink = themed(colour);
  if (shape === 'bars') {
    return {
      stroke: ink,
      fill: ink,
      alpha: opacity,
      width: 0,
      points: { show: false },
      paths: uPlot.paths.bars?.({ size: [0.75, 24] }),
    };
  }
  return {
    stroke: ink,
    fill: shape === 'area' ? `${ink}1f` : undefined,
    alpha: opacity,
    width: 1.5,
    dash: dash?.map((lengthPx) => lengthPx * devicePixelRatio),
    points: { show: false, size: 5, fill: ink, filter: ({ data }, index) => lonePoints(data[index] ?? []) },
  };
}

function plotOptions(element: HTMLElement, latest: { current: PlotProps }): uPlot.Options {
  const { unit, lines } = latest.current.panel;
  const axis = { stroke: themed('--ink-faint'), font: `11px ${themed('--sans')}`, ticks: { show: false } };
  return {
    width: element.clientWidth,
    height: HEIGHT_PX,
    ms: 1,
    padding: [8, 16, 0, 0],
    legend: { show: false },
    scales: {
      x: { range: () => [latest.current.range.fromMs, latest.current.range.toMs] },
      y: { range: (_, __, most) => [0, Math.max(1, (most ?? 0) * 1.1)] },
    },
    axes: [
      {
        ...axis,
        size: 24,
        space: 56,
        grid: { show: false },
        values: (_, ticks, __, ___, tickMs) => ticks.map((atMs) => timeLabel(atMs, tickMs)),
      },
      {
        ...axis,
        size: 56,
        space: 30,
        grid: { stroke: themed('--line'), width: 1 },
        incrs: unit === 'duration' ? ROUND_STEPS_MS : WHOLE_STEPS,
        values: (_, ticks) => ticks.map(unit === 'duration' ? formatOffset : formatCount),
      },
    ],
    series: [{}, ...lines.map(seriesOptions)],
    cursor: {
      y: false,
      sync: { key: 'latency', filters: { pub: (type) => type === 'mousemove' || type === 'mouseleave' } },
      drag: { setScale: false, dist: 6 },
      points: { size: 7 },
      dataIdx(plot, _, step) {
        const reach = Math.round((SNAP_PX * plot.data[0].length) / plot.over.clientWidth);
        return nearestFilledStep(latest.current.panel.lines, step, reach);
      },
    },
    hooks: {
      setCursor: [({ cursor }) => latest.current.onHover(cursor.idxs?.[1] ?? null)],
      setSelect: [
        (plot) => {
          const { left, width } = plot.select;
          if (width > 0) latest.current.onZoom(plot.posToVal(left, 'x'), plot.posToVal(left + width, 'x'));
          plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
        },
      ],
    },
  };
}

function plotData({ panel, range: { fromMs, toMs, stepMs } }: PlotProps): uPlot.AlignedData {
  const middlesMs = Array.from(
    { length: Math.round((toMs - fromMs) / stepMs) },
    (_, step) => fromMs + (step + 0.5) * stepMs,
  );
  return [middlesMs, ...panel.lines.map((line) => line.values)];
}

export function Plot(props: PlotProps): VNode {
  const elementRef = useRef<HTMLDivElement>(null);
  const plotRef = useRef<uPlot>(null);
  const latest = useRef(props);
  latest.current = props;
  const look = JSON.stringify([theme.value, props.panel.lines.map(({ name, colour }) => [name, colour])]);

  useLayoutEffect(() => {
    const element = elementRef.current;
    if (!element) return;
    const plot = new uPlot(plotOptions(element, latest), plotData(latest.current), element);
    plotRef.current = plot;
    // uPlot swallows the click that ends a drag.
    plot.over.addEventListener('click', () => {
      const step = plot.cursor.idxs?.[1];
      if (typeof step === 'number') latest.current.onPick(step);
    });
    const observer = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: HEIGHT_PX }));
    observer.observe(element);
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, [look]);
  useLayoutEffect(() => plotRef.current?.setData(plotData(props)), [props.panel]);

  return <div class="plot" ref={elementRef} role="img" aria-label={`Chart: ${props.panel.title}`} />;
}
