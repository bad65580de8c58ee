import type { Evidence, SignalKind } from '../../shared/model.ts';
import { addMarker } from './markers.ts';
import type { SessionState, TurnState } from './state.ts';
import { saveSession, saveTurn, type World } from './world.ts';

type Occurrence = { kind: SignalKind; evidence: Evidence; atMs: number; detail: string; count?: number };

/** Codex writes its log in batches, so a line can appear well after the trouble it tells of. */
const LOG_READ_MS = 30_000;
/** A flood marks a timeline once in this long, not once per message. */
const MARKER_SPACING_MS = 10_000;

const SEEN_IN_CODEX_LOG: SignalKind[] = [
  'overloaded',
  'unanswered-request',
  'missing-deltas',
  'missing-event',
  'slow-client',
];

const markerText = ({ kind, evidence }: Pick<Occurrence, 'kind' | 'evidence'>): string => `${kind} (${evidence})`;

export function raiseSignal(world: World, session: SessionState, occurrence: Occurrence, turnsHit: TurnState[]): void {
  const { kind, evidence, atMs, detail, count = 1 } = occurrence;
  const { signals, id: sessionId } = session.view;
  const signal = signals.find((known) => known.kind === kind && known.evidence === evidence);
  if (signal) Object.assign(signal, { count: signal.count + count, lastAtMs: Math.max(signal.lastAtMs, atMs), detail });
  else signals.push({ kind, evidence, count, sessionId, firstAtMs: atMs, lastAtMs: atMs, detail });
  world.changes.signalHits.push({ sessionId, kind, evidence, count, atMs });
  if (SEEN_IN_CODEX_LOG.includes(kind)) readCodexLogSoon(world, session, atMs);
  saveSession(world, session);

  const label = markerText(occurrence);
  for (const turn of turnsHit) {
    const last = turn.markers.findLast(({ text }) => text.startsWith(label));
    if (last && atMs - last.atMs < MARKER_SPACING_MS) continue;
    addMarker(turn, { kind: 'signal', atMs, text: `${label}: ${detail}` });
    saveTurn(world, turn);
  }
}

export function readCodexLogSoon(world: World, session: SessionState, atMs: number): void {
  const { codexLog, view } = session;
  if (view.isLocal && codexLog.codexHome) codexLog.readUntilMs = Math.max(atMs, world.tickedAtMs) + LOG_READ_MS;
}

/** Takes back one inferred occurrence that has turned out wrong, or that Codex has since reported itself. */
export function withdrawSignal(
  world: World,
  session: SessionState,
  { kind, atMs }: Pick<Occurrence, 'kind' | 'atMs'>,
  turnsHit: TurnState[],
): void {
  const { view } = session;
  const evidence = 'inferred';
  const signal = view.signals.find((known) => known.kind === kind && known.evidence === evidence);
  if (!signal) return;
  signal.count--;
  view.signals = view.signals.filter(({ count }) => count > 0);
  world.changes.signalHits.push({ sessionId: view.id, kind, evidence, count: -1, atMs });
  for (const turn of turnsHit) {
    turn.markers = turn.markers.filter((marker) => marker.atMs !== atMs || !marker.text.startsWith(markerText(signal)));
    saveTurn(world, turn);
  }
}

/** A gap in a turn's events is evidence only if we saw the whole turn and the client had not opted out. */
export function raiseGap(
  world: World,
  session: SessionState,
  turn: TurnState,
  gap: { kind: 'missing-event' | 'missing-deltas'; absentEvent: string; atMs: number; detail: string },
): void {
  if (turn.isPartial || session.unseenEvents.includes(gap.absentEvent)) return;
  raiseSignal(world, session, { ...gap, evidence: 'inferred' }, [turn]);
}
