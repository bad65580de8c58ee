import type { ServerResponse } from 'node:http';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { type SSEStreamingApi, streamSSE } from 'hono/streaming';
import { LIVE_HEARTBEAT_MS } from '../../shared/api.ts';
import { LIMITS } from '../../shared/limits.ts';
import { turnAt } from '../../shared/turn-time.ts';
import { createLiveFeed } from '../engine/live-feed.ts';
import type { Env } from './input.ts';
import type { Services } from './services.ts';

const UPDATE_SPACING_MS = 25;
/** Health and the list of unseen turns change without a commit. */
const RECHECK_MS = 1000;
/** A viewer that takes nothing for this long gives up its place. It gets a snapshot if it comes back. */
const STALLED_MS = 60_000;

async function feedViewer({ engine, board }: Services, stream: SSEStreamingApi, disconnect: () => void): Promise<void> {
  const feed = createLiveFeed();
  let hasNews = false;
  let wake = (): void => {};
  const unsubscribe = engine.onCommit((changes) => {
    feed.note(changes);
    hasNews = true;
    wake();
  });
  stream.onAbort(() => wake());
  let sentAtMs = 0;
  try {
    while (!stream.aborted) {
      hasNews = false;
      const { event, data, isEmpty } = feed.next(board.read());
      if (!isEmpty || Date.now() - sentAtMs >= LIVE_HEARTBEAT_MS - RECHECK_MS) {
        const stall = setTimeout(disconnect, STALLED_MS);
        await stream.writeSSE({ event, data });
        clearTimeout(stall);
        sentAtMs = Date.now();
      }
      await stream.sleep(UPDATE_SPACING_MS);
      if (hasNews || stream.aborted) continue;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, RECHECK_MS);
        wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
  } finally {
    unsubscribe();
  }
}

export function liveRoutes(services: Services): Hono<Env> {
  const viewers = new Set<ServerResponse>();
  return new Hono<Env>()
    .get('/now', (context) => {
      const board = services.board.read();
      return context.json({ ...board, turns: board.turns.map((turn) => turnAt(turn, board.nowMs)) });
    })
    .get('/health', (context) => context.json(services.board.read().health))
    .get('/live', (context) => {
      if (viewers.size >= LIMITS.liveViewers) {
        throw new HTTPException(429, { message: `${LIMITS.liveViewers} live views are open already. Close one.` });
      }
      const { incoming, outgoing } = context.env;
      viewers.add(outgoing);
      return streamSSE(context, (stream) => {
        // A response that waits behind another on its connection is never told that the connection has closed.
        const closers = [outgoing, incoming.socket];
        const leave = (): void => {
          for (const closer of closers) closer.off('close', leave);
          if (viewers.delete(outgoing)) stream.abort();
        };
        for (const closer of closers) closer.on('close', leave);
        return feedViewer(services, stream, () => incoming.socket.destroy());
      });
    });
}
