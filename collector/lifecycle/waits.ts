// Requests from the server, and the time that turns spend waiting for their answers.
import type { EventOf } from '../../shared/events.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { Span } from '../../shared/model.ts';
import { diagnoseWithAncestors } from './diagnoses/diagnose.ts';
import { nextSpanId } from './ids.ts';
import { addMarker, addNote } from './markers.ts';
import { settle } from './phases.ts';
import { abandonSpan, finishSpan } from './spans.ts';
import type { Ask, OpenItem, OpenWait, SessionState, TurnState } from './state.ts';
import { isRunning, liveTurnsOn, saveTurn, turnsOf, type World } from './world.ts';

type BadAnswer = NonNullable<OpenItem['badAnswer']>;

const BAD_ANSWERS: Record<BadAnswer, string> = {
  error: 'an error',
  'wrong-shape': 'a result of the wrong shape',
};
const FAILED_SUBJECTS: Partial<Record<OpenItem['role'], string>> = { command: 'A command', edit: 'A file change' };
const INTERRUPTING_DECISIONS = ['cancel', 'abort'];
const REFUSING_DECISIONS = ['decline', 'denied', ...INTERRUPTING_DECISIONS];

function afterChange(world: World, turn: TurnState, atMs: number): void {
  saveTurn(world, turn);
  settle(world, turn, atMs);
  // At once, so that a wait which opens and closes within one batch is still in the turn's history.
  diagnoseWithAncestors(world, turn, atMs);
}

export function openWait(world: World, turn: TurnState, ask: Ask, itemId?: string): void {
  // Codex replays a pending request, with the same id, to a client that resumes the thread.
  const isReplay = ask.id !== undefined && turn.waits.some((wait) => wait.ask.id === ask.id);
  if (isReplay) return;
  const oldest = turn.waits[0];
  if (oldest && (oldest.ask.id === undefined || turn.waits.length >= LIMITS.openSpansPerTurn)) {
    turn.waits.shift();
    abandonSpan(world, turn, oldest.span, ask.atMs);
  }
  // An elicitation names no item, but only a tool call can ask one.
  const item = turn.items.findLast(({ span, role }) =>
    itemId === undefined ? role === 'tool' && ask.kind !== 'client' : span.itemId === itemId,
  );
  ask.preview ??= item?.span.preview;
  const span: Span = {
    id: nextSpanId(turn),
    parentId: item?.span.id,
    kind: 'wait',
    name: ask.kind,
    startMs: ask.atMs,
    preview: ask.preview,
    method: ask.method,
    requestId: ask.id,
  };
  turn.waits.push({ span, ask });
  afterChange(world, turn, ask.atMs);
}

function closeWait(world: World, turn: TurnState, wait: OpenWait, atMs: number): void {
  turn.waits.splice(turn.waits.indexOf(wait), 1);
  finishSpan(world, turn, wait.span, atMs);
  turn.progressAtMs = Math.max(turn.progressAtMs, atMs);
  afterChange(world, turn, atMs);
}

/** An item that ends takes its unanswered requests with it. */
export function closeWaitsOn(world: World, turn: TurnState, item: Span, atMs: number): void {
  for (const wait of turn.waits.filter(({ span, ask }) => span.parentId === item.id && ask.kind !== 'input')) {
    wait.span.outcome = 'interrupted';
    closeWait(world, turn, wait, atMs);
  }
}

export function explainBadAnswer(
  turn: TurnState,
  answer: BadAnswer,
  role: OpenItem['role'],
  failed: Span,
  atMs: number,
): void {
  const request = role === 'command' || role === 'edit' ? 'its approval request' : "Codex's request";
  const text = `${FAILED_SUBJECTS[role] ?? 'A step'} failed because the client answered ${request} with ${BAD_ANSWERS[answer]}. Fix the client's reply.`;
  addNote(turn, text);
  addMarker(turn, { kind: 'bad-answer', atMs, text, quote: failed.preview });
}

function waitsNamed(turns: TurnState[], id: string): [TurnState, OpenWait][] {
  const named: [TurnState, OpenWait][] = [];
  for (const turn of turns) {
    for (const wait of turn.waits) if (wait.ask.id === id && isRunning(turn)) named.push([turn, wait]);
  }
  return named;
}

/** The first answer wins, from whichever client it comes. */
export function onAnswer(
  world: World,
  session: SessionState,
  { id, outcome, decision, atMs }: EventOf<'answer'>,
): void {
  if (outcome !== 'wrong-id-type') dropLooseAsk(session, id);
  for (const [turn, wait] of waitsNamed(turnsOf(world, session), id)) {
    if (outcome === 'wrong-id-type') {
      wait.ignoredAtMs ??= atMs;
      addMarker(turn, {
        kind: 'bad-answer',
        atMs,
        text: `The client answered request ${id} with an id of the wrong type.`,
      });
      afterChange(world, turn, atMs);
      continue;
    }
    const { span } = wait;
    span.decision = decision;
    if (REFUSING_DECISIONS.includes(decision ?? '')) span.outcome = 'declined';
    if (wait.ask.kind === 'approval' && INTERRUPTING_DECISIONS.includes(decision ?? '')) turn.isInterrupted = true;
    if (outcome !== 'valid') {
      span.outcome = 'failed';
      span.errorType = outcome;
      // With an item, Codex's own verdict on it decides whether the answer did harm.
      const item = turn.items.find((open) => open.span.id === span.parentId);
      if (item) item.badAnswer = outcome;
      else explainBadAnswer(turn, outcome, 'tool', span, atMs);
    }
    closeWait(world, turn, wait, atMs);
  }
}

export function onAskResolved(
  world: World,
  session: SessionState,
  { id, threadId, atMs }: EventOf<'ask-resolved'>,
): void {
  dropLooseAsk(session, id);
  const turns = threadId === undefined ? turnsOf(world, session) : liveTurnsOn(world, threadId);
  for (const [turn, wait] of waitsNamed(turns, id)) closeWait(world, turn, wait, atMs);
}

function dropLooseAsk(session: SessionState, id: string): void {
  session.looseAsks = session.looseAsks.filter((ask) => ask.id !== id);
}

/** Where we cannot see every request and answer, the thread's status says whether it waits for a person. */
export function alignWithStatus(world: World, turn: TurnState, { waitingOn, atMs }: EventOf<'thread-status'>): void {
  const personal = turn.waits.filter(({ ask }) => ask.kind !== 'client');
  if (!waitingOn) for (const wait of personal) closeWait(world, turn, wait, atMs);
  else if (personal.length === 0 && turn.isUnwatched) openWait(world, turn, { kind: waitingOn, atMs });
}
