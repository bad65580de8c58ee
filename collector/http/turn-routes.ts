import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { stream } from 'hono/streaming';
import * as z from 'zod';
import { TURN_SORTS, type TurnPage, type TurnQuery, type TurnTrack } from '../../shared/api.ts';
import { LIMITS } from '../../shared/limits.ts';
import { TURN_DIAGNOSIS_CODES, TURN_STATUSES } from '../../shared/model.ts';
import { turnAt } from '../../shared/turn-time.ts';
import type { Engine } from '../engine/engine.ts';
import { openSpansOf } from '../lifecycle/open-spans.ts';
import type { TurnState } from '../lifecycle/state.ts';
import { isRunning } from '../lifecycle/world.ts';
import { type Database, inTransaction } from '../store/database.ts';
import { readSpansJson, spanCursor } from '../store/spans.ts';
import { dependsOnRunningTime, queryTurns, readFacets, refreshRunningTimes } from '../store/turn-query.ts';
import { readTurnTree, resolveTurnIds } from '../store/turn-tree.ts';
import { type Env, notFound, parseQuery, rowLimit, wholeNumber } from './input.ts';
import type { Services } from './services.ts';
import { turnsAsCsv } from './turn-csv.ts';

const text = z.string();
const anyCase = <Value extends string>(values: readonly Value[]): z.ZodType<Value> =>
  z.preprocess((typed) => values.find((value) => value.toLowerCase() === String(typed).toLowerCase()), z.enum(values));

const turnQuery = z
  .strictObject({
    search: text,
    status: anyCase(TURN_STATUSES),
    diagnosis: anyCase(TURN_DIAGNOSIS_CODES),
    model: text,
    project: text,
    client: text,
    host: text,
    label: text,
    threadId: text,
    sessionId: text,
    minDurationMs: wholeNumber,
    maxDurationMs: wholeNumber,
    fromMs: wholeNumber,
    toMs: wholeNumber,
    endedFromMs: wholeNumber,
    endedToMs: wholeNumber,
    sort: anyCase(TURN_SORTS),
    order: anyCase(['asc', 'desc']),
    limit: rowLimit,
    cursor: text.regex(/^[\d.e+-]+_\d+$/, 'not the "next" of an earlier page'),
  })
  .partial() satisfies z.ZodType<TurnQuery>;

function pageOf(engine: Engine, query: TurnQuery): TurnPage {
  const { database, world } = engine;
  const nowMs = Date.now();
  // Later pages keep the order that the first one had.
  if (dependsOnRunningTime(query) && !query.cursor && engine.commit()) {
    const running = [...world.turns.values()].filter(isRunning).map(({ view }) => turnAt(view, nowMs));
    inTransaction(database, () => refreshRunningTimes(database, running));
  }
  const { turns, next } = queryTurns(database, query);
  return { nowMs, turns: turns.map((turn) => turnAt(turn, nowMs)), next };
}

/** A `TurnDetail`, spliced together so that the stored spans are never parsed. */
function detailJson(database: Database, id: string, afterCursor?: number): string {
  const nowMs = Date.now();
  const tracks = readTurnTree<TurnState>(database, id).map(({ position, turn }) => {
    const track: Omit<TurnTrack, 'spans'> = {
      turn: turnAt(turn.view, nowMs),
      parentSpanId: turn.view.parentTurnId === null ? null : (turn.parentSpanId ?? null),
      openSpans: openSpansOf(turn),
      markers: turn.markers,
      pastDiagnoses: turn.pastDiagnoses,
    };
    return `${JSON.stringify(track).slice(0, -1)},"spans":${readSpansJson(database, position, afterCursor)}}`;
  });
  return `{"nowMs":${nowMs},"cursor":${spanCursor(database)},"tracks":[${tracks}]}`;
}

export function turnRoutes({ engine }: Services): Hono<Env> {
  const { database } = engine;
  return new Hono<Env>()
    .get('/facets', (context) => context.json(readFacets(database)))
    .get('/turns', (context) => context.json(pageOf(engine, parseQuery(context, turnQuery))))
    .get('/turns.csv', (context) => {
      const query = parseQuery(context, turnQuery);
      context.header('content-type', 'text/csv; charset=utf-8');
      context.header('content-disposition', 'attachment; filename="turns.csv"');
      return stream(context, async (body) => {
        let cursor: string | undefined;
        do {
          const { turns, next } = pageOf(engine, { ...query, cursor, limit: LIMITS.pageRows });
          await body.write(turnsAsCsv(turns, cursor === undefined));
          await body.sleep(0);
          cursor = next ?? undefined;
        } while (cursor && !body.aborted);
      });
    })
    .get('/turns/:id', (context) => {
      const { after } = parseQuery(context, z.object({ after: wholeNumber.optional() }));
      const [id, rival] = resolveTurnIds(database, context.req.param('id'));
      if (id === undefined) throw notFound('turn');
      if (rival)
        throw new HTTPException(409, {
          message: `That fits several turns, such as ${id} and ${rival}. Give more of the id.`,
        });
      return context.body(detailJson(database, id, after), 200, { 'content-type': 'application/json' });
    });
}
