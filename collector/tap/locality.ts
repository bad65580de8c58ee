import { readFileSync, readlinkSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import type { StateFolder } from '../home/state-folder.ts';
import { cut } from './wire-values.ts';

function orUnknown(read: () => string): string {
  try {
    return read().trim();
  } catch {
    return 'unknown';
  }
}

/** Two processes of one locality see the same process ids and the same state folder, which must exist by now. */
export function localityOf(folder: StateFolder): { locality: string; bootId: string } {
  // The first pid namespace has the same number on every boot. Device numbers do not, so the folder's is left out.
  const pidNamespace = orUnknown(() => readlinkSync('/proc/self/ns/pid'));
  const folderInode = orUnknown(() => `${statSync(folder.root, { bigint: true }).ino}`);
  return {
    locality: `${cut(hostname(), 128)} ${pidNamespace} ${folderInode}`,
    bootId: orUnknown(() => readFileSync('/proc/sys/kernel/random/boot_id', 'latin1')),
  };
}
