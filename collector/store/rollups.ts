// Figures are summed into time buckets as they are stored, so a chart's cost follows its range, not the turns in it.

import { CHART_GROUPS } from '../../shared/api.ts';
import { entryOf } from '../../shared/entry-of.ts';
import type { Database } from './database.ts';
import type { Figures, Tally } from './figures.ts';
import { addPairs, addTo, type Histogram, type Pairs } from './histogram.ts';
import { sql } from './statements.ts';

/** Each divides the next. */
export const RESOLUTIONS_MS = [10_000, 300_000, 7_200_000, 21_600_000] as const;
export const UNGROUPED = 'all';
const FIGURES_PER_FOLD = 1000;

/** Histograms by `metric` or `metric name`. */
type Rollup = Map<string, Histogram>;
export type PackedRollup = [series: string, pairs: Pairs][];

export const bucketStartMs = (atMs: number, stepMs: number): number => Math.floor(atMs / stepMs) * stepMs;

const newHistogram = (): Histogram => new Map();

function pack(rollup: Rollup): PackedRollup {
  const packed: PackedRollup = [];
  for (const [series, histogram] of rollup) {
    const pairs: Pairs = [];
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

type Entry = [figures: Figures, sign: 1 | -1];

function sumIntoBuckets(entries: Entry[]): Iterable<Bucket> {
  const buckets = new Map<string, Bucket>();
  const add = (atMs: number, dimension: string, value: string, tallies: Tally[], sign: number): void => {
    for (const resolutionMs of RESOLUTIONS_MS) {
      const timeMs = bucketStartMs(atMs, resolutionMs);
      const { rollup } = entryOf(
        buckets,
        `${timeMs / resolutionMs} ${resolutionMs} ${dimension} ${value}`,
        (): Bucket => ({ key: [resolutionMs, dimension, timeMs, value], rollup: new Map() }),
      );
      for (const [series, bin, count] of tallies) addTo(entryOf(rollup, series, newHistogram), bin, sign * count);
    }
  };
  for (const [{ atMs, groups, tallies }, sign] of entries) {
    add(atMs, UNGROUPED, UNGROUPED, tallies, sign);
    if (!groups) continue;
    const grouped = tallies.filter(([series]) => !series.includes(' '));
    for (const group of CHART_GROUPS) add(atMs, group, groups[group] ?? 'unknown', grouped, sign);
  }
  return buckets.values();
}

/** Sums the waiting figures into their buckets. Call inside a transaction, before the buckets are read. */
export function foldPendingFigures(database: Database): void {
  const rows = sql(database, 'DELETE FROM pending_figures RETURNING entries').all();
  for (const bucket of sumIntoBuckets(rows.flatMap((row) => JSON.parse(row.entries)))) mergeIntoStore(database, bucket);
}

export type RollupBatch = {
  /** Takes `Figures` as JSON, to add or to take out. */
  add: (figuresJson: string, sign: 1 | -1) => void;
  /** Leaves the figures waiting until enough have gathered, so that a bucket is rewritten once for many. */
  writeLater: () => void;
  write: () => void;
};

export function rollupBatch(database: Database): RollupBatch {
  const entries: string[] = [];
  const append = (): number =>
    entries.length === 0
      ? 0
      : Number(
          sql(
            database,
            'INSERT INTO pending_figures SELECT coalesce(max(count_so_far), 0) + ?, ? FROM pending_figures',
          ).run(entries.length, `[${entries}]`).lastInsertRowid,
        );
  return {
    add: (figuresJson, sign) => entries.push(`[${figuresJson},${sign}]`),
    writeLater() {
      if (append() >= FIGURES_PER_FOLD) foldPendingFigures(database);
    },
    write() {
      append();
      foldPendingFigures(database);
    },
  };
}
