import { Hono } from 'hono';
import * as z from 'zod';
import type { SessionDetail, ThreadDetail } from '../../shared/api.ts';
import { totalSpend } from '../../shared/spend.ts';
import { rpcOf } from '../lifecycle/request-spans.ts';
import type { SessionState } from '../lifecycle/state.ts';
import { readRpcs, readSession, readSignals } from '../store/sessions.ts';
import { readSessionThreads, readSubAgentThreads, readThread } from '../store/threads.ts';
import { type Env, notFound, parseQuery, rowLimit, wholeNumber } from './input.ts';
import type { Services } from './services.ts';

const OPEN_REQUESTS_SHOWN = 100;
const DEFAULT_SIGNALS = 200;

export function sessionRoutes({ engine: { database } }: Services): Hono<Env> {
  return new Hono<Env>()
    .get('/threads/:id', (context) => {
      const thread = readThread(database, context.req.param('id'))?.view;
      if (!thread) throw notFound('thread');
      const subAgents = readSubAgentThreads(database, thread.id);
      const withSubAgents = totalSpend([thread, ...subAgents]);
      return context.json({ nowMs: Date.now(), thread, subAgents, withSubAgents } satisfies ThreadDetail);
    })
    .get('/sessions/:id', (context) => {
      const session = readSession<SessionState>(database, context.req.param('id'));
      if (!session) throw notFound('session');
      return context.json({
        nowMs: Date.now(),
        session: session.view,
        threads: readSessionThreads(database, session.view.id),
        openRequests: Object.values(session.requests)
          .slice(0, OPEN_REQUESTS_SHOWN)
          .map((request) => rpcOf(request)),
      } satisfies SessionDetail);
    })
    .get('/sessions/:id/requests', (context) => {
      const { cursor } = parseQuery(context, z.object({ cursor: wholeNumber.optional() }));
      return context.json(readRpcs(database, context.req.param('id'), cursor));
    })
    .get('/signals', (context) => {
      const { limit } = parseQuery(context, z.object({ limit: rowLimit.default(DEFAULT_SIGNALS) }));
      return context.json(readSignals(database, limit));
    });
}
