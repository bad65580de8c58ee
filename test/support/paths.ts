import { readdirSync } from 'node:fs';
import { join } from 'node:path';

export const PROJECT_ROOT = join(import.meta.dirname, '..', '..');
export const TURNSCOPE_BIN = join(PROJECT_ROOT, 'dist', 'turnscope.js');

/** The built program as a command line. */
export const turnscopeCommand = (...args: string[]) => [process.execPath, TURNSCOPE_BIN, ...args];

/** The pinned Codex's native binary, without npm's launcher in front of it. */
export function codexPath() {
  const platformPackage = `@openai/codex-${process.platform}-${process.arch}`;
  const vendor = join(PROJECT_ROOT, 'test', 'peers', 'node_modules', platformPackage, 'vendor');
  return join(vendor, ...readdirSync(vendor), 'bin', 'codex');
}
