import type { Delivery } from '../../shared/delivery.ts';
import type { Batch } from '../../shared/events.ts';
import { applyEvent } from './apply-event.ts';
import { rootSpanFrom } from './ids.ts';
import { reviewSession } from './review.ts';
import { newSession, onOwnLoss } from './sessions.ts';
import type { SessionState } from './state.ts';
import { advanceClock, firstClockOffsetMs, reviseClockOffset } from './tap-clock.ts';
import { findSession, saveSession, type World } from './world.ts';

export type Arrival = Delivery & { nowMs: number; isLocal: boolean; onFault: (error: unknown) => void };

/** We had given the tap up, but it was only away. Its first span is exported, so this is a new one. */
function revive(session: SessionState): void {
  session.view.endedAtMs = null;
  session.view.ending = null;
  session.hasLostTurns = false;
  session.isLive = true;
  session.span = rootSpanFrom(`session ${session.view.id}`, session.knownUntilMs, session.span.trace.flags);
}

/** Applies a batch once, however often it is sent. Returns the sequence to acknowledge once it is stored. */
export function receiveBatch(world: World, batch: Batch, arrival: Arrival): number {
  const { nowMs, sentAtMs, isLocal } = arrival;
  const apparentOffsetMs = sentAtMs === undefined ? undefined : nowMs - sentAtMs;
  const session =
    findSession(world, batch.session.id) ??
    newSession(batch.session, isLocal, firstClockOffsetMs(apparentOffsetMs ?? 0, isLocal));
  if (batch.sequence <= session.lastSequence) return session.lastSequence;
  if (session.view.ending?.closedBy === 'tap') revive(session);
  if (session.view.ending) return batch.sequence;

  if (apparentOffsetMs !== undefined) reviseClockOffset(session, apparentOffsetMs);
  session.contactAtMs = nowMs;
  session.silentAwakeMs = 0;
  session.isBehind = Boolean(arrival.behind) || session.doubtfulOffsetMs !== undefined;
  session.view.noContactSinceMs = null;
  saveSession(world, session);

  const lostBatches = batch.sequence - session.lastSequence - 1;
  session.lastSequence = batch.sequence;
  if (lostBatches > 0) {
    const atMs = advanceClock(session, batch.events[0]?.atMs ?? batch.atMs);
    const detail = 'Batches of events from the tap never arrived.';
    onOwnLoss(world, session, { atMs, count: lostBatches, detail });
  }
  for (const event of batch.events) {
    if (session.view.ending) break;
    event.atMs = advanceClock(session, event.atMs);
    if (event.type === 'deltas') event.firstAtMs += session.clockOffsetMs;
    if (event.type === 'backpressure') event.sinceMs += session.clockOffsetMs;
    try {
      applyEvent(world, session, event);
    } catch (error) {
      // A fault of ours must cost one event, not the session.
      arrival.onFault(error);
      onOwnLoss(world, session, { atMs: event.atMs, count: 1, detail: 'The collector could not process an event.' });
    }
  }
  const knownUntilMs = advanceClock(session, batch.atMs);
  // Time that has passed since the batch was made is the next tick's business.
  reviewSession(world, session, session.isBehind ? knownUntilMs : Math.max(knownUntilMs, world.tickedAtMs));
  return batch.sequence;
}
