// What the collector can learn of taps on its own machine without being told.
import { UserError } from '../../../shared/user-error.ts';
import { NotNow } from '../../engine/batches.ts';
import type { Engine } from '../../engine/engine.ts';
import { isTapGone } from '../../engine/gone-taps.ts';
import type { Intake } from '../../engine/intake.ts';
import type { StateFolder } from '../../home/state-folder.ts';
import { endAbandonedSession } from '../../lifecycle/tick.ts';
import { drainSpool } from '../../tap/spool.ts';

export type LocalTaps = {
  engine: Engine;
  intake: Intake;
  folder: StateFolder;
  bootId: string;
  log: (line: string) => void;
};

/** Takes in what finished taps left behind, and ends the sessions of those that left no last word. */
export async function collectFromGoneTaps({ engine, intake, folder, bootId, log }: LocalTaps): Promise<void> {
  // Listed before the drain, so that all these taps ever spooled is in by the time their sessions end.
  const gone = [...engine.world.sessions.values()].filter((session) => isTapGone(session, bootId));
  try {
    await drainSpool(folder, async (json) => {
      try {
        await intake(json, { behind: true });
      } catch (error) {
        if (!(error instanceof UserError) || error instanceof NotNow) throw error;
        log(`skipped a spooled batch: ${error.message}`);
      }
    });
  } finally {
    // While the store cannot be written, a session's real end may still be waiting in the spool.
    const ended = engine.storeError() === null ? gone.filter(({ view }) => !view.ending) : [];
    for (const session of ended) endAbandonedSession(engine.world, session);
  }
}
