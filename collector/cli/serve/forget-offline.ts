import type { ForgetRequest } from '../../../shared/forgetting.ts';
import { createEngine } from '../../engine/engine.ts';
import { forget } from '../../engine/forget.ts';
import { openForgotten } from '../../engine/forgotten.ts';
import type { StateFolder } from '../../home/state-folder.ts';
import { DEFAULT_DELAYS } from '../../lifecycle/delays.ts';
import { closeDatabase, type Database, explainStoreError, openDatabase } from '../../store/database.ts';
import { claimFolder } from './claim-folder.ts';

/** Works on the state folder itself. A collector started for the purpose would first export what is to be forgotten. */
export async function forgetOffline(folder: StateFolder, request: ForgetRequest): Promise<number> {
  const release = claimFolder(folder);
  let database: Database | undefined;
  try {
    database = openDatabase(folder.storeFile);
    // Forgetting finishes no span, and a failure to write is thrown as well as logged.
    const engine = createEngine({ database, delays: DEFAULT_DELAYS, enqueueExports: () => {}, log: () => {} });
    return await forget({ engine, folder, forgotten: openForgotten(folder) }, request);
  } catch (error) {
    throw explainStoreError(error, folder.storeFile);
  } finally {
    if (database) closeDatabase(database);
    release();
  }
}
