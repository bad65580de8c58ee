import { formatCost, formatCount, formatDuration } from '../../shared/format.ts';
import type { DiagnosisCode, DiagnosisLevel, Thread, Tokens, Turn } from '../../shared/model.ts';

export const UNKNOWN = 'unknown';
export const COST_NOTE = 'An estimate at API prices';

export const DIAGNOSIS_NAMES: Record<DiagnosisCode, string> = {
  'connection-lost': 'Connection lost',
  'answer-ignored': 'Answer ignored',
  'client-not-reading': 'Client not reading',
  'awaiting-approval': 'Awaiting approval',
  'awaiting-input': 'Awaiting input',
  'awaiting-client': 'Awaiting the client',
  'waiting-on-subagent': 'Waiting on a sub-agent',
  'not-started': 'Not started',
  'mcp-starting': 'MCP server starting',
  'model-retrying': 'Model retrying',
  'completion-missing': 'Completion missing',
  looping: 'Looping',
  'tool-silent': 'Tool silent',
  'model-silent': 'Model silent',
  'server-failed': 'Server failed',
  'requests-unanswered': 'Requests unanswered',
  'turn-refused': 'Turn refused',
};

export const LEVEL_NAMES: Record<DiagnosisLevel, string> = {
  'needs-you': 'Needs you',
  stuck: 'Stuck',
  notice: 'Notice',
};

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
export const sentenceCase = (code: string): string => capitalised(code.replaceAll('-', ' '));

/** Codex's ids begin with a timestamp, so it takes this many characters to tell neighbours apart. */
export const shortId = (id: string): string => id.slice(0, 13);

export const turnName = (turn: Turn): string =>
  turn.prompt ?? (turn.kind === 'prompt' ? (turn.threadName ?? `Turn ${shortId(turn.id)}`) : capitalised(turn.kind));

export const threadName = (thread: Thread, turn?: Turn): string =>
  thread.name ??
  turn?.prompt ??
  thread.prompt ??
  `${thread.parentThreadId ? 'Sub-agent' : 'Thread'} ${shortId(thread.id)}`;

export const clientName = ({ client }: { client: string | null }): string => client ?? 'Unknown client';

/** For a figure that ticks: tenths of a second would flicker. */
export const formatAge = (ageMs: number): string =>
  ageMs < 60_000 ? `${Math.max(0, Math.floor(ageMs / 1000))}s` : formatDuration(ageMs);

export const formatWhole = (count: number): string => count.toLocaleString('en-US');
export const formatPercent = (share: number): string => `${Math.round(share * 100)}%`;
export const formatTokens = (tokens: Tokens | null): string =>
  tokens ? formatCount(tokens.input + tokens.output) : UNKNOWN;
export const formatEstimate = (costUsd: number | null): string => (costUsd === null ? UNKNOWN : formatCost(costUsd));

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

export const formatDay = (atMs: number): string => DAY.format(atMs);

/** The time of day, after the date unless that is today. */
export function formatMoment(atMs: number): string {
  const isToday = new Date(atMs).toDateString() === new Date().toDateString();
  return isToday ? TIME.format(atMs) : `${formatDay(atMs)}, ${TIME.format(atMs)}`;
}
