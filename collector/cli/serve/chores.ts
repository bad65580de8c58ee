// The collector's recurring work.
import { setTimeout as sleep } from 'node:timers/promises';
import type { BoardSource } from '../../engine/board.ts';
import type { Forgotten } from '../../engine/forgotten.ts';
import { tick } from '../../lifecycle/tick.ts';
import { applyRetentionStep, type Retention, tidy } from '../../store/retention.ts';
import { readCodexLogs } from './codex-logs.ts';
import { collectFromGoneTaps, type LocalTaps } from './local-taps.ts';

const TICK_MS = 250;
const SPOOL_MS = 500;
const CODEX_LOG_MS = 1000;
const RETENTION_MS = 10_000;
/** Between two steps of retention, so that ingest gets most of the time. */
const RETENTION_PAUSE_MS = 10;

type ChoreOptions = LocalTaps & { board: BoardSource; retention: Retention; forgotten: Forgotten };

type Chores = { catchUp: () => Promise<void>; stop: () => Promise<void> };

export function startChores(options: ChoreOptions): Chores {
  const { engine, board, retention, forgotten, log } = options;
  const { world, database } = engine;
  const stopping = new AbortController();
  const pause = (delayMs: number): Promise<void> =>
    sleep(delayMs, undefined, { signal: stopping.signal }).catch(() => {});

  /** A failure is logged once and tried again: no chore may take the collector down. */
  async function repeat(name: string, everyMs: number, chore: () => Promise<void> | void): Promise<void> {
    let lastFailure: string | undefined;
    while (!stopping.signal.aborted) {
      try {
        await chore();
        lastFailure = undefined;
      } catch (error) {
        const { message } = error as Error;
        if (message !== lastFailure) log(`${name} failed: ${message}`);
        lastFailure = message;
      }
      await pause(everyMs);
    }
  }

  function passTime(): void {
    tick(world, Date.now());
    engine.commit();
  }

  let draining: Promise<void> = Promise.resolve();
  /** One at a time, since each removes what it has read. */
  function drain(): Promise<void> {
    const collect = (): Promise<void> => collectFromGoneTaps(options);
    draining = draining.then(collect, collect);
    return draining;
  }

  async function applyRetention(): Promise<void> {
    // A turn from a forgotten time can still arrive, without its content.
    const oldestMs = Math.max(Date.now() - retention.maxAgeMs, forgotten.beforeMs());
    while (!stopping.signal.aborted && applyRetentionStep(database, oldestMs, retention.maxBytes)) {
      board.refresh();
      await pause(RETENTION_PAUSE_MS);
    }
    tidy(database);
  }

  const running = [
    repeat('the clock', TICK_MS, passTime),
    repeat('draining the spool', SPOOL_MS, drain),
    repeat("reading Codex's log", CODEX_LOG_MS, () => readCodexLogs(world, Date.now())),
    pause(SPOOL_MS).then(() => repeat('retention', RETENTION_MS, applyRetention)),
  ];
  return {
    async catchUp() {
      await drain();
      passTime();
    },
    async stop() {
      stopping.abort();
      await Promise.all(running);
    },
  };
}
