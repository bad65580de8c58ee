// How the commands name and colour things.
import { formatDuration } from '../../../shared/format.ts';
import type { DiagnosisLevel, Origin, TimePart, Turn, TurnStatus } from '../../../shared/model.ts';
import { type Piece, type Style, styled } from '../terminal/text.ts';

export const UNKNOWN = '-';
export const HOW_TO_ATTACH =
  'To trace a client, have it run `turnscope wrap -- codex app-server`, or give it the setting that `turnscope doctor` prints.';

export const LEVEL_STYLES: Record<DiagnosisLevel, Style> = { 'needs-you': 'yellow', stuck: 'red', notice: 'cyan' };
export const PART_STYLES: Record<TimePart, Style> = { waiting: 'yellow', tool: 'blue', model: 'magenta', other: 'dim' };

const STATUS_STYLES: Record<TurnStatus, Style> = {
  running: 'cyan',
  completed: 'green',
  failed: 'red',
  interrupted: 'dim',
  lost: 'red',
};

export const statusOf = ({ status }: Turn): Piece => styled(STATUS_STYLES[status], status);

export const joined = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(' · ');

export const titleOf = ({ prompt, threadName, kind, parentTurnId }: Turn): string =>
  `${parentTurnId ? '↳ ' : ''}${prompt ?? (kind === 'prompt' ? (threadName ?? '(no preview)') : `(${kind})`)}`;

export const originOf = ({ client, host, label, isSample }: Origin): string =>
  joined(label, `${client ?? 'a client'} on ${host}`, isSample && 'sample');

export const ago = (atMs: number, nowMs: number): string => `${formatDuration(nowMs - atMs)} ago`;

/** Local time, with the date unless it is today's. Built by hand, since loading Intl would double the start-up. */
export function clockTime(atMs: number, nowMs: number): string {
  const local = (timeMs: number): string =>
    new Date(timeMs - new Date(timeMs).getTimezoneOffset() * 60_000).toISOString();
  const [date, time] = [local(atMs).slice(0, 10), local(atMs).slice(11, 19)];
  return local(nowMs).startsWith(date) ? time : `${date} ${time}`;
}

/** Codex's ids are UUIDv7, whose first 13 characters are the millisecond. Ids that share those are shown whole. */
export function idShortener(ids: string[]): (id: string) => string {
  const start = (id: string): string => id.slice(0, 13);
  const counts = new Map<string, number>();
  for (const id of new Set(ids)) counts.set(start(id), (counts.get(start(id)) ?? 0) + 1);
  return (id) => (counts.get(start(id)) === 1 ? start(id) : id);
}
