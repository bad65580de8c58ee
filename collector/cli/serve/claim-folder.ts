import { chmodSync } from 'node:fs';
import { UserError } from '../../../shared/user-error.ts';
import { readCollectorFile } from '../../home/collector-address.ts';
import { createStateFolder, type StateFolder } from '../../home/state-folder.ts';
import { takeLock } from '../../store/database.ts';

/** Makes the state folder private and ours alone, until the returned function is called. */
export function claimFolder(folder: StateFolder): () => void {
  try {
    createStateFolder(folder);
    chmodSync(folder.root, 0o700);
  } catch (error) {
    throw new UserError(
      `Cannot use the state folder ${folder.root} (${(error as Error).message}). Set TURNSCOPE_HOME to a folder that you own.`,
    );
  }
  const lock = takeLock(folder.lockFile);
  if (lock) return lock.release;
  const other = readCollectorFile(folder);
  throw new UserError(
    `A collector is already running on ${folder.root}${other ? ` (${other.url}, pid ${other.pid})` : ''}. ` +
      'Use it with `turnscope open`, or end it with `turnscope stop`.',
  );
}
