import type { EventQueue } from './event-queue.ts';

const NOTICEABLE_MS = 1000;

/** Returns a function to call when writes to the client block or flow. Only a block that lasts is reported. */
export function backpressureReporter(queue: EventQueue): (isBlocked: boolean) => void {
  let timer: NodeJS.Timeout | undefined;
  let reportedSinceMs: number | undefined;
  return (isBlocked) => {
    clearTimeout(timer);
    if (isBlocked) {
      const sinceMs = Math.floor(queue.now());
      timer = setTimeout(() => {
        reportedSinceMs = sinceMs;
        queue.add({ type: 'backpressure', isBlocked, sinceMs });
      }, NOTICEABLE_MS);
    } else if (reportedSinceMs !== undefined) {
      queue.add({ type: 'backpressure', isBlocked, sinceMs: reportedSinceMs });
      reportedSinceMs = undefined;
    }
  };
}
