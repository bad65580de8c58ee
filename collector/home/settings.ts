import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { StateFolder } from './state-folder.ts';

export type Setting = { value: string; source: 'flag' | 'environment' | 'settings.env' };
/** By upper-case name. Never merged into `process.env`, which children inherit. */
export type Settings = Map<string, Setting>;

const OURS = /^(TURNSCOPE|OTEL)_/i;

export function readSettings(folder: StateFolder, env: NodeJS.ProcessEnv = process.env): Settings {
  const settings: Settings = new Map();
  const add = (variables: NodeJS.ProcessEnv, source: Setting['source']): void => {
    for (const name of Object.keys(variables)) {
      const value = OURS.test(name) && variables[name]?.trim();
      if (value) settings.set(name.toUpperCase(), { value, source });
    }
  };
  if (existsSync(folder.settingsFile)) {
    // Loaded only when there is a file, since every session's start waits for this module.
    const { parse }: typeof import('dotenv') = createRequire(import.meta.url)('dotenv');
    const bytes = readFileSync(folder.settingsFile);
    // PowerShell's `>` writes UTF-16.
    add(parse(bytes.toString(bytes[0] === 0xff ? 'utf16le' : 'utf8')), 'settings.env');
  }
  add(env, 'environment');
  return settings;
}

export const valuesOf = (settings: Settings): Record<string, string> =>
  Object.fromEntries([...settings].map(([name, { value }]) => [name, value]));
