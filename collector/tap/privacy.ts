import { maskedPreview } from './mask.ts';

const REMEMBERED_THREADS = 50_000;

/** The one gate through which session text gets into an event. */
export class Privacy {
  readonly #keepsContent: boolean;
  readonly #isEphemeralById = new Map<string, boolean>();
  #hasEphemeral = false;

  constructor(keepsContent: boolean) {
    this.#keepsContent = keepsContent;
  }

  /** Returns whether the thread is ephemeral, by its own word or through its parent, if that is known. */
  learn(threadId: string, ownWord: boolean | undefined, parentThreadId?: string): boolean | undefined {
    const inherited = parentThreadId === undefined ? undefined : this.#isEphemeralById.get(parentThreadId);
    const isEphemeral = inherited || this.#isEphemeralById.get(threadId) || (ownWord ?? inherited);
    if (isEphemeral === undefined) return undefined;
    // Forgetting is safe: see `preview`.
    if (this.#isEphemeralById.size >= REMEMBERED_THREADS) this.#isEphemeralById.clear();
    this.#isEphemeralById.set(threadId, isEphemeral);
    this.#hasEphemeral ||= isEphemeral;
    return isEphemeral;
  }

  /** A sub-agent can speak before its parent names it, so text of no known thread may be an ephemeral one's. */
  preview(threadId: string | undefined, text: string | undefined): string | undefined {
    if (!text || !this.#keepsContent) return undefined;
    const isEphemeral = this.#isEphemeralById.get(threadId ?? '') ?? this.#hasEphemeral;
    return isEphemeral ? undefined : maskedPreview(text);
  }
}
