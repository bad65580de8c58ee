import type { EventOf } from '../../shared/events.ts';
import type { Span, Turn, TurnStatus } from '../../shared/model.ts';
import { diagnoseTurn } from './diagnoses/diagnose.ts';
import { addNote } from './markers.ts';
import { closePhase, releaseUnbilledCall, settle } from './phases.ts';
import { raiseGap } from './signals.ts';
import { abandonItems, abandonSpan, exportInTurn } from './spans.ts';
import type { OpenItem, SessionState, TurnState } from './state.ts';
import { noteChildRunning } from './sub-agents.ts';
import { parentNowRunning, runningTurnOn, saveThread, saveTurn, unlistFromSession, type World } from './world.ts';

const ROOT_OUTCOMES: Partial<Record<TurnStatus, Span['outcome']>> = {
  failed: 'failed',
  interrupted: 'interrupted',
  lost: 'unfinished',
};

const OUTLIVES_PARENT = 'Its parent turn ended first, and this sub-agent went on working.';
const OUTLIVED_BY_CHILD = 'It ended while a sub-agent that it had started was still working.';

/** Stops the turn's clock and takes it off its thread. Its open spans stay as they are. */
export function stopTurn(world: World, turn: TurnState, status: TurnStatus, atMs: number): void {
  const { view } = turn;
  closePhase(world, turn, atMs);
  // A model call that lasted to the end went the way of its turn.
  const call = turn.unbilledCall;
  if (call && (turn.idle?.atMs ?? atMs) <= (call.endMs ?? 0)) call.outcome = ROOT_OUTCOMES[status];
  view.status = status;
  view.endedAtMs = view.startedAtMs + view.durationMs;
  view.activity = null;
  turn.gap = undefined;
  world.changes.load.push({ part: 'running', fromMs: turn.runningSinceMs ?? view.startedAtMs, toMs: view.endedAtMs });
  saveTurn(world, turn);

  const thread = world.threads.get(view.threadId);
  view.isSeen = status === 'interrupted' || view.parentTurnId !== null || view.kind === 'housekeeping';
  if (thread?.runningTurnId !== view.id) return;
  thread.runningTurnId = undefined;
  thread.view.prompt = view.prompt ?? thread.view.prompt;
  thread.activeAtMs = Math.max(thread.activeAtMs, view.endedAtMs);
  noteChildRunning(world, thread, false);
  saveThread(world, thread);
  const parent = parentNowRunning(world, turn);
  if (parent) {
    parent.progressAtMs = Math.max(parent.progressAtMs, atMs);
    settle(world, parent, atMs);
    saveTurn(world, parent);
  }
}

/** Closes what is still open and exports the turn's own span. A command may run on, if its session does. */
export function exportTurn(world: World, turn: TurnState, commandsRunOn: boolean): void {
  const { view } = turn;
  const endMs = view.startedAtMs + view.durationMs;
  releaseUnbilledCall(world, turn);
  for (const { span } of turn.waits.splice(0)) abandonSpan(world, turn, span, endMs);
  abandonItems(world, turn, endMs, ({ role, isBackground }) => !(commandsRunOn && role === 'command' && isBackground));
  const group = exportInTurn(world, turn, {
    id: view.spanId,
    parentId: turn.parentSpanId,
    kind: 'turn',
    name: view.kind,
    startMs: turn.rootStartMs,
    endMs,
    outcome: ROOT_OUTCOMES[view.status],
    errorType: view.error?.kind,
    errorMessage: view.error?.message,
    preview: view.prompt ?? undefined,
  });
  group.links = turn.links;
  // Copies, since a lost turn can go on before these changes are stored.
  group.ended = { turn: { ...view, time: { ...view.time } }, markers: [...turn.markers] };
  saveTurn(world, turn);
}

/** Lets a turn leave memory once nothing more can happen to it. */
export function retireIfDone(world: World, turn: TurnState): void {
  const { view } = turn;
  const isBusy = view.status === 'running' || turn.items.length > 0 || turn.loss?.exportAtMs !== undefined;
  if (!isBusy && view.diagnosis?.level !== 'stuck') releaseTurn(world, turn);
}

export function releaseTurn(world: World, turn: TurnState): void {
  for (const reporterId of turn.reporterIds.splice(0)) {
    const reporter = world.sessions.get(reporterId);
    if (reporter) unlistFromSession(world, reporter, turn);
  }
  turn.isLive = false;
  saveTurn(world, turn);
}

export function endTurn(world: World, turn: TurnState, status: TurnStatus, atMs: number, error?: Turn['error']): void {
  turn.view.error = status === 'failed' ? (error ?? turn.view.error) : null;
  stopTurn(world, turn, status, atMs);
  for (const childThreadId of world.threads.get(turn.view.threadId)?.runningChildThreadIds ?? []) {
    const child = runningTurnOn(world, childThreadId);
    if (child?.view.parentTurnId !== turn.view.id) continue;
    addNote(turn, OUTLIVED_BY_CHILD);
    addNote(child, OUTLIVES_PARENT);
    saveTurn(world, child);
  }
  diagnoseTurn(world, turn, atMs);
  exportTurn(world, turn, !turn.isUnwatched);
  retireIfDone(world, turn);
}

/** Items that Codex always completes in a turn that goes well. It is known to drop a message that it cut short. */
function mustHaveEnded(turn: TurnState, { role, span }: OpenItem): boolean {
  if (role === 'message') return turn.view.kind !== 'review' && span.itemId === turn.lastItemId;
  return role === 'edit' || role === 'input' || role === 'compaction' || role === 'delegation' || role === 'join';
}

export function onTurnCompleted(
  world: World,
  session: SessionState,
  turn: TurnState,
  event: EventOf<'turn-completed'>,
): void {
  const { atMs, status, error } = event;
  const unended = status === 'completed' ? turn.items.filter((item) => mustHaveEnded(turn, item)) : [];
  for (const { span } of unended) {
    const detail = `A ${span.itemType} item had not ended when its turn completed.`;
    raiseGap(world, session, turn, { kind: 'missing-event', absentEvent: 'item-completed', atMs, detail });
  }
  endTurn(world, turn, status, atMs, error);
}

/** Where no end event can come, the thread's status gives the outcome. */
export function endByStatus(
  world: World,
  turn: TurnState,
  { atMs, isError }: { atMs: number; isError: boolean },
): void {
  if (isError) endTurn(world, turn, 'failed', atMs);
  else endTurn(world, turn, turn.isInterrupted ? 'interrupted' : 'completed', atMs);
}

export function endIfOnlyStatusCan(world: World, { unseenEvents }: SessionState, turn: TurnState): void {
  if (!turn.idle) return;
  // A failure's reason follows its status.
  const awaitsReason = turn.idle.isError && !turn.view.error && !unseenEvents.includes('turn-error');
  if (turn.isUnwatched || (unseenEvents.includes('turn-completed') && !awaitsReason))
    endByStatus(world, turn, turn.idle);
}

export function supersede(world: World, session: SessionState, turn: TurnState, atMs: number): void {
  if (turn.hasBegun) {
    const detail = "A turn had no end event when its thread's next turn began.";
    raiseGap(world, session, turn, { kind: 'missing-event', absentEvent: 'turn-completed', atMs, detail });
  }
  if (turn.idle) {
    endByStatus(world, turn, turn.idle);
    return;
  }
  addNote(turn, "Its thread's next turn began before this one was seen to end.");
  endTurn(world, turn, 'lost', atMs);
}
