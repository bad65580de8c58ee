import { vi } from 'vitest';

/** Polls until `read` gives something truthy, and returns it. The limit only keeps a failing test from hanging. */
export const until = <Value>(read: () => Value | Promise<Value>, timeout = 45_000) =>
  vi.waitUntil(read, { timeout, interval: 50 });
