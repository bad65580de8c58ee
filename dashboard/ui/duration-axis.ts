import { formatDuration } from '../../shared/format.ts';

export const ROUND_STEPS_MS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1000, 60_000].flatMap((unitMs) => [1, 2, 5, 10, 15, 30].map((count) => count * unitMs)),
  ...[1, 2, 6, 12, 24, 48, 168, 720, 8760].map((hours) => hours * 3_600_000),
];

/** Exact, unlike `formatDuration`: neighbouring ticks deep in a long turn differ only in their last digits. */
export function formatOffset(offsetMs: number): string {
  if (offsetMs < 1000) return offsetMs === 0 ? '0' : formatDuration(offsetMs);
  const parts: [amount: number, unit: string][] = [
    [Math.floor(offsetMs / 86_400_000), 'd'],
    [Math.floor(offsetMs / 3_600_000) % 24, 'h'],
    [Math.floor(offsetMs / 60_000) % 60, 'm'],
    [Math.round(offsetMs % 60_000) / 1000, 's'],
  ];
  return parts.flatMap(([amount, unit]) => (amount ? amount + unit : [])).join(' ');
}
