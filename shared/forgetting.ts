// What `forget` does to events that have yet to reach the store.
import type { TapEvent } from './events.ts';

export type ForgetRequest = { threadId: string } | { beforeMs: number };

const CONTENT_FIELDS = new Set(['preview', 'cwd', 'branch', 'message', 'errorMessage', 'stderr']);

/**
 * For an event from before a forgotten time. Leaving it out altogether could leave a turn or a request open
 * for ever, and raise a false alarm.
 */
export function withoutContent(event: TapEvent): TapEvent {
  const isContent = (field: string): boolean =>
    CONTENT_FIELDS.has(field) || (field === 'name' && event.type === 'thread');
  return JSON.parse(JSON.stringify(event, (field, value) => (isContent(field) ? undefined : value)));
}

/** Takes threads out of one session's events, which it must be given in order. */
export function threadRemover(
  isForgotten: (threadId: string, atMs: number) => boolean,
): (event: TapEvent) => TapEvent[] {
  const requestIds = new Set<string>();
  const askIds = new Set<string>();
  return (event) => {
    // A request and its reply go together: half a pair would read as a request that was never answered.
    if (event.type === 'response' && requestIds.delete(event.id)) return [];
    if (event.type === 'answer' && askIds.has(event.id)) return [];
    if (!('threadId' in event) || event.threadId === undefined || !isForgotten(event.threadId, event.atMs))
      return [event];
    if (event.type === 'response') return [{ ...event, threadId: undefined, turnId: undefined }];
    if (event.type === 'request') requestIds.add(event.id);
    if (event.type === 'ask') askIds.add(event.id);
    return [];
  };
}
