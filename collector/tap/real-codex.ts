import { accessSync, closeSync, constants, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, resolve } from 'node:path';
import type { Settings } from '../home/settings.ts';

const HEAD_BYTES = 4096;
/** Our own bin, or a script that calls it or `turnscope wrap`. */
const STAND_IN = /turnscope-codex(?![\w/\\-])|turnscope(\.js)?["']? +["']?wrap\b/;
const EXTENSIONS = process.platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];

/** `command` runs it. For npm's launcher that is Node and a script, which works with no `node` on `PATH`. */
export type RealCodex = { path: string; command: string[] };

function headOf(file: string): string {
  const head = Buffer.alloc(HEAD_BYTES);
  const fd = openSync(file, 'r');
  try {
    return head.toString('latin1', 0, readSync(fd, head));
  } finally {
    closeSync(fd);
  }
}

function inspect(path: string): RealCodex | 'stand-in' | null {
  try {
    const target = realpathSync(path);
    if (!statSync(target).isFile()) return null;
    if (STAND_IN.test(basename(target)) || STAND_IN.test(headOf(target))) return 'stand-in';
    if (/\.[cm]?js$/.test(target)) return { path, command: [process.execPath, target] };
    accessSync(target, constants.X_OK);
    return { path, command: [path] };
  } catch {
    return null;
  }
}

function searchFor(name: string, env: NodeJS.ProcessEnv): RealCodex | null {
  // A global npm install puts Codex beside Node, which helps when a launcher has stripped `PATH`.
  const folders = [...(env.PATH ?? '').split(delimiter).filter(Boolean), dirname(process.execPath)];
  for (const path of folders.flatMap((folder) => EXTENSIONS.map((extension) => resolve(folder, name + extension)))) {
    const found = inspect(path);
    if (found && found !== 'stand-in') return found;
  }
  return null;
}

/** By `TURNSCOPE_CODEX`, else on `PATH`. Never turnscope's stand-in, be it linked, copied or behind a script. */
export function findRealCodex(settings: Settings, env: NodeJS.ProcessEnv = process.env): RealCodex | null {
  const chosen = settings.get('TURNSCOPE_CODEX')?.value ?? 'codex';
  if (basename(chosen) === chosen) return searchFor(chosen, env);
  const found = inspect(resolve(chosen));
  return found === 'stand-in' ? searchFor('codex', env) : found;
}
