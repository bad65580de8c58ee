// How many turns ran, or waited, at once. An interval is stored as a step up and a step down, so that one lasting
// a night costs no more than one lasting a second.
import { entryOf } from '../../shared/entry-of.ts';
import type { LoadInterval } from '../../shared/records.ts';
import type { Database } from './database.ts';
import { bucketStartMs, RESOLUTIONS_MS } from './rollups.ts';
import { sql } from './statements.ts';

/** `excessMs` is what counting the rise from the bucket's start overstates. */
type Step = { timeMs: number; rise: number; excessMs: number };

function stepsOf(intervals: LoadInterval[], part: LoadInterval['part'], resolutionMs: number): Step[] {
  const steps = new Map<number, Step>();
  const add = (atMs: number, rise: number): void => {
    const timeMs = bucketStartMs(atMs, resolutionMs);
    const step = entryOf(steps, timeMs, () => ({ timeMs, rise: 0, excessMs: 0 }));
    step.rise += rise;
    step.excessMs += rise * (atMs - timeMs);
  };
  for (const interval of intervals) {
    if (interval.part !== part) continue;
    add(interval.fromMs, 1);
    add(interval.toMs, -1);
  }
  return [...steps.values()];
}

export function writeLoad(database: Database, intervals: LoadInterval[]): void {
  for (const part of ['running', 'waiting'] as const) {
    for (const resolutionMs of RESOLUTIONS_MS) {
      for (const { timeMs, rise, excessMs } of stepsOf(intervals, part, resolutionMs)) {
        sql(
          database,
          `INSERT INTO load_steps VALUES (?1, ?2, ?3, ?4, ?5)
           ON CONFLICT DO UPDATE SET rise = rise + ?4, excess_ms = excess_ms + ?5`,
        ).run(part, resolutionMs, timeMs, rise, excessMs);
      }
    }
  }
}

const IN_RANGE = 'FROM load_steps WHERE part = ? AND resolution_ms = ? AND time_ms >= ? AND time_ms < ?';

/** Rises sum to zero, so the level at a time is minus those still to come. That holds after old steps are deleted. */
function storedLevelAt(database: Database, part: string, atMs: number): number {
  let level = 0;
  let fromMs = atMs;
  for (const [index, resolutionMs] of RESOLUTIONS_MS.entries()) {
    const coarserMs = RESOLUTIONS_MS[index + 1];
    const toMs = coarserMs ? Math.ceil(fromMs / coarserMs) * coarserMs : Number.MAX_SAFE_INTEGER;
    level -= sql(database, `SELECT total(rise) AS rise ${IN_RANGE}`).get(part, resolutionMs, fromMs, toMs).rise;
    fromMs = toMs;
  }
  return level;
}

export type Grid = { fromMs: number; toMs: number; stepMs: number; resolutionMs: number };

/** The mean level in each step. `unstored` holds the intervals that are still going on. */
export function readLoad(
  database: Database,
  grid: Grid,
  part: LoadInterval['part'],
  unstored: LoadInterval[],
  nowMs: number,
): number[] {
  const { fromMs, toMs, stepMs, resolutionMs } = grid;
  const stored: Step[] = sql(database, `SELECT time_ms AS timeMs, rise, excess_ms AS excessMs ${IN_RANGE}`).all(
    part,
    resolutionMs,
    fromMs,
    toMs,
  );
  const points = Array.from({ length: (toMs - fromMs) / stepMs }, () => ({ rise: 0, excessMs: 0 }));
  let level = storedLevelAt(database, part, fromMs);
  for (const { timeMs, rise, excessMs } of [...stored, ...stepsOf(unstored, part, resolutionMs)]) {
    if (timeMs < fromMs) level += rise;
    const point = points[Math.floor((timeMs - fromMs) / stepMs)];
    if (!point) continue;
    point.rise += rise;
    point.excessMs += excessMs + rise * (timeMs - bucketStartMs(timeMs, stepMs));
  }
  return points.map(({ rise, excessMs }, index) => {
    level += rise;
    // The last step is a mean over the part of it that has passed.
    const elapsedMs = Math.min(stepMs, nowMs - fromMs - index * stepMs);
    return elapsedMs > 0 ? Math.max(0, (level * stepMs - excessMs) / elapsedMs) : 0;
  });
}
