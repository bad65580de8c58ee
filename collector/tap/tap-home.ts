import { readSettings, type Settings } from '../home/settings.ts';
import { findStateFolder, type StateFolder } from '../home/state-folder.ts';
import { createTapLog, type TapLog } from './tap-log.ts';

export type TapHome = { folder: StateFolder; settings: Settings; log: TapLog };

/** A state folder that cannot be written or read is no reason to fail the session. */
export function openTapHome(): TapHome {
  const folder = findStateFolder();
  const log = createTapLog(folder);
  try {
    return { folder, settings: readSettings(folder), log };
  } catch (error) {
    log('cannot read settings.env, so no content is kept', error);
    // The file may have said so.
    const env = { ...process.env, TURNSCOPE_CONTENT: 'none' };
    return { folder, settings: readSettings({ ...folder, settingsFile: '' }, env), log };
  }
}
