import { expect } from 'vitest';

/** Codex adds a few tens of milliseconds to each scripted call. */
export const near = (expectedMs: number, withinMs = 350) =>
  expect.toSatisfy((ms) => Math.abs(ms - expectedMs) <= withinMs, `about ${expectedMs}`);
