// Warnings as a thread's context window or a session's rate limit nears its end.
import type { RateLimit, Thread } from './model.ts';

const WARN_FROM_PERCENT = 80;

export type Use = { percent: number; isNearEnd: boolean };

const use = (percent: number): Use => ({ percent, isNearEnd: percent >= WARN_FROM_PERCENT });

export const contextUse = ({ context }: Thread): Use | null =>
  context && use(Math.floor((100 * context.usedTokens) / context.windowTokens));

/** Null once the window has reset, since the last figure no longer holds. */
export const rateLimitUse = ({ usedPercent, resetsAtMs = Infinity }: RateLimit, nowMs: number): Use | null =>
  resetsAtMs > nowMs ? use(usedPercent) : null;
