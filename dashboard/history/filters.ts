// The address of a History page, and the query that it stands for.
import { FACETS } from '../../shared/api.ts';
import { parseDurationMs } from '../../shared/duration.ts';
import type { Query } from '../api/paths.ts';

export type Filters = Partial<Record<string, string>>;

/** Filters that only a link sets: from a thread, a session or a chart. */
export const LINKED_FILTERS = ['threadId', 'sessionId', 'endedFromMs', 'endedToMs'] as const;
const PASSED_ON = [...FACETS, ...LINKED_FILTERS, 'status', 'diagnosis', 'fromMs', 'toMs', 'sort', 'order', 'cursor'];

export const readDuration = (text: string | undefined): number | undefined =>
  (text && parseDurationMs(text)) || (text?.trim() === '0' ? 0 : undefined);

export function turnQuery(filters: Filters, nowMs: number): Query {
  const lastMs = readDuration(filters.last);
  return {
    ...Object.fromEntries(PASSED_ON.map((name) => [name, filters[name]])),
    ...(lastMs && { fromMs: Math.max(0, nowMs - lastMs) }),
    search: filters.search?.trim(),
    minDurationMs: readDuration(filters.longer),
    maxDurationMs: readDuration(filters.shorter),
  };
}

export const isFiltered = (filters: Filters): boolean =>
  Object.keys(filters).some((name) => !['sort', 'order', 'cursor'].includes(name));

/** The value of a `datetime-local` input, which is in the browser's time zone. */
export function localDateTime(atMs: number): string {
  return new Date(atMs - new Date(atMs).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
