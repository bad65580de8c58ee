import { Hono } from 'hono';
import * as z from 'zod';
import { CHART_GROUPS } from '../../shared/api.ts';
import type { LoadInterval } from '../../shared/records.ts';
import type { World } from '../lifecycle/world.ts';
import { readCharts } from '../store/charts.ts';
import { type Env, parseQuery, wholeNumber } from './input.ts';
import type { Services } from './services.ts';

/** The latest time that a Date can hold. */
const timeMs = wholeNumber.max(8.64e15);

const chartQuery = z
  .object({ fromMs: timeMs, toMs: timeMs, groupBy: z.enum(CHART_GROUPS).optional() })
  .refine(({ fromMs, toMs }) => fromMs < toMs, 'fromMs must be before toMs');

function ongoingLoad(world: World, toMs: number): LoadInterval[] {
  const intervals: LoadInterval[] = [];
  for (const { view, runningSinceMs = view.startedAtMs } of world.turns.values()) {
    if (!view.activity || view.activity.sinceMs > toMs) continue;
    intervals.push({ part: 'running', fromMs: runningSinceMs, toMs });
    if (view.activity.part === 'waiting') intervals.push({ part: 'waiting', fromMs: view.activity.sinceMs, toMs });
  }
  return intervals;
}

export function chartRoutes({ engine }: Services): Hono<Env> {
  return new Hono<Env>().get('/charts', (context) => {
    const query = parseQuery(context, chartQuery);
    const nowMs = Date.now();
    // An interval that has just ended must be either stored or still going on.
    engine.commit();
    return context.json(readCharts(engine.database, query, ongoingLoad(engine.world, nowMs), nowMs));
  });
}
