import { afterEach, expect, test, vi } from 'vitest';
import { choiceReader, readCount, readMomentMs } from './flag-values.ts';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

test.each([
  ['2026-03-31', '2026-03-30T22:00:00Z'],
  [' 2026/1/5 ', '2026-01-04T23:00:00Z'],
  ['2026-03-31 9:30', '2026-03-31T07:30:00Z'],
  ['2026-03-31t14:00:05z', '2026-03-31T14:00:05Z'],
  ['2026-03-31T14:00-05:00', '2026-03-31T19:00:00Z'],
  ['2028-02-29', '2028-02-28T23:00:00Z'],
  ['30d', '2026-05-31T12:00:00Z'],
  ['2 Hours ago', '2026-06-30T10:00:00Z'],
])('in Berlin, %j is %s', (typed, expected) => {
  vi.stubEnv('TZ', 'Europe/Berlin');
  vi.setSystemTime('2026-06-30T12:00:00Z');
  expect(readMomentMs('--before', typed)).toBe(Date.parse(expected));
});

test.each(['01/02/2026', '26-01-02', '2026', '30', '2026-02-30', '2026-13-01', '2026-03-31T25:00', 'May 3', '-1d', ''])(
  '%j is refused as a moment',
  (typed) => expect(() => readMomentMs('--before', typed)).toThrow(/--before cannot be .*year first/),
);

test.each(['0', '-1', '1.5', '1e3', 'ten', ''])('%j is refused as a count', (typed) => {
  expect(() => readCount('--limit', typed)).toThrow('a whole number');
});

test('a choice is read in any case and spelling, and a wrong one lists the right ones', () => {
  const read = choiceReader(['started', 'firstOutput']);
  expect(read('--sort', 'First-Output')).toBe('firstOutput');
  expect(read('--sort', undefined)).toBeUndefined();
  expect(() => read('--sort', 'size')).toThrow('one of started, firstOutput');
});
