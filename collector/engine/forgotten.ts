// A note of what was forgotten and when. A paused or cut-off tap may still hold events from before then.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Batch } from '../../shared/events.ts';
import { threadRemover, withoutContent } from '../../shared/forgetting.ts';
import { UserError } from '../../shared/user-error.ts';
import { writePrivateFile } from '../home/private-file.ts';
import type { StateFolder } from '../home/state-folder.ts';
import { digestOf } from '../tap/request-id.ts';

const THREADS_KEPT = 10_000;

/** Threads are listed by a digest of their id, each with the time at which it was forgotten, oldest first. */
const noteSchema = z.object({ beforeMs: z.number(), threads: z.array(z.tuple([z.string(), z.number()])) });
type Note = z.output<typeof noteSchema>;

export type Forgotten = {
  /** Whatever ended before this time is to go. */
  beforeMs: () => number;
  addBefore: (beforeMs: number) => void;
  addThreads: (threadIds: Iterable<string>) => void;
  /** `clockOffsetMs` turns the tap's times into ours. */
  removeFrom: (batch: Batch, clockOffsetMs: number) => Batch;
};

function readNote(file: string): Note {
  try {
    return existsSync(file) ? noteSchema.parse(JSON.parse(readFileSync(file, 'utf8'))) : { beforeMs: 0, threads: [] };
  } catch {
    throw new UserError(`${file} cannot be read. Delete it: it only keeps late events of forgotten threads out.`);
  }
}

export function openForgotten(folder: StateFolder): Forgotten {
  const file = join(folder.root, 'forgotten.json');
  let note = readNote(file);
  let threads = new Map(note.threads);
  function save(change: Partial<Note>): void {
    note = { ...note, ...change };
    threads = new Map(note.threads);
    writePrivateFile(file, JSON.stringify(note));
  }

  return {
    beforeMs: () => note.beforeMs,
    addBefore: (beforeMs) => save({ beforeMs: Math.max(note.beforeMs, beforeMs) }),
    addThreads(threadIds) {
      const added = [...threadIds].map((id): [string, number] => [digestOf(id), Date.now()]);
      save({ threads: [...note.threads, ...added].slice(-THREADS_KEPT) });
    },
    removeFrom(batch, clockOffsetMs) {
      const latestMs = Math.max(note.beforeMs, note.threads.at(-1)?.[1] ?? 0);
      if ((batch.events[0]?.atMs ?? Infinity) + clockOffsetMs > latestMs) return batch;
      const events = batch.events
        .flatMap(threadRemover((id, atMs) => atMs + clockOffsetMs <= (threads.get(digestOf(id)) ?? -Infinity)))
        .map((event) => (event.atMs + clockOffsetMs < note.beforeMs ? withoutContent(event) : event));
      return { ...batch, events };
    },
  };
}
