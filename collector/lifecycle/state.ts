// The lifecycle's working state. It is stored as JSON, so a change of shape is a change of the store's format.
import type { EventOf, Item } from '../../shared/events.ts';
import type { SpanContext } from '../../shared/finished.ts';
import type { AskKind, Marker, SessionEnding, SignalKind, Span, SpanLink, Trace, Turn } from '../../shared/model.ts';
import type { SessionRecord, ThreadRecord, TurnRecord } from '../../shared/records.ts';

/** A span that is the root of its own trace, and stays open for as long as its session or thread. */
export type RootSpan = { trace: Trace; spanId: string; startMs: number };

export type OpenRequest = EventOf<'request'> & { unansweredAtMs?: number };

export type Ask = { id?: string; method?: string; kind: AskKind; atMs: number; preview?: string };

export type SessionState = SessionRecord & {
  pid: number;
  bootId: string;
  span: RootSpan;
  lastSequence: number;

  /** Added to the tap's times to give ours. */
  clockOffsetMs: number;
  /** An offset that differs, kept until the next delivery confirms it. */
  doubtfulOffsetMs?: number;
  /** The tap has reported everything up to here. */
  knownUntilMs: number;
  contactAtMs: number;
  isBehind: boolean;
  silentAwakeMs: number;
  /** Silence before this says nothing: the machine slept, or the client was not reading. */
  quietFromMs: number;

  unseenEvents: string[];
  hasRequested: boolean;
  /** By `requestKey`, oldest first. */
  requests: Record<string, OpenRequest>;
  /** Server requests that no running turn could take. */
  looseAsks: (Ask & { threadId?: string })[];
  /** The live turns that this session reports. */
  turnIds: string[];
  startingMcpServers: { threadId?: string; server: string; sinceMs: number }[];
  blockedSinceMs?: number;
  unblockedAtMs?: number;
  closedFirstBy?: SessionEnding['closedBy'];
  outputEndedAtMs?: number;
  endedBeforeHandshake?: boolean;
  hasLostTurns?: boolean;
  /** It went over a limit on threads, so a turn's start may have been passed over. */
  hasSkippedThreads?: boolean;
  refusal?: { atMs: number; code: number; message?: string };

  codexLog: {
    codexHome?: string;
    pids: number[];
    /** Worth reading until then, since the wire showed trouble. */
    readUntilMs?: number;
    lastRowId: number;
    counts: Partial<Record<SignalKind, { stderr: number; database: number }>>;
  };
};

/** A request that should start a turn, from when it is sent until the turn exists. */
export type PendingStart = {
  sessionId: string;
  request: OpenRequest;
  /** The turn that Codex's reply named. */
  turnId?: string;
  /** The finished request, when its reply named no turn. */
  rpcSpan?: Span;
};

/** The span that starts or feeds a sub-agent. */
export type Delegation = { turnId: string; spanId: string; trace: Trace };

export type ThreadState = ThreadRecord & {
  span?: RootSpan;
  runningTurnId?: string;
  /** Its turns that may still be live: a command or a lost turn outlasts the start of the next. */
  recentTurnIds: string[];
  lastTurnLink?: SpanLink;
  pendingStart?: PendingStart;
  delegation?: Delegation;
  runningChildThreadIds: string[];
  /** A review announces itself under an id that nothing else uses. */
  strayTurnId?: string;
  hasUnsubscribed?: boolean;
  usage?: { totalTokens: number; atMs: number };
  /** It was forked or resumed while idle, and has reported no usage since. */
  hasUnseenUsage?: boolean;
};

export type OpenItem = {
  span: Span;
  role: Item['role'];
  /** What a message's start and deltas add up to. */
  textLength: number;
  /** It takes no more of the turn's time. */
  isBackground?: boolean;
  badAnswer?: 'error' | 'wrong-shape';
};

export type OpenWait = { span: Span; ask: Ask; ignoredAtMs?: number };

export type TurnState = TurnRecord & {
  /** Absent until Codex has named the turn. */
  codexTurnId?: string;
  trace: Trace;
  context: SpanContext;
  links: SpanLink[];
  /** The caller's span, or the parent turn's. */
  parentSpanId?: string;
  /** Where the current root span starts: later than the turn, if it went on after its export. */
  rootStartMs: number;
  /** When it went on after being lost. */
  runningSinceMs?: number;
  /** The injected id of the request that started it. */
  requestSpanId?: string;
  spanIdPrefix: string;
  spanSerial: number;

  /** The sessions that report it. Only the first one's events count, so that nothing counts twice. */
  reporterIds: string[];
  lastEventAtMs: number;
  /** What another reporter said, for use if the first one leaves before it says the same. */
  endedElsewhere?: EventOf<'turn-completed'>;
  /** Events up to here are repeats of what an earlier reporter said. */
  handedOverAtMs?: number;
  /** Its reporter has unsubscribed, so only thread status tells of it. */
  isUnwatched?: boolean;
  /** We missed some of its events ourselves, so a gap is no evidence against Codex. */
  isPartial?: boolean;
  /** Its end could pass us by, so we cannot call it stuck. */
  mayEndUnseen?: boolean;

  items: OpenItem[];
  waits: OpenWait[];
  markers: Marker[];
  /** The current stretch of a model call. */
  gap?: { spanId: string; streamedAtMs?: number; pollNewsAtMs?: number };
  /** The last stretch of model time, kept back until its call's usage arrives. */
  unbilledCall?: Span;
  /** How far Codex's own spans have moved the turn's time, so that a later merge can revise it. */
  measuredShift?: { toOtherMs: number; fromToolMs: number };

  hasBegun?: boolean;
  hasStartEvent?: boolean;
  hasInput?: boolean;
  lastItemId?: string;
  progressAtMs: number;
  finalAnswerAtMs?: number;
  /** The thread stopped being active. */
  idle?: { atMs: number; isError: boolean };
  isInterrupted?: boolean;
  retries?: { count: number; silentSinceMs?: number; kind: string; message?: string };
  failures?: { commandKey: string; count: number; sinceMs: number; preview?: string };
  applied: { commands: number; edits: number; latest: string[] };
  /** The thread's total at the start, then those already counted. */
  seenTotals: number[];

  loss?: { activity: Turn['activity']; ending: SessionEnding; isOutputEnded?: boolean; exportAtMs?: number };
  isFollowed?: boolean;
};
