import { expect, test } from 'vitest';
import { backoffMs, retryAfterMs } from './retry.ts';

test('the backoff doubles up to half a minute, less its jitter', () => {
  expect([1, 2, 3, 6, 5000].map((failures) => backoffMs(failures, () => 1))).toEqual([1e3, 2e3, 4e3, 30e3, 30e3]);
  expect(backoffMs(1, () => 0)).toBe(750);
});

test.each([
  ['120', 120_000],
  ['Thu, 01 Jan 1970 00:01:10 GMT', 60_000],
  ['Thu, 01 Jan 1970 00:00:01 GMT', 0],
  ['99999999999', 3_600_000],
  ['-5', 0],
  ['soon', 0],
  [undefined, 0],
])('Retry-After: %s', (header, expectedMs) => {
  expect(retryAfterMs(header, 10_000)).toBe(expectedMs);
});
