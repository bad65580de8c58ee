import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS } from '../../shared/limits.ts';
import { exceededJsonLimit } from './json-bounds.ts';

const limitOf = (json) => exceededJsonLimit(Buffer.from(json));

test('nesting is counted exactly, whatever the strings before it hold', () => {
  const tricky = fc.string({ unit: fc.constantFrom(...'[]{},"\\é') });
  fc.assert(
    fc.property(tricky, tricky, (key, value) => {
      const nested = (depth) => `[${JSON.stringify({ [key]: value })},${'['.repeat(depth - 1)}${']'.repeat(depth)}`;
      expect(limitOf(nested(LIMITS.jsonDepth))).toBeUndefined();
      expect(limitOf(nested(LIMITS.jsonDepth + 1))).toContain('nesting');
    }),
    { seed: 7 },
  );
});

test('values are counted, and commas in a string are not', () => {
  expect(limitOf(JSON.stringify(Array(LIMITS.jsonValues).fill(',')))).toBeUndefined();
  expect(limitOf(JSON.stringify(Array(LIMITS.jsonValues + 1).fill(0)))).toContain('values');
});
