// A usage update comes once a model call and its tools are done, so it also closes that call's books.
import type { EventOf } from '../../shared/events.ts';
import type { Tokens } from '../../shared/model.ts';
import { addSpend } from '../../shared/spend.ts';
import { TOOL_ROLES } from './activity.ts';
import { nextSpanId } from './ids.ts';
import { closePhase, releaseUnbilledCall } from './phases.ts';
import { costOfCallUsd } from './price.ts';
import { finishSpan } from './spans.ts';
import type { ThreadState, TurnState } from './state.ts';
import type { World } from './world.ts';

/** Codex repeats only its latest update, so a few are enough to tell a repeat. */
const REMEMBERED_TOTALS = 8;

/** A tool that is still open has yielded, like a dev server, or its end went missing. */
export function backgroundTools(turn: TurnState, atMs: number): void {
  for (const item of turn.items) {
    if (item.isBackground || !TOOL_ROLES.has(item.role)) continue;
    item.isBackground = true;
    if (item.role === 'command') item.span.backgroundAtMs = atMs;
  }
}

function closeCall(world: World, turn: TurnState, tokens: Tokens, atMs: number): void {
  const { gap } = turn;
  if (gap?.mayBePoll) {
    if (gap.outputAtMs) closePhase(world, turn, gap.outputAtMs);
    const startMs = turn.view.activity?.sinceMs ?? atMs;
    closePhase(world, turn, atMs, 'tool');
    finishSpan(world, turn, { id: nextSpanId(turn), kind: 'item', name: 'poll', purpose: 'poll', startMs }, atMs);
  } else if (gap && (gap.outputAtMs || !turn.unbilledCall)) {
    closePhase(world, turn, atMs);
  }
  if (turn.unbilledCall) turn.unbilledCall.tokens = tokens;
  releaseUnbilledCall(world, turn);
  backgroundTools(turn, atMs);
  turn.retries = undefined;
  turn.progressAtMs = atMs;
}

export function countUsage(world: World, thread: ThreadState, turn: TurnState, event: EventOf<'usage'>): void {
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
  closeCall(world, turn, tokens, atMs);
}

export function trackContext(thread: ThreadState, event: EventOf<'usage'>): void {
  const { totalTokens, contextTokens, contextWindowTokens, atMs } = event;
  if (atMs < (thread.usage?.atMs ?? 0)) return;
  thread.usage = { totalTokens, atMs };
  if (!contextWindowTokens) return;
  // On a context-window error Codex sets the total to the window, and `last` only to what was left of it.
  const usedTokens = totalTokens === contextWindowTokens ? totalTokens : contextTokens;
  thread.view.context = { usedTokens, windowTokens: contextWindowTokens };
}
