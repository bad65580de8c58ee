import { backpressureReporter } from '../backpressure.ts';
import type { EventQueue } from '../event-queue.ts';

/** Codex can fill its queue for a client within a second, and a burst holds up a healthy client for far less than this. */
const BEHIND_MS = 200;
const LONGEST_MEMORY_MS = 5000;

/**
 * Reports a client that has stopped reading. One that reads steadily but too slowly is cut off as well, though no
 * single block lasts, so this also keeps the balance of time spent blocked over time spent flowing.
 */
export class ClientPace {
  readonly #queue: EventQueue;
  readonly #report: (isBlocked: boolean) => void;
  #isBlocked = false;
  #changedAtMs: number;
  #balanceMs = 0;

  constructor(queue: EventQueue) {
    this.#queue = queue;
    this.#report = backpressureReporter(queue);
    this.#changedAtMs = queue.now();
  }

  setBlocked(isBlocked: boolean): void {
    const nowMs = this.#queue.now();
    const balanceMs = this.#balanceMs + (nowMs - this.#changedAtMs) * (this.#isBlocked ? 1 : -1);
    this.#balanceMs = Math.min(Math.max(balanceMs, 0), LONGEST_MEMORY_MS);
    this.#changedAtMs = nowMs;
    this.#isBlocked = isBlocked;
    this.#report(isBlocked);
  }

  /** Call as the connection ends. */
  finish(): void {
    this.setBlocked(false);
    if (this.#balanceMs < BEHIND_MS) return;
    this.#queue.add({
      type: 'backpressure',
      isBlocked: false,
      sinceMs: Math.floor(this.#changedAtMs - this.#balanceMs),
    });
  }
}
