import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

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

export function findStateFolder(env: NodeJS.ProcessEnv = process.env): StateFolder {
  // env-paths calls XDG's state folder `log`; elsewhere that one is for logs that the system may clear.
  const paths = envPaths('turnscope', { suffix: '' });
  // No shell expands a `~` that is typed into an editor's settings or a unit file.
  const chosen = env.TURNSCOPE_HOME?.replace(/^~(?=$|[\\/])/, homedir);
  return stateFolderAt(resolve(chosen || (process.platform === 'linux' ? paths.log : paths.data)));
}

export function createStateFolder(folder: StateFolder): void {
  mkdirSync(folder.root, { recursive: true, mode: 0o700 });
}
