// What a tap tells the collector: facts in our own words, never Codex's wire format.
// The tap imports only the types, so that it does not load zod.
import * as z from 'zod';
import { LIMITS } from './limits.ts';
import { ASK_KINDS, REPORTED_IN_LOGS, SESSION_MODES } from './model.ts';

const name = z.string().max(LIMITS.nameChars);
const path = z.string().max(LIMITS.pathChars);
/** Session text, masked and cut. Absent for ephemeral threads and with TURNSCOPE_CONTENT=none. */
const content = z.string().max(LIMITS.previewChars).optional();
const count = z.int().nonnegative();
/** Whole milliseconds of Unix time, up to the year 2200. */
const timeMs = z.int().min(0).max(7_258_118_400_000);
const spanId = z.string().regex(/^[0-9a-f]{16}$/);
/** The id as JSON text, so that `0` and `"0"` differ and 64-bit ids keep every digit. */
const requestId = name;
const inTurn = { threadId: name, turnId: name };
/** `kind` is a code such as `usageLimitExceeded`, never free text. */
const failure = z.object({ kind: name, message: content });

const item = z.object({
  id: name,
  /** Codex's name for the type, known to us or not. */
  type: name,
  role: z.enum([
    'input',
    'message',
    'reasoning',
    'compaction',
    'command',
    'edit',
    'tool',
    /** Starts or feeds the sub-agents in `childThreadIds`. */
    'delegation',
    /** Waits for the sub-agents in `childThreadIds`, or for all of them when it names none. */
    'join',
    /** Sleeps on purpose, so its silence is no symptom. */
    'sleep',
    'approval-review',
    'hook',
    /** Takes no time of its own, or is of a type we do not know. */
    'note',
  ]),
  /** For `execute_tool NAME`: `exec_command`, `apply_patch`, `docs.search`, `spawnAgent`… */
  toolName: name.optional(),
  toolType: z.enum(['function', 'extension']).optional(),
  /** The prompt, command, file names or query. */
  preview: content,
  /** Equal for equal commands within a session, and salted, so that it reveals nothing. */
  commandKey: name.optional(),
  childThreadIds: z.array(name).max(LIMITS.listItems).optional(),
  /** Of a message, in UTF-16 units like `deltas.length`. */
  textLength: count.optional(),
  /** A command that the user ran, not the model. */
  isByUser: z.boolean().optional(),
  isFinalAnswer: z.boolean().optional(),
  /** Absent when it went well. */
  outcome: z.enum(['failed', 'declined', 'interrupted']).optional(),
  exitCode: z.int().optional(),
  errorMessage: content,
});

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), atMs: timeMs, ...shape });

const tapEvent = z.discriminatedUnion('type', [
  /** From an `initialize` that the server accepted or has yet to answer. */
  event('client', {
    name,
    version: name.optional(),
    experimentalApi: z.boolean(),
    optOuts: z.array(name).max(LIMITS.listItems),
    /** Our event types that the opt-outs silence. `deltas` means those of messages, `command-output` those of commands. */
    unseen: z.array(name).max(LIMITS.listItems),
  }),
  /** `pids` are the processes that may have written Codex's log database. */
  event('server', {
    version: name.optional(),
    codexHome: path.optional(),
    pids: z.array(count).max(LIMITS.listItems).optional(),
  }),
  event('request', {
    id: requestId,
    method: name,
    isUnknownMethod: z.boolean().optional(),
    /** Its reply may rightly take minutes, like that of `command/exec`. */
    isLongLived: z.boolean().optional(),
    intent: z
      .enum(['initialize', 'open-thread', 'prompt', 'review', 'compaction', 'steer', 'interrupt', 'unsubscribe'])
      .optional(),
    threadId: name.optional(),
    /** A model that this request switches its thread to. */
    model: name.optional(),
    preview: content,
    /** What was injected. `parentSpanId` is the caller's span. */
    trace: z.object({
      traceId: z.string().regex(/^[0-9a-f]{32}$/),
      spanId,
      parentSpanId: spanId.optional(),
      flags: z.int().min(0).max(3),
      state: path.optional(),
    }),
  }),
  /** Only for an open request. A `thread` event for any thread in the result comes just before it. */
  event('response', {
    id: requestId,
    /** Finer than `atMs`, since many replies take under a millisecond. */
    elapsedMs: z.number().nonnegative().optional(),
    error: z.object({ code: z.int(), message: content, isOverload: z.boolean().optional() }).optional(),
    /** The thread that was opened, or the one that a detached review runs on. */
    threadId: name.optional(),
    /** The turn that was accepted. */
    turnId: name.optional(),
  }),
  /** Whatever was just learned of a thread. Absent fields keep their value. */
  event('thread', {
    threadId: name,
    name: content,
    cwd: path.optional(),
    branch: name.optional(),
    model: name.optional(),
    /** With `model`: only this turn runs on it, and the thread keeps its own. */
    turnId: name.optional(),
    provider: name.optional(),
    isEphemeral: z.boolean().optional(),
    parentThreadId: name.optional(),
    /** Codex's own housekeeping, such as naming a thread. */
    isInternal: z.boolean().optional(),
  }),
  event('thread-status', {
    threadId: name,
    status: z.enum(['active', 'idle', 'error', 'unloaded']),
    waitingOn: z.enum(['approval', 'input']).optional(),
  }),
  event('turn-started', { ...inTurn, rootTurnId: name.optional() }),
  event('turn-completed', {
    ...inTurn,
    status: z.enum(['completed', 'failed', 'interrupted']),
    error: failure.optional(),
  }),
  event('turn-error', { ...inTurn, willRetry: z.boolean(), error: failure }),
  /** Automatic approval reviews and hooks come as items too. */
  event('item-started', { ...inTurn, item }),
  event('item-completed', { ...inTurn, item }),
  /** Output or progress since the last such event; `atMs` is that of the last delta. Precedes its item's end. */
  event('deltas', { ...inTurn, itemId: name, count, length: count, firstAtMs: timeMs }),
  /** The model polled, or typed into, a command that is already running. */
  event('poll', { ...inTurn, itemId: name }),
  /** The model updated its plan: output that has no item. */
  event('plan', inTurn),
  event('usage', {
    ...inTurn,
    /** The thread's running total, which tells a new update from a repeated one. */
    totalTokens: count,
    last: z.object({ input: count, cachedInput: count, cacheWrite: count, output: count, reasoning: count }),
    /** What the context holds now. */
    contextTokens: count,
    contextWindowTokens: count.optional(),
  }),
  /** A request from the server. */
  event('ask', {
    id: requestId,
    method: name,
    kind: z.enum(ASK_KINDS),
    threadId: name.optional(),
    turnId: name.optional(),
    itemId: name.optional(),
    preview: content,
  }),
  /** `id` is the ask's own, also when the client wrote it in the wrong type. */
  event('answer', {
    id: requestId,
    outcome: z.enum(['valid', 'error', 'wrong-shape', 'wrong-id-type']),
    /** A word from Codex's fixed set, such as `accept` or `decline`. */
    decision: name.optional(),
  }),
  event('ask-resolved', { id: requestId, threadId: name.optional() }),
  event('mcp-status', { threadId: name.optional(), server: name, isStarting: z.boolean() }),
  /** Only the windows that the update carried. */
  event('rate-limits', {
    windows: z
      .array(
        z.object({
          name,
          usedPercent: z.number(),
          windowMinutes: z.number().optional(),
          resetsAtMs: timeMs.optional(),
        }),
      )
      .max(LIMITS.listItems),
  }),
  /** Notifications of a method that the tap does not know, by name alone. */
  event('unknown-notification', { method: name, count, threadId: name.optional() }),
  /** Warnings on stderr. `detail` is our own wording for the line, never its text. */
  event('log', { kind: z.enum(REPORTED_IN_LOGS), detail: name, count }),
  /** `detail` is our own wording, never the frame's text. */
  event('anomaly', { detail: name, count }),
  /** Writes to the client have been blocked for a noticeable time, or flow again. */
  event('backpressure', { isBlocked: z.boolean(), sinceMs: timeMs }),
  /** One side stopped sending. For the server: only when its process lives on, or on a socket. */
  event('eof', { side: z.enum(['client', 'server']) }),
  /** The session's last event. `stderr` is the server's last words, when it failed. */
  event('closed', {
    exitCode: z.int().optional(),
    signal: name.optional(),
    /** A signal that the client sent and the tap passed on. */
    forwardedSignal: name.optional(),
    stderr: content,
  }),
  /** Events that the tap had to give up. */
  event('dropped', { count, detail: name }),
  /** The tap's machine slept, or the tap was paused. Comes before any event that follows the gap. */
  event('woke', {}),
]);

export const batchSchema = z.object({
  version: z.literal(1),
  /** In every batch, so that any batch can open the session. */
  session: z.object({
    id: z.string().regex(/^[\w-]{1,64}$/),
    mode: z.enum(SESSION_MODES),
    startedAtMs: timeMs,
    host: name,
    user: name,
    label: name.optional(),
    pid: count,
    /** Equal to the collector's when both see the same processes and state folder. */
    locality: name,
    /** Changes with each boot, after which `pid` means nothing. */
    bootId: name,
    isSample: z.boolean().optional(),
  }),
  /** Counts from 1. A gap means that batches were lost. */
  sequence: z.int().positive(),
  /** The tap has reported everything up to this time. A batch with no events is a heartbeat. */
  atMs: timeMs,
  events: z.array(tapEvent).max(LIMITS.eventsPerBatch),
});

export type Batch = z.infer<typeof batchSchema>;
export type SessionInfo = Batch['session'];
export type TapEvent = z.infer<typeof tapEvent>;
export type EventOf<Type extends TapEvent['type']> = Extract<TapEvent, { type: Type }>;
export type Item = z.infer<typeof item>;
