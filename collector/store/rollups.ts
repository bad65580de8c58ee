// Figures are summed into time buckets as they are stored, so a chart's cost follows its range, not the turns in it.
import { CHART_GROUPS } from '../../shared/api.ts';
import type { Database } from './database.ts';
import type { Figures, Tally } from './figures.ts';
import { addTo, type Histogram } from './histogram.ts';
import { sql } from './statements.ts';

/** Each divides the next. */
export const RESOLUTIONS_MS = [10_000, 300_000, 7_200_000] as const;
export const UNGROUPED = 'all';

/** Histograms by `metric` or `metric name`. */
type Rollup = Map<string, Histogram>;
/** As stored: each histogram as bin, count, bin, count… */
export type PackedRollup = [series: string, pairs: number[]][];

export const bucketStartMs = (atMs: number, stepMs: number): number => Math.floor(atMs / stepMs) * stepMs;

export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = create();
    map.set(key, value);
  }
  return value;
}

export const newHistogram = (): Histogram => new Map();

export function addPairs(histogram: Histogram, pairs: number[]): void {
  for (let index = 0; index < pairs.length; index += 2) addTo(histogram, pairs[index] ?? 0, pairs[index + 1] ?? 0);
}

function pack(rollup: Rollup): PackedRollup {
  const packed: PackedRollup = [];
  for (const [series, histogram] of rollup) {
    const pairs: number[] = [];
    // Not above zero when a turn is taken out of a bucket that has aged out.
    for (const [bin, count] of histogram) if (count > 0) pairs.push(bin, count);
    if (pairs.length > 0) packed.push([series, pairs]);
  }
  return packed;
}

type Bucket = { key: [resolutionMs: number, dimension: string, timeMs: number, value: string]; rollup: Rollup };

const BY_KEY = 'WHERE resolution_ms = ? AND dimension = ? AND time_ms = ? AND value = ?';

function mergeIntoStore(database: Database, { key, rollup }: Bucket): void {
  const stored = sql(database, `SELECT rollup FROM rollups ${BY_KEY}`).get(...key);
  const storedPairs: PackedRollup = stored ? JSON.parse(stored.rollup) : [];
  // Only the series that change are unpacked.
  const untouched = storedPairs.filter(([series, pairs]) => {
    const histogram = rollup.get(series);
    if (histogram) addPairs(histogram, pairs);
    return !histogram;
  });
  const packed = [...untouched, ...pack(rollup)];
  if (packed.length === 0) sql(database, `DELETE FROM rollups ${BY_KEY}`).run(...key);
  else sql(database, 'INSERT OR REPLACE INTO rollups VALUES (?, ?, ?, ?, ?)').run(...key, JSON.stringify(packed));
}

/** Gathers one transaction's figures, so that each bucket is rewritten once. */
export type RollupBatch = { add: (figures: Figures, sign: 1 | -1) => void; write: () => void };

export function rollupBatch(database: Database): RollupBatch {
  const buckets = new Map<string, Bucket>();
  const addTallies = (atMs: number, dimension: string, value: string, tallies: Tally[], sign: number): void => {
    for (const resolutionMs of RESOLUTIONS_MS) {
      const key: Bucket['key'] = [resolutionMs, dimension, bucketStartMs(atMs, resolutionMs), value];
      const { rollup } = entryOf(buckets, key.join(), (): Bucket => ({ key, rollup: new Map() }));
      for (const [metric, bin, count, name] of tallies) {
        addTo(entryOf(rollup, name === undefined ? metric : `${metric} ${name}`, newHistogram), bin, sign * count);
      }
    }
  };
  return {
    add({ atMs, groups, tallies }, sign) {
      addTallies(atMs, UNGROUPED, UNGROUPED, tallies, sign);
      if (!groups) return;
      const grouped = tallies.filter(([, , , name]) => name === undefined);
      for (const group of CHART_GROUPS) addTallies(atMs, group, groups[group] ?? 'unknown', grouped, sign);
    },
    write() {
      for (const bucket of buckets.values()) mergeIntoStore(database, bucket);
    },
  };
}
