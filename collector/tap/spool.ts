// spool/DESTINATION/STARTED.PID.SESSION/SEQUENCE-BYTES.json holds one batch that no collector has acknowledged.
// Batches are idempotent and always taken oldest first, so two readers of one session's folder do no harm.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { SessionInfo } from '../../shared/events.ts';
import type { StateFolder } from '../home/state-folder.ts';
import { hasExited } from './process-state.ts';
import { digestOf } from './request-id.ts';

/** For each destination, over all its sessions. */
export const MAX_SPOOL_BYTES = 256 * 1024 * 1024;
const DISK_BLOCK_BYTES = 4096;
/** A live tap empties its folder within seconds of a collector appearing. If not, its id is now another process's. */
const ABANDONED_MS = 60_000;
const FINISHED_FILE = 'finished';
const BATCH_FILE = /^\d+-(\d+)\.json$/;

/** `isBehind` says that more of the same session's batches follow. */
type Deliver = (batchJson: string, isBehind: boolean) => Promise<void>;

function unlessGone<Value>(act: () => Value): Value | undefined {
  try {
    return act();
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ENOTEMPTY'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

const namesIn = (folder: string): string[] => unlessGone(() => readdirSync(folder).sort()) ?? [];
const pathsIn = (folder: string): string[] => namesIn(folder).map((name) => join(folder, name));
export const isBatchFile = (file: string): boolean => BATCH_FILE.test(basename(file));
const batchNamesIn = (folder: string): string[] => namesIn(folder).filter(isBatchFile);

/** Batches for one remote collector must never reach another. */
export function destinationFolder(folder: StateFolder, remoteUrl?: string): string {
  return join(folder.spoolFolder, remoteUrl ? `remote-${digestOf(remoteUrl)}` : 'local');
}

export function sessionFolder(destination: string, { startedAtMs, pid, id }: SessionInfo): string {
  return join(destination, `${startedAtMs}.${pid}.${id}`);
}

export function diskBytesOf(bytes: number): number {
  return Math.ceil(bytes / DISK_BLOCK_BYTES) * DISK_BLOCK_BYTES;
}

/** Sizes are in the names, so that a tap can check the cap without a `stat` for each batch. */
export function destinationSize(destination: string): { batches: number; bytes: number } {
  const names = pathsIn(destination).flatMap(batchNamesIn);
  const bytes = names.reduce((sum, name) => sum + diskBytesOf(Number(BATCH_FILE.exec(name)?.[1])), 0);
  return { batches: names.length, bytes };
}

/** What waits for any collector, local or remote. */
export function spoolSize(folder: StateFolder): { batches: number; bytes: number } {
  return pathsIn(folder.spoolFolder)
    .map(destinationSize)
    .reduce((a, b) => ({ batches: a.batches + b.batches, bytes: a.bytes + b.bytes }), { batches: 0, bytes: 0 });
}

function writeWhole(file: string, text: string): void {
  const partial = `${file}.${process.pid}.partial`;
  try {
    writeFileSync(partial, text, { mode: 0o600 });
    renameSync(partial, file);
  } catch (error) {
    rmSync(partial, { force: true });
    throw error;
  }
}

/** Returns the batch's file. */
export function spoolBatch(session: string, sequence: number, batchJson: string): string {
  const file = join(session, `${String(sequence).padStart(10, '0')}-${Buffer.byteLength(batchJson)}.json`);
  mkdirSync(session, { recursive: true, mode: 0o700 });
  writeWhole(file, batchJson);
  return file;
}

/** Gives nothing if another reader has delivered it. */
export function readSpooled(file: string): string | undefined {
  return unlessGone(() => readFileSync(file, 'utf8'));
}

export function removeIfEmpty(session: string): void {
  unlessGone(() => rmdirSync(session));
}

export function markFinished(session: string): void {
  unlessGone(() => writeFileSync(join(session, FINISHED_FILE), ''));
}

function isLeftBehind(session: string): boolean {
  const pid = Number(session.split('.').at(-2));
  const changedAtMs = statSync(session, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return hasExited(pid) || Date.now() - changedAtMs > ABANDONED_MS || namesIn(session).includes(FINISHED_FILE);
}

async function drainSession(session: string, deliver: Deliver): Promise<void> {
  const names = namesIn(session);
  const lastBatch = names.findLast(isBatchFile);
  for (const name of names) {
    const batchJson = isBatchFile(name) && readSpooled(join(session, name));
    if (batchJson) await deliver(batchJson, name !== lastBatch);
    // Only what was listed: a tap that was taken for gone may be writing more.
    rmSync(join(session, name), { force: true });
  }
  removeIfEmpty(session);
}

export async function drainDestination(destination: string, deliver: Deliver): Promise<void> {
  const failures: unknown[] = [];
  for (const session of pathsIn(destination).filter(isLeftBehind)) {
    await drainSession(session, deliver).catch((error) => failures.push(error));
  }
  if (failures.length > 0) throw failures[0];
}

/**
 * Hands over what taps left for the local collector, sessions oldest first and each in sequence. A batch that
 * `deliver` rejects is kept and holds up its own session only; the drain then rejects, once the others are through.
 */
export function drainSpool(folder: StateFolder, deliver: Deliver): Promise<void> {
  return drainDestination(destinationFolder(folder), deliver);
}

/** Whatever their destination, each session's in sequence, and half-written ones too. */
export const filesBySession = (folder: StateFolder): string[][] =>
  pathsIn(folder.spoolFolder)
    .flatMap(pathsIn)
    .map((session) => pathsIn(session).filter((file) => basename(file) !== FINISHED_FILE));

export function rewriteSpooled(file: string, batchJson: string): void {
  unlessGone(() => writeWhole(file, batchJson));
}
