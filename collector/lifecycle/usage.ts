import type { EventOf } from '../../shared/events.ts';
import { addSpend } from '../../shared/spend.ts';
import { closeCall } from './calls.ts';
import { costOfCallUsd } from './price.ts';
import type { SessionState, ThreadState, TurnState } from './state.ts';
import { runningTurnOn, type World } from './world.ts';

/** Codex repeats only its latest update, so a few are enough to tell a repeat. */
const REMEMBERED_TOTALS = 8;

export function countUsage(
  world: World,
  session: SessionState,
  thread: ThreadState,
  turn: TurnState,
  event: EventOf<'usage'>,
): void {
  const { last, totalTokens, atMs } = event;
  if (last.input + last.output === 0 || turn.seenTotals.includes(totalTokens)) return;
  if (turn.seenTotals.push(totalTokens) > REMEMBERED_TOTALS) turn.seenTotals.splice(1, 1);

  const { view } = turn;
  const tokens = { input: last.input, cachedInput: last.cachedInput, output: last.output, reasoning: last.reasoning };
  const spend = { tokens, costUsd: costOfCallUsd(view.model, last, atMs) };
  Object.assign(view, addSpend(view, spend));
  Object.assign(thread.view, addSpend(thread.view, spend));
  view.cacheWriteTokens += last.cacheWrite;
  world.changes.modelCalls.push({ context: turn.context, tokens, cacheWriteTokens: last.cacheWrite });
  closeCall(world, session, turn, tokens, atMs);
}

/** A compaction or a usage-limit error repeats the thread's last update, which may date from before we saw it. */
function isInherited(session: SessionState, thread: ThreadState, turn: TurnState): boolean {
  const isOutputSeen = !turn.isPartial && !session.unseenEvents.includes('item-started');
  return Boolean(thread.hasUnseenUsage) && isOutputSeen && turn.view.timeToFirstOutputMs === null;
}

export function trackThreadUsage(
  world: World,
  session: SessionState,
  thread: ThreadState,
  event: EventOf<'usage'>,
): void {
  const { totalTokens, contextTokens, contextWindowTokens, atMs } = event;
  if (atMs < (thread.usage?.atMs ?? 0)) return;
  const turn = runningTurnOn(world, thread.view.id);
  if (turn && isInherited(session, thread, turn)) turn.seenTotals.push(totalTokens);
  thread.hasUnseenUsage = false;
  thread.usage = { totalTokens, atMs };
  if (!contextWindowTokens) return;
  // On a context-window error Codex sets the total to the window, and `last` only to what was left of it.
  const usedTokens = totalTokens === contextWindowTokens ? totalTokens : contextTokens;
  thread.view.context = { usedTokens, windowTokens: contextWindowTokens };
}
