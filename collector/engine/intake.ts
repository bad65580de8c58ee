// The one door by which batches reach the engine, from the network and from the spool.
import type { Delivery } from '../../shared/delivery.ts';
import { LIMITS } from '../../shared/limits.ts';
import { firstClockOffsetMs } from '../lifecycle/tap-clock.ts';
import { NotNow, parseBatch } from './batches.ts';
import type { Engine } from './engine.ts';
import type { Forgotten } from './forgotten.ts';

/** Resolves with the sequence to acknowledge, once the batch is on disk. */
export type Intake = (batchJson: string, delivery: Delivery) => Promise<number>;

/** `locality` is equal to a tap's when that tap is local. */
export function createIntake(engine: Engine, forgotten: Forgotten, locality: string): Intake {
  const { sessions } = engine.world;
  return (batchJson, delivery) => {
    const batch = parseBatch(batchJson);
    const session = sessions.get(batch.session.id);
    // Sessions that have ended stay in memory for a while, but take no place.
    if (!session && sessions.size >= LIMITS.openSessions) {
      const open = [...sessions.values()].filter(({ view }) => !view.ending);
      if (open.length >= LIMITS.openSessions)
        throw new NotNow(`${LIMITS.openSessions} sessions are open already. Run another collector for further ones.`);
    }
    const isLocal = batch.session.locality === locality;
    const { sentAtMs = Date.now() } = delivery;
    const clockOffsetMs = session?.clockOffsetMs ?? firstClockOffsetMs(Date.now() - sentAtMs, isLocal);
    return engine.ingest(forgotten.removeFrom(batch, clockOffsetMs), { ...delivery, isLocal });
  };
}
