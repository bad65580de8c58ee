// Runs the lifecycle against the store and the clock. Changes gather in memory and are committed together;
// nothing is acknowledged or shown to a live viewer before that.

import type { Batch } from '../../shared/events.ts';
import type { Finished, FinishedSpans } from '../../shared/finished.ts';
import type { Delays } from '../lifecycle/delays.ts';
import { type Arrival, receiveBatch } from '../lifecycle/receive.ts';
import { forgetChanges, hasChanges, type World, type WorldChanges } from '../lifecycle/world.ts';
import { type Database, inTransaction } from '../store/database.ts';
import { writeChanges } from '../store/write-changes.ts';
import { loadWorld } from './load-world.ts';

/** Many small batches share one commit. A large one is worth its own. */
const COMMIT_SPACING_MS = 10;
const LARGE_BATCH_EVENTS = 200;

export class StoreUnavailable extends Error {}

type EngineOptions = {
  database: Database;
  delays: Delays;
  /** Runs inside each commit's transaction. */
  enqueueExports: (spans: FinishedSpans[]) => void;
  log: (line: string) => void;
};

export type Engine = {
  world: World;
  database: Database;
  /** Resolves with the sequence to acknowledge, once the batch is on disk. */
  ingest: (batch: Batch, arrival: Omit<Arrival, 'nowMs' | 'onFault'>) => Promise<number>;
  /** Stores whatever has changed, now. False when the store cannot be written; the changes are then kept. */
  commit: () => boolean;
  commitOrThrow: () => void;
  onCommit: (listener: (changes: WorldChanges) => void) => () => void;
  storeError: () => string | null;
};

export const finishedIn = ({ exports, modelCalls, signalHits }: WorldChanges): Finished => ({
  spans: exports,
  modelCalls,
  signalHits,
});

export function createEngine({ database, delays, enqueueExports, log }: EngineOptions): Engine {
  const world = loadWorld(database, delays, Date.now());
  const listeners = new Set<(changes: WorldChanges) => void>();
  let storeError: string | null = null;
  let committedAtMs = 0;
  let nextCommit: Promise<boolean> | undefined;

  function commit(): boolean {
    if (!hasChanges(world)) return true;
    const { changes } = world;
    try {
      inTransaction(database, () => {
        writeChanges(database, changes);
        enqueueExports(changes.exports);
      });
    } catch (error) {
      const { message } = error as Error;
      if (message !== storeError) log(`cannot write the store (${message}); taps keep their events until it can be`);
      storeError = message;
      return false;
    }
    storeError = null;
    committedAtMs = performance.now();
    forgetChanges(world);
    for (const listener of listeners) listener(changes);
    return true;
  }

  function commitSoon(isUrgent: boolean): Promise<boolean> {
    nextCommit ??= new Promise<void>((resolve) => {
      const waitMs = isUrgent ? 0 : committedAtMs + COMMIT_SPACING_MS - performance.now();
      if (waitMs > 0) setTimeout(resolve, waitMs);
      else setImmediate(resolve);
    }).then(() => {
      nextCommit = undefined;
      return commit();
    });
    return nextCommit;
  }

  const onFault = (error: unknown): void => log(`an event could not be processed: ${(error as Error).stack}`);
  const unavailable = (): Error => new StoreUnavailable(`The store cannot be written: ${storeError}`);

  return {
    world,
    database,
    async ingest(batch, arrival) {
      // Taking more while nothing can be stored would only grow memory.
      if (storeError !== null) throw unavailable();
      const sequence = receiveBatch(world, batch, { ...arrival, nowMs: Date.now(), onFault });
      // A tap that has closed waits for this answer before it lets its client go on.
      const isLast = batch.events.at(-1)?.type === 'closed';
      const isUrgent = isLast || Boolean(arrival.behind) || batch.events.length >= LARGE_BATCH_EVENTS;
      if (!(await commitSoon(isUrgent))) throw unavailable();
      return sequence;
    },
    commit,
    commitOrThrow() {
      if (!commit()) throw unavailable();
    },
    onCommit(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    storeError: () => storeError,
  };
}
