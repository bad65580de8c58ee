import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export type StateFolder = {
  root: string;
  settingsFile: string;
  collectorFile: string;
  tokensFile: string;
  storeFile: string;
  lockFile: string;
  spoolFolder: string;
  tapLogFile: string;
};

export function stateFolderAt(root: string): StateFolder {
  return {
    root,
    settingsFile: join(root, 'settings.env'),
    collectorFile: join(root, 'collector.json'),
    tokensFile: join(root, 'tokens.json'),
    storeFile: join(root, 'turnscope.sqlite'),
    lockFile: join(root, 'collector.lock'),
    spoolFolder: join(root, 'spool'),
    tapLogFile: join(root, 'tap.log'),
  };
}

/** A container's user may have no home. The tap must run all the same, and `serve` then asks for TURNSCOPE_HOME. */
function homeFolder(): string {
  try {
    return homedir();
  } catch {
    return '/nonexistent';
  }
}

// Not env-paths, which throws as it loads for such a user.
function platformFolder(env: NodeJS.ProcessEnv): string {
  if (process.platform === 'darwin') return join(homeFolder(), 'Library', 'Application Support');
  if (process.platform === 'win32') return env.LOCALAPPDATA || join(homeFolder(), 'AppData', 'Local');
  return env.XDG_STATE_HOME || join(homeFolder(), '.local', 'state');
}

export function findStateFolder(env: NodeJS.ProcessEnv = process.env): StateFolder {
  // No shell expands a `~` that is typed into an editor's settings or a unit file.
  const chosen = env.TURNSCOPE_HOME?.replace(/^~(?=$|[\\/])/, homeFolder);
  return stateFolderAt(resolve(chosen || join(platformFolder(env), 'turnscope')));
}

export function createStateFolder(folder: StateFolder): void {
  mkdirSync(folder.root, { recursive: true, mode: 0o700 });
}
