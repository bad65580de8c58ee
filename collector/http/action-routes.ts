import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import * as z from 'zod';
import { LIMITS } from '../../shared/limits.ts';
import { markSeen } from '../engine/seen.ts';
import { mute } from '../lifecycle/mute.ts';
import { type Env, parseJsonBody } from './input.ts';
import type { Services } from './services.ts';

const muteRequest = z.object({
  subject: z.enum(['turn', 'thread', 'session']),
  id: z.string(),
  forMs: z.int().nonnegative().optional(),
});
const seenRequest = z.strictObject({ turnIds: z.array(z.string()).max(LIMITS.pageRows).optional() });
const forgetRequest = z.union(
  [z.strictObject({ threadId: z.string() }), z.strictObject({ beforeMs: z.int().nonnegative() })],
  'give either threadId or beforeMs',
);

export function actionRoutes({ engine, board, forget, stop }: Services): Hono<Env> {
  return new Hono<Env>()
    .post('/mute', async (context) => {
      const request = await parseJsonBody(context, muteRequest);
      if (!mute(engine.world, request, Date.now())) {
        throw new HTTPException(404, {
          message: `That ${request.subject} asks for no attention now, so there is nothing to dismiss.`,
        });
      }
      engine.commitOrThrow();
      return context.json({});
    })
    .post('/seen', async (context) => {
      markSeen(engine, await parseJsonBody(context, seenRequest));
      board.refresh();
      return context.json({});
    })
    .post('/forget', async (context) => {
      const turns = await forget(await parseJsonBody(context, forgetRequest));
      board.refresh();
      return context.json({ turns });
    })
    .post('/stop', (context) => {
      context.env.outgoing.once('close', stop);
      return context.json({});
    });
}
