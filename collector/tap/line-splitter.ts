export const NEWLINE = 0x0a;

type LineHandlers = {
  /** `end` is before the newline, which only the stream's last line can lack. */
  line: (bytes: Buffer, start: number, end: number, hasNewline: boolean) => void;
  /** Gets a line that is over the limit piece by piece, newline included. */
  oversize: (piece: Buffer, isFirst: boolean) => void;
};

/** Splits on the newline byte and nothing else, and never holds more than `maxLineBytes`. */
export class LineSplitter {
  readonly #maxLineBytes: number;
  readonly #on: LineHandlers;
  #held: Buffer[] = [];
  #heldBytes = 0;
  #isInOversize = false;

  constructor(maxLineBytes: number, handlers: LineHandlers) {
    this.#maxLineBytes = maxLineBytes;
    this.#on = handlers;
  }

  push(chunk: Buffer): void {
    for (let start = 0; start < chunk.length; ) {
      const newlineAt = chunk.indexOf(NEWLINE, start);
      const end = newlineAt < 0 ? chunk.length : newlineAt;
      if (this.#isInOversize || this.#heldBytes + end - start > this.#maxLineBytes) {
        const pieces = [...this.#release(), chunk.subarray(start, end + 1)];
        for (const [index, piece] of pieces.entries()) this.#on.oversize(piece, index === 0 && !this.#isInOversize);
        this.#isInOversize = newlineAt < 0;
      } else if (newlineAt < 0) {
        this.#held.push(chunk.subarray(start));
        this.#heldBytes += end - start;
      } else if (this.#heldBytes > 0) {
        const line = Buffer.concat([...this.#release(), chunk.subarray(start, end + 1)]);
        this.#on.line(line, 0, line.length - 1, true);
      } else {
        this.#on.line(chunk, start, end, true);
      }
      start = end + 1;
    }
  }

  end(): void {
    const line = Buffer.concat(this.#release());
    if (line.length > 0) this.#on.line(line, 0, line.length, false);
  }

  #release(): Buffer[] {
    const held = this.#held;
    this.#held = [];
    this.#heldBytes = 0;
    return held;
  }
}
