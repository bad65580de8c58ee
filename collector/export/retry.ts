const FIRST_BACKOFF_MS = 1000;
const LONGEST_BACKOFF_MS = 30_000;
/** A mistaken header must not stop us for days. */
const LONGEST_RETRY_AFTER_MS = 3_600_000;

/** Exponential, and jittered so that a fleet does not return to a recovering backend in step. */
export function backoffMs(failuresInARow: number, random: () => number = Math.random): number {
  return Math.min(FIRST_BACKOFF_MS * 2 ** (failuresInARow - 1), LONGEST_BACKOFF_MS) * (0.75 + random() / 4);
}

/** Reads `Retry-After`, which holds seconds or a date. 0 when it asks for no wait. */
export function retryAfterMs(header: string | null | undefined, nowMs: number): number {
  if (!header) return 0;
  const askedMs = Number.isNaN(Number(header)) ? Date.parse(header) - nowMs : Number(header) * 1000;
  return askedMs > 0 ? Math.min(askedMs, LONGEST_RETRY_AFTER_MS) : 0;
}

/** Where a host name has several addresses, Node's connection error has a code and no message. */
export function describeFailure(error: unknown): string {
  const { message, code, cause } = error as NodeJS.ErrnoException;
  if (cause) return describeFailure(cause);
  if (code === 'HPE_INVALID_CONSTANT') return 'the answer is not HTTP, as on a gRPC port such as 4317: check the port';
  return message.trim() || String(code);
}
