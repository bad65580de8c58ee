import { expect, test, vi } from 'vitest';
import { createClock } from './clock.ts';

const HOUR_MS = 3_600_000;

test('runs on when the wall clock steps back, and counts a later sleep in full', () => {
  let [wallMs, steadyMs] = [10 * HOUR_MS, 0];
  const onWake = vi.fn();
  const now = createClock(
    onWake,
    () => wallMs,
    () => steadyMs,
  );

  [wallMs, steadyMs] = [9 * HOUR_MS + 500, 500];
  expect(now()).toBe(10 * HOUR_MS + 500);
  [wallMs, steadyMs] = [wallMs + 10_000, steadyMs + 10_000];
  expect(now()).toBe(10 * HOUR_MS + 10_500);
  expect(onWake).not.toHaveBeenCalled();

  wallMs += HOUR_MS / 2;
  expect(now()).toBe(10.5 * HOUR_MS + 10_500);
  now();
  expect(onWake).toHaveBeenCalledOnce();
});
