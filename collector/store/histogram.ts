// Durations are counted in bins that each grow by 2%. Such histograms merge exactly, and a bin's middle is
// within 1% of everything in it, so a percentile over any range is too.
import type { Percentiles } from '../../shared/api.ts';

/** Counts by bin. */
export type Histogram = Map<number, number>;
/** A histogram as stored: bin, count, bin, count… */
export type Pairs = number[];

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

export function addPairs(histogram: Histogram, pairs: Pairs): void {
  for (let index = 0; index < pairs.length; index += 2) addTo(histogram, pairs[index] ?? 0, pairs[index + 1] ?? 0);
}

export function totalOf(parts: Pairs[]): number {
  let total = 0;
  for (const pairs of parts) for (let index = 1; index < pairs.length; index += 2) total += pairs[index] ?? 0;
  return total;
}

/** Shared by every call, since a chart asks for thousands of percentiles. */
const countsByBin = new Float64Array(binOf(Number.MAX_SAFE_INTEGER) + 1);

/** Of the merged histograms, by nearest rank. */
export function percentilesOf(parts: Pairs[]): Percentiles {
  countsByBin.fill(0);
  for (const pairs of parts) {
    for (let index = 0; index < pairs.length; index += 2) {
      const bin = pairs[index] ?? ZERO_BIN;
      countsByBin[bin] = (countsByBin[bin] ?? 0) + (pairs[index + 1] ?? 0);
    }
  }
  const count = totalOf(parts);
  let bin = -1;
  let rank = 0;
  const advanceTo = (percent: number): number => {
    while (rank * 100 < percent * count) rank += countsByBin[++bin] ?? count;
    return middleMs(bin);
  };
  return { count, p50Ms: advanceTo(50), p95Ms: advanceTo(95), p99Ms: advanceTo(99) };
}
