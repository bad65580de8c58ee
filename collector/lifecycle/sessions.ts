import type { EventOf, SessionInfo } from '../../shared/events.ts';
import { LIMITS } from '../../shared/limits.ts';
import { rootSpanFrom } from './ids.ts';
import { addNote } from './markers.ts';
import { settle } from './phases.ts';
import { abandonRequests } from './requests.ts';
import { raiseSignal } from './signals.ts';
import type { SessionState } from './state.ts';
import { isRunning, liveTurnsOn, runningTurnOn, runningTurnsOf, saveTurn, turnsOf, type World } from './world.ts';

const SAMPLED = 1;

export function newSession(info: SessionInfo, isLocal: boolean, clockOffsetMs: number): SessionState {
  const startedAtMs = info.startedAtMs + clockOffsetMs;
  return {
    view: {
      id: info.id,
      mode: info.mode,
      client: null,
      host: info.host,
      user: info.user,
      label: info.label ?? null,
      isSample: info.isSample ?? false,
      isLocal,
      startedAtMs,
      endedAtMs: null,
      ending: null,
      noContactSinceMs: null,
      clientVersion: null,
      experimentalApi: false,
      optOuts: [],
      codexVersion: null,
      rateLimits: [],
      signals: [],
      diagnosis: null,
      openRequestCount: 0,
      unknownNotifications: [],
    },
    isLive: true,
    pid: info.pid,
    bootId: info.bootId,
    span: rootSpanFrom(`session ${info.id}`, startedAtMs, SAMPLED),
    lastSequence: 0,
    clockOffsetMs,
    knownUntilMs: 0,
    contactAtMs: 0,
    isBehind: false,
    silentAwakeMs: 0,
    quietFromMs: 0,
    unseenEvents: [],
    hasRequested: false,
    requests: {},
    looseAsks: [],
    turnIds: [],
    startingMcpServers: [],
    codexLog: { pids: [], lastRowId: 0, counts: {} },
  };
}

export function onClient(session: SessionState, event: EventOf<'client'>): void {
  session.view.client = event.name;
  session.view.clientVersion = event.version ?? null;
  session.view.experimentalApi = event.experimentalApi;
  session.view.optOuts = event.optOuts;
  session.unseenEvents = event.unseen;
}

export function onServer({ view, codexLog }: SessionState, event: EventOf<'server'>): void {
  view.codexVersion = event.version ?? view.codexVersion;
  codexLog.codexHome = event.codexHome ?? codexLog.codexHome;
  codexLog.pids = event.pids ?? codexLog.pids;
}

export function onRateLimits({ view }: SessionState, { windows }: EventOf<'rate-limits'>): void {
  if (windows.length === 0) return;
  const kept = view.rateLimits.filter(({ name }) => !windows.some((window) => window.name === name));
  view.rateLimits = [...kept, ...windows].slice(-LIMITS.listItems).sort((a, b) => a.name.localeCompare(b.name));
}

export function onMcpStatus(world: World, session: SessionState, event: EventOf<'mcp-status'>): void {
  const { threadId, server, atMs } = event;
  const others = session.startingMcpServers.filter((known) => known.threadId !== threadId || known.server !== server);
  if (event.isStarting) others.push({ threadId, server, sinceMs: atMs });
  session.startingMcpServers = others.slice(-LIMITS.listItems);
  const turns = threadId === undefined ? turnsOf(world, session) : liveTurnsOn(world, threadId);
  for (const turn of turns.filter(isRunning)) {
    turn.progressAtMs = Math.max(turn.progressAtMs, atMs);
    settle(world, turn, atMs);
  }
}

export function onUnknownNotification(
  world: World,
  { view }: SessionState,
  event: EventOf<'unknown-notification'>,
): void {
  const known = view.unknownNotifications.find(([method]) => method === event.method);
  if (known) known[1] += event.count;
  else if (view.unknownNotifications.length < LIMITS.listItems)
    view.unknownNotifications.push([event.method, event.count]);

  // It may be a new kind of output, so it breaks the turn's silence.
  const turn = runningTurnOn(world, event.threadId);
  if (!turn) return;
  turn.progressAtMs = Math.max(turn.progressAtMs, event.atMs);
  saveTurn(world, turn);
}

export function onBackpressure(session: SessionState, { isBlocked, sinceMs, atMs }: EventOf<'backpressure'>): void {
  session.blockedSinceMs = isBlocked ? Math.min(sinceMs, atMs) : undefined;
  if (isBlocked) return;
  session.unblockedAtMs = atMs;
  session.quietFromMs = atMs;
}

/** After a loss of our own, what still looks open may well have ended. None of it may raise an alarm. */
export function onOwnLoss(world: World, session: SessionState, loss: Omit<EventOf<'dropped'>, 'type'>): void {
  const turns = runningTurnsOf(world, session);
  raiseSignal(world, session, { ...loss, kind: 'tap-dropped', evidence: 'reported' }, turns);
  abandonRequests(world, session, loss.atMs);
  session.looseAsks = [];
  session.startingMcpServers = [];
  for (const turn of turns) {
    turn.isPartial = true;
    turn.mayEndUnseen = true;
    addNote(turn, 'turnscope lost some of its events, so its figures may be incomplete.');
    saveTurn(world, turn);
  }
}
