import {
  type ChartQuery,
  type Charts,
  COUNT_METRICS,
  type CountSeries,
  LATENCY_METRICS,
  type LatencySeries,
} from '../../shared/api.ts';
import { entryOf } from '../../shared/entry-of.ts';
import type { LoadInterval } from '../../shared/records.ts';
import { type Database, inTransaction } from './database.ts';
import type { Metric } from './figures.ts';
import { type Pairs, percentilesOf, totalOf } from './histogram.ts';
import { type Grid, readLoad } from './load.ts';
import { bucketStartMs, foldPendingFigures, type PackedRollup, RESOLUTIONS_MS, UNGROUPED } from './rollups.ts';
import { sql } from './statements.ts';

const MINUTE_MS = 60_000;
const DAY_MS = 1440 * MINUTE_MS;
const STEPS_MS = [10_000, 30_000, ...[1, 5, 15, 30, 120, 360].map((minutes) => minutes * MINUTE_MS)];
const MOST_POINTS = 150;
const NAMED_SERIES = 7;
/** One for each kind. */
const SIGNAL_SERIES = 9;

function gridOf({ fromMs, toMs }: ChartQuery): Grid {
  const leastStepMs = (toMs - fromMs) / MOST_POINTS;
  const stepMs = STEPS_MS.find((candidateMs) => candidateMs >= leastStepMs) ?? Math.ceil(leastStepMs / DAY_MS) * DAY_MS;
  return {
    fromMs: bucketStartMs(fromMs, stepMs),
    toMs: Math.ceil(toMs / stepMs) * stepMs,
    stepMs,
    resolutionMs: RESOLUTIONS_MS.findLast((resolutionMs) => stepMs % resolutionMs === 0) ?? RESOLUTIONS_MS[0],
  };
}

type Series = { name: string; total: number; parts: { point: number; pairs: Pairs }[] };

function readSeries(database: Database, grid: Grid, groupBy: string): Map<string, Map<string, Series>> {
  const byMetric = new Map<string, Map<string, Series>>();
  for (const dimension of new Set([UNGROUPED, groupBy])) {
    const rows = sql(
      database,
      'SELECT time_ms, value, rollup FROM rollups WHERE resolution_ms = ? AND dimension = ? AND time_ms >= ? AND time_ms < ?',
    ).all(grid.resolutionMs, dimension, grid.fromMs, grid.toMs);
    for (const row of rows) {
      const point = Math.floor((row.time_ms - grid.fromMs) / grid.stepMs);
      for (const [key, pairs] of JSON.parse(row.rollup) as PackedRollup) {
        const space = key.indexOf(' ');
        if (space < 0 && dimension !== groupBy) continue;
        const [metric, name] = space < 0 ? [key, row.value] : [key.slice(0, space), key.slice(space + 1)];
        const series = entryOf(
          entryOf(byMetric, metric, () => new Map<string, Series>()),
          name,
          (): Series => ({ name, total: 0, parts: [] }),
        );
        series.parts.push({ point, pairs });
        series.total += totalOf([pairs]);
      }
    }
  }
  return byMetric;
}

function busiestFirst(all: Series[], named: number): Series[] {
  const sorted = all.sort((a, b) => b.total - a.total);
  if (sorted.length <= named + 1) return sorted;
  return [
    ...sorted.slice(0, named),
    { name: 'other', total: 0, parts: sorted.slice(named).flatMap(({ parts }) => parts) },
  ];
}

function byPoint({ parts }: Series, { fromMs, toMs, stepMs }: Grid): Pairs[][] {
  const points = Array.from({ length: (toMs - fromMs) / stepMs }, (): Pairs[] => []);
  for (const { point, pairs } of parts) points[point]?.push(pairs);
  return points;
}

const latencyOf = (series: Series, grid: Grid): LatencySeries => ({
  name: series.name,
  points: byPoint(series, grid).map((parts) => (parts.length > 0 ? percentilesOf(parts) : null)),
  overall: percentilesOf(series.parts.map(({ pairs }) => pairs)),
});

const countsOf = (series: Series, grid: Grid): CountSeries => ({
  name: series.name,
  values: byPoint(series, grid).map(totalOf),
});

export function readCharts(database: Database, query: ChartQuery, ongoing: LoadInterval[], nowMs: number): Charts {
  inTransaction(database, () => foldPendingFigures(database));
  const grid = gridOf(query);
  const byMetric = readSeries(database, grid, query.groupBy ?? UNGROUPED);
  const chart = <Key extends Metric, Result>(
    metrics: readonly Key[],
    summarise: (series: Series, grid: Grid) => Result,
  ): Record<Key, Result[]> =>
    Object.fromEntries(
      metrics.map((metric) => [
        metric,
        busiestFirst(
          [...(byMetric.get(metric)?.values() ?? [])],
          metric === 'signals' ? SIGNAL_SERIES : NAMED_SERIES,
        ).map((series) => summarise(series, grid)),
      ]),
    ) as Record<Key, Result[]>;
  return {
    fromMs: grid.fromMs,
    toMs: grid.toMs,
    stepMs: grid.stepMs,
    latency: chart(LATENCY_METRICS, latencyOf),
    counts: chart([...COUNT_METRICS, 'signals'], countsOf),
    load: {
      running: readLoad(database, grid, 'running', ongoing, nowMs),
      waiting: readLoad(database, grid, 'waiting', ongoing, nowMs),
    },
  };
}
