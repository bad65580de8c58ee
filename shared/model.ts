// What the lifecycle computes. The page, the terminal and the export all read these values.
// Fields marked "content" hold session text and leave the machine only when the user opts in.

export const TIME_PARTS = ['waiting', 'tool', 'model', 'other'] as const;
export type TimePart = (typeof TIME_PARTS)[number];
export type TimeParts = Record<`${TimePart}Ms`, number>;

export const TURN_STATUSES = ['running', 'completed', 'failed', 'interrupted', 'lost'] as const;
export type TurnStatus = (typeof TURN_STATUSES)[number];

/** `watch` sessions see thread status and nothing else. */
export const SESSION_MODES = ['stdio', 'socket', 'watch'] as const;

export const ASK_KINDS = ['approval', 'input', 'client'] as const;
export type AskKind = (typeof ASK_KINDS)[number];

export const TURN_DIAGNOSIS_CODES = [
  'connection-lost',
  'answer-ignored',
  'client-not-reading',
  'awaiting-approval',
  'awaiting-input',
  'awaiting-client',
  'waiting-on-subagent',
  'not-started',
  'mcp-starting',
  'model-retrying',
  'completion-missing',
  'looping',
  'tool-silent',
  'model-silent',
] as const;
/** Trouble that no turn can carry. */
export const SESSION_DIAGNOSIS_CODES = ['server-failed', 'requests-unanswered', 'turn-refused'] as const;
export type DiagnosisCode = (typeof TURN_DIAGNOSIS_CODES)[number] | (typeof SESSION_DIAGNOSIS_CODES)[number];
export type DiagnosisLevel = 'needs-you' | 'stuck' | 'notice';

export const REPORTED_IN_LOGS = ['queue-full', 'slow-client', 'drain-timeout'] as const;
export const SIGNAL_KINDS = [
  'overloaded',
  ...REPORTED_IN_LOGS,
  'unanswered-request',
  'missing-deltas',
  'missing-event',
  'protocol-anomaly',
  'tap-dropped',
] as const;
export type SignalKind = (typeof SIGNAL_KINDS)[number];
export type Evidence = 'reported' | 'inferred';

/** `cachedInput` is part of `input`, and `reasoning` of `output`. */
export type Tokens = { input: number; cachedInput: number; output: number; reasoning: number };

export type Diagnosis = {
  code: DiagnosisCode;
  level: DiagnosisLevel;
  sinceMs: number;
  /** Cause, quote and advice as one text. Content. */
  message: string;
  /** The evidence in a sentence, free of content. */
  cause: string;
  /** The command, question or error that the cause speaks of. Content. */
  quote?: string;
  /** What to do next, free of content. */
  advice: string;
  /** For `waiting-on-subagent`: the turn at the end of the chain, where the cause is. */
  causeTurnId?: string;
  /** Dismissed or snoozed until then. */
  mutedUntilMs?: number;
};

export type PastDiagnosis = Diagnosis & { untilMs: number };

export type Signal = {
  kind: SignalKind;
  evidence: Evidence;
  count: number;
  sessionId: string;
  firstAtMs: number;
  lastAtMs: number;
  /** The latest occurrence in a sentence, free of content. */
  detail: string;
};

export type Marker = {
  kind: 'first-output' | 'retry' | 'steer' | 'interrupt' | 'signal' | 'bad-answer' | 'reconnect' | 'cut';
  atMs: number;
  /** Free of content. */
  text: string;
  /** Content. */
  quote?: string;
};

export type SpanKind = 'turn' | 'thread' | 'session' | 'rpc' | 'item' | 'tool' | 'wait' | 'model' | 'diagnosis';

export type Span = {
  id: string;
  /** Absent on a turn's spans when it is the turn itself, and on a root with no caller. */
  parentId?: string;
  kind: SpanKind;
  /** The method, item type, tool name, model, diagnosis code or kind of wait. Free of content. */
  name: string;
  startMs: number;
  /** Absent while it is open. */
  endMs?: number;
  /** Absent when it went well. `unfinished`: its end was never seen, so `endMs` is when we stopped looking. */
  outcome?: 'failed' | 'declined' | 'interrupted' | 'unfinished';
  /** A code, free of content. */
  errorType?: string;
  /** Content. */
  errorMessage?: string;
  /** The prompt, command, file names or question. Content. */
  preview?: string;

  itemId?: string;
  itemType?: string;
  toolType?: 'function' | 'extension';
  exitCode?: number;
  deltas?: { count: number; length: number; firstAtMs: number; lastAtMs: number };
  /** From then on the command ran in the background, and took the turn's time only while it was polled. */
  backgroundAtMs?: number;
  /** Of a tool: how much of its span its turn spent waiting, which is not the tool's own time. */
  waitedMs?: number;
  childThreadIds?: string[];

  /** Of an RPC or a wait, as JSON text. */
  requestId?: string;
  /** The server request behind a wait. */
  method?: string;
  isUnknownMethod?: boolean;
  decision?: string;

  /** Of a model span: taken from Codex's own trace. Other model spans are inferred from gaps. */
  isMeasured?: boolean;
  /** A poll of a background command, or an automatic approval review. */
  purpose?: 'poll' | 'approval-review';
  tokens?: Tokens;
  level?: DiagnosisLevel;
};

export type Trace = { traceId: string; flags: number; state?: string };
export type SpanLink = { traceId: string; spanId: string; relation: 'thread' | 'session' | 'previous' | 'continues' };

/** Where a turn or thread runs. */
export type Origin = { client: string | null; host: string; label: string | null; isSample: boolean };

export type Turn = Origin & {
  id: string;
  threadId: string;
  sessionId: string;
  parentTurnId: string | null;
  traceId: string;
  spanId: string;
  /** `housekeeping` is Codex's own, such as naming a thread. */
  kind: 'prompt' | 'review' | 'compaction' | 'housekeeping';
  status: TurnStatus;
  startedAtMs: number;
  endedAtMs: number | null;
  /** So far, if running. `turnAt` brings this and `time` up to the present. */
  durationMs: number;
  /** Sums to `durationMs`. */
  time: TimeParts;
  /** `measured` once Codex's own spans have replaced every inferred model call. */
  modelTime: 'inferred' | 'measured';
  /** What a running turn is doing. `label` is free of content; `preview` is content. */
  activity: { part: TimePart; sinceMs: number; label: string; preview?: string } | null;
  /** A coarse picture of the turn up to `activity.sinceMs`, for small timelines: each part and how long it lasted. */
  timeline: [part: TimePart, durationMs: number][];
  timeToFirstOutputMs: number | null;
  /** This turn's own; null when Codex reported none. */
  tokens: Tokens | null;
  cacheWriteTokens: number;
  /** An estimate at API prices; null when the tokens or any call's price are unknown. */
  costUsd: number | null;
  diagnosis: Diagnosis | null;
  /** Sentences that explain the turn without being a diagnosis, free of content. */
  notes: string[];
  /** `message` is content. */
  error: { kind: string; message?: string } | null;
  spanCount: number;
  /** Someone has looked at it since it ended, or there is no need to. */
  isSeen: boolean;
  model: string | null;
  /** Content, as are the three below. */
  prompt: string | null;
  threadName: string | null;
  project: string | null;
  branch: string | null;
};

export type Thread = Origin & {
  id: string;
  sessionId: string;
  parentThreadId: string | null;
  status: 'active' | 'idle' | 'error' | 'unloaded';
  statusSinceMs: number;
  /** Seen only through `watch`, so it has no turns and `diagnosis` tells when it waits. */
  isStatusOnly: boolean;
  diagnosis: Diagnosis | null;
  isEphemeral: boolean;
  isInternal: boolean;
  model: string | null;
  provider: string | null;
  context: { usedTokens: number; windowTokens: number } | null;
  turnCount: number;
  lastTurnId: string | null;
  /** Over the turns that we saw, without sub-agents. */
  tokens: Tokens | null;
  costUsd: number | null;
  /** Its last finished turn's, for as long as the thread is live. Content, as are the four below. */
  prompt: string | null;
  name: string | null;
  cwd: string | null;
  project: string | null;
  branch: string | null;
};

export type RateLimit = { name: string; usedPercent: number; windowMinutes?: number; resetsAtMs?: number };

export type SessionEnding = {
  /** `tap`: its process is gone, or it was silent for an hour, with no last word. */
  closedBy: 'client' | 'server' | 'tap';
  exitCode?: number;
  signal?: string;
  /** Content. */
  stderr?: string;
};

export type Session = Origin & {
  id: string;
  mode: (typeof SESSION_MODES)[number];
  user: string;
  /** The tap shares the collector's host and state folder. */
  isLocal: boolean;
  startedAtMs: number;
  endedAtMs: number | null;
  ending: SessionEnding | null;
  /** Heartbeats have been missing since then, so what is shown of the session may be out of date. */
  noContactSinceMs: number | null;
  clientVersion: string | null;
  experimentalApi: boolean;
  optOuts: string[];
  codexVersion: string | null;
  rateLimits: RateLimit[];
  signals: Signal[];
  diagnosis: Diagnosis | null;
  openRequestCount: number;
  /** Counts by method. */
  unknownNotifications: [method: string, count: number][];
};

/** A row of a session's RPC log. */
export type Rpc = Span & { traceId: string; threadId?: string };
