import { Hono } from 'hono';
import * as z from 'zod';
import type { Acknowledgement } from '../../shared/delivery.ts';
import { parseBatch } from '../engine/batches.ts';
import { type Env, parseQuery, readBody, wholeNumber } from './input.ts';
import type { Services } from './services.ts';

const delivery = z.object({ sentAtMs: wholeNumber.optional(), behind: z.stringbool().optional() });

export function ingestRoutes({ engine, locality, flush }: Services): Hono<Env> {
  return new Hono<Env>()
    .post('/events', async (context) => {
      const { sentAtMs, behind } = parseQuery(context, delivery);
      const batch = parseBatch(await readBody(context));
      const sequence = await engine.ingest(batch, { sentAtMs, behind, isLocal: batch.session.locality === locality });
      return context.json({ sequence } satisfies Acknowledgement);
    })
    .post('/flush', async (context) => {
      await flush();
      return context.json({});
    });
}
