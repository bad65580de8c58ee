import type { Span } from '../../shared/model.ts';
import type { Delegation, SessionState, ThreadState, TurnState } from './state.ts';
import { adoptThread, describeTurn, isSelfOrAncestor, threadOf } from './threads.ts';
import { findTurn, runningTurnOn, saveThread, saveTurn, type World } from './world.ts';

export function noteChildRunning(world: World, { view }: ThreadState, isRunning: boolean): void {
  const parent = view.parentThreadId === null ? undefined : world.threads.get(view.parentThreadId);
  if (!parent) return;
  parent.runningChildThreadIds = parent.runningChildThreadIds.filter((id) => id !== view.id);
  if (isRunning) parent.runningChildThreadIds.push(view.id);
  saveThread(world, parent);
}

export function placeUnder(turn: TurnState, delegation: Delegation): void {
  turn.view.parentTurnId = delegation.turnId;
  // A span that may have been exported already cannot move to another trace.
  if (turn.view.spanCount > 0 && turn.trace.traceId !== delegation.trace.traceId) return;
  turn.parentSpanId = delegation.spanId;
  turn.trace = delegation.trace;
  turn.view.traceId = delegation.trace.traceId;
}

/** For a turn that starts before the item that names its thread has arrived. */
export function delegationFromRoot(world: World, threadId: string, rootTurnId?: string): Delegation | undefined {
  const root = rootTurnId === undefined ? undefined : world.turns.get(rootTurnId);
  if (!root || root.view.threadId === threadId) return undefined;
  return { turnId: root.view.id, spanId: root.view.spanId, trace: root.trace };
}

function descendsFrom(world: World, turn: TurnState, ancestor: TurnState): boolean {
  let link: TurnState | undefined = turn;
  while (link && link !== ancestor) link = link.view.parentTurnId ? findTurn(world, link.view.parentTurnId) : undefined;
  return link !== undefined;
}

export function onDelegation(world: World, session: SessionState, turn: TurnState, span: Span, atMs: number): void {
  for (const childThreadId of span.childThreadIds ?? []) {
    // A sub-agent that reports back to its parent does not become that parent's parent.
    if (isSelfOrAncestor(world, childThreadId, turn.view.threadId)) continue;
    const thread = threadOf(world, session, childThreadId, atMs);
    const isFirstNaming = !thread.delegation;
    thread.delegation = { turnId: turn.view.id, spanId: span.id, trace: turn.trace };
    adoptThread(world, thread, turn.view.threadId);

    const child = runningTurnOn(world, childThreadId);
    if (!child || !isFirstNaming || child.requestSpanId || descendsFrom(world, turn, child)) continue;
    placeUnder(child, thread.delegation);
    describeTurn(child, thread);
    noteChildRunning(world, thread, true);
    saveTurn(world, child);
  }
}
