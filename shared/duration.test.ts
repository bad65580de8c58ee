import { expect, test } from 'vitest';
import { parseDurationMs } from './duration.ts';

test.each([
  ['5m', 300_000],
  ['300s', 300_000],
  [' 5 Min\r', 300_000],
  ['1h30m', 5_400_000],
  ['.5s', 500],
  ['250ms', 250],
  ['30 days', 2_592_000_000],
  ['0', 0],
])('reads %j', (text, expectedMs) => {
  expect(parseDurationMs(text)).toBe(expectedMs);
});

test.each(['', '5', '-5m', '5 months', '5m!', 'soon', '1,5s'])('refuses %j', (text) => {
  expect(parseDurationMs(text)).toBeNull();
});
