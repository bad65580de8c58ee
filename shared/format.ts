const SECOND_MS = 1000;
const MINUTE_MS = 60 * SECOND_MS;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

/** Rounds down, so that no unit ever reads as its own limit (`60s`, `1m 60s`). */
export function formatDuration(durationMs: number): string {
  const whole = (unitMs: number, withinMs = Infinity): number => Math.floor((durationMs % withinMs) / unitMs);
  const twoDigits = (value: number): string => String(value).padStart(2, '0');
  if (durationMs <= 0) return '0ms';
  if (durationMs < 1) return `${Number(durationMs.toFixed(2))}ms`;
  if (durationMs < SECOND_MS) return `${whole(1)}ms`;
  if (durationMs < MINUTE_MS) return `${(whole(100) / 10).toFixed(1)}s`;
  if (durationMs < HOUR_MS) return `${whole(MINUTE_MS)}m ${twoDigits(whole(SECOND_MS, MINUTE_MS))}s`;
  if (durationMs < DAY_MS) return `${whole(HOUR_MS)}h ${twoDigits(whole(MINUTE_MS, HOUR_MS))}m`;
  return `${whole(DAY_MS)}d ${whole(HOUR_MS, DAY_MS)}h`;
}

export function formatCount(count: number): string {
  if (count < 1000) return String(count);
  const rounded = Number(count.toPrecision(3));
  if (rounded < 1e6) return `${rounded / 1e3}k`;
  return rounded < 1e9 ? `${rounded / 1e6}M` : `${rounded / 1e9}B`;
}

export function formatCost(costUsd: number): string {
  return costUsd > 0 && costUsd < 0.005 ? '<$0.01' : `$${costUsd.toFixed(2)}`;
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
