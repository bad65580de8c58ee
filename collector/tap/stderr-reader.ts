import type { EventQueue } from './event-queue.ts';
import { classifyLogLine, parseLogLine } from './log-lines.ts';

/** The lines of one log entry are written at once. */
const SAME_ENTRY_MS = 100;
/** An error that the process outlived by longer than this is not why it ended. */
const LAST_WORDS_MS = 2000;

/** Finds Codex's warnings on stderr, and what it said as it failed. */
export class StderrReader {
  readonly #queue: EventQueue;
  #entryAtMs = -Infinity;
  #failure: { message: string; atMs: number } | undefined;

  constructor(queue: EventQueue) {
    this.#queue = queue;
  }

  read(line: string): void {
    const atMs = this.#queue.now();
    const { level, message } = parseLogLine(line);
    // An entry can go on for lines, quoting what a tool printed.
    const isQuoted = !level && atMs - this.#entryAtMs <= SAME_ENTRY_MS;
    if (level || isQuoted) this.#entryAtMs = atMs;
    const signal = isQuoted ? null : classifyLogLine(line);
    if (signal) this.#queue.count({ type: 'log', ...signal, count: 1 });
    if (!level && !isQuoted && /^error\b|panicked at/i.test(message)) this.#failure = { message, atMs };
  }

  lastWords(): string | undefined {
    return this.#failure && this.#queue.now() - this.#failure.atMs <= LAST_WORDS_MS ? this.#failure.message : undefined;
  }
}
