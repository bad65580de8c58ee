import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { UserError } from '../../../shared/user-error.ts';
import { batchWord, shellWord } from './quoting.ts';

/** The build puts every chunk beside the two bins. */
export const TURNSCOPE_BIN = join(import.meta.dirname, 'turnscope.js');
const STAND_IN_BIN = join(import.meta.dirname, 'turnscope-codex.js');

type Variables = Record<string, string>;
/** A client's own environment wins over `defaults`, but not over `fixed`. */
export type LauncherEnvironment = { defaults?: Variables; fixed: Variables };

/** Through a rename, since a client may be starting the previous one. */
function writePrivate(file: string, text: string, mode: number): void {
  writeFileSync(`${file}.${process.pid}`, text, { mode });
  renameSync(`${file}.${process.pid}`, file);
}

/** Writes a program that runs the stand-in and needs nothing from its caller's environment. Gives its path. */
export function writeLauncher(folder: string, name: string, { defaults = {}, fixed }: LauncherEnvironment): string {
  // By this name in its text, the stand-in knows the launcher for itself and not for Codex.
  const script = join(folder, 'turnscope-codex.mjs');
  const source = [
    `Object.assign(process.env, { ...${JSON.stringify(defaults)}, ...process.env, ...${JSON.stringify(fixed)} });`,
    `await import(${JSON.stringify(pathToFileURL(STAND_IN_BIN).href)});\n`,
  ].join('\n');
  const words = [process.execPath, script];
  const [file, text] =
    process.platform === 'win32'
      ? [join(folder, `${name}.cmd`), `@${words.map(batchWord).join(' ')} %*\r\n`]
      : [join(folder, name), `#!/bin/sh\nexec ${words.map(shellWord).join(' ')} "$@"\n`];
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writePrivate(script, source, 0o600);
    writePrivate(file, text, 0o700);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UserError(`Cannot write a launcher in ${folder} (${code}). Set TURNSCOPE_HOME to a folder that you own.`);
  }
  return file;
}
