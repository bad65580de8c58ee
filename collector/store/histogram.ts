// Durations are counted in bins that each grow by 2%. Such histograms merge exactly, and a bin's middle is
// within 1% of everything in it, so a percentile over any range is too.
import type { Percentiles } from '../../shared/api.ts';

/** Counts by bin. */
export type Histogram = Map<number, number>;

const GROWTH = 1.02;
const LOG_GROWTH = Math.log(GROWTH);
const SMALLEST_MS = 0.001;
const ZERO_BIN = 0;

export function binOf(durationMs: number): number {
  return durationMs <= SMALLEST_MS ? ZERO_BIN : Math.ceil(Math.log(durationMs / SMALLEST_MS) / LOG_GROWTH);
}

function middleMs(bin: number): number {
  return bin === ZERO_BIN ? 0 : Number(((2 * SMALLEST_MS * GROWTH ** bin) / (GROWTH + 1)).toPrecision(4));
}

export function addTo(histogram: Histogram, bin: number, count: number): void {
  histogram.set(bin, (histogram.get(bin) ?? 0) + count);
}

export function totalOf(histogram: Histogram): number {
  let total = 0;
  for (const count of histogram.values()) total += count;
  return total;
}

/** By nearest rank. */
export function percentilesOf(histogram: Histogram): Percentiles {
  const count = totalOf(histogram);
  const bins = Int32Array.from(histogram.keys()).sort();
  let index = -1;
  let rank = 0;
  const advanceTo = (percent: number): number => {
    while (rank * 100 < percent * count) rank += histogram.get(bins[++index] ?? ZERO_BIN) ?? count;
    return middleMs(bins[index] ?? ZERO_BIN);
  };
  return { count, p50Ms: advanceTo(50), p95Ms: advanceTo(95), p99Ms: advanceTo(99) };
}
