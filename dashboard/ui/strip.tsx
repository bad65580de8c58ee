import type { VNode } from 'preact';
import { formatDuration } from '../../shared/format.ts';
import { TIME_PARTS, type TimePart, type Turn } from '../../shared/model.ts';
import { STRIP_UNITS, stretchesOf, stretchPath } from './strip-layout.ts';

const HEIGHT = 12;
// Each part has a height of its own, so the strip reads without its colours.
const PART_HEIGHTS: Record<TimePart, number> = { waiting: 12, tool: 8, model: 4, other: 2 };

/** A turn coloured by what it was doing, between two fractions of its duration. */
export function Strip({ turn, from = 0, to = 1 }: { turn: Turn; from?: number; to?: number }): VNode {
  const stretches = stretchesOf(turn);
  const viewBox = `${from * STRIP_UNITS} 0 ${(to - from) * STRIP_UNITS} ${HEIGHT}`;
  return (
    <svg class="strip" viewBox={viewBox} preserveAspectRatio="none" role="img">
      <title>{TIME_PARTS.map((part) => `${part} ${formatDuration(turn.time[`${part}Ms`])}`).join(', ')}</title>
      {TIME_PARTS.map((part) => (
        <path
          key={part}
          data-part={part}
          d={stretchPath(stretches[part], (HEIGHT - PART_HEIGHTS[part]) / 2, PART_HEIGHTS[part])}
        />
      ))}
    </svg>
  );
}
