import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import * as z from 'zod';
import type { Acknowledgement } from '../../shared/delivery.ts';
import { readJsonText } from './body.ts';
import { type Env, parseJsonBody, parseQuery, wholeNumber } from './input.ts';
import type { Services } from './services.ts';

const delivery = z.object({ sentAtMs: wholeNumber.optional(), behind: z.stringbool().optional() });

export function ingestRoutes({ intake, takeNativeSpans, flush }: Services): Hono<Env> {
  return new Hono<Env>()
    .post('/events', async (context) => {
      const query = parseQuery(context, delivery);
      const sequence = await intake(await readJsonText(context.env.incoming), query);
      return context.json({ sequence } satisfies Acknowledgement);
    })
    .post('/traces', async (context) => {
      if (!/^application\/json\b/i.test(context.req.header('content-type') ?? '')) {
        const message =
          'Only OTLP/JSON is accepted. In Codex\'s config.toml, set protocol = "json" in otel.trace_exporter.';
        throw new HTTPException(415, { message });
      }
      takeNativeSpans(await parseJsonBody(context, z.unknown()));
      return context.json({});
    })
    .post('/flush', async (context) => {
      await flush();
      return context.json({});
    });
}
