// The collector's HTTP API. An error is `{ error: string }` with a 4xx or 5xx status.
import type {
  DiagnosisCode,
  Marker,
  PastDiagnosis,
  Rpc,
  Session,
  Span,
  Thread,
  Tokens,
  Turn,
  TurnStatus,
} from './model.ts';

export type ExportHealth = {
  /** The traces endpoint without credentials; null when nothing is exported. */
  endpoint: string | null;
  backlogSpans: number;
  /** Spans that the backend refused, or that retention removed unsent. */
  lostSpans: number;
  lastError: { message: string; atMs: number } | null;
};

export type Health = {
  version: string;
  isDemo: boolean;
  /** Holds `{traceId}`. */
  traceUrlTemplate: string | null;
  export: ExportHealth;
  /** Why the store cannot be written right now. */
  storeError: string | null;
  /** Launches of Codex that the stand-in passed through with nothing to tap. */
  untracedLaunches: { subcommand: string; count: number }[];
};

/**
 * `GET /api/now`: live sessions with their threads, running turns, whatever is still stuck, and the latest
 * turns that ended unseen.
 */
export type Board = { nowMs: number; sessions: Session[]; threads: Thread[]; turns: Turn[]; health: Health };

/**
 * `GET /api/live`: server-sent events whose data is one of these. Each connection opens with a `snapshot` event
 * that holds the whole board, so a reader that reconnects misses nothing. `update` events follow with what
 * changed, and at least every `LIVE_HEARTBEAT_MS`. A turn that changes is sent even when it is not on the board,
 * with its id in `removed` too: apply removals last.
 */
export type BoardUpdate = Omit<Board, 'health'> & {
  health?: Health;
  removed: { sessions: string[]; threads: string[]; turns: string[] };
};
export const LIVE_HEARTBEAT_MS = 5000;

export const FACETS = ['model', 'project', 'client', 'host', 'label'] as const;
export type Facet = (typeof FACETS)[number];
/** `GET /api/facets`: the values that each filter can take. */
export type Facets = Record<Facet, string[]>;

export const TURN_SORTS = ['started', 'duration', 'waiting', 'tool', 'firstOutput', 'tokens', 'cost'] as const;

/** The query of `GET /api/turns` and `GET /api/turns.csv`. */
export type TurnQuery = Partial<Record<Facet, string>> & {
  /** Words in a prompt, command, name or error; or a turn, thread or trace id, or the start of one. */
  search?: string;
  status?: TurnStatus;
  /** Has it now or had it once. */
  diagnosis?: DiagnosisCode;
  threadId?: string;
  sessionId?: string;
  minDurationMs?: number;
  maxDurationMs?: number;
  /** Started in [fromMs, toMs). */
  fromMs?: number;
  toMs?: number;
  /** Ended in [endedFromMs, endedToMs): the turns behind a point on a chart. */
  endedFromMs?: number;
  endedToMs?: number;
  /** Default `started`, `desc`. Turns with no value for the sort come as the smallest. */
  sort?: (typeof TURN_SORTS)[number];
  order?: 'asc' | 'desc';
  /** Default 50. */
  limit?: number;
  /** The `next` of the page before. */
  cursor?: string;
};
export type TurnPage = { nowMs: number; turns: Turn[]; next: string | null };

export type TurnTrack = {
  turn: Turn;
  /** The span of the parent turn that started or fed this sub-agent. */
  parentSpanId: string | null;
  /** Stored since `after`, in no order. One whose id came before replaces the earlier one. */
  spans: Span[];
  /** All that are not stored yet; a few may have ended. Replaces the previous list. */
  openSpans: Span[];
  markers: Marker[];
  pastDiagnoses: PastDiagnosis[];
};

/**
 * `GET /api/turns/ID?after=CURSOR`, where ID may be a trace id or the start of a turn id (409 when that is
 * ambiguous). The turn comes first, then the turns of its sub-agents, each after its parent. `spansOf` gives
 * the spans to show.
 */
export type TurnDetail = { nowMs: number; tracks: TurnTrack[]; cursor: number };

export type Spend = { tokens: Tokens | null; costUsd: number | null };

/** `GET /api/threads/ID`. Its turns are at `/api/turns?threadId=ID`. */
export type ThreadDetail = { nowMs: number; thread: Thread; subAgents: Thread[]; withSubAgents: Spend };

/** `GET /api/sessions/ID`, with its latest threads and its oldest open requests. */
export type SessionDetail = { nowMs: number; session: Session; threads: Thread[]; openRequests: Rpc[] };

/** `GET /api/sessions/ID/requests?cursor=`: requests that are over, newest first. */
export type RpcPage = { requests: Rpc[]; next: string | null };

// `GET /api/signals?limit=` gives `Signal[]`, latest first. `GET /api/health` gives `Health`.

/** `POST /api/mute`: hides a diagnosis everywhere until it changes, or for `forMs`. 0 shows it again. */
export type MuteRequest = { subject: 'turn' | 'thread' | 'session'; id: string; forMs?: number };

/** `POST /api/seen`: marks these turns as looked at, or every ended turn when none is named. */
export type SeenRequest = { turnIds?: string[] };

// `POST /api/stop` stops the collector. `POST /v1/flush` (send token) answers once the spool is drained and
// the export has had its try.

export const CHART_GROUPS = ['model', 'project', 'client'] as const;
export type ChartQuery = { fromMs: number; toMs: number; groupBy?: (typeof CHART_GROUPS)[number] };

export const LATENCY_METRICS = ['turn', 'firstOutput', 'approvalWait', 'tool', 'rpc'] as const;
export type LatencyMetric = (typeof LATENCY_METRICS)[number];
export const COUNT_METRICS = ['turns', 'failed', 'inputTokens', 'cachedInputTokens', 'outputTokens'] as const;
export type CountMetric = (typeof COUNT_METRICS)[number];

export type Percentiles = { count: number; p50Ms: number; p95Ms: number; p99Ms: number };
/** `points` is null where there were no samples; `overall` covers the whole range. */
export type LatencySeries = { name: string; points: (Percentiles | null)[]; overall: Percentiles };
export type CountSeries = { name: string; values: number[] };

/**
 * `GET /api/charts`. The range is widened to whole steps; point `i` covers one step from `fromMs + i * stepMs`.
 * All of a turn's figures count at the time it ended. Series are by tool for `tool`, by method for `rpc`, by kind
 * for `signals`, and otherwise by `groupBy`, or one named `all`. The busiest come first, and past the first few
 * they are merged into one named `other`.
 */
export type Charts = {
  fromMs: number;
  toMs: number;
  stepMs: number;
  latency: Record<LatencyMetric, LatencySeries[]>;
  /** `failed` counts failed and lost turns. */
  counts: Record<CountMetric | 'signals', CountSeries[]>;
  /** The mean number of turns in each step. Waiting turns are among the running. */
  load: { running: number[]; waiting: number[] };
};
