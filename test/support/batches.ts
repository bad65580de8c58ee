// Builds what a tap would send, for tests that need no Codex.
import { randomBytes, randomUUID } from 'node:crypto';
import type { Batch, EventOf, Item, SessionInfo, TapEvent } from '../../shared/events.ts';

const hex = (bytes: number) => randomBytes(bytes).toString('hex');

/** A tap on another machine. `batch` numbers its batches, and says that it has reported all up to now. */
export function fakeTap(info: Partial<SessionInfo> = {}) {
  let sequence = 0;
  const session: SessionInfo = {
    id: randomUUID(),
    mode: 'stdio',
    startedAtMs: Date.now(),
    host: 'devbox',
    user: 'dev',
    pid: 1,
    locality: 'elsewhere',
    bootId: 'boot',
    ...info,
  };
  function batch(events: TapEvent[] = [], atMs = Math.max(Date.now(), events.at(-1)?.atMs ?? 0)): Batch {
    session.startedAtMs = Math.min(session.startedAtMs, events[0]?.atMs ?? atMs);
    return { version: 1, session: { ...session }, sequence: ++sequence, atMs, events };
  }
  return { session, batch };
}

type TurnOptions = { threadId?: string; turnId?: string; prompt?: string; cwd?: string; model?: string };
type Usage = EventOf<'usage'>['last'];

let threadTokens = 0;

/** The events of one turn. Each method takes the time at which its events happen. */
export function fakeTurn(options: TurnOptions = {}) {
  const { threadId = randomUUID(), turnId = randomUUID(), prompt = 'Fix the tests.' } = options;
  const { cwd = '/home/user/cart', model = 'gpt-5.5' } = options;
  const inTurn = { threadId, turnId };
  const trace = { traceId: hex(16), spanId: hex(8), flags: 1 };
  const startId = JSON.stringify(`start-${trace.spanId}`);
  const askId = JSON.stringify(`ask-${trace.spanId}`);
  const input: Item = { id: 'input', type: 'userMessage', role: 'input', preview: prompt };
  const command = (id: string, preview: string): Item => ({
    id,
    type: 'commandExecution',
    role: 'command',
    toolName: 'exec_command',
    toolType: 'function',
    preview,
  });

  const start = (atMs: number): TapEvent[] => [
    { type: 'thread', atMs, threadId, cwd, model },
    { type: 'request', atMs, id: startId, method: 'turn/start', intent: 'prompt', threadId, preview: prompt, trace },
    { type: 'response', atMs, id: startId, turnId },
    { type: 'thread-status', atMs, threadId, status: 'active' },
    { type: 'turn-started', atMs, ...inTurn },
    { type: 'item-started', atMs, ...inTurn, item: input },
    { type: 'item-completed', atMs, ...inTurn, item: input },
  ];
  const startCommand = (atMs: number, text: string, id = 'command'): TapEvent[] => [
    { type: 'item-started', atMs, ...inTurn, item: command(id, text) },
  ];
  const endCommand = (atMs: number, text: string, id = 'command', exitCode = 0): TapEvent[] => [
    {
      type: 'item-completed',
      atMs,
      ...inTurn,
      item: { ...command(id, text), exitCode, outcome: exitCode ? 'failed' : undefined },
    },
  ];
  /** Starts the command too. */
  const askApproval = (atMs: number, text: string, itemId = 'command'): TapEvent[] => [
    ...startCommand(atMs, text, itemId),
    {
      type: 'ask',
      atMs,
      id: askId,
      method: 'item/commandExecution/requestApproval',
      kind: 'approval',
      ...inTurn,
      itemId,
      preview: text,
    },
  ];
  const approve = (atMs: number): TapEvent[] => [
    { type: 'answer', atMs, id: askId, outcome: 'valid', decision: 'accept' },
    { type: 'ask-resolved', atMs, id: askId, threadId },
  ];
  function usage(atMs: number, tokens: Partial<Usage>, contextWindowTokens?: number): TapEvent[] {
    const last = { input: 0, cachedInput: 0, cacheWrite: 0, output: 0, reasoning: 0, ...tokens };
    const contextTokens = last.input + last.output;
    threadTokens += contextTokens;
    return [{ type: 'usage', atMs, ...inTurn, totalTokens: threadTokens, last, contextTokens, contextWindowTokens }];
  }
  const end = (atMs: number, error?: EventOf<'turn-completed'>['error']): TapEvent[] => [
    { type: 'thread-status', atMs, threadId, status: error ? 'error' : 'idle' },
    { type: 'turn-completed', atMs, ...inTurn, status: error ? 'failed' : 'completed', error },
  ];
  return { ...inTurn, traceId: trace.traceId, start, startCommand, endCommand, askApproval, approve, usage, end };
}
