// One file for each subcommand, and one byte in it for each launch: appends need no lock.
import { appendFileSync, existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { StateFolder } from '../home/state-folder.ts';

const launchesFolder = (folder: StateFolder): string => join(folder.root, 'untraced');

export function countUntracedLaunch(folder: StateFolder, subcommand: string): void {
  mkdirSync(launchesFolder(folder), { recursive: true, mode: 0o700 });
  appendFileSync(join(launchesFolder(folder), subcommand), '.', { mode: 0o600 });
}

/** Launches that ran turns with no wire to tap, the most frequent first. Plain `codex` counts as `interactive`. */
export function readUntracedLaunches(folder: StateFolder): { subcommand: string; count: number }[] {
  const launches = launchesFolder(folder);
  return (existsSync(launches) ? readdirSync(launches) : [])
    .map((subcommand) => ({ subcommand, count: statSync(join(launches, subcommand)).size }))
    .sort((a, b) => b.count - a.count);
}
