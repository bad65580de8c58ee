import type { EventOf, Item } from '../../shared/events.ts';
import { LIMITS } from '../../shared/limits.ts';
import { STREAMED_ROLES, TOOL_ROLES } from './activity.ts';
import {
  closeIfPoll,
  cutCallShort,
  leaveCallBehind,
  noteModelOutput,
  noteNewsOfBackground,
  noteStreaming,
  reportsUsage,
  retractFinalAnswer,
} from './calls.ts';
import { nextSpanId } from './ids.ts';
import { addNote } from './markers.ts';
import { closePhase } from './phases.ts';
import { raiseGap } from './signals.ts';
import { abandonItems, finishSpan } from './spans.ts';
import type { OpenItem, SessionState, TurnState } from './state.ts';
import { onDelegation } from './sub-agents.ts';
import { closeWaitsOn, explainBadAnswer } from './waits.ts';
import { isRunning, saveTurn, type World } from './world.ts';

const APPLIED_PREVIEWS = 3;
const ALWAYS_STARTED: ReadonlySet<Item['role']> = new Set(['input', 'message', 'command', 'edit', 'compaction']);

const openItemNamed = (turn: TurnState, itemId: string): OpenItem | undefined =>
  turn.items.findLast(({ span }) => span.itemId === itemId);

function openItem(world: World, turn: TurnState, item: Item, atMs: number): OpenItem {
  if (turn.items.length >= LIMITS.openSpansPerTurn) {
    const oldest = turn.items[0];
    abandonItems(world, turn, atMs, (open) => open === oldest);
    addNote(turn, `It had over ${LIMITS.openSpansPerTurn} items open at once, so the oldest were closed unfinished.`);
    turn.isPartial = true;
  }
  const open: OpenItem = {
    span: {
      id: nextSpanId(turn),
      kind: TOOL_ROLES.has(item.role) ? 'tool' : 'item',
      name: item.toolName ?? item.type,
      startMs: atMs,
      itemId: item.id,
      itemType: item.type,
      toolType: item.toolType,
      preview: item.preview,
      childThreadIds: item.childThreadIds,
      purpose: item.role === 'approval-review' ? item.role : undefined,
    },
    role: item.role,
    textLength: item.textLength ?? 0,
  };
  turn.items.push(open);
  return open;
}

/** The model is not called before the prompt is in. */
function closeIfStartUp(world: World, turn: TurnState, atMs: number): void {
  const isStartingUp = !turn.hasInput && turn.view.timeToFirstOutputMs === null && !turn.unbilledCall;
  if (isStartingUp) closePhase(world, turn, atMs, 'other');
}

function onInput(world: World, session: SessionState, turn: TurnState, item: Item, atMs: number): void {
  turn.view.prompt ??= item.preview ?? null;
  closeIfStartUp(world, turn, atMs);
  cutCallShort(world, session, turn, atMs);
  turn.hasInput = true;
  turn.finalAnswerAtMs = undefined;
}

function onHook(world: World, turn: TurnState, atMs: number): void {
  // A turn that no client asked for may never show a prompt.
  if (turn.requestSpanId) closeIfStartUp(world, turn, atMs);
  closeIfPoll(world, turn, atMs);
}

function onModelItem(world: World, session: SessionState, turn: TurnState, { role }: Item, atMs: number): void {
  retractFinalAnswer(turn);
  if (STREAMED_ROLES.has(role)) {
    if (!reportsUsage(session, turn)) leaveCallBehind(world, session, turn, atMs);
    noteStreaming(turn, atMs);
  } else {
    noteModelOutput(turn, atMs);
  }
  for (const open of turn.items) if (open.role === 'hook') open.isBackground = true;
}

export function onItemStarted(
  world: World,
  session: SessionState,
  turn: TurnState,
  event: EventOf<'item-started'>,
): void {
  const { item, atMs } = event;
  if (!isRunning(turn)) return;
  const repeated = openItemNamed(turn, item.id);
  if (repeated?.span.itemType === item.type) return;

  if (item.role === 'input') onInput(world, session, turn, item, atMs);
  else if (item.role === 'hook') onHook(world, turn, atMs);
  else if (item.isByUser) turn.view.prompt ??= item.preview ?? null;
  else if (STREAMED_ROLES.has(item.role) || TOOL_ROLES.has(item.role)) onModelItem(world, session, turn, item, atMs);
  else if (item.role !== 'note') turn.finalAnswerAtMs = undefined;
  turn.progressAtMs = atMs;
  turn.lastItemId = item.id;

  const open = openItem(world, turn, item, atMs);
  if (item.role === 'input') open.isBackground = session.unseenEvents.includes('item-completed');
  // On an idle thread the user's command is a turn of its own. Otherwise it runs alongside the model.
  if (item.isByUser) open.isBackground = turn.hasInput || turn.requestSpanId !== undefined;
  if (item.role === 'delegation') onDelegation(world, session, turn, open.span, atMs);
}

function trackEffects(turn: TurnState, item: Item, atMs: number): void {
  const { applied, failures } = turn;
  const isApplied = item.role === 'edit' ? !item.outcome : item.role === 'command' && item.exitCode !== undefined;
  if (!isApplied) return;
  applied[item.role === 'edit' ? 'edits' : 'commands']++;
  if (item.preview && applied.latest.push(item.preview) > APPLIED_PREVIEWS) applied.latest.shift();

  const { commandKey, preview } = item;
  if (item.outcome !== 'failed' || commandKey === undefined) turn.failures = undefined;
  else if (failures?.commandKey === commandKey) failures.count++;
  else turn.failures = { commandKey, count: 1, sinceMs: atMs, preview };
}

function checkDeltas(
  world: World,
  session: SessionState,
  turn: TurnState,
  open: OpenItem,
  event: EventOf<'item-completed'>,
): void {
  const missingChars = (event.item.textLength ?? 0) - open.textLength;
  if (!open.span.deltas || missingChars <= 0) return;
  const detail = `A message's deltas fell ${missingChars} characters short of its final text.`;
  raiseGap(world, session, turn, { kind: 'missing-deltas', absentEvent: 'deltas', atMs: event.atMs, detail });
}

export function onItemCompleted(
  world: World,
  session: SessionState,
  turn: TurnState,
  event: EventOf<'item-completed'>,
): void {
  const { item, atMs } = event;
  let open = openItemNamed(turn, item.id);
  if (!open) {
    // A command from an earlier turn, or a message already closed as cut short, did have its start.
    if (!isRunning(turn) || item.id === turn.lastItemId) return;
    if (ALWAYS_STARTED.has(item.role)) {
      const detail = `A ${item.type} item ended that had never started.`;
      raiseGap(world, session, turn, { kind: 'missing-event', absentEvent: 'item-started', atMs, detail });
    }
    onItemStarted(world, session, turn, { ...event, type: 'item-started' });
    open = openItemNamed(turn, item.id);
    if (!open) return;
  }

  const { span } = open;
  closeWaitsOn(world, turn, span, atMs);
  // Books a wait that is still going on, so that the span knows its share.
  if (turn.view.activity?.part === 'waiting') closePhase(world, turn, atMs);
  turn.items.splice(turn.items.indexOf(open), 1);
  span.outcome = item.outcome;
  span.exitCode = item.exitCode;
  span.errorMessage = item.errorMessage;
  span.preview = item.preview ?? span.preview;
  span.childThreadIds = item.childThreadIds ?? span.childThreadIds;
  finishSpan(world, turn, span, atMs);
  saveTurn(world, turn);
  if (open.isBackground && item.role === 'command' && !item.isByUser)
    noteNewsOfBackground(world, turn.view.threadId, atMs);
  if (!isRunning(turn)) return;

  turn.progressAtMs = atMs;
  trackEffects(turn, item, atMs);
  if (open.badAnswer && item.outcome) explainBadAnswer(turn, open.badAnswer, item.role, span, atMs);
  if (item.role === 'delegation') onDelegation(world, session, turn, span, atMs);
  if (STREAMED_ROLES.has(item.role)) {
    noteStreaming(turn, atMs);
    if (!reportsUsage(session, turn)) turn.retries = undefined;
  }
  // A stop hook that blocks sends the model back to work.
  if (item.role === 'hook' && item.outcome === 'declined') turn.finalAnswerAtMs = undefined;
  if (item.role === 'message') checkDeltas(world, session, turn, open, event);
  if (item.isFinalAnswer) turn.finalAnswerAtMs = atMs;
}

export function onDeltas(turn: TurnState, { itemId, count, length, firstAtMs, atMs }: EventOf<'deltas'>): void {
  const open = openItemNamed(turn, itemId);
  if (!open) return;
  const { span } = open;
  span.deltas ??= { count: 0, length: 0, firstAtMs: Math.min(atMs, Math.max(span.startMs, firstAtMs)), lastAtMs: atMs };
  span.deltas.count += count;
  span.deltas.length += length;
  span.deltas.lastAtMs = atMs;
  open.textLength += length;
  if (STREAMED_ROLES.has(open.role)) noteStreaming(turn, atMs);
  // A chatty dev server must not hide a silent model.
  else if (!open.isBackground) turn.progressAtMs = atMs;
}
