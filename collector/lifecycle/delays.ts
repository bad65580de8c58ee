const SECOND_MS = 1000;
const MINUTE_MS = 60 * SECOND_MS;

export const DEFAULT_DELAYS = {
  clientNotReadingMs: 5 * SECOND_MS,
  awaitingClientNoticeMs: 30 * SECOND_MS,
  awaitingClientStuckMs: 10 * MINUTE_MS,
  notStartedMs: 30 * SECOND_MS,
  mcpStartingMs: 10 * SECOND_MS,
  retryingNoticeMs: 30 * SECOND_MS,
  retryingStuckMs: 5 * MINUTE_MS,
  completionMissingMs: 30 * SECOND_MS,
  toolSilentNoticeMs: 2 * MINUTE_MS,
  toolSilentStuckMs: 10 * MINUTE_MS,
  modelSilentNoticeMs: MINUTE_MS,
  modelSilentStuckMs: 10 * MINUTE_MS,
  unansweredRequestMs: 30 * SECOND_MS,
};

export type Delays = typeof DEFAULT_DELAYS;

export const everyDelay = (delayMs: number): Delays =>
  Object.fromEntries(Object.keys(DEFAULT_DELAYS).map((name) => [name, delayMs])) as Delays;

/** How long something that has ended badly keeps asking for attention. */
export const AFTERMATH_MS = 60 * MINUTE_MS;
