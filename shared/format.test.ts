import { expect, test } from 'vitest';
import { formatCost, formatCount, formatDuration } from './format.ts';

test('no duration reads as the limit of its unit', () => {
  const durationsMs = [0.142, 999.9, 59_999, 60_000, 3_599_999, 86_399_999, 90_000_000];
  expect(durationsMs.map(formatDuration)).toEqual([
    '0.14ms',
    '999ms',
    '59.9s',
    '1m 00s',
    '59m 59s',
    '23h 59m',
    '1d 1h',
  ]);
});

test('counts keep three digits', () => {
  expect([999, 8462, 999_950, 2_345_678_901].map(formatCount)).toEqual(['999', '8.46k', '1M', '2.35B']);
});

test('a small cost is not shown as nothing', () => {
  expect([0.004, 0.016, 12].map(formatCost)).toEqual(['<$0.01', '$0.02', '$12.00']);
});
