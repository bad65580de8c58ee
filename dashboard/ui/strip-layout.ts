import type { TimePart, Turn } from '../../shared/model.ts';

/** From and to, as fractions of a strip's width. */
export type Stretch = [from: number, to: number];

export const STRIP_UNITS = 1000;

/** One SVG path for any number of stretches, so that a long turn costs no more elements than a short one. */
export function stretchPath(stretches: Stretch[], top: number, height: number): string {
  const x = (fraction: number): number => Number((fraction * STRIP_UNITS).toFixed(3));
  return stretches.map(([from, to]) => `M${x(from)} ${top}H${x(to)}v${height}H${x(from)}z`).join('');
}

/** When in a turn each part had its time. A running turn's present activity fills the rest of its duration. */
export function stretchesOf({ timeline, activity, durationMs }: Turn): Record<TimePart, Stretch[]> {
  const stretches: Record<TimePart, Stretch[]> = { waiting: [], tool: [], model: [], other: [] };
  if (durationMs <= 0) return stretches;
  let doneMs = 0;
  for (const [part, lengthMs] of timeline) {
    stretches[part].push([doneMs / durationMs, (doneMs + lengthMs) / durationMs]);
    doneMs += lengthMs;
  }
  if (activity && doneMs < durationMs) stretches[activity.part].push([doneMs / durationMs, 1]);
  return stretches;
}
