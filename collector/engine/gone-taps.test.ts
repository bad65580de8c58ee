import { expect, test } from 'vitest';
import { isTapGone } from './gone-taps.ts';

const HOUR_MS = 3_600_000;
const ourStartMs = Date.now() - process.uptime() * 1000;
/** Above the largest process id that any system gives out. */
const FREE_PID = 2 ** 30;

const isGone = ({ startedAtMs = ourStartMs + 100, isLocal = true, ...state }) =>
  isTapGone(
    {
      pid: process.pid,
      bootId: 'boot',
      contactAtMs: 0,
      silentAwakeMs: HOUR_MS,
      view: { isLocal, startedAtMs },
      ...state,
    },
    'boot',
  );

test('a tap whose process is there is not gone, however long it is silent', () => {
  expect(isGone({})).toBe(false);
});

test('a tap is gone with its process or its boot, unless it runs elsewhere', () => {
  expect(isGone({ pid: FREE_PID })).toBe(true);
  expect(isGone({ bootId: 'earlier' })).toBe(true);
  expect(isGone({ pid: FREE_PID, isLocal: false })).toBe(false);
});

test.runIf(process.platform === 'linux')('a silent tap is gone when a younger process has its id', () => {
  expect(isGone({ startedAtMs: ourStartMs - HOUR_MS })).toBe(true);
  expect(isGone({ startedAtMs: ourStartMs - HOUR_MS, silentAwakeMs: 5000 })).toBe(false);
});
