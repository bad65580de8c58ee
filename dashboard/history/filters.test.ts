import { expect, test } from 'vitest';
import { withQuery } from '../api/paths.ts';
import { turnQuery } from './filters.ts';

const asked = (filters) => withQuery('', turnQuery(filters, 10_000_000));

test('durations and periods are read as people type them', () => {
  expect(asked({ last: '1h', longer: ' 1M 30s', shorter: '0' })).toBe(
    '?fromMs=6400000&minDurationMs=90000&maxDurationMs=0',
  );
});

test('text stays one value, and what cannot be read is not asked', () => {
  expect(asked({ search: ' a&status=lost ', longer: '30', unknown: 'x' })).toBe('?search=a%26status%3Dlost');
});
