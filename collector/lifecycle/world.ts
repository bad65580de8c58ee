import type { Changes } from '../../shared/records.ts';
import type { Delays } from './delays.ts';
import type { SessionState, ThreadState, TurnState } from './state.ts';

/** Records that have left memory. */
type Archive = {
  session: (id: string) => SessionState | undefined;
  thread: (id: string) => ThreadState | undefined;
  turn: (id: string) => TurnState | undefined;
};

export type WorldChanges = Changes<SessionState, ThreadState, TurnState>;

export type World = {
  sessions: Map<string, SessionState>;
  threads: Map<string, ThreadState>;
  turns: Map<string, TurnState>;
  changes: WorldChanges;
  archive: Archive;
  delays: Delays;
  /** When the collector last started or woke. It heard nothing while it was away. */
  awakeSinceMs: number;
  tickedAtMs: number;
};

type LiveRecords = { sessions: SessionState[]; threads: ThreadState[]; turns: TurnState[] };

const noChanges = (): WorldChanges => ({
  sessions: new Set(),
  threads: new Set(),
  turns: new Set(),
  removedTurnIds: [],
  spansByTurn: new Map(),
  rpcs: [],
  load: [],
  exports: [],
  modelCalls: [],
  signalHits: [],
});

const byId = <State extends { view: { id: string } }>(states: State[]): Map<string, State> =>
  new Map(states.map((state) => [state.view.id, state]));

export function createWorld(live: LiveRecords, archive: Archive, delays: Delays, nowMs: number): World {
  return {
    sessions: byId(live.sessions),
    threads: byId(live.threads),
    turns: byId(live.turns),
    changes: noChanges(),
    archive,
    delays,
    awakeSinceMs: nowMs,
    tickedAtMs: nowMs,
  };
}

/** Every state in memory is live or about to be stored, so reading a retired one must not bring it back. */
export const findSession = (world: World, id: string): SessionState | undefined =>
  world.sessions.get(id) ?? world.archive.session(id);
export const findThread = (world: World, id: string): ThreadState | undefined =>
  world.threads.get(id) ?? world.archive.thread(id);
export const findTurn = (world: World, id: string): TurnState | undefined =>
  world.turns.get(id) ?? world.archive.turn(id);

export function saveSession(world: World, session: SessionState): void {
  world.sessions.set(session.view.id, session);
  world.changes.sessions.add(session);
}

export function saveThread(world: World, thread: ThreadState): void {
  world.threads.set(thread.view.id, thread);
  world.changes.threads.add(thread);
}

export function saveTurn(world: World, turn: TurnState): void {
  world.turns.set(turn.view.id, turn);
  world.changes.turns.add(turn);
}

export const hasChanges = ({ changes }: World): boolean =>
  changes.sessions.size + changes.threads.size + changes.turns.size > 0;

/** Call once the changes are stored: only then can the archive stand in for what leaves memory. */
export function forgetChanges(world: World): void {
  for (const { view, isLive } of world.changes.sessions) if (!isLive) world.sessions.delete(view.id);
  for (const { view, isLive } of world.changes.threads) if (!isLive) world.threads.delete(view.id);
  for (const { view, isLive } of world.changes.turns) if (!isLive) world.turns.delete(view.id);
  world.changes = noChanges();
}

export function turnsOf(world: World, session: SessionState): TurnState[] {
  return session.turnIds.map((id) => world.turns.get(id)).filter((turn) => turn !== undefined);
}

export function liveTurnsOn(world: World, threadId: string): TurnState[] {
  const turns: TurnState[] = [];
  for (const id of world.threads.get(threadId)?.recentTurnIds ?? []) {
    const turn = world.turns.get(id);
    if (turn?.isLive) turns.push(turn);
  }
  return turns;
}

export function listOnThread(world: World, thread: ThreadState, turn: TurnState): void {
  const others = liveTurnsOn(world, thread.view.id).filter((other) => other !== turn);
  thread.recentTurnIds = [...others, turn].map(({ view }) => view.id);
}

export function unlistFromSession(world: World, session: SessionState, turn: TurnState): void {
  const index = session.turnIds.indexOf(turn.view.id);
  if (index >= 0) session.turnIds.splice(index, 1);
  saveSession(world, session);
}

export function runningTurnsOf(world: World, session: SessionState): TurnState[] {
  return turnsOf(world, session).filter(isRunning);
}

export function runningTurnOn(world: World, threadId: string | null | undefined): TurnState | undefined {
  const turnId = threadId ? world.threads.get(threadId)?.runningTurnId : undefined;
  return turnId === undefined ? undefined : world.turns.get(turnId);
}

export const isRunning = (turn: TurnState): boolean => turn.view.status === 'running';

export const isOwner = (session: SessionState, turn: TurnState): boolean => turn.reporterIds[0] === session.view.id;

export const ownerOf = (world: World, turn: TurnState): SessionState | undefined =>
  world.sessions.get(turn.reporterIds[0] ?? turn.view.sessionId);

/** Not always the turn that started it: a later turn on the parent's thread can wait for it too. */
export const parentNowRunning = (world: World, turn: TurnState): TurnState | undefined =>
  runningTurnOn(world, world.threads.get(turn.view.threadId)?.view.parentThreadId);
