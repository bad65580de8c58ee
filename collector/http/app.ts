import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { UserError } from '../../shared/user-error.ts';
import { NotNow } from '../engine/batches.ts';
import { StoreUnavailable } from '../engine/engine.ts';
import { NoSuchThread, ThreadInUse } from '../engine/forget.ts';
import { explainStoreError, isStoreError } from '../store/database.ts';
import { requireToken, sameSiteOnly } from './access.ts';
import { actionRoutes } from './action-routes.ts';
import { chartRoutes } from './chart-routes.ts';
import { ingestRoutes } from './ingest-routes.ts';
import type { Env } from './input.ts';
import { liveRoutes } from './live-routes.ts';
import { pageRoutes } from './page-routes.ts';
import type { Services } from './services.ts';
import { sessionRoutes } from './session-routes.ts';
import { turnRoutes } from './turn-routes.ts';

function statusOf(error: Error): ContentfulStatusCode {
  if (error instanceof HTTPException) return error.status;
  if (error instanceof StoreUnavailable || isStoreError(error)) return 503;
  if (error instanceof NoSuchThread) return 404;
  // Not a 400, after which the tap would give the batch up.
  if (error instanceof NotNow || error instanceof ThreadInUse) return 409;
  return error instanceof UserError ? 400 : 500;
}

export function createApp(services: Services): Hono<Env> {
  const { access } = services;
  const sendAdvice = 'Use the sendToken in collector.json.';
  return new Hono<Env>()
    .use(sameSiteOnly(access))
    .get('/healthz', (context) => context.json({ ok: true }))
    .use('/v1/*', requireToken([access.sendToken], sendAdvice))
    .route('/v1', ingestRoutes(services))
    .get('/metrics', requireToken([access.sendToken, access.readToken], sendAdvice), async (context) =>
      context.body(await services.scrapeMetrics(), 200, { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' }),
    )
    .use('/api/*', requireToken([access.readToken], 'Run `turnscope open`, or use the readToken in collector.json.'))
    .use('/api/*', (context, next) => {
      context.header('cache-control', 'no-store');
      context.header('x-content-type-options', 'nosniff');
      return next();
    })
    .route('/api', liveRoutes(services))
    .route('/api', turnRoutes(services))
    .route('/api', sessionRoutes(services))
    .route('/api', chartRoutes(services))
    .route('/api', actionRoutes(services))
    .all('/api/*', (context) => context.notFound())
    .all('/v1/*', (context) => context.notFound())
    .route('/', pageRoutes(services.dashboardFolder))
    .notFound((context) => context.json({ error: 'No such route.' }, 404))
    .onError((error, context) => {
      const status = statusOf(error);
      if (status === 500) services.log(`${context.req.method} ${context.req.routePath} failed: ${error.stack}`);
      const { message } = isStoreError(error) ? explainStoreError(error, services.storeFile) : error;
      return context.json({ error: status === 500 ? `The collector failed: ${message}` : message }, status);
    });
}
