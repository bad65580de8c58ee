import type { DeltaSource } from './event-queue.ts';
import { BACKSLASH, CLOSE_BRACE, QUOTE } from './json-members.ts';

const DELTA_KEY = ',"delta":"';
const LETTER_U = 0x75;
/** Only flat ids may come before the text, so that the key found is the one in `params`. */
const HEAD = /^\{"method":"[\w/]+","params":\{"threadId":"[^"\\]+","turnId":"[^"\\]+","itemId":"[^"\\]+"$/;

/**
 * Nearly every frame is a delta that differs from the one before only in its text.
 * Recognising those by their bytes spares the parser and the garbage collector.
 */
export class DeltaRun {
  readonly source: DeltaSource;
  readonly #head: Buffer;

  private constructor(source: DeltaSource, head: Buffer) {
    this.source = source;
    this.#head = head;
  }

  static startingWith(frameText: string, source: DeltaSource): DeltaRun | undefined {
    const head = frameText.slice(0, Math.max(0, frameText.indexOf(DELTA_KEY)));
    return HEAD.test(head) ? new DeltaRun(source, Buffer.from(head + DELTA_KEY)) : undefined;
  }

  /** The UTF-16 length of the frame's text, or -1 if the frame is not one of this run. */
  lengthOf(bytes: Buffer, start: number, end: number): number {
    const textStart = start + this.#head.length;
    if (textStart >= end || this.#head.compare(bytes, start, textStart) !== 0) return -1;
    let length = 0;
    for (let at = textStart; at < end; at++) {
      const byte = bytes[at] as number;
      if (byte === QUOTE) return bytes[end - 1] === CLOSE_BRACE || bytes[end - 2] === CLOSE_BRACE ? length : -1;
      if (byte === BACKSLASH) at += bytes[at + 1] === LETTER_U ? 5 : 1;
      // In UTF-8, 10xxxxxx continues a character and 11110xxx starts one that takes two UTF-16 units.
      if (byte >> 6 !== 0b10) length += byte >= 0xf0 ? 2 : 1;
    }
    return -1;
  }
}
