// The wire does not mark model calls, so their edges are inferred from what comes around them.
import type { EventOf } from '../../shared/events.ts';
import type { Tokens } from '../../shared/model.ts';
import { foregroundItem, STREAMED_ROLES } from './activity.ts';
import { nextSpanId } from './ids.ts';
import { addMarker } from './markers.ts';
import { BOOKKEEPING_MS, closePhase, releaseUnbilledCall } from './phases.ts';
import { abandonItems, finishSpan } from './spans.ts';
import type { SessionState, TurnState } from './state.ts';
import { runningTurnOn, saveTurn, type World } from './world.ts';

/** A poll returns as soon as it has news. Older news came from a command that ended while the model was thinking. */
const POLL_RETURN_MS = 500;

/** The model has produced something: its call is alive, and this gap is no poll. */
export function noteModelOutput(turn: TurnState, atMs: number): void {
  turn.progressAtMs = atMs;
  if (turn.retries) turn.retries.silentSinceMs = undefined;
  if (turn.gap) turn.gap.pollNewsAtMs = undefined;
  if (turn.view.timeToFirstOutputMs !== null) return;
  turn.view.timeToFirstOutputMs = Math.max(0, atMs - turn.view.startedAtMs);
  addMarker(turn, { kind: 'first-output', atMs, text: 'First output' });
}

/** Unlike a tool's start, which ends a gap, what streams within one makes it a call of its own. */
export function noteStreaming(turn: TurnState, atMs: number): void {
  noteModelOutput(turn, atMs);
  if (turn.gap) turn.gap.streamedAtMs = atMs;
}

/** What looked like the end of the turn was the model going on. */
export function retractFinalAnswer(turn: TurnState): void {
  const { activity } = turn.view;
  if (turn.finalAnswerAtMs === undefined) return;
  turn.finalAnswerAtMs = undefined;
  if (activity?.part !== 'other' || foregroundItem(turn, 'hook')) return;
  activity.part = 'model';
  turn.gap = { spanId: nextSpanId(turn) };
}

export function noteNewsOfBackground(world: World, threadId: string, atMs: number): void {
  const turn = runningTurnOn(world, threadId);
  if (!turn?.gap) return;
  turn.gap.pollNewsAtMs = atMs;
  turn.progressAtMs = Math.max(turn.progressAtMs, atMs);
  saveTurn(world, turn);
}

/** For when a call's tools have returned: a gap that ends in news of a background command was spent polling it. */
export function closeIfPoll(world: World, turn: TurnState, atMs: number): boolean {
  const { gap } = turn;
  if (gap?.pollNewsAtMs === undefined || atMs - gap.pollNewsAtMs > POLL_RETURN_MS) return false;
  if (gap.streamedAtMs) closePhase(world, turn, gap.streamedAtMs);
  const startMs = turn.view.activity?.sinceMs ?? atMs;
  closePhase(world, turn, atMs, 'tool');
  finishSpan(world, turn, { id: nextSpanId(turn), kind: 'item', name: 'poll', purpose: 'poll', startMs }, atMs);
  return true;
}

/** Without usage updates, only the next call's output shows that a call is over. */
export const reportsUsage = (session: SessionState, turn: TurnState): boolean =>
  turn.view.kind !== 'review' && !session.unseenEvents.includes('usage');

/**
 * Codex waits for a call's tools before it goes on, however the call ended. So whatever is still open has yielded,
 * like a dev server, or its end went missing.
 */
export function leaveCallBehind(world: World, session: SessionState, turn: TurnState, atMs: number): void {
  if (session.unseenEvents.includes('item-completed')) abandonItems(world, turn, atMs, () => true);
  for (const item of turn.items) {
    // A compaction makes calls of its own.
    if (item.isBackground || item.role === 'compaction') continue;
    item.isBackground = true;
    if (item.role === 'command') item.span.backgroundAtMs = atMs;
  }
}

/** Codex never completes the message of a call that a steer or a broken stream has cut short. */
export function cutCallShort(world: World, session: SessionState, turn: TurnState, atMs: number): void {
  abandonItems(world, turn, atMs, ({ role }) => STREAMED_ROLES.has(role));
  leaveCallBehind(world, session, turn, atMs);
}

/** A gap with no output is the start of the next call, unless this one has left no other trace. */
function isGapTheCall({ gap, unbilledCall, view }: TurnState, atMs: number): boolean {
  if (!gap || !view.activity) return false;
  return gap.streamedAtMs !== undefined || (!unbilledCall && atMs - view.activity.sinceMs >= BOOKKEEPING_MS);
}

/** A usage update comes once a call and its tools are done. */
export function closeCall(world: World, session: SessionState, turn: TurnState, tokens: Tokens, atMs: number): void {
  if (!closeIfPoll(world, turn, atMs) && isGapTheCall(turn, atMs)) closePhase(world, turn, atMs);
  if (turn.unbilledCall) turn.unbilledCall.tokens = tokens;
  releaseUnbilledCall(world, turn);
  leaveCallBehind(world, session, turn, atMs);
  turn.retries = undefined;
  turn.progressAtMs = atMs;
}

export function onRetry(world: World, session: SessionState, turn: TurnState, event: EventOf<'turn-error'>): void {
  const { error, atMs } = event;
  if (turn.gap && !closeIfPoll(world, turn, atMs)) closePhase(world, turn, atMs);
  if (turn.unbilledCall)
    Object.assign(turn.unbilledCall, { outcome: 'failed', errorType: error.kind, errorMessage: error.message });
  releaseUnbilledCall(world, turn);
  cutCallShort(world, session, turn, atMs);
  const count = (turn.retries?.count ?? 0) + 1;
  turn.retries = { count, silentSinceMs: turn.retries?.silentSinceMs ?? atMs, ...error };
  turn.progressAtMs = atMs;
  turn.finalAnswerAtMs = undefined;
  addMarker(turn, { kind: 'retry', atMs, text: `Model retry ${count} (${error.kind})`, quote: error.message });
}
