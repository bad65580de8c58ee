// What the collector can learn of taps on its own machine without being told.
import { UserError } from '../../../shared/user-error.ts';
import { NewerBatch, parseBatch } from '../../engine/batches.ts';
import type { Engine } from '../../engine/engine.ts';
import type { StateFolder } from '../../home/state-folder.ts';
import type { SessionState } from '../../lifecycle/state.ts';
import { endAbandonedSession } from '../../lifecycle/tick.ts';
import { isOurProcessAlive } from '../../tap/processes.ts';
import { drainSpool } from '../../tap/spool.ts';

export type Locality = { locality: string; bootId: string };

/** A tap that was heard from this lately is not worth a system call. */
const RECENT_CONTACT_MS = 1000;

/** Takes in what finished taps left behind, and ends the sessions of those that left no last word. */
export async function collectFromGoneTaps(
  engine: Engine,
  folder: StateFolder,
  here: Locality,
  log: (line: string) => void,
): Promise<void> {
  const isGone = ({ view, pid, bootId, contactAtMs }: SessionState): boolean =>
    view.isLocal &&
    !view.ending &&
    Date.now() - contactAtMs > RECENT_CONTACT_MS &&
    (bootId !== here.bootId || !isOurProcessAlive(pid));
  // Listed before the drain, so that all these taps ever spooled is in by the time their sessions end.
  const gone = [...engine.world.sessions.values()].filter(isGone);

  await drainSpool(folder, async (json) => {
    try {
      const batch = parseBatch(json);
      await engine.ingest(batch, { behind: true, isLocal: batch.session.locality === here.locality });
    } catch (error) {
      if (!(error instanceof UserError) || error instanceof NewerBatch) throw error;
      log(`skipped a spooled batch: ${error.message}`);
    }
  });
  for (const session of gone) if (!session.view.ending) endAbandonedSession(engine.world, session);
}
