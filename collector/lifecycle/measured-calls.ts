// Merges Codex's own spans into a turn. It can run again and again, as more of them arrive.
import { entryOf } from '../../shared/entry-of.ts';
import { overlapMs, overlapsOf, replacementsIn } from '../../shared/measured-calls.ts';
import type { Span } from '../../shared/model.ts';
import type { NativeSpan } from '../../shared/native-spans.ts';
import { idsFrom } from './ids.ts';
import { addMarker } from './markers.ts';
import { modelSpan } from './phases.ts';
import { finishSpan } from './spans.ts';
import type { TurnState } from './state.ts';
import { findSession, saveTurn, type World } from './world.ts';

function childrenByParent(natives: NativeSpan[]): Map<string, NativeSpan[]> {
  const children = new Map<string, NativeSpan[]>();
  for (const native of natives) entryOf(children, native.parentId, () => []).push(native);
  return children;
}

/** Requests are worth showing only where one failed, which the wire hides. */
function httpSpans(http: NativeSpan & { role: 'http' }, callId: string): Span[] {
  const hasFailed = (status?: number): boolean => status === undefined || status >= 400;
  if (!http.requests.some(({ status }) => hasFailed(status))) return [];
  return http.requests.map(({ startMs, endMs, status }, index) => ({
    id: idsFrom(`${http.id} ${index}`).spanId,
    parentId: callId,
    kind: 'item',
    name: `HTTP ${status ?? 'no response'}${index > 0 ? ` (retry ${index})` : ''}`,
    startMs,
    endMs,
    ...(hasFailed(status) && { outcome: 'failed', errorType: String(status ?? 'no-response') }),
  }));
}

function measuredSpans(turn: TurnState, natives: NativeSpan[]): Span[] {
  const children = childrenByParent(natives);
  return natives.flatMap((attempt) => {
    if (attempt.role !== 'attempt') return [];
    const family = new Set<NativeSpan>([attempt]);
    for (const { id } of family) for (const child of children.get(id) ?? []) family.add(child);
    const wasRetried = children.get(attempt.parentId)?.some(({ startMs }) => startMs > attempt.startMs);
    // An attempt also covers its tools, so its own end serves only where it failed.
    const endMs = [...family].find(({ role }) => role === 'stream')?.endMs ?? (wasRetried ? attempt.endMs : undefined);
    if (endMs === undefined) return [];
    const call = { ...modelSpan(turn, attempt.id, attempt.startMs), endMs, isMeasured: true };
    return [call, ...[...family].flatMap((native) => (native.role === 'http' ? httpSpans(native, call.id) : []))];
  });
}

const coveredMs = (pairs: [Span, Span[]][]): number =>
  pairs.reduce((sum, [span, others]) => {
    const overlapsMs = others.reduce((total, other) => total + overlapMs(span, other), 0);
    return sum + Math.min(overlapMs(span, span), overlapsMs);
  }, 0);

/** What a gap held besides its measured call was Codex's own work; a call within a poll was not the tool's. */
function reviseTime(turn: TurnState, spans: Span[]): void {
  const { time } = turn.view;
  const replaced = [...replacementsIn(spans).keys()];
  const modelWork = spans.filter(({ isMeasured, purpose }) => isMeasured || purpose === 'approval-review');
  const toOtherMs = coveredMs(replaced.map((gap) => [gap, [gap]])) - coveredMs(overlapsOf(replaced, modelWork));
  const polls = spans.filter(({ purpose }) => purpose === 'poll');
  const fromToolMs = coveredMs(overlapsOf(polls, modelWork));

  const former = turn.measuredShift ?? { toOtherMs: 0, fromToolMs: 0 };
  time.otherMs += toOtherMs - former.toOtherMs;
  time.toolMs -= fromToolMs - former.fromToolMs;
  time.modelMs += fromToolMs - former.fromToolMs - (toOtherMs - former.toOtherMs);
  turn.measuredShift = { toOtherMs, fromToolMs };

  const inferredCount = spans.filter(({ kind, isMeasured }) => kind === 'model' && !isMeasured).length;
  const isAllMeasured = turn.view.status !== 'running' && replaced.length > 0 && replaced.length === inferredCount;
  turn.view.modelTime = isAllMeasured ? 'measured' : 'inferred';
}

export function mergeNativeSpans(world: World, turn: TurnState, stored: Span[], natives: NativeSpan[]): void {
  const clockOffsetMs = findSession(world, turn.view.sessionId)?.clockOffsetMs ?? 0;
  const knownIds = new Set(stored.map(({ id }) => id));
  const added = measuredSpans(turn, natives).filter(({ id }) => !knownIds.has(id));
  for (const span of added) {
    const endMs = (span.endMs ?? span.startMs) + clockOffsetMs;
    span.startMs += clockOffsetMs;
    finishSpan(world, turn, span, endMs);
    if (span.outcome === 'failed')
      addMarker(turn, { kind: 'retry', atMs: endMs, text: `The model request failed: ${span.name}` });
  }
  reviseTime(
    turn,
    [...stored, ...added].sort((a, b) => a.startMs - b.startMs),
  );
  saveTurn(world, turn);
}
