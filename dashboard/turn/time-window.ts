// The waterfall's horizontal maths. A fraction is a position across the window, from 0 to 1.
import { ROUND_STEPS_MS } from '../ui/duration-axis.ts';
import type { Row } from './rows.ts';

export type TimeWindow = { fromMs: number; toMs: number };

const SHORTEST_MS = 5;
const AXIS_STEPS = 512;

const lengthMs = ({ fromMs, toMs }: TimeWindow): number => toMs - fromMs;
export const fractionAt = (view: TimeWindow, atMs: number): number => (atMs - view.fromMs) / lengthMs(view);
export const timeAt = (view: TimeWindow, fraction: number): number => view.fromMs + fraction * lengthMs(view);

/** The time that the rows cover, less background commands: a dev server may outlive its turn by hours. */
export function measure(rows: Row[]): TimeWindow & { isGrowing: boolean } {
  const covered = { fromMs: Infinity, toMs: -Infinity, isGrowing: false };
  for (const { span, track } of rows) {
    covered.fromMs = Math.min(covered.fromMs, span.startMs);
    covered.toMs = Math.max(covered.toMs, span.backgroundAtMs ?? span.endMs ?? span.startMs);
    covered.isGrowing ||= track.turn.status === 'running';
  }
  return covered;
}

/** A running turn's axis grows in steps of about a pixel, so a long turn is seldom redrawn. */
export function axisEndMs({ fromMs, toMs, isGrowing }: ReturnType<typeof measure>, nowMs: number): number {
  const coveredMs = Math.max(SHORTEST_MS, toMs - fromMs);
  if (!isGrowing) return fromMs + coveredMs;
  const soFarMs = Math.max(coveredMs, nowMs - fromMs);
  const stepMs = 2 ** Math.floor(Math.log2(soFarMs / AXIS_STEPS));
  return fromMs + Math.ceil(soFarMs / stepMs) * stepMs;
}

/** Moves or shrinks a view so that it lies within the whole. */
function confined(view: TimeWindow, whole: TimeWindow): TimeWindow {
  const length = Math.min(Math.max(lengthMs(view), SHORTEST_MS), lengthMs(whole));
  const fromMs = Math.min(Math.max(view.fromMs, whole.fromMs), whole.toMs - length);
  return { fromMs, toMs: fromMs + length };
}

/** The time at `fraction` stays where it is. */
export function zoomed(view: TimeWindow, factor: number, fraction: number): TimeWindow {
  const length = Math.max(lengthMs(view) / factor, SHORTEST_MS);
  const fromMs = timeAt(view, fraction) - fraction * length;
  return { fromMs, toMs: fromMs + length };
}

export const panned = (view: TimeWindow, byFraction: number): TimeWindow => ({
  fromMs: timeAt(view, byFraction),
  toMs: timeAt(view, 1 + byFraction),
});

/** The `zoom` parameter: milliseconds from the start, or nothing for the whole turn. */
export function writeZoom(view: TimeWindow, whole: TimeWindow): string {
  const { fromMs, toMs } = confined(view, whole);
  if (toMs - fromMs >= lengthMs(whole)) return '';
  return [fromMs, toMs].map((atMs) => Number((atMs - whole.fromMs).toFixed(1))).join('-');
}

export function readZoom(text: string, whole: TimeWindow): TimeWindow {
  const [, from, to] = /^(\d{1,13}(?:\.\d+)?)-(\d{1,13}(?:\.\d+)?)$/.exec(text) ?? [];
  return to ? confined({ fromMs: whole.fromMs + Number(from), toMs: whole.fromMs + Number(to) }, whole) : whole;
}

/** Where a bar lies in the view, cut to its edges, or null when it is out of sight. */
export function barIn(view: TimeWindow, fromMs: number, toMs: number): { left: number; width: number } | null {
  if (toMs < view.fromMs || fromMs > view.toMs) return null;
  const left = Math.max(0, fractionAt(view, fromMs));
  return { left, width: Math.max(0, Math.min(1, fractionAt(view, toMs)) - left) };
}

/** Round offsets from `originMs` that fall in the view, at most `mostTicks` and one more. */
export function ticksIn(view: TimeWindow, originMs: number, mostTicks: number): number[] {
  const stepMs = ROUND_STEPS_MS.find((step) => lengthMs(view) / step <= mostTicks) ?? lengthMs(view);
  const offsetsMs: number[] = [];
  const firstMs = Math.max(0, Math.ceil((view.fromMs - originMs) / stepMs) * stepMs);
  for (let offsetMs = firstMs; originMs + offsetMs < view.toMs; offsetMs += stepMs) offsetsMs.push(offsetMs);
  return offsetsMs;
}

export const percent = (fraction: number): string => `${fraction * 100}%`;
