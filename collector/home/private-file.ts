import { renameSync, writeFileSync } from 'node:fs';
import { UserError } from '../../shared/user-error.ts';

/** For its owner's eyes only. Through a rename, so that a reader never sees half a file. */
export function writePrivateFile(file: string, text: string): void {
  try {
    writeFileSync(`${file}.new`, `${text}\n`, { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  } catch (error) {
    throw new UserError(
      `Cannot write ${file} (${(error as Error).message}). Check its folder and the free disk space.`,
    );
  }
}
