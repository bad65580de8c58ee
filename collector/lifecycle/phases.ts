// A turn's time is a run of phases. Each is booked once, when it ends, so the parts always sum to the duration,
// and what ends a phase can still say what it was.
import type { Span, TimePart, Turn } from '../../shared/model.ts';
import { foregroundItem, whatIsItDoing } from './activity.ts';
import { nextSpanId } from './ids.ts';
import { finishSpan } from './spans.ts';
import type { TurnState } from './state.ts';
import { parentNowRunning, saveTurn, type World } from './world.ts';

const TIMELINE_SEGMENTS = 48;
/** A shorter gap with no output, between two steps or before the turn's end, is Codex's bookkeeping. */
export const BOOKKEEPING_MS = 25;

function extendTimeline(timeline: Turn['timeline'], part: TimePart, durationMs: number): void {
  const last = timeline.at(-1);
  if (last?.[0] === part) last[1] += durationMs;
  else timeline.push([part, durationMs]);
  if (timeline.length <= TIMELINE_SEGMENTS) return;

  const shortest = timeline.reduce((least, segment) => (segment[1] < least[1] ? segment : least));
  const index = timeline.indexOf(shortest);
  const neighbour = timeline[index - 1] ?? timeline[index + 1];
  if (neighbour) neighbour[1] += shortest[1];
  timeline.splice(index, 1);
}

export const modelSpan = (turn: TurnState, id: string, startMs: number): Span => ({
  id,
  kind: 'model',
  name: turn.view.model ?? 'model',
  startMs,
});

export function releaseUnbilledCall(world: World, turn: TurnState): void {
  const call = turn.unbilledCall;
  turn.unbilledCall = undefined;
  if (call) finishSpan(world, turn, call, call.endMs ?? call.startMs);
}

/** Codex holds back the end of every tool in a call until all of the call's approvals are answered. */
function chargeWaitToTools(turn: TurnState, fromMs: number, toMs: number): void {
  for (const { span, isBackground } of turn.items) {
    if (span.kind !== 'tool' || isBackground || span.startMs >= toMs) continue;
    span.waitedMs = (span.waitedMs ?? 0) + toMs - Math.max(fromMs, span.startMs);
  }
}

const isBetweenSteps = (turn: TurnState): boolean =>
  Boolean(turn.unbilledCall || foregroundItem(turn, 'input') || foregroundItem(turn, 'hook')) ||
  turn.idle?.isError === false;

/** Books the time since the phase began to `bookedAs`, and goes on with the same activity from `atMs`. */
export function closePhase(world: World, turn: TurnState, atMs: number, bookedAs?: TimePart): void {
  const { view, gap } = turn;
  if (!view.activity) return;
  const { sinceMs } = view.activity;
  const durationMs = Math.max(0, atMs - sinceMs);
  const endMs = sinceMs + durationMs;
  const isBookkeeping = gap && !gap.streamedAtMs && durationMs < BOOKKEEPING_MS && isBetweenSteps(turn);
  const part = bookedAs ?? (isBookkeeping ? 'other' : view.activity.part);
  view.activity.sinceMs = endMs;
  if (durationMs === 0) return;

  view.time[`${part}Ms`] += durationMs;
  view.durationMs += durationMs;
  extendTimeline(view.timeline, part, durationMs);
  if (part === 'waiting') {
    world.changes.load.push({ part, fromMs: sinceMs, toMs: endMs });
    chargeWaitToTools(turn, sinceMs, endMs);
  }
  if (!gap) return;
  if (part === 'model') {
    releaseUnbilledCall(world, turn);
    turn.unbilledCall = modelSpan(turn, gap.spanId, sinceMs);
    turn.unbilledCall.endMs = endMs;
  }
  turn.gap = { spanId: nextSpanId(turn) };
}

/** Brings the activity in line with the turn's state, and that of each ancestor that may wait with it. */
export function settle(world: World, turn: TurnState, atMs: number): void {
  const { activity } = turn.view;
  if (!activity) return;
  const { part, label, preview } = whatIsItDoing(world, turn);
  const formerPart = activity.part;
  if (part === formerPart && label === activity.label && preview === activity.preview) return;

  // One model call goes from waiting to reasoning to writing, and stays one span.
  // An automatic approval review is model time too, but no call of the turn's.
  const isInCall = part === 'model' && !foregroundItem(turn, 'approval-review');
  if (!isInCall || !turn.gap) closePhase(world, turn, atMs);
  activity.part = part;
  activity.label = label;
  activity.preview = preview;
  turn.gap = isInCall ? (turn.gap ?? { spanId: nextSpanId(turn) }) : undefined;
  saveTurn(world, turn);
  if ((part === 'waiting') === (formerPart === 'waiting')) return;
  const parent = parentNowRunning(world, turn);
  if (parent) settle(world, parent, atMs);
}
