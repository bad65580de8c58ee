import { expect, test } from 'vitest';
import { totalSpend } from './spend.ts';

const tokens = { input: 10, cachedInput: 5, output: 2, reasoning: 1 };
const priced = { tokens, costUsd: 0.5 };

test('a part with no tokens adds nothing, and one with no price makes the cost unknown', () => {
  expect(totalSpend([priced, { tokens: null, costUsd: null }, priced])).toEqual({
    tokens: { input: 20, cachedInput: 10, output: 4, reasoning: 2 },
    costUsd: 1,
  });
  expect(totalSpend([priced, { tokens, costUsd: null }]).costUsd).toBeNull();
});
