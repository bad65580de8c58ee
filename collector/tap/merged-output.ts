import { NEWLINE } from './line-splitter.ts';

/** Pausing stderr instead could deadlock a server that is in the middle of a stdout line. */
const MAX_HELD_BYTES = 16 * 1024 * 1024;

/** Puts stdout and stderr on one stream, with whole stderr lines only between stdout lines. */
export class MergedOutput {
  readonly #write: (bytes: Buffer) => void;
  #heldStderr: Buffer[] = [];
  #heldBytes = 0;
  #holdsWholeLine = false;
  #isInStdoutLine = false;

  constructor(write: (bytes: Buffer) => void) {
    this.#write = write;
  }

  stdout(chunk: Buffer): void {
    const boundary = this.#holdsWholeLine ? chunk.indexOf(NEWLINE) + 1 : 0;
    if (boundary > 0) {
      this.#write(chunk.subarray(0, boundary));
      this.#releaseWholeLines();
    }
    this.#write(chunk.subarray(boundary));
    this.#isInStdoutLine = chunk.at(-1) !== NEWLINE;
  }

  stderr(chunk: Buffer): void {
    this.#heldStderr.push(chunk);
    this.#heldBytes += chunk.length;
    this.#holdsWholeLine ||= chunk.includes(NEWLINE);
    if (this.#heldBytes > MAX_HELD_BYTES) this.flush();
    else if (this.#holdsWholeLine && !this.#isInStdoutLine) this.#releaseWholeLines();
  }

  flush(): void {
    this.#release(Buffer.concat(this.#heldStderr), this.#heldBytes);
  }

  #releaseWholeLines(): void {
    const held = Buffer.concat(this.#heldStderr);
    this.#release(held, held.lastIndexOf(NEWLINE) + 1);
  }

  #release(held: Buffer, end: number): void {
    this.#write(held.subarray(0, end));
    this.#heldStderr = [held.subarray(end)];
    this.#heldBytes = held.length - end;
    this.#holdsWholeLine = false;
  }
}
