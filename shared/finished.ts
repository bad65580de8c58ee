// What the lifecycle hands to the export: things that are over and will not change.
import type { Evidence, Marker, Origin, SignalKind, Span, SpanLink, Tokens, Trace, Turn } from './model.ts';

export type SpanContext = Origin & {
  sessionId: string;
  threadId?: string;
  turnId?: string;
  model?: string;
  provider?: string;
  codexVersion?: string;
  /** Content. */
  cwd?: string;
};

/** Spans of one trace that ended together. The outbox keeps it as one row. */
export type FinishedSpans = {
  trace: Trace;
  context: SpanContext;
  /** The parent of every span that names none, bar a turn's own. Absent outside turns. */
  turnSpanId?: string;
  spans: Span[];
  /** Of the turn, thread or session span, when that is among them. */
  links?: SpanLink[];
  /** Present with the turn's own span. */
  ended?: { turn: Turn; markers: Marker[] };
};

export type ModelCall = { context: SpanContext; tokens: Tokens; cacheWriteTokens: number };

/** A negative count withdraws earlier hits that had the same `atMs`. */
export type SignalHit = { sessionId: string; kind: SignalKind; evidence: Evidence; count: number; atMs: number };

export type Finished = { spans: FinishedSpans[]; modelCalls: ModelCall[]; signalHits: SignalHit[] };
