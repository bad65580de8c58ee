// Empties the outbox into the backend, one batch at a time and in order.
import type { ExportHealth } from '../../shared/api.ts';
import { plural } from '../../shared/format.ts';
import type { Outbox } from '../store/outbox.ts';
import { backoffMs, describeFailure } from './retry.ts';
import type { TraceBackend } from './trace-backend.ts';

/** About a megabyte, well under what receivers accept by default. */
const SPANS_PER_BATCH = 1000;
/** Lets spans that end close together share a request. */
const GATHER_MS = 200;

type TraceSender = {
  wake(): void;
  /** Skips the backoff, though not a wait that the backend asked for. */
  flush(): Promise<void>;
  stop(): void;
  lastError(): ExportHealth['lastError'];
  failureCount(): number;
};

export function startTraceSender(options: {
  outbox: Outbox;
  openBackend: () => Promise<TraceBackend>;
  log: (line: string) => void;
}): TraceSender {
  const { outbox, log } = options;
  let backend: TraceBackend | undefined;
  let draining: Promise<void> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;
  let flushCount = 0;
  let batchSpans = SPANS_PER_BATCH;
  let notBeforeMs = 0;
  let failuresInARow = 0;
  let failureCount = 0;
  let lastError: ExportHealth['lastError'] = null;
  let lastLoss: ExportHealth['lastError'] = null;

  function drainAfter(delayMs: number): void {
    timer ??= setTimeout(drain, delayMs).unref();
  }

  function drain(): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    draining ??= sendAll()
      .catch((error) => postpone(describeFailure(error), 0))
      .finally(() => {
        draining = undefined;
      });
    return draining;
  }

  async function sendAll(): Promise<void> {
    while (!isStopped && outbox.counts().backlogSpans > 0) {
      backend ??= await options.openBackend();
      // Read afresh for each try, so that what has been forgotten since is never sent.
      const batch = !isStopped && outbox.oldest(batchSpans);
      if (!batch) return;
      const delivery = await backend.send(batch.groups);
      if (isStopped) return;
      if (delivery.status === 'not-now') return postpone(delivery.reason, delivery.retryAfterMs);
      recover();
      if (delivery.status === 'rejected' && batch.spanCount > 1) {
        // Halving finds the size that fits, or the span at fault, and saves the rest.
        failureCount += 1;
        batchSpans = Math.ceil(batch.spanCount / 2);
        continue;
      }
      const lostSpans = delivery.status === 'taken' ? Math.min(delivery.rejectedSpans, batch.spanCount) : 1;
      outbox.remove(batch, lostSpans);
      if (lostSpans > 0) reportLoss(lostSpans, delivery.reason);
      if (delivery.status === 'taken') batchSpans = Math.min(Math.ceil(batchSpans * 1.25), SPANS_PER_BATCH);
      // Chasing a steady trickle would cost a request for every few spans.
      if (outbox.counts().backlogSpans < batchSpans && flushCount === 0) return drainAfter(GATHER_MS);
    }
  }

  function postpone(reason: string, askedMs: number): void {
    if (isStopped) return;
    if (failuresInARow === 0) log(`Cannot export traces (${reason}). They are kept, and will be sent when possible.`);
    failuresInARow += 1;
    failureCount += 1;
    lastError = { message: reason, atMs: Date.now() };
    notBeforeMs = Date.now() + askedMs;
    drainAfter(askedMs || backoffMs(failuresInARow));
  }

  function recover(): void {
    if (failuresInARow > 0) log('The trace backend answers again.');
    failuresInARow = 0;
    lastError = null;
  }

  function reportLoss(lostSpans: number, reason: string): void {
    const message = `The backend rejected ${plural(lostSpans, 'span')}${reason && ` (${reason})`}`;
    if (!lastLoss) log(`${message}. Run \`turnscope doctor\` for the count from here on.`);
    failureCount += 1;
    lastLoss = { message, atMs: Date.now() };
  }

  drainAfter(0);
  return {
    wake() {
      if (!draining && !isStopped) drainAfter(GATHER_MS);
    },
    async flush() {
      if (Date.now() < notBeforeMs) return;
      flushCount += 1;
      await drain();
      flushCount -= 1;
    },
    stop() {
      isStopped = true;
      clearTimeout(timer);
      backend?.close();
    },
    lastError: () => lastError ?? lastLoss,
    failureCount: () => failureCount,
  };
}
