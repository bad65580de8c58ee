import { createParser } from 'eventsource-parser';
import { LIVE_HEARTBEAT_MS } from '../../shared/api.ts';
import { request } from '../api/request.ts';

const RETRY_MS = 1000;
const SILENCE_MS = 2.5 * LIVE_HEARTBEAT_MS;

/** The body stays text, so that passing it to a tab that ignores it costs little. */
export type StreamMessage = { event: 'snapshot' | 'update'; streamId: number; json: string } | { event: 'lost' };

async function readUntilBroken(onMessage: (message: StreamMessage) => void, stop: AbortSignal): Promise<void> {
  const streamId = Math.random();
  const silence = new AbortController();
  let watchdog = setTimeout(() => silence.abort(), SILENCE_MS);
  const parser = createParser({
    onEvent({ event, data }): void {
      if (event === 'snapshot' || event === 'update') onMessage({ event, streamId, json: data });
    },
  });
  try {
    const { body } = await request('/api/live', { signal: AbortSignal.any([stop, silence.signal]) });
    await body?.pipeThrough(new TextDecoderStream()).pipeTo(
      new WritableStream({
        write(text): void {
          clearTimeout(watchdog);
          watchdog = setTimeout(() => silence.abort(), SILENCE_MS);
          if (!stop.aborted) parser.feed(text);
        },
      }),
    );
  } finally {
    clearTimeout(watchdog);
  }
}

/** Reads the live stream until stopped, and connects again whenever it breaks. */
export async function followStream(onMessage: (message: StreamMessage) => void, stop: AbortSignal): Promise<void> {
  while (!stop.aborted) {
    // However it ended, the page says that it is not live and the next snapshot mends it.
    await readUntilBroken(onMessage, stop).catch(() => {});
    if (stop.aborted) return;
    onMessage({ event: 'lost' });
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
