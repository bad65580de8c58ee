import type { Readable, Writable } from 'node:stream';

/** The writing end of a relay, which passes backpressure and a broken pipe back to its sources. */
export class Outlet {
  readonly #sink: Writable;
  readonly #sources: Readable[];
  readonly #onBlocked: (isBlocked: boolean) => void;
  #isBlocked = false;
  #isBroken = false;

  constructor(sink: Writable, sources: Readable[], onBlocked: (isBlocked: boolean) => void = () => {}) {
    this.#sink = sink;
    this.#sources = sources;
    this.#onBlocked = onBlocked;

    sink.on('error', () => {
      this.#isBroken = true;
      this.#setBlocked(false);
      for (const source of sources) source.destroy();
    });
  }

  get isBlocked(): boolean {
    return this.#isBlocked;
  }

  write(bytes: Buffer): void {
    if (bytes.length === 0 || this.#isBroken) return;
    this.#sink.write(bytes);
    // Not what `write` returns, which hides a full pipe until the stream's own buffer fills too.
    if (this.#sink.writableLength === 0) return;
    this.#setBlocked(true);
    for (const source of this.#sources) source.pause();
    this.#sink.write('', () => {
      if (this.#sink.writableLength > 0) return;
      this.#setBlocked(false);
      for (const source of this.#sources) source.resume();
    });
  }

  /** Resolves once the reader has all that was written, or has gone. */
  flushed(): Promise<unknown> {
    if (this.#isBroken || this.#sink.writableLength === 0) return Promise.resolve();
    return new Promise((resolve) => this.#sink.write('', resolve));
  }

  #setBlocked(isBlocked: boolean): void {
    if (isBlocked === this.#isBlocked) return;
    this.#isBlocked = isBlocked;
    this.#onBlocked(isBlocked);
  }
}
