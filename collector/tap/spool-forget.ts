// `forget` for what waits in the spool. A batch stays, if only as a heartbeat, so that its sequence has no gap.
import { rmSync } from 'node:fs';
import type { Batch, TapEvent } from '../../shared/events.ts';
import { threadRemover, withoutContent } from '../../shared/forgetting.ts';
import type { StateFolder } from '../home/state-folder.ts';
import { filesBySession, isBatchFile, readSpooled, rewriteSpooled } from './spool.ts';

/** Gives nothing for a file that is half written or damaged. */
function batchIn(file: string | undefined): Batch | undefined {
  const json = file !== undefined && isBatchFile(file) && readSpooled(file);
  try {
    const batch: Batch | undefined = json ? JSON.parse(json) : undefined;
    return Array.isArray(batch?.events) ? batch : undefined;
  } catch {
    return undefined;
  }
}

function editSession(files: string[], edit: (event: TapEvent) => TapEvent | TapEvent[]): void {
  for (const file of files) {
    const batch = batchIn(file);
    const edited = batch && JSON.stringify({ ...batch, events: batch.events.flatMap(edit) });
    // What cannot be read can never be delivered, and may hold what is to be forgotten.
    if (!edited) rmSync(file, { force: true });
    else if (edited !== JSON.stringify(batch)) rewriteSpooled(file, edited);
  }
}

/** Every thread that the spool names, with the parent that it first gives it. */
export function spooledThreads(folder: StateFolder): Map<string, string | undefined> {
  const parents = new Map<string, string | undefined>();
  for (const file of filesBySession(folder).flat()) {
    for (const event of batchIn(file)?.events ?? []) {
      if (!('threadId' in event) || event.threadId === undefined) continue;
      const { threadId } = event;
      parents.set(threadId, parents.get(threadId) ?? (event.type === 'thread' ? event.parentThreadId : undefined));
      if (!('item' in event) || event.item.role !== 'delegation') continue;
      // A sub-agent can also write to the thread that started it.
      for (const childId of event.item.childThreadIds ?? []) {
        if (parents.get(threadId) !== childId) parents.set(childId, parents.get(childId) ?? threadId);
      }
    }
  }
  return parents;
}

export function forgetSpooledThreads(folder: StateFolder, threadIds: ReadonlySet<string>): void {
  for (const files of filesBySession(folder))
    editSession(
      files,
      threadRemover((id) => threadIds.has(id)),
    );
}

export function forgetSpooledBefore(folder: StateFolder, beforeMs: number): void {
  for (const files of filesBySession(folder)) {
    const last = batchIn(files.findLast(isBatchFile))?.events.at(-1);
    const isAllHere = batchIn(files[0])?.sequence === 1 && last?.type === 'closed';
    if (isAllHere && last.atMs < beforeMs) for (const file of files) rmSync(file, { force: true });
    else editSession(files, (event) => (event.atMs < beforeMs ? withoutContent(event) : event));
  }
}
