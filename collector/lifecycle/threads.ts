import type { EventOf } from '../../shared/events.ts';
import type { Origin } from '../../shared/model.ts';
import { rootSpanFrom } from './ids.ts';
import { contextOf, linkTo } from './spans.ts';
import type { RootSpan, SessionState, ThreadState, TurnState } from './state.ts';
import { findSession, findThread, runningTurnOn, saveThread, saveTurn, type World } from './world.ts';

export const originOf = ({ view: { mode, client, host, label, isSample } }: SessionState): Origin => ({
  // A watcher is no thread's client.
  client: mode === 'watch' ? null : client,
  host,
  label,
  isSample,
});

function newThread(session: SessionState, id: string, atMs: number): ThreadState {
  return {
    view: {
      id,
      sessionId: session.view.id,
      parentThreadId: null,
      status: 'idle',
      statusSinceMs: atMs,
      isStatusOnly: true,
      diagnosis: null,
      isEphemeral: false,
      isInternal: false,
      model: null,
      provider: null,
      context: null,
      turnCount: 0,
      lastTurnId: null,
      tokens: null,
      costUsd: null,
      prompt: null,
      name: null,
      cwd: null,
      project: null,
      branch: null,
      ...originOf(session),
    },
    isLive: false,
    activeAtMs: atMs,
    recentTurnIds: [],
    runningChildThreadIds: [],
  };
}

/** The thread, made live and marked as changed. A socket also hears of threads that it does not follow. */
export function threadOf(world: World, session: SessionState, id: string, atMs: number): ThreadState {
  const thread = findThread(world, id) ?? newThread(session, id, atMs);
  const holder = world.sessions.get(thread.view.sessionId);
  if (!thread.isLive || (holder !== session && holder?.view.endedAtMs !== null)) {
    Object.assign(thread.view, originOf(session), {
      sessionId: session.view.id,
      isStatusOnly: session.view.mode !== 'stdio',
    });
    thread.isLive = true;
  }
  thread.activeAtMs = Math.max(thread.activeAtMs, atMs);
  saveThread(world, thread);
  return thread;
}

/** From here on the session sees the thread's turns, not only its status. */
export function follow(session: SessionState, thread: ThreadState, atMs: number): RootSpan {
  Object.assign(thread.view, originOf(session), { sessionId: session.view.id, isStatusOnly: false, diagnosis: null });
  thread.span ??= rootSpanFrom(`thread ${thread.view.id}`, atMs, session.span.trace.flags);
  return thread.span;
}

function setModel(turn: TurnState, model: string | null): void {
  turn.view.model = model;
  // A copy, since spans that have finished share the context.
  turn.context = { ...turn.context, model: model ?? undefined };
}

/** Gives a running turn what is known of its thread by now. */
export function describeTurn(turn: TurnState, { view }: ThreadState): void {
  if (view.isInternal) turn.view.kind = 'housekeeping';
  // A change of the thread's model waits for its next turn.
  if (!turn.hasBegun || turn.view.model === null) setModel(turn, view.model);
  turn.view.threadName = view.name;
  turn.view.project = view.project;
  turn.view.branch = view.branch;
}

const lastPathSegment = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

export function onThread(world: World, session: SessionState, event: EventOf<'thread'>): void {
  const thread = threadOf(world, session, event.threadId, event.atMs);
  const { view } = thread;
  view.name = event.name ?? view.name;
  view.cwd = event.cwd ?? view.cwd;
  view.project = view.cwd && lastPathSegment(view.cwd);
  view.branch = event.branch ?? view.branch;
  if (event.turnId === undefined) view.model = event.model ?? view.model;
  view.provider = event.provider ?? view.provider;
  view.isEphemeral = event.isEphemeral ?? view.isEphemeral;
  view.isInternal = event.isInternal ?? view.isInternal;
  if (event.parentThreadId) adoptThread(world, thread, event.parentThreadId);

  const turn = runningTurnOn(world, view.id);
  if (!turn) return;
  describeTurn(turn, thread);
  // A spawn can name its model after the sub-agent has begun.
  const isLateSpawn = event.parentThreadId !== undefined && !turn.view.tokens;
  const isRerouted = event.turnId !== undefined && event.turnId === turn.codexTurnId;
  if (event.model && (isLateSpawn || isRerouted)) setModel(turn, event.model);
  saveTurn(world, turn);
}

/** Deeper than any agent tree; it bounds a walk over what the wire claimed. */
const MAX_ANCESTORS = 64;

export function isSelfOrAncestor(world: World, candidateId: string, threadId: string): boolean {
  let id: string | null | undefined = threadId;
  for (let depth = 0; id && depth < MAX_ANCESTORS; depth++) {
    if (id === candidateId) return true;
    id = findThread(world, id)?.view.parentThreadId;
  }
  return Boolean(id);
}

/** A sub-agent's thread is never announced, so it takes what it lacks from its parent. */
export function adoptThread(world: World, { view }: ThreadState, parentThreadId: string): void {
  if (view.parentThreadId || isSelfOrAncestor(world, view.id, parentThreadId)) return;
  view.parentThreadId = parentThreadId;
  const parent = findThread(world, parentThreadId)?.view;
  if (!parent) return;
  for (const field of ['cwd', 'project', 'branch', 'model', 'provider'] as const) view[field] ??= parent[field];
  view.isEphemeral ||= parent.isEphemeral;
}

/** A refused request can name a thread that does not exist, which must not show as idle. */
export function unloadIfOnlyNamed(world: World, threadId: string | undefined): void {
  const thread = threadId === undefined ? undefined : world.threads.get(threadId);
  if (!thread || thread.span || thread.view.isStatusOnly || thread.view.parentThreadId) return;
  thread.view.status = 'unloaded';
  saveThread(world, thread);
}

export function retireThread(world: World, thread: ThreadState): void {
  const { view, span } = thread;
  const session = findSession(world, view.sessionId);
  if (span && session) {
    world.changes.exports.push({
      trace: span.trace,
      context: contextOf(session, thread),
      links: [linkTo(session.span, 'session')],
      spans: [{ id: span.spanId, kind: 'thread', name: 'thread', startMs: span.startMs, endMs: thread.activeAtMs }],
    });
  }
  if (session?.view.endedAtMs !== null) view.status = 'unloaded';
  view.diagnosis = null;
  view.prompt = null;
  thread.span = undefined;
  thread.isLive = false;
  saveThread(world, thread);
}
