import { rmSync } from 'node:fs';
import type { SessionInfo } from '../../shared/events.ts';
import {
  destinationSize,
  diskBytesOf,
  MAX_SPOOL_BYTES,
  markFinished,
  readSpooled,
  removeIfEmpty,
  sessionFolder,
  spoolBatch,
} from './spool.ts';
import type { TapLog } from './tap-log.ts';

const MAX_MEMORY_CHARS = 8 * 1024 * 1024;
/** Past the cap, a session may still say that it ended and how much it dropped. */
const LAST_WORDS_BYTES = MAX_SPOOL_BYTES / 16;
const MEASURE_EVERY_MS = 10_000;

type Unsent = { sequence: number; json: string };

/** One session's unacknowledged batches, in order: the older on disk, the newer in memory. */
export class Backlog {
  readonly #destination: string;
  readonly #folder: string;
  readonly #log: TapLog;
  #onDisk: { sequence: number; file: string }[] = [];
  #inMemory: Unsent[] = [];
  #memoryChars = 0;
  #spoolBytes = 0;
  #measuredAtMs = -Infinity;

  constructor(destination: string, session: SessionInfo, log: TapLog) {
    this.#destination = destination;
    this.#folder = sessionFolder(destination, session);
    this.#log = log;
  }

  get length(): number {
    return this.#onDisk.length + this.#inMemory.length;
  }

  hasRoomFor(json: string): boolean {
    if (this.#memoryChars + json.length > MAX_MEMORY_CHARS) this.spill();
    return this.#memoryChars + json.length <= MAX_MEMORY_CHARS;
  }

  push(batch: Unsent): void {
    this.#inMemory.push(batch);
    this.#memoryChars += batch.json.length;
  }

  oldest(): Unsent | undefined {
    for (let spooled = this.#onDisk[0]; spooled; spooled = this.#onDisk[0]) {
      const json = readSpooled(spooled.file);
      if (json) return { sequence: spooled.sequence, json };
      this.#onDisk.shift();
    }
    return this.#inMemory[0];
  }

  removeOldest(): void {
    const spooled = this.#onDisk.shift();
    if (!spooled) {
      this.#memoryChars -= this.#inMemory.shift()?.json.length ?? 0;
      return;
    }
    this.#onSpool(() => {
      rmSync(spooled.file, { force: true });
      if (this.#onDisk.length === 0) removeIfEmpty(this.#folder);
    });
  }

  /** Moves to disk what the spool has room for. */
  spill(maxSpoolBytes: number = MAX_SPOOL_BYTES): void {
    this.#onSpool(() => {
      for (let batch = this.#inMemory[0]; batch; batch = this.#inMemory[0]) {
        const bytes = diskBytesOf(Buffer.byteLength(batch.json));
        if (this.#measuredSpoolBytes() + bytes > maxSpoolBytes) return this.#log('the spool is full');
        this.#onDisk.push({ sequence: batch.sequence, file: spoolBatch(this.#folder, batch.sequence, batch.json) });
        this.#spoolBytes += bytes;
        this.#memoryChars -= batch.json.length;
        this.#inMemory.shift();
      }
    });
  }

  /** Gives up what is still in memory, and returns it. */
  takeUnspooled(): Unsent[] {
    this.#memoryChars = 0;
    return this.#inMemory.splice(0);
  }

  /** Leaves the rest to whoever drains the spool. */
  abandon(): void {
    this.spill(MAX_SPOOL_BYTES + LAST_WORDS_BYTES);
    if (this.#onDisk.length > 0) this.#onSpool(() => markFinished(this.#folder));
    this.#onDisk = [];
  }

  /** Other taps fill the same spool, and readers empty it. */
  #measuredSpoolBytes(): number {
    if (Math.abs(Date.now() - this.#measuredAtMs) > MEASURE_EVERY_MS) {
      this.#spoolBytes = destinationSize(this.#destination).bytes;
      this.#measuredAtMs = Date.now();
    }
    return this.#spoolBytes;
  }

  #onSpool(act: () => void): void {
    try {
      act();
    } catch (error) {
      this.#log('cannot write to the spool', error);
    }
  }
}
