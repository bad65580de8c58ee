import { expect, test } from 'vitest';
import { formatOffset } from './duration-axis.ts';

test.each([
  [0, '0'],
  [250, '250ms'],
  [1500, '1.5s'],
  [120_000, '2m'],
  [90_005, '1m 30.005s'],
  [3_605_000, '1h 5s'],
])('%i ms reads %s', (offsetMs, text) => expect(formatOffset(offsetMs)).toBe(text));
